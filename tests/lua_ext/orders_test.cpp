// Orders, given from a Lua state of the test's own. hooks_test.cpp shows how a hook's orders are held back.
#include <memory>
#include <numbers>
#include <set>
#include <stdexcept>

#include <lua.hpp>

#include <fray/lua_ext/binding.hpp>

#include "scripted.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::FieldsAre;
using ::testing::HasSubstr;

constexpr auto kNone = std::nullopt;
constexpr EntityId kNobody;

class Bound : public Scripted {
 protected:
  Bound() {
    luaL_openlibs(lua_.get());
    lua::bind(lua_.get(), rules_, facts_, [this](const Order& order) { orders_.push_back(order); });
    execute("mage, wolf = 7, (1 << 53) - 1");
  }

  /// The error, or nothing.
  std::string execute(const std::string& code) {
    lua_settop(lua_.get(), 0);
    const bool failed = luaL_loadbuffer(lua_.get(), code.data(), code.size(), "@t.lua") != LUA_OK ||
                        lua_pcall(lua_.get(), 0, 0, 0) != LUA_OK;
    return failed ? lua_tostring(lua_.get(), -1) : "";
  }

  /// The one order that `fray.CALL` gives, which must be from `source` to `target`.
  Deed order(const std::string& call, EntityId source, EntityId target) {
    orders_.clear();
    EXPECT_EQ(execute("fray." + call), "");
    EXPECT_EQ(orders_.size(), 1) << call;
    EXPECT_EQ(orders_.at(0).source, source) << call;
    EXPECT_EQ(orders_.at(0).target, target) << call;
    kinds_.insert(orders_[0].deed.index());
    return orders_[0].deed;
  }

  template <class Kind, class... Fields>
  void expect(const std::string& call, EntityId source, EntityId target, Fields... fields) {
    EXPECT_THAT(std::get<Kind>(order(call, source, target)), FieldsAre(std::move(fields)...)) << call;
  }

  void expect_health_and_effects() {
    using enum Amount::Kind;
    expect<deed::Deal>("damage(mage, wolf, 5)", kMage, kWolf, damage, 5, kNone, false);
    expect<deed::Deal>("heal(nil, wolf, 2.5, { school = 'fire', pure = true })", kNobody, kWolf, heal, 2.5, SchoolId{1},
                       true);
    expect<deed::Revive>("revive(mage)", kMage, kMage, 1.0);
    expect<deed::Revive>("revive(mage, 0.3)", kMage, kMage, 0.3);
    expect<deed::Restore>("restore(mage, 'mana', -20)", kMage, kMage, ResourceId{1}, -20);
    expect<deed::Apply>("apply_effect(mage, wolf, 1001)", kMage, kWolf, EffectId{0}, kNone);
    expect<deed::Apply>("apply_effect(8, wolf, 'burn', { rank = 3 })", kGone, kWolf, kBurn, 3U);
    expect<deed::Remove>("remove_effect(wolf, 'burn')", kWolf, kWolf, kBurn);
    expect<deed::Dispel>("dispel(mage, wolf, 'poison')", kMage, kWolf, tags_of({kPoison}), 1U);
    expect<deed::Dispel>("dispel(mage, wolf, { 'root', 'slow' }, { count = 2 })", kMage, kWolf, tags_of({kRoot, kSlow}),
                         2U);
  }

