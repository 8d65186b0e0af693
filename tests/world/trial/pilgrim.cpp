#include "pilgrim.hpp"

#include <fmt/core.h>

namespace fray::testing {
namespace {

constexpr Millis kBetweenLogins{250};

}  // namespace

void Pilgrim::act(Millis now) {
  if (!client_) return log_in(now);

  const client::Events& events = client_->update(now);
  if (events.departed && journey_) journey_->times.departed = now;
  if (events.arrived) arrive(now);
  if (!events.stays.empty()) {
    ++road_.tally.setbacks["told to stay"];
    rest(now);
  }

  if (client_->status() == client::Status::closed) return give_up(std::string{client_->close_reason()}, now);
  if (resting()) waiting_since_ = now;
  if (now - waiting_since_ > patience_) return give_up("out of patience", now);
  if (resting() && road_.rest && now >= next_move_) step(now);
}

void Pilgrim::check(const std::string& place, std::int64_t count, std::int64_t digest) {
  const std::size_t promised = ledger_.acknowledged();
  const Ledger::Verdict verdict = ledger_.see(place, count, digest);
  if (verdict == Ledger::Verdict::sound) return;

  ++(verdict == Ledger::Verdict::lost ? road_.tally.lost : road_.tally.doubled);
  fmt::print("{} has a wrong count of {} in {}, with {} acknowledged\n", name_, count, place, promised);
}

const Station& Pilgrim::any_station() const {
  return road_.stations[road_.random() % road_.stations.size()];
}

void Pilgrim::log_in(Millis now) {
  if (now < next_move_) return;

  const Station& door = any_station();
  client_.emplace(client::Login{.character = name_, .scene = door.scene()}, road_.assets);
  road_.transport.connect(*client_, net::Address::parse(door.address()));
  waiting_since_ = now;
}

void Pilgrim::give_up(std::string why, Millis now) {
  if (const auto at = why.find(name_); at != std::string::npos) why.replace(at, name_.size(), "...");
  ++road_.tally.setbacks[why];
  hang_up();
  journey_.reset();
  next_move_ = now + kBetweenLogins;
}

void Pilgrim::hang_up() {
  if (!client_) return;

  client_->close("");
  while (!client_->take_frame().empty()) continue;
  road_.transport.disconnect(*client_);
  client_.reset();
}

void Pilgrim::arrive(Millis now) {
  const client::Entity& self = client_->self();
  check(client_->scene().key, client_->property(self, "count").integer(), client_->property(self, "digest").integer());

  if (journey_ && journey_->to->scene() == client_->scene().key) {
    if (client_->destination().address != journey_->to->address()) {
      throw std::runtime_error(name_ + " reached " + client_->scene().key + " on another shard than that scene's");
    }
    road_.tally.handovers.push_back({journey_->times.asked, journey_->times.departed, now});
  }
  rest(now);
}

void Pilgrim::rest(Millis now) {
  journey_.reset();
  next_move_ = now + Millis{road_.random() % (2 * road_.rest.value_or(Millis{}).count() + 1)};
}

void Pilgrim::step(Millis now) {
  const std::string& here = client_->scene().key;
  const Station* to = &any_station();
  while (to->scene() == here) to = &any_station();

  const auto token = static_cast<std::int64_t>(road_.random() % 1'000'000'000);
  client_->send("step", Value::Map{{"to", to->scene()}, {"token", token}});
  ledger_.step(here, token);
  journey_ = Journey{to, {.asked = now, .departed = now}};
}

}  // namespace fray::testing
