#include <stdexcept>

#include <fray/link/link.hpp>

namespace fray::link {
namespace {

Millis up_to(Millis most, Random& random) {
  return Millis{random.below(static_cast<std::uint64_t>(most.count()) + 1)};
}

}  // namespace

void check(const Conditions& conditions) {
  const Conditions& c = conditions;
  if (std::min({c.rtt, c.jitter, c.stall, c.drop_every, c.outage, c.outage_at}) < Millis{0}) {
    throw std::invalid_argument("a link's times may not be below 0");
  }
  if (c.stall > c.stall_every) {
    throw std::invalid_argument("a stall of " + std::to_string(c.stall.count()) + " ms cannot come every " +
                                std::to_string(c.stall_every.count()) + " ms");
  }
}

Link::Link(Conditions conditions, std::uint64_t seed, Millis start)
    : conditions_(std::move(conditions)), start_(start), random_(seed) {
  check(conditions_);
  if (conditions_.drop_every > Millis{0}) next_drop_ = drop_in(0);
}

Millis Link::arrival(Way way, Millis sent) {
  const Conditions& c = conditions_;
  Millis time = after_stall(way, std::max(sent - start_, Millis{0}));
  if (time >= c.outage_at) time = std::max(time, c.outage_at + c.outage);
  if (c.trace && way == Way::up) time = c.trace->next(time);

  const Millis half = way == Way::up ? c.rtt / 2 : c.rtt - c.rtt / 2;
  return start_ + time + half + up_to(c.jitter, random_);
}

bool Link::drops(Millis now) {
  if (conditions_.drop_every == Millis{0} || now - start_ < next_drop_) return false;

  next_drop_ = drop_in(std::max(next_drop_ / conditions_.drop_every + 1, (now - start_) / conditions_.drop_every));
  return true;
}

Millis Link::after_stall(Way way, Millis time) const {
  const Conditions& c = conditions_;
  if (c.stall == Millis{0}) return time;

  // Drawn from the span's number alone, so that both ways agree on it however they are asked.
  const std::int64_t span = time / c.stall_every;
  Random draw{stall_seed_ + static_cast<std::uint64_t>(span)};
  const Millis begins = span * c.stall_every + up_to(c.stall_every - c.stall, draw);
  const bool spared = draw.below(3) == static_cast<std::uint64_t>(way);
  return spared || time < begins ? time : std::max(time, begins + c.stall);
}

Millis Link::drop_in(std::int64_t span) {
  return span * conditions_.drop_every + up_to(conditions_.drop_every - Millis{1}, random_);
}

}  // namespace fray::link
