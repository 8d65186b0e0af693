#include "sending.hpp"

#include <utility>

namespace fray::bots {
namespace {

constexpr Millis kSendEvery{1000};

void count_answer(const client::Verdict& verdict, Report& counts) {
  if (!verdict.refusal) {
    ++counts.messages_accepted;
  } else if (++counts.messages_refused == 1) {
    counts.first_message_refusal = std::string{name(*verdict.refusal)} + ": ";
    counts.first_message_refusal +=
        verdict.explanation.empty() ? describe(*verdict.refusal) : std::string_view{verdict.explanation};
  }
}

}  // namespace

Sender::Sender(std::vector<Message> messages, std::uint64_t seed)
    : messages_(std::move(messages)), phase_(seed % kSendEvery.count()) {}

void Sender::act(client::Client& client, const client::Events& events, Millis local, Report& counts) {
  for (const client::Verdict& verdict : events.verdicts) {
    if (unanswered_.erase(verdict.request) > 0 && !verdict.lost) count_answer(verdict, counts);
  }
  if (client.status() != client::Status::playing) return;

  if (!next_) next_ = local + phase_;
  if (local < *next_) return;

  *next_ += (local - *next_) / kSendEvery * kSendEvery + kSendEvery;
  for (const Message& message : messages_) unanswered_.insert(client.send(message.name, message.body));
}

}  // namespace fray::bots
