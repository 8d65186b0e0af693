#include "combat/arena.hpp"

#include <array>
#include <cmath>

namespace fray::testing {
namespace {

GridMap draw_map() {
  GridMap map{.width = 540, .height = 60, .origin = {-20, 0, -20}};
  for (int z = -20; z < 40; ++z) {
    for (int x = -20; x < 520; ++x) {
      const float raised = x < -10 ? 3 : 0.4F;
      map.blocked.push_back(x == 30 && z >= -10 && z < 10 ? 1 : 0);
      map.heights.push_back(x < -5 ? raised : 0);
    }
  }
  return map;
}

template <class Event>
void append(std::vector<Event>& to, const std::vector<Event>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

::testing::AssertionResult close_to(Vec3 actual, Vec3 expected, double tolerance) {
  const Vec3 gap = actual - expected;
  if (std::hypot(gap.x, gap.y, gap.z) <= tolerance) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "it is at " << actual.x << ", " << actual.y << ", " << actual.z;
}

void BruteSpace::near(Vec3 centre, double radius, std::vector<EntityId>& found) {
  for (const auto& [entity, entry] : entries) {
    if (flat_distance(centre, carrier(entity).place) <= radius) found.push_back(entity);
  }
}

const BruteSpace::Entry& BruteSpace::carrier(EntityId entity) const {
  const Entry& entry = entries.at(entity);
  return entry.vehicle ? entries.at(entry.vehicle) : entry;
}

std::optional<ScriptError> FakeHooks::run(ScriptId /*script*/, Stage stage, Blow& blow, Facts& facts,
                                          std::vector<Order>& orders) {
  const Blow before = blow;
  std::vector<Order> given;
  if (on_stage && !on_stage(stage, blow, facts, given)) {
    blow = before;
    return ScriptError{.file = "broken.lua"};
  }
  append(orders, given);
  return std::nullopt;
}

std::optional<ScriptError> FakeHooks::tell(ScriptId /*script*/, Moment moment, EntityId entity, EntityId other,
                                           Facts& facts, std::vector<Order>& orders) {
  std::vector<Order> given;
  if (on_moment && !on_moment(moment, entity, other, facts, given)) return ScriptError{.file = "broken.lua"};
  append(orders, given);
  return std::nullopt;
}

std::variant<double, ScriptError> FakeHooks::derive(ScriptId /*script*/, std::span<const double> values) {
  if (const auto value = on_derive(values)) return *value;
  return ScriptError{.file = "broken.lua"};
}

Arena::Arena() : terrain(draw_map()) {
  rules.factions = {"", "blue", "red"};
  rules.area = rules.archetypes.add({.key = "ground_area"});
  rules.archetypes[wagon].attributes[kSpeed] = 10;
  rules.archetypes[wagon].seats = {{.offset = {0, 1, 1}, .driver = true}, {.offset = {2, 1, 0}}};
}

SkillId Arena::add(const Skill& skill) {
  const SkillId id = rules.skills.add(skill);
  for (const ArchetypeId side : {blue, red}) rules.archetypes[side].skills.push_back(id);
  return id;
}

SkillId Arena::add(const Clip& clip) {
  const std::string action = "roll" + std::to_string(rules.clips.size());
  const SkillId id = add(Skill{.steps = {{.own_deeds = {deed::Dash{action}}}}});
  for (const ArchetypeId side : {blue, red})
    rules.archetypes[side].clips[action] = static_cast<ClipId>(rules.clips.size());
  rules.clips.push_back(clip);
  return id;
}

SkillId Arena::add_damage(double amount) {
  return add(Skill{.aim = Skill::Aim::enemy, .range = 100, .steps = {{.amount = Amount{.flat = amount}}}});
}

SkillId Arena::add_heal(double amount) {
  return add(Skill{.aim = Skill::Aim::ally,
                   .range = 100,
                   .steps = {{.amount = Amount{.kind = Amount::Kind::heal, .flat = amount}}}});
}

World& Arena::world() {
  if (!world_) world_.emplace(World::Definition{rules, terrain, space, &hooks, lag, 7, 20'000, logic, regions});
  return *world_;
}

EntityId Arena::spawn(ArchetypeId archetype, Vec3 place) {
  return world().spawn({.archetype = archetype, .home = {.centre = place}});
}

void Arena::give(EntityId entity, AttributeId attribute, double flat) {
  world().set_modifiers(entity, sources_++, std::array{Modifier{.attribute = attribute, .flat = flat}});
}

void Arena::run_to(Time time) {
  const Events& events = world().step(time);
  append(log.verdicts, events.verdicts);
  append(log.strikes, events.strikes);
  append(log.hits, events.hits);
  append(log.interruptions, events.interruptions);
  append(log.crossings, events.crossings);
  append(log.deaths, events.deaths);
  append(log.landings, events.landings);
  append(log.suspicions, events.suspicions);
  append(log.script_failures, events.script_failures);
  append(log.properties, events.properties);
  append(log.messages, events.messages);
  append(log.admissions, events.admissions);
  append(log.calls, events.calls);
  append(log.receipts, events.receipts);
  log.changes = events.changes;
  log.diplomacy_changed = events.diplomacy_changed;
}

std::string_view Arena::send(EntityId entity, const Command& command) {
  const std::size_t answered = log.verdicts.size();
  world().submit(entity, command);
  run_to(world().now());

  if (log.verdicts.size() == answered) return "unanswered";
  const auto refusal = log.verdicts.back().refusal;
  return refusal ? name(*refusal) : "accepted";
}

Move Arena::move_of(EntityId entity, Vec3 to, Time stamp) {
  const Control& control = world().control(entity);
  return {.to = {to}, .stamp = stamp, .epoch = control.epoch, .speed_serial = control.speed_serial};
}

std::string_view Arena::walk(EntityId entity, Vec3 to, Time stamp) {
  const Move move = move_of(entity, to, stamp);
  send(entity, move);

  const Control& control = world().control(entity);
  if (!control.body) return "dropped";
  return control.epoch == move.epoch ? "accepted" : name(control.correction.value());
}

std::vector<std::string_view> Arena::blames() const {
  std::vector<std::string_view> reasons;
  reasons.reserve(log.suspicions.size());
  for (const Suspicion& suspicion : log.suspicions) reasons.push_back(name(suspicion.reason));
  return reasons;
}

}  // namespace fray::testing
