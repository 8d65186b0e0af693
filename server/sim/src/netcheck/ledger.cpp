#include "netcheck/ledger.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fray/proto/wire.pb.h>

namespace fray::sim {
namespace {

constexpr std::int64_t kMostSlices = 320;
constexpr Millis kShortestSlice{100};
constexpr std::array kTimingRefusals{Refusal::bad_stamp, Refusal::stale,           Refusal::time_error,
                                     Refusal::cooldown,  Refusal::global_cooldown, Refusal::busy};

/// By nearest rank.
Millis percentile(const std::map<Millis, std::uint64_t>& counts, std::uint64_t percent) {
  std::uint64_t total = 0;
  for (const auto& [age, count] : counts) total += count;

  std::uint64_t seen = 0;
  for (const auto& [age, count] : counts) {
    seen += count;
    if (seen * 100 >= total * percent) return age;
  }
  return {};
}

}  // namespace

Ledger::Ledger(const Netcheck& settings, const Scene& scene, EntityId target, Millis start)
    : scene_(scene), target_(target), start_(start), report_{.settings = settings} {
  report_.settings.window = scene.definition().lag.window;
  report_.timeline.resize(std::clamp<std::int64_t>(settings.duration / kShortestSlice, 1, kMostSlices));
}

void Ledger::arriving(const link::Packet& packet, Millis now) {
  wire::ClientFrame frame;
  if (!frame.ParseFromString(*packet.frame)) return;

  const bool late = now - packet.sent > *report_.settings.window / 2;
  if (!std::exchange(in_outage_, late) && late) {
    ++report_.outages;
    outage_corrections_ = 0;
  }

  for (const wire::Command& command : frame.commands()) {
    if (command.has_cast()) casts_[command.cast().request()] = note(command.cast().stamp(), packet.sent, now);
    if (!command.has_move()) continue;

    const wire::Move& move = command.move();
    moves_.push_back(note(move.stamp(), packet.sent, now));
    moves_.back().to = {move.x(), move.y(), move.z()};
  }
}

Ledger::Stamped Ledger::note(std::int64_t stamp, Millis sent, Millis now) {
  const Millis age = now - Millis{stamp};
  ++ages_[age];
  slice_at(now).age = std::max(slice_at(now).age, age);
  return {age, Millis{stamp} - sent};
}

void Ledger::stepped(const Events& events, EntityId player) {
  NetReport::Slice& slice = slice_at(scene_.world().now().time_since_epoch());
  slice.suspicions += events.suspicions.size();
  report_.suspicions += events.suspicions.size();

  for (const Verdict& verdict : events.verdicts) judge(verdict, slice);
  for (const Hit& hit : events.hits) {
    if (hit.target == target_ && hit.kind == Amount::Kind::damage) damage_ += static_cast<double>(hit.amount);
  }
  if (scene_.world().exists(player)) follow(player, slice);
  moves_.clear();
}

void Ledger::judge(const Verdict& verdict, NetReport::Slice& slice) {
  const auto cast = casts_.extract(verdict.request);
  if (!cast || !verdict.skill) return;

  if (!verdict.refusal) {
    ++slice.accepted;
    ++report_.casts_accepted;
    if (scene_.rules().skills[*verdict.skill].combo) ++report_.combos;
    report_.gained = std::max(report_.gained, cast.mapped().lead);
    return;
  }

  ++(verdict.refusal == Refusal::stale ? slice.stale : slice.refused);
  ++report_.refusals[*verdict.refusal];
  const bool for_timing = std::ranges::count(kTimingRefusals, *verdict.refusal) > 0;
  if (for_timing && cast.mapped().age <= *report_.settings.window) ++report_.casts_mistimed;
}

void Ledger::follow(EntityId player, NetReport::Slice& slice) {
  const World& world = scene_.world();
  const Conduct conduct = world.conduct(player);
  slice.cast_error = std::max(slice.cast_error, conduct.cast_error);
  slice.move_error = std::max(slice.move_error, conduct.move_error);
  report_.time_error_max = std::max({report_.time_error_max, conduct.cast_error, conduct.move_error});

  const EntityId body = world.control(player).body;
  if (std::exchange(control_, world.control(player)).body != body && body && body != player) ++report_.rides;

  // A move has no verdict. It was accepted if it left the body where it said, and so were those before it.
  const Vec3 place = world.pose(body ? body : player).position;
  Vec3 from = std::exchange(place_, place);
  const auto last = std::ranges::find(moves_, place, &Stamped::to);
  if (last == moves_.end() || from == place) return;

  for (auto move = moves_.begin(); move <= last; ++move) {
    report_.gained = std::max(report_.gained, move->lead);
    report_.metres += flat_distance(std::exchange(from, move->to), move->to);
  }
}

void Ledger::corrected(Millis now) {
  ++slice_at(now).corrections;
  ++report_.corrections;
  report_.most_corrections_an_outage = std::max(report_.most_corrections_an_outage, ++outage_corrections_);
}

NetReport::Slice& Ledger::slice_at(Millis now) {
  const std::int64_t count = std::ssize(report_.timeline);
  return report_.timeline[std::clamp<std::int64_t>((now - start_) * count / report_.settings.duration, 0, count - 1)];
}

NetReport Ledger::report() const {
  NetReport report = report_;
  report.age_p50 = percentile(ages_, 50);
  report.age_p99 = percentile(ages_, 99);
  report.age_max = percentile(ages_, 100);
  return report;
}

}  // namespace fray::sim
