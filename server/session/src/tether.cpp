#include "tether.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <sys/random.h>

#include <fray/proto/requests.hpp>

namespace fray {
namespace {

constexpr std::size_t kTokenSize = 16;
/// Past this the older half is forgotten, and a client that has not had those cannot resume.
constexpr std::size_t kMostKeptVerdicts = 4096;

/// How long it takes says nothing of where they differ.
bool same_secret(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;

  int difference = 0;
  for (std::size_t index = 0; index < a.size(); ++index) difference |= a[index] ^ b[index];
  return difference == 0;
}

}  // namespace

void Tether::renew() {
  token_.resize(kTokenSize);
  if (getentropy(token_.data(), token_.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "the system gave no random bytes");
  }
  attempt_ = 0;
  commands_ = 0;
  verdicts_.clear();
  forgotten_ = 0;
}

bool Tether::resume(const wire::Resume& resume) {
  if (token_.empty() || !same_secret(token_, resume.token()) || resume.attempt() <= attempt_) return false;
  if (resume.verdicts_heard() < forgotten_ || resume.verdicts_heard() > forgotten_ + verdicts_.size()) return false;

  attempt_ = resume.attempt();
  forget_before(resume.verdicts_heard());
  return true;
}

void Tether::note(const wire::ClientFrame& frame) {
  commands_ += frame.commands().size();
  for (const auto& command : frame.commands()) last_request_ = std::max(last_request_, proto::request_of(command));
  forget_before(frame.verdicts_heard());
}

void Tether::note(const Verdict& verdict) {
  if (verdicts_.size() == kMostKeptVerdicts) forget_before(forgotten_ + kMostKeptVerdicts / 2);
  verdicts_.push_back({verdict.request, verdict.refusal, verdict.wait});
}

wire::Session Tether::describe(Millis grace) const {
  wire::Session session;
  session.set_token(token_);
  session.set_grace(grace.count());
  session.set_commands(commands_);
  session.set_last_request(last_request_);

  for (const Kept& kept : verdicts_) {
    wire::Verdict& out = *session.add_missed();
    out.set_request(kept.request);
    out.set_wait(kept.wait.count());
    if (kept.refusal) out.set_refusal(static_cast<wire::Refusal>(*kept.refusal));
  }
  return session;
}

void Tether::forget_before(std::uint64_t number) {
  const std::uint64_t count = std::clamp(number, forgotten_, forgotten_ + verdicts_.size()) - forgotten_;
  verdicts_.erase(verdicts_.begin(), verdicts_.begin() + static_cast<std::ptrdiff_t>(count));
  forgotten_ += count;
}

}  // namespace fray
