#include "journey.hpp"

#include <utility>

namespace fray::client {
namespace {

constexpr int kMostHops = 8;
/// The least that a shard keeps a traveller for.
constexpr Millis kTicketLife{30'000};
constexpr Millis kSilenceWithTicket{10'000};
/// A login gets one try, since its credential may be good for one. It may also wait for the store.
constexpr Millis kSilenceWithoutTicket{30'000};

}  // namespace

Journey::Journey(wire::Hello login) : login_(std::move(login)), backoff_(login_.character()) {}

bool Journey::set_out(const wire::Onward& onward, Millis local) {
  if (++hops_ > kMostHops) return false;

  // Two shards may each name the other for a moment, while a character passes between them.
  if (hops_ == 1 || !onward.ticket().empty()) {
    backoff_.reset(local);
  } else {
    backoff_.pause(local);
  }

  if (!onward.address().empty() || !onward.url().empty()) destination_ = {onward.address(), onward.url()};
  ticket_ = onward.ticket();
  set_out_ = local;
  stage_ = Stage::leaving;
  return true;
}

void Journey::arrive() {
  stage_ = Stage::none;
  ticket_.clear();
  hops_ = 0;
}

wire::Hello Journey::hello() const {
  wire::Hello greeting = login_;
  if (ticket_.empty()) return greeting;

  greeting.clear_scene();
  greeting.clear_credential();
  greeting.set_onward_ticket(ticket_);
  return greeting;
}

bool Journey::link_dead(Millis local) const {
  if (stage_ != Stage::dialed) return stage_ == Stage::leaving;
  return local - heard_ >= (ticket_.empty() ? kSilenceWithoutTicket : kSilenceWithTicket);
}

bool Journey::drop(Millis local) {
  if (std::exchange(stage_, Stage::waiting) != Stage::dialed) return true;

  backoff_.pause(local);
  return !ticket_.empty() && dialed_ - set_out_ < kTicketLife;
}

bool Journey::redial(Millis local) {
  if (stage_ != Stage::waiting || !backoff_.due(local)) return false;

  stage_ = Stage::dialed;
  dialed_ = local;
  heard_ = local;
  return true;
}

}  // namespace fray::client
