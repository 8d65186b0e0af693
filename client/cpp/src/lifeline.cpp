#include "lifeline.hpp"

#include <algorithm>
#include <utility>

#include <fray/proto/encoding.hpp>

namespace fray::client {
namespace {

/// A shard sends the time every second, however little happens.
constexpr Millis kSilence{5000};
constexpr Millis kKeepAlive{10'000};
constexpr std::uint64_t kLongestGrace = std::uint64_t{1} << 48U;
constexpr std::uint64_t kVerdictsPerAcknowledgement = 32;

}  // namespace

Lifeline::Lifeline(wire::Hello hello) : hello_(std::move(hello)), backoff_(hello_.character()) {
  hello_.clear_scene();
  hello_.clear_credential();
}

void Lifeline::begin(const wire::Session& session, Millis local) {
  hello_.mutable_resume()->set_token(session.token());
  grace_ = Millis{std::min(session.grace(), kLongestGrace)};
  dropped_.reset();
  dialed_.reset();
  spoke_ = local;
}

bool Lifeline::silent(Millis local) const {
  return hello_.has_resume() && linked() && local - heard_ >= kSilence;
}

bool Lifeline::drop(Millis local) {
  greeting_ = false;
  logging_out_ = false;
  if (!dropped_) {
    dropped_ = local;
    backoff_.reset(local);
    return grace_ > Millis{0};
  }
  if (!dialed_) return true;

  backoff_.pause(local);

  // The shard may have noticed later than the client did, so the last try is one that began after the grace.
  return *std::exchange(dialed_, std::nullopt) - *dropped_ < grace_;
}

bool Lifeline::redial(Millis local) {
  if (linked() || !backoff_.due(local)) return false;

  dialed_ = local;
  heard_ = local;
  greeting_ = true;
  return true;
}

std::string_view Lifeline::complete(std::string_view frame, Millis local) {
  bytes_.clear();
  if (std::exchange(greeting_, false)) {
    wire::Resume& resume = *hello_.mutable_resume();
    resume.set_attempt(resume.attempt() + 1);
    resume.set_verdicts_heard(verdicts_);
    proto::append_message(bytes_, wire::ClientFrame::kHelloFieldNumber, hello_);
    return bytes_;
  }
  if (frame.empty() && std::exchange(logging_out_, false)) {
    proto::append_number(bytes_, wire::ClientFrame::kLogoutFieldNumber, 1);
    return bytes_;
  }
  if (!hello_.has_resume() || resuming()) return frame;

  const bool due =
      frame.empty() ? local - spoke_ >= kKeepAlive : verdicts_ - verdicts_told_ >= kVerdictsPerAcknowledgement;
  if (due || !frame.empty()) spoke_ = local;
  if (!due) return frame;

  bytes_ = frame;
  proto::append_number(bytes_, wire::ClientFrame::kVerdictsHeardFieldNumber, verdicts_);
  verdicts_told_ = verdicts_;
  return bytes_;
}

}  // namespace fray::client