  void expect_casting_and_movement() {
    expect<deed::Interrupt>("interrupt(wolf, mage)", kWolf, kMage, 0ms);
    expect<deed::Interrupt>("interrupt(wolf, mage, '4s')", kWolf, kMage, 4000ms);
    expect<deed::Recharge>("recharge(wolf, 'bite')", kWolf, kWolf, SkillId{1}, kNone);
    expect<deed::Recharge>("recharge(wolf, 'bite', 250)", kWolf, kWolf, SkillId{1}, 250ms);
    expect<deed::Cast>("cast(wolf, 'bite')", kWolf, kWolf, SkillId{1}, kNobody);
    expect<deed::Cast>("cast(wolf, 'bite', mage)", kWolf, kWolf, SkillId{1}, kMage);
    expect<deed::Knockback>("knockback(mage, wolf, 8, '0.5s')", kMage, kWolf, 8, 500ms);
    expect<deed::KnockUp>("knock_up(mage, wolf, 2, 700)", kMage, kWolf, 2, 700ms);
    expect<deed::Pull>("pull(mage, wolf, 300)", kMage, kWolf, 1.0, 300ms);
    expect<deed::Pull>("pull(mage, wolf, 300, { gap = 2.5 })", kMage, kWolf, 2.5, 300ms);
    expect<deed::Dash>("dash(wolf, 'leap')", kWolf, kWolf, "leap", std::nullopt, std::nullopt, 1);
    expect<deed::Dash>("dash(wolf, 'leap', { distance = 6, pace = 2 })", kWolf, kWolf, "leap", 6, std::nullopt, 2);
    expect<deed::Rush>("rush(wolf, mage)", kMage, kWolf, 20, 1.5);
    expect<deed::Rush>("rush(wolf, mage, { speed = 9, gap = 0.5 })", kMage, kWolf, 9, 0.5);
    expect<deed::Blink>("blink(mage, -6)", kMage, kMage, -6);
    expect<deed::Blink>("blink(mage, 6, { toward = wolf })", kWolf, kMage, 6);
    expect<deed::Teleport>("teleport(mage, fray.position(wolf))", kMage, kMage, Pose{{4, 20, 1}, 1.5});
    expect<deed::SetBlocker>("open('gate')", kNobody, kNobody, std::string{"gate"}, false);
    expect<deed::SetBlocker>("close('door')", kNobody, kNobody, std::string{"door"}, true);
    expect<deed::Teleport>("teleport(mage, 1, 2, 3, { yaw = -1 })", kMage, kMage, Pose{{1, 2, 3}, -1});
  }

