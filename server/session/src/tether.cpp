#include "tether.hpp"

#include <algorithm>

#include <fray/proto/requests.hpp>

namespace fray {
namespace {

/// Past this the older half is forgotten, and a client that has not had those cannot resume.
constexpr std::size_t kMostKeptVerdicts = 4096;
/// Only so many of the latest keep their words, so that a client that acknowledges none costs little memory.
constexpr std::size_t kMostKeptExplanations = 64;

}  // namespace

void Tether::renew() {
  secrets_.token = new_secret();
  attempt_ = 0;
  commands_ = 0;
  verdicts_.clear();
  forgotten_ = 0;
}

bool Tether::resume(const wire::Resume& resume) {
  if (!matches(secrets_.token, resume.token()) || resume.attempt() <= attempt_) return false;
  if (resume.verdicts_heard() < forgotten_ || resume.verdicts_heard() > forgotten_ + verdicts_.size()) return false;

  attempt_ = resume.attempt();
  forget_before(resume.verdicts_heard());
  return true;
}

void Tether::note(const wire::ClientFrame& frame) {
  secrets_.ticket.clear();
  commands_ += frame.commands().size();
  for (const auto& command : frame.commands()) last_request_ = std::max(last_request_, proto::request_of(command));
  forget_before(frame.verdicts_heard());
}

void Tether::note(const Verdict& verdict) {
  if (verdicts_.size() == kMostKeptVerdicts) forget_before(forgotten_ + kMostKeptVerdicts / 2);
  if (verdicts_.size() >= kMostKeptExplanations) {
    std::string{}.swap(verdicts_[verdicts_.size() - kMostKeptExplanations].explanation);
  }
  verdicts_.push_back({verdict.request, verdict.refusal, verdict.wait, verdict.explanation});
}

wire::Session Tether::describe(Millis grace) const {
  wire::Session session;
  session.set_token(secrets_.token);
  session.set_grace(grace.count());
  session.set_commands(commands_);
  session.set_last_request(last_request_);

  for (const Kept& kept : verdicts_) {
    wire::Verdict& out = *session.add_missed();
    out.set_request(kept.request);
    out.set_wait(kept.wait.count());
    out.set_explanation(kept.explanation);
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
