#include "scenario/rehearsal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace fray::workbench {
namespace {

/// Older lines make way, and longer ones are cut.
constexpr std::size_t kMaxLogLines = 100'000;
constexpr std::size_t kMaxLineBytes = 1000;

void take_dice(DamageRules& damage) {
  damage.miss = 0;
  damage.dodge.reset();
  damage.accuracy.reset();
  damage.crit.reset();
}

/// The game as the setting wants it, with one scene.
Game arrange(const Game& game, const Setting& setting) {
  Rules rules = *game.rules;
  if (!setting.dice) {
    take_dice(rules.damage);
    for (std::uint32_t at = 0; at < rules.schools.size(); ++at) take_dice(rules.schools[SchoolId{at}].damage);
  }
  if (!setting.minds) {
    for (std::uint32_t at = 0; at < rules.archetypes.size(); ++at) rules.archetypes[ArchetypeId{at}].mind.reset();
  }

  Game arranged = game;
  arranged.rules = std::make_shared<const Rules>(std::move(rules));
  arranged.scenes = {setting.scene.empty() ? open_ground(game, setting.walls) : game.scene(setting.scene)};
  if (!setting.spawns) arranged.scenes.front().spawns.clear();
  return arranged;
}

std::string instance_for(const Game& game, const Setting& setting) {
  return game.scene(setting.scene).instanced ? "test" : "";
}

bool is_out_of_range(const Verdict& verdict) {
  return verdict.refusal == Refusal::out_of_range;
}

}  // namespace

Rehearsal::Rehearsal(const Game& game, const Setting& setting)
    : scene_(arrange(game, setting), {.seed = setting.seed, .instance = instance_for(game, setting)}),
      animations_(game.animations),
      seed_(setting.seed),
      combat_log_(scene_.rules(), [this](EntityId entity) { return christen(entity); }) {
  for (const EntityId entity : world().entities()) christen(entity);
}

EntityId Rehearsal::spawn(World::Spawn spawn, std::optional<Vec3> at, const std::string& name) {
  const auto& starts = scene_.definition().starts;
  EntityId entity;

  if (!rules().archetypes[spawn.archetype].player) {
    spawn.home.centre = grounded(at.value_or(starts.empty() ? Vec3{} : starts.front().area.centre));
    entity = world().spawn(spawn);
  } else if (at) {
    entity = scene_.spawn_player(spawn.archetype, Pose{grounded(*at), spawn.yaw});
  } else {
    entity = scene_.spawn_player(spawn.archetype);
  }

  if (!name.empty()) names_[entity] = name;
  christen(entity);
  advance();
  return entity;
}

Puppet& Rehearsal::puppet(EntityId entity) {
  return puppets_.try_emplace(entity, scene_, entity, seed_ ^ entity.value).first->second;
}

void Rehearsal::advance(Millis time) {
  const Millis tick = scene_.definition().tick;
  const Time end = world().now() + time;

  do {
    std::erase_if(puppets_, [&](const auto& entry) { return !world().exists(entry.first); });

    Time next = std::min(end, world().now() + tick - world().now().time_since_epoch() % tick);
    for (const auto& [entity, puppet] : puppets_) next = std::min(next, puppet.next_arrival());
    step(next);
  } while (world().now() < end);
}

void Rehearsal::step(Time time) {
  for (auto& [entity, puppet] : puppets_) puppet.advance(time);
  const Events& stepped = scene_.step(time);

  std::optional<Events> measured;
  if (std::ranges::any_of(stepped.verdicts, is_out_of_range)) {
    for (Verdict& verdict : measured.emplace(stepped).verdicts) {
      if (is_out_of_range(verdict)) verdict.explanation = how_far(verdict);
    }
  }
  const Events& events = measured ? *measured : stepped;

  // While they exist, so that a summon still has a name for the blow that lands after it has gone.
  for (const Change& change : events.changes) {
    if (world().exists(change.entity)) christen(change.entity);
  }
  for (std::string& line : combat_log_.lines(time, events)) write(std::move(line));
  if (listener_) listener_(events);
}

std::string Rehearsal::how_far(const Verdict& verdict) {
  const auto found = goals_.find(verdict.request);
  if (found == goals_.end() || !world().exists(verdict.entity)) return {};

  const auto& [target, point] = found->second;
  if (target && !world().exists(target)) return {};

  const Vec3 from = world().pose(verdict.entity).position;
  const Vec3 to = target ? world().pose(target).position : point;
  const double radius = target ? rules().archetypes[world().archetype(target)].radius : 0;
  std::string text = fmt::format("{} is {:.2f} m away", target ? "the edge of " + christen(target) : "the place",
                                 std::max(0.0, flat_distance(from, to) - radius));

  if (const double rise = to.y - from.y; std::abs(rise) >= 0.01) {
    text += fmt::format(" and {:.2f} m {}", std::abs(rise), rise > 0 ? "up" : "down");
  }
  for (const KnownSkill& known : world().skills(verdict.entity)) {
    if (known.id == verdict.skill) text += fmt::format(", and the range is {:g} m", known.skill->range);
  }
  return text;
}

Vec3 Rehearsal::grounded(Vec3 place) const {
  const auto ground = scene_.definition().terrain->ground(place);
  if (!ground) throw std::invalid_argument(fmt::format("there is no ground at {{ {:g}, {:g} }}", place.x, place.z));
  return {place.x, *ground, place.z};
}

const std::string* Rehearsal::name(EntityId entity) const {
  const auto found = names_.find(entity);
  return found == names_.end() ? nullptr : &found->second;
}

const std::string& Rehearsal::christen(EntityId entity) {
  const auto [entry, added] = names_.try_emplace(entity, "someone gone");
  if (added && world().exists(entity)) {
    const std::string& key = rules().archetypes[world().archetype(entity)].key;
    const int number = ++namesakes_[world().archetype(entity)];
    entry->second = number == 1 ? key : fmt::format("{} {}", key, number);
  }
  return entry->second;
}

void Rehearsal::note(const std::string& text) {
  write(fmt::format("{:8.3f}  {}", std::chrono::duration<double>{world().now().time_since_epoch()}.count(), text));
}

void Rehearsal::explain(EntityId entity, AttributeId attribute) {
  // A scenario is the host, and its only modifiers are boosts.
  Account account = world().account(entity, attribute);
  for (Account::Layer& layer : account.layers) {
    for (Account::Part& part : layer.parts) {
      if (part.source.starts_with("host source")) part.source = "boost";
    }
  }

  const auto lines = combat_log_.lines(attribute, account);
  note(fmt::format("{}'s {}", christen(entity), lines.front()));
  for (std::size_t at = 1; at < lines.size(); ++at) write(fmt::format("{:10}{}", "", lines[at]));
  explained_ = true;
}

void Rehearsal::write(std::string line) {
  if (line.size() > kMaxLineBytes) line = line.substr(0, kMaxLineBytes) + "...";
  if (log_.size() == kMaxLogLines) log_.pop_front();
  log_.push_back(std::move(line));
}

}  // namespace fray::workbench
