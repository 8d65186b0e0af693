#include "dps/bout.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <fray/scene/combat_log.hpp>
#include <fray/scene/scene.hpp>

namespace fray::workbench {
namespace {

/// Skills that ready each other could otherwise go on for ever within one millisecond.
constexpr int kMaxCastsAtOnce = 64;
/// Targets after the first stand this far from it, close enough for any shape to reach them.
constexpr double kHuddle = 0.5;

class Bout {
 public:
  Bout(const Range& range, std::uint64_t seed, Tally& tally)
      : range_(range),
        tally_(tally),
        scene_(range.game, {.seed = seed}),
        world_(scene_.world()),
        rules_(scene_.rules()),
        log_(rules_, [this](EntityId entity) { return names_.contains(entity) ? names_[entity] : "someone gone"; }),
        caster_(world_.spawn({.archetype = range.caster})) {
    const Vec3 middle{.z = range.trial.distance + rules_.archetypes[range.target].radius};
    for (std::uint32_t number = 0; number < range.trial.targets; ++number) {
      const Vec3 offset = rotate({.z = number == 0 ? 0 : kHuddle}, static_cast<double>(number) / range.trial.targets);
      targets_.push_back(world_.spawn({.archetype = range.target, .home = {middle + offset}}));
      names_[targets_.back()] = number == 0 ? "target" : fmt::format("target {}", number + 1);
    }
    tally_.target_health = world_.max_health(targets_.front());
  }

  bool run() {
    const Time end{range_.trial.duration};
    step({});

    while (world_.now() < end && !killed_) {
      starving_ = false;
      for (int casts = 0; casts < kMaxCastsAtOnce && cast_next();) ++casts;

      const Time next = std::min(end, next_chance());
      if (starving_) tally_.starved += next - world_.now();
      step(next);
    }
    tally_.runs.push_back(damage_);
    return !killed_;
  }

 private:
  // ---- Choosing ----

  /// Returns whether something was cast.
  bool cast_next() {
    if (killed_ || world_.action(caster_).casting()) return false;

    const std::size_t count = range_.rotation.size();
    for (std::size_t tried = 0; tried < count; ++tried) {
      const std::size_t at = range_.trial.sequence ? (next_turn_ + tried) % count : tried;
      if (needless(range_.rotation[at])) continue;

      if (attempt(range_.rotation[at].skill)) {
        starving_ = false;
        next_turn_ = at + 1;
        return true;
      }
      if (range_.trial.sequence) break;
    }
    return false;
  }

  /// The caster's own version, while it has one.
  const Skill& skill(SkillId id) const {
    const auto skills = world_.skills(caster_);
    const auto known = std::ranges::find(skills, id, &KnownSkill::id);
    return known == skills.end() ? rules_.skills[id] : *known->skill;
  }

  std::uint32_t stacks(EffectId effect) const {
    return std::max(world_.facts().stacks(caster_, effect), world_.facts().stacks(targets_.front(), effect));
  }

  /// Whether casting it now would only renew what is there, or switch it off.
  bool needless(const Range::Turn& turn) const {
    const Skill& own = skill(turn.skill);
    if (own.toggle) return world_.facts().stacks(caster_, *own.toggle) > 0;
    if (turn.keeps_up) return stacks(*turn.keeps_up) > 0;
    if (range_.trial.sequence || own.script) return false;

    const auto in_place = [&](const Deed& deed) {
      const auto* apply = std::get_if<deed::Apply>(&deed);
      return apply && stacks(apply->effect) >= rules_.effects[apply->effect].max_stacks;
    };
    return std::ranges::all_of(own.steps, [&](const Step& step) {
      return !step.amount && std::ranges::all_of(step.deeds, in_place) && std::ranges::all_of(step.own_deeds, in_place);
    });
  }

  bool attempt(SkillId id) {
    const Skill& own = skill(id);
    const Cooldowns& cooldowns = world_.cooldowns(caster_);
    if (cooldowns.ready_at(id, own) > world_.now()) return false;

    const bool free = cooldowns.global <= world_.now();
    const EntityId aim = own.aim == Skill::Aim::ally ? caster_ : targets_.front();
    world_.submit(caster_, Cast{.skill = id,
                                .target = own.targeted() ? aim : EntityId{},
                                .point = own.aim == Skill::Aim::point ? world_.pose(aim).position : Vec3{},
                                .request = 1});
    refusal_.reset();
    step(world_.now());

    if (refusal_) tally_.refusals[id] = *refusal_;
    if (refusal_ == Refusal::cost && free) starving_ = true;
    return !refusal_;
  }

  /// The next millisecond at which a cast may become possible. A tick bounds it, for what procs and scripts change.
  Time next_chance() const {
    const Time now = world_.now();
    Time next = now + scene_.definition().tick;
    const auto consider = [&](Time time) {
      if (time > now) next = std::min(next, time);
    };

    const Action& action = world_.action(caster_);
    const Cooldowns& cooldowns = world_.cooldowns(caster_);
    consider(action.start + action.duration);
    consider(cooldowns.global);
    for (const EntityId bearer : {caster_, targets_.front()}) {
      for (const ActiveEffect& effect : world_.effects(bearer)) consider(effect.ends);
    }

    for (const Range::Turn& turn : range_.rotation) {
      const Skill& own = skill(turn.skill);
      consider(cooldowns.ready_at(turn.skill, own));
      if (own.combo && cooldowns.latest) consider(cooldowns.latest->stamp + own.combo->from);
      for (const Cost& cost : own.costs) consider(affordable(cost));
    }
    return next;
  }

