#include "world/leads.hpp"

#include <utility>

#include "world/sanity.hpp"

namespace fray {
namespace {

/// Many times what an honest client sends in a window.
constexpr std::size_t kLongestBacklog = 512;

}  // namespace

std::optional<Time> stamp_of(const Command& command) {
  if (const auto* move = std::get_if<Move>(&command)) return move->stamp;
  if (const auto* jump = std::get_if<Jump>(&command)) return jump->stamp;
  if (const auto* cast = std::get_if<Cast>(&command)) return cast->stamp;
  return std::nullopt;
}

void Leads::remove(EntityId entity) {
  expected_.erase(entity);
  backlogs_.erase(entity);
}

bool Leads::waits(EntityId entity, const Command& command) const {
  const auto found = expected_.find(entity);
  return found != expected_.end() && stamp_of(command) >= found->second.lead.start;
}

bool Leads::keep_back(EntityId entity, Command& command) {
  if (!stamp_of(command) || (!backlogs_.contains(entity) && !waits(entity, command))) return false;

  std::vector<Command>& backlog = backlogs_[entity];
  backlog.push_back(std::move(command));
  if (backlog.size() >= kLongestBacklog) give_up(entity);
  return true;
}

std::optional<Command> Leads::next(EntityId entity) {
  const auto found = backlogs_.find(entity);
  if (found == backlogs_.end() || waits(entity, found->second.front())) return std::nullopt;

  std::vector<Command>& backlog = found->second;
  Command command = std::move(backlog.front());
  backlog.erase(backlog.begin());
  if (backlog.empty()) {
    backlogs_.erase(found);
  } else {
    context_.timers.set({context_.now, Timer::Kind::backlog, entity});
  }
  return command;
}

void Leads::hear(EntityId entity, const Command& command) {
  if (!stamp_of(command)) return;

  if (const auto* cast = std::get_if<Cast>(&command)) {
    if (cast->lead) expect(entity, *cast);
  } else {
    // It has moved or turned before the dash began, and so no longer counts on it.
    forget(entity);
  }
}

void Leads::expect(EntityId entity, const Cast& cast) {
  give_up(entity);

  // With another epoch on its way to the client, the prediction is as good as undone.
  const Lead& lead = *cast.lead;
  if (lead.epoch != steering_.control(entity).epoch) return;
  if (!sane(lead.start) || !sane(cast.stamp)) return steering_.put_back(entity);

  const bool seen = lead.seen && context_.roster.exists(cast.target) &&
                    flat_distance(*lead.seen, bodies_.pose(cast.target).position) <= targeting_.leeway(entity, cast);
  const bool targeted = context_.rules->skills.contains(cast.skill) && context_.rules->skills[cast.skill].targeted();
  expected_[entity] = {cast.skill, lead, seen && targeted};
}

void Leads::move(const Errand& errand) {
  const EntityId entity = errand.target;
  const auto found = expected_.find(entity);
  const bool led = found != expected_.end() && errand.cause == Cause{found->second.skill} &&
                   found->second.lead.epoch == steering_.control(entity).epoch;

  const Pose from = bodies_.footing(entity);
  Pose aim = errand.at;
  if (led && found->second.seen) {
    aim.position = *found->second.lead.seen;
    if (flat_distance(from.position, aim.position) > 0) aim.yaw = yaw_toward(from.position, aim.position);
  }

  const auto curve =
      lay_own_move({context_.terrain, context_.archetype(entity), from}, actors_.actor(entity), errand.deed, aim);
  if (!curve) return;
  if (!led) return bodies_.set_out(entity, *curve);

  steering_.follow(entity, *curve, found->second.lead.start, found->second.lead.end);
  forget(entity);
}

void Leads::review() {
  for (auto entry = expected_.begin(); entry != expected_.end();) {
    const auto [entity, epoch] = std::pair{entry->first, entry->second.lead.epoch};
    ++entry;
    if (epoch != steering_.control(entity).epoch || casts_.idle(entity)) give_up(entity);
  }
}

void Leads::forget(EntityId entity) {
  if (expected_.erase(entity) > 0 && backlogs_.contains(entity)) {
    context_.timers.set({context_.now, Timer::Kind::backlog, entity});
  }
}

void Leads::give_up(EntityId entity) {
  const auto found = expected_.find(entity);
  if (found == expected_.end()) return;

  if (found->second.lead.epoch == steering_.control(entity).epoch) steering_.put_back(entity);
  forget(entity);
}

}  // namespace fray
