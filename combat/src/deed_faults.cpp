// What makes each deed unsound. Every comparison is written so that NaN fails.
#include <cmath>

#include <fray/combat/hooks.hpp>
#include <fray/combat/limits.hpp>

namespace fray {
namespace {

constexpr std::size_t kLongestName = 128;

bool within(double value, double min, double max) {
  return value >= min && value <= max;
}

bool sound(Millis time, std::int64_t min = 0) {
  return time >= Millis{min} && time <= std::chrono::days{365};
}

bool sound_number(double value) {
  return std::abs(value) <= static_cast<double>(kMaxAmount);
}

struct Faults {
  using Fault = std::string_view;
  static Fault unless(bool holds, Fault fault) { return holds ? Fault{} : fault; }
  static Fault curve(double metres, Millis duration) {
    return unless(within(metres, 0, kLargestScene) && duration > Millis{0} && duration <= kLongestKnock,
                  "it needs 0 to 6,500 metres, and a time from 1 ms to 60 s");
  }
  static Fault name(const std::string& text) {
    return text.empty() || text.size() > kLongestName ? "a name has 1 to 128 bytes" : fault_of(Value{text});
  }
  static Fault named(const std::string& text, const Value& body) {
    return name(text).empty() ? fault_of(body) : name(text);
  }
  Fault skill(SkillId id) const { return unless(rules.skills.live(id), "there is no such skill"); }
  Fault effect(EffectId id) const { return unless(rules.effects.live(id), "there is no such effect"); }
  Fault faction(std::uint32_t number) const {
    return unless(number < rules.factions.size(), "there is no such faction");
  }

  Fault operator()(const deed::Deal& deal) const {
    if (deal.school && !rules.schools.contains(*deal.school)) return "there is no such school";
    return unless(deal.amount >= 0 && std::isfinite(deal.amount), "an amount must be finite and not negative");
  }
  Fault operator()(const deed::Revive& revive) const {
    return unless(within(revive.health, 0, 1), "its health is from 0 to 1");
  }
  Fault operator()(const deed::Restore& restore) const {
    if (!rules.resources.contains(restore.resource)) return "there is no such resource";
    return unless(sound_number(restore.amount), "an amount must be within 2^53");
  }
  Fault operator()(const deed::Apply& apply) const {
    return apply.rank == 0U ? "ranks count from 1" : effect(apply.effect);
  }
  Fault operator()(const deed::Remove& remove) const { return effect(remove.effect); }
  Fault operator()(const deed::Dispel& dispel) const { return unless(dispel.tags.any(), "a dispel needs a tag"); }

  Fault operator()(const deed::Interrupt& interrupt) const { return unless(sound(interrupt.lockout), kBadTime); }
  Fault operator()(const deed::Recharge& recharge) const {
    return sound(recharge.by.value_or(Millis{0})) ? skill(recharge.skill) : kBadTime;
  }
  Fault operator()(const deed::Cast& cast) const { return skill(cast.skill); }

  Fault operator()(const deed::Knockback& knock) const { return curve(knock.metres, knock.duration); }
  Fault operator()(const deed::KnockUp& knock) const { return curve(knock.metres, knock.duration); }
  Fault operator()(const deed::Pull& pull) const { return curve(pull.gap, pull.duration); }
  Fault operator()(const deed::Dash& dash) const {
    if (!within(dash.pace, 0.01, 100)) return "a dash's pace is from 0.01 to 100";
    const bool near =
        within(dash.distance.value_or(0), 0, kLargestScene) && within(dash.gap.value_or(0), 0, kLargestScene);
    return near ? name(dash.action) : "a dash's distance and gap are from 0 to 6,500 metres";
  }
  Fault operator()(const deed::Rush& rush) const {
    return unless(within(rush.speed, 0.1, 1000) && within(rush.gap, 0, kLargestScene),
                  "a rush needs a speed from 0.1 to 1,000, and a gap from 0 to 6,500 metres");
  }
  Fault operator()(const deed::Blink& blink) const {
    return unless(within(blink.metres, -kLargestScene, kLargestScene), "a blink is within 6,500 metres");
  }
  Fault operator()(const deed::Teleport& teleport) const {
    const auto [x, y, z] = teleport.to.position;
    return unless(std::isfinite(x + y + z) && within(teleport.to.yaw, -1e6, 1e6), "a place and a yaw must be finite");
  }

  Fault operator()(const deed::SetBlocker& set) const { return name(set.key); }