  Time affordable(const Cost& cost) const {
    const Pool& pool = world_.pools(caster_)[static_cast<std::size_t>(cost.resource)];
    const double lacking = cost.amount - pool.value_at(world_.now());
    if (lacking <= 0 || pool.regen <= 0) return kNever;

    // The hair keeps a wait of whole milliseconds from being rounded up to one more.
    const double millis = std::clamp(std::ceil(lacking / pool.regen * 1000 - 1e-6), 1.0, 1e9);
    return world_.now() + Millis{static_cast<std::int64_t>(millis)};
  }

  // ---- Counting ----

  void step(Time time) {
    const Events& events = scene_.step(time);
    if (!events.script_failures.empty()) {
      const auto& [file, line, message] = events.script_failures.front().error;
      throw std::runtime_error(fmt::format("the game's script fails at {}:{}: {}", file, line, message));
    }

    for (const Change& change : events.changes) {
      if (!world_.exists(change.entity)) continue;
      names_.try_emplace(change.entity, rules_.archetypes[world_.archetype(change.entity)].key);
    }
    for (const Verdict& verdict : events.verdicts) {
      if (verdict.entity == caster_ && verdict.request == 1) refusal_ = verdict.refusal;
      if (verdict.skill && !verdict.refusal) ++share(verdict.entity, *verdict.skill).casts;
    }
    for (const Hit& hit : events.hits) count(hit);

    if (range_.trial.log && tally_.runs.empty()) explain(events);
    if (!killed_) put_back();
  }

  bool is_target(EntityId entity) const { return std::ranges::count(targets_, entity) > 0; }

  /// Whether it is the bout's own doing, to hold someone's health.
  static bool upkeep(const Hit& hit) { return !hit.source && std::holds_alternative<std::monostate>(hit.cause); }

  Share& share(EntityId source, const Cause& cause) {
    std::string name = "scripts";
    if (const auto* skill = std::get_if<SkillId>(&cause)) name = rules_.skills[*skill].key;
    if (const auto* effect = std::get_if<EffectId>(&cause)) name = rules_.effects[*effect].key;
    if (source != caster_ && names_.contains(source)) name = names_[source] + ": " + name;
    return tally_.shares[{name, std::holds_alternative<EffectId>(cause)}];
  }

  void count(const Hit& hit) {
    if (!is_target(hit.target)) return;
    killed_ = killed_ || hit.killed;
    if (hit.kind != Amount::Kind::damage || hit.immune || upkeep(hit) || is_target(hit.source)) return;

    Share& row = share(hit.source, hit.cause);
    const auto damage = static_cast<double>(hit.amount + hit.absorbed);
    ++(hit.missed ? row.misses : row.hits);
    if (hit.crit) ++row.crits;
    row.damage += damage;
    damage_ += damage;

    const auto slice = static_cast<std::size_t>(hit.time.time_since_epoch() / tally_.slice);
    tally_.timeline[std::min(slice, tally_.timeline.size() - 1)] += damage;
  }

  /// Without the casts that were only tried, or the upkeep.
  void explain(Events events) {
    std::erase_if(events.verdicts, [](const Verdict& verdict) { return verdict.refusal.has_value(); });
    std::erase_if(events.hits, upkeep);
    for (std::string& line : log_.lines(world_.now(), events)) tally_.log.push_back(std::move(line));
  }

  // ---- Keeping everything as it began ----

  void put_back() {
    for (const EntityId target : targets_) hold_health(target, range_.trial.health);
    hold_health(caster_, 1);

    const bool standing = world_.motion(caster_).state == MotionState::idle;
    if (standing && world_.pose(caster_).position != Vec3{}) world_.teleport(caster_, {});
  }

  void hold_health(EntityId entity, double part) {
    const double wanted = std::max(1.0, std::floor(static_cast<double>(world_.max_health(entity)) * part));
    const double change = wanted - static_cast<double>(world_.health(entity));
    if (change == 0) return;

    const Amount::Kind kind = change > 0 ? Amount::Kind::heal : Amount::Kind::damage;
    world_.perform({.target = entity, .deed = deed::Deal{.kind = kind, .amount = std::abs(change), .pure = true}});
  }

  const Range& range_;
  Tally& tally_;
  Scene scene_;
  World& world_;
  const Rules& rules_;
  std::map<EntityId, std::string> names_;
  CombatLog log_;
  EntityId caster_;
  std::vector<EntityId> targets_;

  std::size_t next_turn_ = 0;
  /// The answer to the latest attempt.
  std::optional<Refusal> refusal_;
  bool starving_ = false;
  bool killed_ = false;
  double damage_ = 0;
};

}  // namespace

bool fight(const Range& range, std::uint64_t seed, Tally& tally) {
  return Bout{range, seed, tally}.run();
}

}  // namespace fray::workbench