  void expect_npcs() {
    expect<deed::Summon>("summon(mage, 'wolf')", kMage, kMage, ArchetypeId{1}, 1U, kNone, 1U);
    expect<deed::Summon>("summon(mage, 'wolf', { count = 3 })", kMage, kMage, ArchetypeId{1}, 3U, kNone, 3U);
    expect<deed::Summon>("summon(mage, 'wolf', { duration = '1min', limit = 4, around = wolf })", kWolf, kMage,
                         ArchetypeId{1}, 1U, 60'000ms, 4U);
    expect<deed::Threaten>("threaten(mage, wolf, 40, { percent = -0.5 })", kMage, kWolf, 40, -0.5);
    expect<deed::Taunt>("taunt(mage, wolf, '3s')", kMage, kWolf, 3000ms);
    expect<deed::SetPhase>("set_phase(wolf, 4 / 2)", kWolf, kWolf, 2U);
    expect<deed::SetPhase>("set_phase(wolf, 1000)", kWolf, kWolf, 1000U);
    expect<deed::Remember>("remember(wolf, 'wave', 1.5)", kWolf, kWolf, "wave", 1.5);
    expect<deed::Remember>("remember(wolf, 'wave', nil)", kWolf, kWolf, "wave", kNone);
  }

  void expect_builds_and_sides() {
    expect<deed::Equip>("equip(mage, 'hand', 'sword')", kMage, kMage, "hand", GearId{1});
    expect<deed::Equip>("equip(mage, 'hand', nil)", kMage, kMage, "hand", kNone);
    expect<deed::SetTalent>("set_talent(mage, 'fury')", kMage, kMage, TalentId{1}, true);
    expect<deed::SetTalent>("set_talent(mage, 'fury', false)", kMage, kMage, TalentId{1}, false);
    expect<deed::Learn>("learn(mage, 'bite')", kMage, kMage, SkillId{1}, 1U);
    expect<deed::Learn>("learn(mage, 'bite', 0)", kMage, kMage, SkillId{1}, 0U);
    expect<deed::SetSide>("set_side(mage, { faction = 'alliance', party = false })", kMage, kMage, 2U, 0U, kNone);
    expect<deed::SetSide>("set_side(mage, { faction = false, guild = 9 })", kMage, kMage, 0U, kNone, 9U);
    expect<deed::Duel>("duel(mage, wolf)", kMage, kMage, kWolf);
    expect<deed::Duel>("duel(mage, nil)", kMage, kMage, kNobody);
    expect<deed::SetWar>("set_war(3, 4)", kNobody, kNobody, 3U, 4U, true);
    expect<deed::SetWar>("set_war(3, 4, false)", kNobody, kNobody, 3U, 4U, false);
    expect<deed::SetStance>("set_stance('horde', 'alliance', 'neutral')", kNobody, kNobody, 1U, 2U, Stance::neutral);
  }

  void expect_logic() {
    const Value none;
    expect<deed::SetLevel>("set_level(mage, 12)", kMage, kMage, 12U);
    expect<deed::SetProperty>("set_property(mage, 'gold', 6 / 2)", kMage, kMage, PropertyId{1}, Value{3});
    expect<deed::SetProperty>("set_property(mage, 'gold', nil)", kMage, kMage, PropertyId{1}, none);
    expect<deed::Send>("send(mage, 'hi')", kMage, kMage, "hi", none, Audience::owner);
    expect<deed::Send>("send(mage, 'hi', 1.5, { to = 'party' })", kMage, kMage, "hi", Value{1.5}, Audience::party);
    expect<deed::Send>("broadcast('hi', { true })", kNobody, kNobody, "hi", Value{Value::List{true}}, Audience::all);
    expect<deed::Call>("call(nil, 'shop')", kNobody, kNobody, "shop", none, none, 10s);
    expect<deed::Call>("call(mage, 'shop', 'a', { context = 2, timeout = '1s' })", kMage, kMage, "shop", Value{"a"},
                       Value{2}, 1s);
    expect<deed::Grant>("grant(mage, 'gift', 4)", kMage, kMage, "gift", Value{4});
    expect<deed::After>("after(nil, '2s', 'dawn', false)", kNobody, kNobody, 2s, "dawn", Value{false});
    expect<deed::Kick>("kick(mage, 'bye')", kMage, kMage, "bye");
    expect<deed::Travel>("travel(mage, 'town')", kMage, kMage, "town", "", kNone);
    expect<deed::Travel>("travel(mage, 'town', { at = { 1, 2 } })", kMage, kMage, "town", "", Pose{{1, 0, 2}});
    expect<deed::Travel>("travel(mage, 'crypt', { instance = 7, at = { 1, 2.5, 3 }, yaw = 1 })", kMage, kMage, "crypt",
                         "7", Pose{{1, 2.5, 3}, 1});
    EXPECT_TRUE(std::holds_alternative<deed::EndInstance>(order("end_instance()", kNobody, kNobody)));
  }

  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_{luaL_newstate(), lua_close};
  std::set<std::size_t> kinds_;
};

TEST_F(Bound, EveryDeedCanBeOrdered) {
  expect_health_and_effects();
  expect_casting_and_movement();
  expect_npcs();
  expect_builds_and_sides();
  expect_logic();
  EXPECT_EQ(kinds_.size(), std::variant_size_v<AnyDeed>);
}

TEST_F(Bound, TimesAreWrittenAsInTheTables) {
  const std::map<std::string, std::string> times{{"250", "250"},      {"'250'", "250"},      {"'250ms'", "250"},
                                                 {"'1.5s'", "1500"},  {"'1.1 s'", "1100"},   {"'2min'", "120000"},
                                                 {"'1h'", "3600000"}, {"1.1 * 1000", "1100"}};
  for (const auto& [time, millis] : times) {
    EXPECT_EQ(execute("error(tostring(fray.millis(" + time + ")), 0)"), millis);
  }

  for (const std::string time :
       {"1.5", "'0.5ms'", "'s'", "''", "'3 days'", "'1,5s'", "'nans'", "'1e99s'", "0/0", "1/0", "true"}) {
    EXPECT_THAT(execute("fray.millis(" + time + ")"), HasSubstr("`time` must be whole milliseconds or a time")) << time;
  }
}

TEST_F(Bound, FractionsAndAnglesAreWrittenAsInTheTables) {
  constexpr double kRight = std::numbers::pi / 2;
  expect<deed::Revive>("revive(mage, '30%')", kMage, kMage, 0.3);
  expect<deed::Threaten>("threaten(mage, wolf, 0, { percent = '-50%' })", kMage, kWolf, 0, -0.5);
  expect<deed::Teleport>("teleport(mage, 1, 2, 3, { yaw = '90deg' })", kMage, kMage, Pose{{1, 2, 3}, kRight});
  expect<deed::Travel>("travel(mage, 'town', { at = { 1, 2 }, yaw = '2rad' })", kMage, kMage, "town", "",
                       Pose{{1, 0, 2}, 2});

  EXPECT_THAT(execute("fray.revive(mage, '30')"), HasSubstr("`health` must be a number or a percentage"));
  EXPECT_THAT(execute("fray.teleport(mage, 1, 2, 3, { yaw = '90%' })"), HasSubstr("`yaw` must be radians or an angle"));
}

TEST_F(Bound, ANamedPartyIsNeverOneOfAScriptsNumbers) {
  expect<deed::SetSide>("set_side(mage, { party = 1 })", kMage, kMage, kNone, 1U, kNone);
  expect<deed::SetSide>("set_side(mage, { party = 'alpha' })", kMage, kMage, kNone, 0x8000'0001U, kNone);
  EXPECT_THAT(execute("fray.set_side(mage, { party = 0x80000001 })"), HasSubstr("from 0 to 2^31 - 1"));
  EXPECT_THAT(execute("fray.set_side(mage, { party = 'alpah' })"), HasSubstr(R"(there is no party "alpah")"));
  EXPECT_EQ(fault_of(deed::SetSide{.party = kNamedParties + 2}, rules_), "there is no such party");

  facts_.entities[kMage].side.party = 0x8000'0001U;
  facts_.entities[kWolf].side.party = 1;
  EXPECT_EQ(execute("assert(fray.side(mage).party == 'alpha' and fray.side(wolf).party == 1)"), "");
}

TEST_F(Bound, BadOrderIsAnErrorAtItsLineAndIsNotGiven) {
  const std::map<std::string, std::string> cases{
      {"cast(wolf, 'bit')", R"(there is no skill "bit" (did you mean "bite"?))"},
      {"summon(wolf, 'Wolf')", R"(there is no archetype "Wolf" (did you mean "wolf"?))"},
      {"dispel(mage, wolf, { 'stun', 'posion' })", R"(there is no tag "posion" (did you mean "poison"?))"},
      {"set_side(mage, { faction = 'hord' })", R"(there is no faction "hord" (did you mean "horde"?))"},
      {"travel(mage, 'tonw')", R"(there is no scene "tonw" (did you mean "town"?))"},
      {"travel(mage, 'town', { instance = 'a' })", "fray.travel: only an instanced scene has instances"},
      {"travel(mage, 'town', { yaw = 1 })", "fray.travel: `yaw` has no effect without `at`"},
      {"travel(mage, 'town', { at = { x = 1, z = 2 } })",
       "fray.travel: `at` must be { x, z } or { x, y, z }, as a list of numbers, not a table"},
      {"dash(mage, 'roll', { gap = 1 })", "fray.dash: `gap` has no effect without `toward`"},
      {"knock_back(mage, wolf, 1, 1)", R"(there is no fray function "knock_back" (did you mean "knockback"?))"},
      {"summon(wolf, 'wolf', { zeal = 1, cuont = 2 })",
       R"(fray.summon: there is no option "cuont" (did you mean "count"?))"},
      {"summon(wolf, 'wolf', { 2 })", "fray.summon: an option needs a name, as in { count = ... }"},
      {"summon(wolf, 'wolf', 2)", "fray.summon: `options` must be a table such as { count = ... }, not 2"},
      {"damage(wolf, 50)", "fray.damage: `amount` must be a number, not nil"},
      {"damage(mage, nil, 50)", "fray.damage: `target` must be an entity, not nil"},
      {"damage(mage, -1, 50)", "fray.damage: `target` must be an entity, not -1"},
      {"damage(mage, wolf, '50')", R"(fray.damage: `amount` must be a number, not "50")"},
      {"damage(mage, wolf, 50, { pure = 1 })", "fray.damage: `pure` must be true or false, not 1"},
      {"taunt(nil, wolf, 50)", "fray.taunt: `source` must be an entity, not nil"},
      {"remove_effect(wolf, 'burn', 2)", "fray.remove_effect: too many arguments: it takes 2, not 3"},
      {"remove_effect(wolf, {})", "fray.remove_effect: `effect` must be a name, not a table"},
      {"set_phase(wolf, 1 << 32)", "fray.set_phase: `phase` must be a whole number from 1 to 1000, not 4294967296"},
      {"set_phase(wolf, 1.5)", "fray.set_phase: `phase` must be a whole number from 1 to 1000, not 1.5"},
      {"set_stance('horde', 'horde', 'kind')",
       R"(fray.set_stance: `stance` must be "friendly", "neutral" or "hostile", not "kind")"},
      {"knockback(mage, wolf, 8, 0.5)",
       R"(fray.knockback: `duration` must be whole milliseconds or a time such as "1.5s", not 0.5)"},
      {"set_phase(wolf, 1001)", "fray.set_phase: `phase` must be a whole number from 1 to 1000, not 1001"},
      {"set_phase(wolf, 0)", "fray.set_phase: `phase` must be a whole number from 1 to 1000, not 0"},
      {"set_level(wolf, 0)", "fray.set_level: `level` must be a whole number from 1 to 1000000, not 0"},
      {"set_level(wolf, 2.5)", "fray.set_level: `level` must be a whole number from 1 to 1000000, not 2.5"},
      {"summon(wolf, 'wolf', { count = 65 })", "fray.summon: `count` must be a whole number from 1 to 64, not 65"},
      {"dispel(mage, wolf, {})", "fray.dispel: " + std::string(fault_of(deed::Dispel{}, rules_))},
      {"taunt(mage, wolf, '-1s')", "fray.taunt: " + std::string(fault_of(deed::Taunt{-1s}, rules_))},
  };

  for (const auto& [call, error] : cases) EXPECT_EQ(execute("\nfray." + call), "t.lua:2: " + error);
  EXPECT_TRUE(orders_.empty());
}

TEST_F(Bound, ADashByAnActionThatNobodyHasIsPointedToTheNearest) {
  rules_.archetypes[ArchetypeId{0}].clips.emplace("dodge", ClipId{0});
  EXPECT_EQ(execute("fray.dash(wolf, 'laep')"), R"(t.lua:1: there is no action "laep" (did you mean "leap"?))");
  EXPECT_EQ(execute("fray.dash(wolf, 'dodg')"), R"(t.lua:1: there is no action "dodg" (did you mean "dodge"?))");
  EXPECT_TRUE(orders_.empty());

  EXPECT_EQ(execute("fray.dash(wolf, 'dodge')"), "");
}

TEST_F(Bound, AVehicleWithSlotsTakesGearOnlyWhereItHasAPlaceForIt) {
  Archetype& vehicle = rules_.archetypes[ArchetypeId{0}];
  vehicle.slots = {{.key = "main_gun"}};
  vehicle.gear.emplace("plating", GearId{0});

  EXPECT_EQ(execute("fray.equip(mage, 'main_gn', 'sword')"),
            R"(t.lua:1: there is no slot "main_gn" (did you mean "main_gun"?))");
  EXPECT_TRUE(orders_.empty());

  // The mage has something in `weapon`, the wolf is no vehicle, and 8 is gone.
  for (const std::string where : {"mage, 'main_gun'", "mage, 'plating'", "mage, 'weapon'", "wolf, 'hat'", "8, 'hat'"}) {
    EXPECT_EQ(execute("fray.equip(" + where + ", 'sword')"), "") << where;
  }
}

TEST_F(Bound, OrdersAreCarriedOutAtOnceAndWithoutLimit) {
  lua::bind(lua_.get(), rules_, facts_, [&](const Order& order) { --facts_.entities.at(order.target).health; });

  EXPECT_EQ(execute("while fray.alive(wolf) do fray.damage(mage, wolf, 1) blows = (blows or 0) + 1 end"), "");
  EXPECT_EQ(execute("assert(blows == 500 and fray.foes(wolf)[1] == mage and fray.random() == 0.25)"), "");
}

TEST_F(Bound, HostsRefusalIsAnErrorAtTheLine) {
  lua::bind(lua_.get(), rules_, facts_, [](const Order& /*order*/) { throw std::invalid_argument("it is gone"); });
  EXPECT_EQ(execute("\nfray.revive(8)"), "t.lua:2: fray.revive: it is gone");
}

TEST_F(Bound, HostMayAddFunctionsOfItsOwn) {
  EXPECT_EQ(execute("function fray.spawn() return 9 end assert(fray.spawn() == 9)"), "");
  EXPECT_THAT(execute("fray.spwan()"), HasSubstr(R"((did you mean "spawn"?))"));
}

TEST_F(Bound, CallbackLastsAsLongAsAFunctionCanReachIt) {
  auto given = std::make_shared<int>(0);
  lua::bind(lua_.get(), rules_, facts_, [given](const Order& /*order*/) { ++*given; });

  EXPECT_EQ(execute("revive = fray.revive fray = nil collectgarbage() revive(mage)"), "");
  EXPECT_EQ(*given, 1);
  lua_.reset();
  EXPECT_EQ(given.use_count(), 1);
}

TEST_F(Bound, EveryFunctionIsInTheAnnotationsAndTheManual) {
  const std::string annotations = source_file("lua_ext/api/fray.lua");
  const std::string manual = source_file("docs/lua.md");
  std::size_t count = 0;

  lua_State* lua = lua_.get();
  lua_getglobal(lua, "fray");
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1), ++count) {
    const std::string name = lua_tostring(lua, -2);
    EXPECT_NE(annotations.find("function fray." + name + '('), std::string::npos) << name;
    EXPECT_NE(manual.find('`' + name + '('), std::string::npos) << name;
  }
  EXPECT_GT(count, std::variant_size_v<AnyDeed>);
}

}  // namespace
}  // namespace fray::testing