  Fault operator()(const deed::Summon& summon) const {
    if (!rules.archetypes.live(summon.archetype) || summon.archetype == rules.area) return "there is no such archetype";
    if (!rules.archetypes[summon.archetype].seats.empty()) return "a vehicle cannot be summoned";
    if (!sound(summon.duration.value_or(Millis{1}), 1)) return "a summon lasts from 1 ms to 365 days";
    return unless(summon.count >= 1 && summon.count <= summon.limit && summon.limit <= kMostSummons,
                  "a summon's count is from 1 to its limit, which is at most 64");
  }
  Fault operator()(const deed::Threaten& threaten) const {
    return unless(sound_number(threaten.flat) && within(threaten.percent, -1, 1000),
                  "threat must be within 2^53, and its percentage from -1 to 1,000");
  }
  Fault operator()(const deed::Taunt& taunt) const { return unless(sound(taunt.duration), kBadTime); }
  Fault operator()(const deed::SetPhase& set) const {
    return unless(set.phase >= 1 && set.phase <= kHighestPhase, "a phase is from 1 to 1,000");
  }
  Fault operator()(const deed::Remember& remember) const {
    return std::isfinite(remember.value.value_or(0)) ? name(remember.key) : "the number must be finite";
  }

  Fault operator()(const deed::Equip& equip) const {
    return equip.gear && !rules.gear.live(*equip.gear) ? "there is no such gear" : name(equip.slot);
  }
  Fault operator()(const deed::SetTalent& set) const {
    return unless(rules.talents.live(set.talent), "there is no such talent");
  }
  Fault operator()(const deed::Learn& learn) const { return skill(learn.skill); }
  Fault operator()(const deed::SetLevel& set) const {
    return unless(set.level >= 1 && set.level <= kHighestLevel, "a level is from 1 to 1,000,000");
  }

  Fault operator()(const deed::SetSide& side) const {
    const std::uint32_t party = side.party.value_or(0);
    const bool known = party < kNamedParties || (party > kNamedParties && party - kNamedParties < rules.parties.size());
    return known ? faction(side.faction.value_or(0)) : "there is no such party";
  }
  Fault operator()(const deed::Duel& /*duel*/) const { return {}; }
  Fault operator()(const deed::SetWar& war) const {
    return unless(war.guild != 0 && war.other != 0 && war.guild != war.other,
                  "a war needs two guilds, numbered from 1");
  }
  Fault operator()(const deed::SetStance& set) const { return faction(std::max(set.faction, set.other)); }

  Fault operator()(const deed::SetProperty& set) const {
    if (!rules.properties.contains(set.property)) return "there is no such property";
    const bool fits = set.value.nothing() || set.value.is(rules.properties[set.property].type);
    return fits ? fault_of(set.value) : "the value is not of the property's type";
  }
  Fault operator()(const deed::Send& send) const {
    return send.to == Audience::none ? "a message is for the owner, the party or all" : named(send.name, send.body);
  }
  Fault operator()(const deed::Call& call) const {
    if (call.timeout <= Millis{0} || call.timeout > std::chrono::minutes{10})
      return "a timeout is from 1 ms to 10 minutes";
    return fault_of(call.context).empty() ? named(call.service, call.body) : fault_of(call.context);
  }
  Fault operator()(const deed::Grant& grant) const { return named(grant.key, grant.body); }
  Fault operator()(const deed::After& after) const {
    return sound(after.delay, 1) ? named(after.name, after.body) : "a delay is from 1 ms to 365 days";
  }
  Fault operator()(const deed::Kick& kick) const {
    return kick.reason.size() > 1024 ? "a reason is at most 1,024 bytes" : fault_of(Value{kick.reason});
  }

  Fault operator()(const deed::Travel& travel) const {
    const Destination* destination = find_destination(rules, travel.scene);
    if (destination == nullptr) return "there is no such scene";

    const Fault place = (*this)(deed::Teleport{travel.at.value_or(Pose{})});
    if (!place.empty() || travel.instance.empty()) return place;
    return destination->instanced ? name(travel.instance) : "only an instanced scene has instances";
  }
  Fault operator()(const deed::EndInstance& /*end*/) const { return {}; }

  static constexpr Fault kBadTime = "a time is from 0 to 365 days";
  const Rules& rules;
};

}  // namespace

std::string_view fault_of(const Deed& deed, const Rules& rules) {
  return std::visit(Faults{rules}, deed);
}

}  // namespace fray
