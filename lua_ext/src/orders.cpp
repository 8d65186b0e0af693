// Arguments are read in the order written, which braces guarantee and the parentheses of a call do not.
#include "orders.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fray/combat/limits.hpp>

#include "errors.hpp"

namespace fray::lua {
namespace {

/// The first arguments of an order, which then takes its deed.
struct Parties {
  EntityId source;
  EntityId target;

  Order operator()(Deed deed) const { return {source, target, std::move(deed)}; }
};

/// `(source, target, ...)`, where the source may be nobody.
Parties source_and_target(Parameters& in) {
  return {in.maybe<EntityId>("source").value_or(EntityId{}), in.next<EntityId>("target")};
}

/// `(source, target, ...)`, for a deed that means nothing without a source.
Parties both(Parameters& in) {
  return {in.next<EntityId>("source"), in.next<EntityId>("target")};
}

/// `(entity, ...)`, which is its own source, so that the place of the deed is where it stands.
Parties entity(Parameters& in) {
  const auto id = in.next<EntityId>("entity");
  return {id, id};
}

template <class Side>
std::optional<std::uint32_t> number_of(std::optional<Side> side) {
  return side ? std::optional{side->number} : std::nullopt;
}

// In `parties(in)(deed)`, the language evaluates the left side first.

// ---- Health, resources and effects ----

template <Amount::Kind kind>
Order deal(Parameters& in) {
  return source_and_target(in)(deed::Deal{.kind = kind,
                                          .amount = in.next<double>("amount"),
                                          .school = in.option<SchoolId>("school"),
                                          .pure = in.option<bool>("pure").value_or(false)});
}

Order revive(Parameters& in) {
  return entity(in)(deed::Revive{in.maybe<Fraction>("health").value_or(Fraction{1}).value});
}

Order restore(Parameters& in) {
  return entity(in)(deed::Restore{in.next<ResourceId>("resource"), in.next<double>("amount")});
}

Order apply_effect(Parameters& in) {
  const Parties parties = source_and_target(in);
  deed::Apply deed{in.next<EffectId>("effect")};
  if (const auto rank = in.option<Positive<>>("rank")) deed.rank = rank->value;
  return parties(deed);
}

Order remove_effect(Parameters& in) {
  return entity(in)(deed::Remove{in.next<EffectId>("effect")});
}

Order dispel(Parameters& in) {
  return source_and_target(in)(deed::Dispel{in.next<Tags>("tags"), in.option<std::uint32_t>("count").value_or(1)});
}

// ---- Casting ----

Order interrupt(Parameters& in) {
  return source_and_target(in)(deed::Interrupt{in.maybe<Millis>("lockout").value_or(Millis{})});
}

Order recharge(Parameters& in) {
  return entity(in)(deed::Recharge{in.next<SkillId>("skill"), in.maybe<Millis>("by")});
}

Order cast(Parameters& in) {
  return entity(in)(deed::Cast{in.next<SkillId>("skill"), in.maybe<EntityId>("aim").value_or(EntityId{})});
}

// ---- Movement. The place of a deed is where its source stands, so whom it heads for is the source. ----

template <class Knock>
Order knock(Parameters& in) {
  return source_and_target(in)(Knock{in.next<double>("metres"), in.next<Millis>("duration")});
}

Order pull(Parameters& in) {
  const Parties parties = both(in);
  const auto duration = in.next<Millis>("duration");
  return parties(deed::Pull{in.option<double>("gap").value_or(deed::Pull{}.gap), duration});
}

/// An entity that lacks an action does nothing, but a name that nobody could have is a slip.
void check_action(const Parameters& in, const std::string& action) {
  const Rules& rules = in.rules();
  const auto holds = [&](const Archetype& archetype) { return archetype.clips.contains(action); };
  if (std::ranges::any_of(rules.archetypes, holds) || std::ranges::count(rules.actions, action) > 0) return;

  std::vector<std::string_view> known{rules.actions.begin(), rules.actions.end()};
  for (const Archetype& archetype : rules.archetypes) {
    for (const auto& [name, clip] : archetype.clips) known.emplace_back(name);
  }
  fail(in.lua(), no_such("action", action, known));
}

Order dash(Parameters& in) {
  Parties parties = entity(in);
  deed::Dash deed{in.next<std::string>("action"), in.option<double>("distance"), in.option<double>("gap")};
  deed.pace = in.option<double>("pace").value_or(deed.pace);

  const auto toward = in.option<EntityId>("toward");
  parties.source = toward.value_or(parties.target);
  if (deed.gap && !toward) in.refuse("`gap` has no effect without `toward`");
  deed.gap = toward ? std::optional{deed.gap.value_or(deed::Rush{}.gap)} : std::nullopt;
  check_action(in, deed.action);
  return parties(std::move(deed));
}

Order rush(Parameters& in) {
  Parties parties = entity(in);
  parties.source = in.next<EntityId>("toward");
  return parties(deed::Rush{in.option<double>("speed").value_or(deed::Rush{}.speed),
                            in.option<double>("gap").value_or(deed::Rush{}.gap)});
}

Order blink(Parameters& in) {
  Parties parties = entity(in);
  const auto metres = in.next<double>("metres");
  parties.source = in.option<EntityId>("toward").value_or(parties.target);
  return parties(deed::Blink{metres});
}

Order teleport(Parameters& in) {
  const Parties parties = entity(in);
  const Vec3 to{in.next<double>("x"), in.next<double>("y"), in.next<double>("z")};
  const double yaw = in.facts().exists(parties.target) ? in.facts().pose(parties.target).yaw : 0;
  return parties(deed::Teleport{{to, in.option<Angle>("yaw").value_or(Angle{yaw}).radians}});
}

// ---- The level ----

template <bool closed>
Order set_blocker(Parameters& in) {
  const auto blocker = static_cast<std::size_t>(in.next<BlockerId>("blocker"));
  return {.deed = deed::SetBlocker{in.facts().terrain().blockers()[blocker].key, closed}};
}

// ---- NPCs ----

Order summon(Parameters& in) {
  using Count = Positive<kMostSummons>;

  Parties parties = entity(in);
  deed::Summon summon{.archetype = in.next<ArchetypeId>("archetype"),
                      .count = in.option<Count>("count").value_or(Count{}).value,
                      .duration = in.option<Millis>("duration")};
  summon.limit = in.option<Count>("limit").value_or(Count{summon.count}).value;
  parties.source = in.option<EntityId>("around").value_or(parties.target);
  return parties(summon);
}

Order threaten(Parameters& in) {
  return both(in)(deed::Threaten{in.next<double>("flat"), in.option<Fraction>("percent").value_or(Fraction{}).value});
}

Order taunt(Parameters& in) {
  return both(in)(deed::Taunt{in.next<Millis>("duration")});
}

Order set_phase(Parameters& in) {
  return entity(in)(deed::SetPhase{in.next<Positive<kHighestPhase>>("phase").value});
}

Order remember(Parameters& in) {
  return entity(in)(deed::Remember{in.next<std::string>("key"), in.maybe<double>("value")});
}

// ---- A character's build ----

/// A vehicle with `slots` has those, the ones that its archetype's `gear` fills, and any that it has filled now.
void check_slot(const Parameters& in, EntityId wearer, const std::string& slot) {
  if (!in.facts().exists(wearer)) return;

  const Archetype& archetype = in.rules().archetypes[in.facts().archetype(wearer)];
  if (archetype.slots.empty() || in.facts().gear(wearer, slot)) return;

  std::vector<std::string_view> known;
  known.reserve(archetype.slots.size() + archetype.gear.size());
  for (const Archetype::Slot& each : archetype.slots) known.emplace_back(each.key);
  for (const auto& [name, gear] : archetype.gear) known.emplace_back(name);
  if (std::ranges::count(known, slot) == 0) fail(in.lua(), no_such("slot", slot, known));
}

Order equip(Parameters& in) {
  const Parties parties = entity(in);
  deed::Equip deed{in.next<std::string>("slot"), in.maybe<GearId>("gear")};
  check_slot(in, parties.target, deed.slot);
  return parties(std::move(deed));
}

Order set_talent(Parameters& in) {
  return entity(in)(deed::SetTalent{in.next<TalentId>("talent"), in.maybe<bool>("taken").value_or(true)});
}

Order learn(Parameters& in) {
  return entity(in)(deed::Learn{in.next<SkillId>("skill"), in.maybe<std::uint32_t>("rank").value_or(1)});
}

Order set_level(Parameters& in) {
  return entity(in)(deed::SetLevel{in.next<Positive<kHighestLevel>>("level").value});
}

// ---- Sides ----

Order set_side(Parameters& in) {
  return entity(in)(deed::SetSide{number_of(in.option<Faction>("faction")), number_of(in.option<Party>("party")),
                                  number_of(in.option<Guild>("guild"))});
}

Order duel(Parameters& in) {
  return entity(in)(deed::Duel{in.maybe<EntityId>("opponent").value_or(EntityId{})});
}

Order set_war(Parameters& in) {
  return {.deed = deed::SetWar{in.next<Positive<>>("guild").value, in.next<Positive<>>("other").value,
                               in.maybe<bool>("at_war").value_or(true)}};
}

Order set_stance(Parameters& in) {
  return {.deed = deed::SetStance{in.next<Faction>("faction").number, in.next<Faction>("other").number,
                                  in.next<Stance>("stance")}};
}

// ---- The game's own logic ----

/// `(entity, ...)`, where the entity may be nobody.
Parties anyone(Parameters& in) {
  const auto id = in.maybe<EntityId>("entity").value_or(EntityId{});
  return {id, id};
}

Order set_property(Parameters& in) {
  const Parties parties = entity(in);
  const auto id = in.next<PropertyId>("property");
  return parties(deed::SetProperty{id, in.next_for(in.rules().properties[id])});
}

Order send(Parameters& in) {
  return entity(in)(deed::Send{in.next<std::string>("name"), in.next<Value>("body"),
                               in.option<Audience>("to").value_or(Audience::owner)});
}

Order broadcast(Parameters& in) {
  return {.deed = deed::Send{in.next<std::string>("name"), in.next<Value>("body"), Audience::all}};
}

Order call_service(Parameters& in) {
  return anyone(in)(deed::Call{in.next<std::string>("service"), in.next<Value>("body"),
                               in.option<Value>("context").value_or(Value{}),
                               in.option<Millis>("timeout").value_or(deed::Call{}.timeout)});
}

Order grant(Parameters& in) {
  return entity(in)(deed::Grant{in.next<std::string>("key"), in.next<Value>("body")});
}

Order after(Parameters& in) {
  return anyone(in)(deed::After{in.next<Millis>("delay"), in.next<std::string>("name"), in.next<Value>("body")});
}

Order kick(Parameters& in) {
  return entity(in)(deed::Kick{in.maybe<std::string>("reason").value_or("")});
}

// ---- Other scenes ----

Order travel(Parameters& in) {
  const Parties parties = entity(in);
  deed::Travel deed{in.next<SceneKey>("scene").key, in.option<std::string>("instance").value_or("")};

  const auto at = in.option<Vec3>("at");
  const auto facing = in.option<Angle>("yaw");
  if (facing && !at) in.refuse("`yaw` has no effect without `at`");
  if (at) deed.at = Pose{*at, facing.value_or(Angle{}).radians};
  return parties(std::move(deed));
}

Order end_instance(Parameters& /*in*/) {
  return {.deed = deed::EndInstance{}};
}

constexpr auto kFunctions = std::to_array<OrderFunction>({
    {"damage", deal<Amount::Kind::damage>},
    {"heal", deal<Amount::Kind::heal>},
    {"revive", revive},
    {"restore", restore},
    {"apply_effect", apply_effect},
    {"remove_effect", remove_effect},
    {"dispel", dispel},
    {"interrupt", interrupt},
    {"recharge", recharge},
    {"cast", cast},
    {"knockback", knock<deed::Knockback>},
    {"knock_up", knock<deed::KnockUp>},
    {"pull", pull},
    {"dash", dash},
    {"rush", rush},
    {"blink", blink},
    {"teleport", teleport},
    {"open", set_blocker<false>},
    {"close", set_blocker<true>},
    {"summon", summon},
    {"threaten", threaten},
    {"taunt", taunt},
    {"set_phase", set_phase},
    {"remember", remember},
    {"equip", equip},
    {"set_talent", set_talent},
    {"learn", learn},
    {"set_level", set_level},
    {"set_side", set_side},
    {"duel", duel},
    {"set_war", set_war},
    {"set_stance", set_stance},
    {"set_property", set_property},
    {"send", send},
    {"broadcast", broadcast},
    {"call", call_service},
    {"grant", grant},
    {"after", after},
    {"kick", kick},
    {"travel", travel},
    {"end_instance", end_instance},
});

}  // namespace

std::span<const OrderFunction> order_functions() {
  return kFunctions;
}

}  // namespace fray::lua
