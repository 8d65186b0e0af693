#include <array>
#include <cmath>

#include "scripted.hpp"

namespace fray::testing {
namespace {

using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Cases = std::vector<std::pair<std::string, std::string>>;

class Hook : public Scripted {
 protected:
  /// With a power of 12.
  std::variant<double, ScriptError> derive(const std::string& body) {
    load(
        {{.file = "scripts/a.lua", .text = "return { derive = function(primary) " + body + " end }", .derives = true}});
    return hooks_->derive(ScriptId{0}, std::array{100.0, 5.0, 12.0, 0.0});
  }
};

TEST_F(Hook, FormulaReplacesTheNativeValue) {
  EXPECT_EQ(value_of("return fray.attribute(blow.source, 'power') * 2 + 10"), 100);
}

TEST_F(Hook, FirstExampleOfTheManualWorks) {
  load({{.file = "scripts/fireball.lua", .text = example("scripts/fireball.lua"), .stages = true}});

  for (const Stage stage : {Stage::value, Stage::crit, Stage::after}) EXPECT_EQ(run(stage), "");
  EXPECT_EQ(blow_.amount, 100);
  EXPECT_TRUE(blow_.crit);
  EXPECT_EQ(std::get<deed::Deal>(orders_.at(0).deed).amount, 10);
}

TEST_F(Hook, EachStageSetsItsOwnField) {
  load({{.file = "scripts/a.lua",
         .text = R"(return {
           value = function(blow) return blow.amount + 10 end,
           hit = function() return false end,
           crit = function() return true end,
           mitigate = function(blow) return blow.amount / 2 end,
           absorb = function(blow) return blow.amount / 4 end,
           apply = function(blow) return blow.amount - blow.absorbed end,
           after = function(blow) fray.heal(blow.source, blow.source, blow.amount) end,
         })",
         .stages = true}});

  for (const Stage stage : {Stage::value, Stage::hit, Stage::crit, Stage::mitigate, Stage::absorb, Stage::apply}) {
    EXPECT_EQ(run(stage), "");
  }
  EXPECT_FALSE(blow_.landed);
  EXPECT_TRUE(blow_.crit);
  EXPECT_EQ(blow_.absorbed, 5);
  EXPECT_EQ(blow_.amount, 15);

  EXPECT_EQ(run(Stage::after), "");
  EXPECT_EQ(std::get<deed::Deal>(orders_.at(0).deed).amount, 15);
}

TEST_F(Hook, ReturningNothingOrHavingNoHookKeepsTheNativeResult) {
  EXPECT_EQ(value_of("local unused = 1"), 30);

  load({formula("error('the wrong hook')")});
  EXPECT_EQ(run(Stage::mitigate), "");
  EXPECT_EQ(blow_.amount, 30);
}

TEST_F(Hook, SeesTheWholeBlow) {
  EXPECT_TRUE(holds("blow.source == 7 and blow.target == (1 << 53) - 1 and blow.amount == 30"));
  EXPECT_TRUE(holds("blow.skill == 'fireball' and blow.effect == nil and blow.kind == 'damage'"));
  EXPECT_TRUE(holds("blow.landed == true and blow.crit == false and blow.killed == false and blow.absorbed == 0"));

  blow_ = {.cause = kBurn, .kind = Amount::Kind::heal, .absorbed = 4, .landed = false, .killed = true};
  EXPECT_TRUE(holds("blow.skill == nil and blow.effect == 'burn' and blow.kind == 'heal'"));
  EXPECT_TRUE(holds("not blow.landed and not blow.crit and blow.killed and blow.absorbed == 4"));
  EXPECT_TRUE(holds("blow.source == nil and blow.rank == 1 and blow.school == nil and blow.periodic == false"));

  blow_ = {.rank = 3, .school = SchoolId{1}, .periodic = true};
  EXPECT_TRUE(holds("blow.skill == nil and blow.effect == nil"));
  EXPECT_TRUE(holds("blow.rank == 3 and blow.school == 'fire' and blow.periodic == true"));
}

TEST_F(Hook, ReadsTheScene) {
  EXPECT_TRUE(holds("fray.exists(blow.target) and not fray.exists(8) and not fray.exists(nil)"));
  EXPECT_EQ(value_of("return fray.health(blow.target)"), 500);
  EXPECT_EQ(value_of("return fray.attribute(blow.target, 'might')"), 9);
  EXPECT_EQ(value_of("local x, y, z = fray.position(blow.source) return x * 100 + y * 10 + z"), 117);
  EXPECT_EQ(value_of("return fray.distance(blow.source, blow.target)"), 5);
  EXPECT_EQ(value_of("return fray.stacks(blow.target, 'burn')"), 3);
  EXPECT_EQ(value_of("return fray.stacks(blow.target, 1001)"), 0);
  EXPECT_EQ(value_of("return fray.now()"), 5e9);
  EXPECT_EQ(value_of("return fray.health_fraction(blow.source)"), 0.08);
  EXPECT_EQ(value_of("return fray.resource(blow.source, 'mana')"), 12.5);
  EXPECT_EQ(value_of("return fray.yaw(blow.source)"), 1.5);
  EXPECT_TRUE(holds("fray.archetype(blow.source) == 'mage' and fray.archetype(blow.target) == 'wolf'"));
  EXPECT_TRUE(holds("fray.tagged(blow.target, 'poison') and not fray.tagged(blow.target, 'stun')"));
  EXPECT_TRUE(holds("fray.stance(7, blow.target) == 'hostile' and fray.stance(7, 7) == 'friendly'"));

  facts_.entities[kWolf].health = 0;
  EXPECT_TRUE(holds("fray.alive(7) and not fray.alive(blow.target) and not fray.alive(8) and not fray.alive(nil)"));
}

TEST_F(Hook, ReadsASideWithNilForNone) {
  facts_.entities[kWolf].side = {.faction = 2, .party = 3, .guild = 4, .duel = 5, .master = kMage, .crew = kGone};

  EXPECT_TRUE(holds("next(fray.side(blow.source)) == nil"));
  EXPECT_EQ(error_of(R"(local side = fray.side(blow.target)
                        assert(side.faction == 'alliance' and side.party == 3 and side.guild == 4)
                        assert(side.duel == 5 and side.master == 7 and side.crew == 8))"),
            "");
}

TEST_F(Hook, ReadsWhatAnNpcKeeps) {
  facts_.threats = {kGone, kMage};
  facts_.entities[kWolf].phase = 2;
  facts_.entities[kWolf].notes = {{"wave", 3}, {"share", 0.5}, {"huge", 1e300}};

  EXPECT_TRUE(holds("table.concat(fray.foes(blow.target), ' ') == '8 7' and #fray.foes(7) == 0"));
  EXPECT_TRUE(holds("fray.phase(blow.target) == 2 and fray.recall(7, 'wave') == nil"));
  EXPECT_TRUE(holds("'wave' .. fray.recall(blow.target, 'wave') == 'wave3'"));
  EXPECT_TRUE(holds("fray.recall(blow.target, 'share') == 0.5 and fray.recall(blow.target, 'huge') == 1e300"));
}

TEST_F(Hook, ReadsTimesShieldsThreatAndSeats) {
  EXPECT_TRUE(holds("fray.remaining(7, 'burn') == 1500 and fray.remaining(7, 'enrage') == math.huge"));
  EXPECT_TRUE(holds("fray.absorb(7) == 50 and fray.absorb(7, 'burn') == 20"));
  EXPECT_TRUE(holds("fray.cooldown(7, 'fireball') == 250"));
  EXPECT_TRUE(holds("fray.victim(blow.target) == 7 and fray.victim(7) == nil"));
  EXPECT_TRUE(holds("fray.threat(7, blow.target) == 40 and fray.threat(8, blow.target) == 0"));
  EXPECT_TRUE(holds("fray.vehicle(7) == blow.target and select(2, fray.vehicle(7)) == 2"));
  EXPECT_TRUE(holds("fray.vehicle(blow.target) == nil"));
}

TEST_F(Hook, ReadsBlockersAndRegions) {
  EXPECT_TRUE(holds("fray.closed('gate') and not fray.closed('door')"));
  EXPECT_TRUE(holds("fray.keeper('gate') == blow.target and fray.keeper('door') == nil"));
  EXPECT_TRUE(holds("fray.inside(blow.source, 'yard') and not fray.inside(blow.source, 'moat')"));
  EXPECT_THAT(error_of("fray.open('gaet')"), HasSubstr(R"(no blocker "gaet")"));
  EXPECT_THAT(error_of("return fray.inside(blow.source, 'yad')"), HasSubstr(R"(no region "yad")"));
}

TEST_F(Hook, LongThreatListCountsTowardTheBudget) {
  facts_.threats.assign(1000, kMage);
  EXPECT_EQ(error_of("for _ = 1, 90 do fray.foes(blow.target) end"), "");
  EXPECT_THAT(error_of("for _ = 1, 110 do fray.foes(blow.target) end"), HasSubstr("ran past its budget"));
}

TEST_F(Hook, FireballWhoseCasterIsGoneKeepsItsPowerAndStillLands) {
  load({{.file = "scripts/fireball.lua", .text = example("scripts/fireball.lua"), .stages = true}});
  blow_.source = kGone;
  facts_.carried_power = 20;

  EXPECT_EQ(run(), "");
  EXPECT_EQ(blow_.amount, 50);
  EXPECT_EQ(run(Stage::after), "");
}

TEST_F(Hook, EachMomentHasItsOwnHookAndNobodyIsNil) {
  load({{.file = "a.lua",
         .text = R"(local function note(name)
                      return function(self, other) fray.remember(self, name, other) end
                    end
                    return { land = note 'land', engage = note 'engage', think = note 'think', reset = note 'reset',
                             die = note 'die' })",
         .stages = true,
         .minds = true}});
  const std::map<Moment, std::string> names{{Moment::land, "land"},
                                            {Moment::engage, "engage"},
                                            {Moment::think, "think"},
                                            {Moment::reset, "reset"},
                                            {Moment::die, "die"}};

  for (const auto& [moment, name] : names) {
    orders_.clear();
    EXPECT_EQ(tell(moment, kWolf, kMage), "");
    EXPECT_EQ(tell(moment, kWolf), "");

    ASSERT_EQ(orders_.size(), 2);
    EXPECT_EQ(orders_[0].target, kWolf);
    EXPECT_THAT(std::get<deed::Remember>(orders_[0].deed), FieldsAre(name, 7));
    EXPECT_FALSE(std::get<deed::Remember>(orders_[1].deed).value);
  }
}

TEST_F(Hook, MomentThatFailsGivesNoOrders) {
  load({{.file = "a.lua",
         .text = R"(return { think = function(self) fray.set_phase(self, 2) error('no') end,
                             die = function(self) fray.set_phase(self, 2) return true end,
                             reset = function() while true do end end })",
         .minds = true}});

  EXPECT_EQ(tell(Moment::think, kWolf), "a.lua:1: no");
  EXPECT_EQ(tell(Moment::die, kWolf), R"(a.lua:2: the hook "die" must return nothing, not a boolean)");
  EXPECT_THAT(tell(Moment::reset, kWolf), StartsWith("a.lua:3: ran past its budget"));
  EXPECT_EQ(tell(Moment::engage, kWolf), "");
  EXPECT_TRUE(orders_.empty());
}

TEST_F(Hook, BossOfTheManualTurnsAtHalfHealthAndThenCallsWolvesEveryTwentySeconds) {
  load({{.file = "scripts/ogre.lua", .text = example("scripts/ogre.lua"), .minds = true}});
  FakeFacts::Entity& boss = facts_.entities[kWolf];
  const auto think = [&] {
    orders_.clear();
    EXPECT_EQ(tell(Moment::think, kWolf, kMage), "");
    return orders_.size();
  };

  boss.health = 501;
  EXPECT_EQ(think(), 0);
  boss.health = 500;
  ASSERT_EQ(think(), 3);
  EXPECT_EQ(std::get<deed::SetPhase>(orders_[0].deed).phase, 2);
  EXPECT_EQ(orders_[2].target, kMage);

  boss.phase = 2;
  ASSERT_EQ(think(), 2);
  EXPECT_EQ(std::get<deed::Summon>(orders_[0].deed).count, 2);
  const auto next = std::get<deed::Remember>(orders_[1].deed);
  EXPECT_EQ(next.value, 5e9 + 20'000);

  boss.notes[next.key] = 5e9 + 1;
  EXPECT_EQ(think(), 0);
  EXPECT_EQ(tell(Moment::reset, kWolf), "");
}

TEST_F(Hook, RandomNumbersComeFromTheScene) {
  EXPECT_TRUE(holds("fray.random() == 0.25 and math.random() == 0.25"));
  EXPECT_TRUE(holds("math.random(8) == 3 and fray.random(-4, 3) == -2"));

  facts_.roll = 0;
  EXPECT_TRUE(holds("math.random(6) == 1"));
  facts_.roll = std::nextafter(1.0, 0.0);
  EXPECT_TRUE(holds("math.random(6) == 6 and math.random(1 << 53) == 1 << 53"));
}

TEST_F(Hook, OrdersJoinThoseAlreadyGivenInTurn) {
  orders_.push_back({.deed = deed::Apply{kBurn}});
  value_of(R"(fray.damage(blow.target, blow.source, 3)
              fray.heal(blow.source, blow.source, 4.5)
              fray.apply_effect(blow.source, blow.target, 'burn'))");

  ASSERT_EQ(orders_.size(), 4);
  EXPECT_EQ(orders_[1].source, kWolf);
  EXPECT_EQ(orders_[1].target, kMage);
  EXPECT_EQ(std::get<deed::Deal>(orders_[1].deed).kind, Amount::Kind::damage);
  EXPECT_EQ(std::get<deed::Deal>(orders_[2].deed).kind, Amount::Kind::heal);
  EXPECT_EQ(std::get<deed::Deal>(orders_[2].deed).amount, 4.5);
  EXPECT_EQ(std::get<deed::Apply>(orders_[3].deed).effect, kBurn);
}

TEST_F(Hook, MayGiveThousandsOfOrdersEachCall) {
  budget_.instructions = 1'000'000;
  load({formula("for _ = 1, blow.amount do fray.damage(7, 7, 1) end")});

  blow_.amount = 16'385;
  EXPECT_EQ(run(), "scripts/a.lua:2: fray.damage: a hook may give at most 16,384 orders");
  blow_.amount = 16'384;
  EXPECT_EQ(run(), "");
  EXPECT_EQ(run(), "");
  EXPECT_EQ(orders_.size(), 32'768);
}

TEST_F(Hook, MistakeNamesItsLineAndLeavesNothingHalfDone) {
  const Cases cases{
      {"return fray.attribute(7, 'pwoer')", R"(2: there is no attribute "pwoer" (did you mean "power"?))"},
      {"\nfray.apply_effect(7, 7, 'brun')", R"(3: there is no effect "brun" (did you mean "burn"?))"},
      {"return blow.ammount", R"(2: there is no blow field "ammount" (did you mean "amount"?))"},
      {"return fray.helth(7)", R"(2: there is no fray function "helth" (did you mean "health"?))"},
      {"return blwo.amount", R"(2: there is no variable "blwo" (did you mean "blow"?))"},
      {"return Fray.now()", R"(2: there is no variable "Fray" (did you mean "fray"?))"},
      {"blow.amount = 5", R"(2: a hook cannot set "amount": return the new value instead)"},
      {"return fray.health(8)", "2: there is no entity 8: ask fray.exists first"},
      {"return fray.attribute(8, 'power')", "2: there is no entity 8: ask fray.exists first"},
      {"return fray.health(blow)", "2: fray.health: `entity` must be an entity, not a blow"},
      {"fray.heal(7, 7, -1)", "2: fray.heal: an amount must be finite and not negative"},
      {"fray.damage(7, 7, 1/0)", "2: fray.damage: an amount must be finite and not negative"},
      {"return math.random(0)", "2: bad argument #1 to 'random' (interval is empty)"},
      {"return 0/0", R"(1: the hook "value" must return a finite number, not NaN)"},
      {"return -1/0", R"(1: the hook "value" must return a finite number, not infinity)"},
      {"return '5'", R"(1: the hook "value" must return a number, not a string)"},
      {"return false", R"(1: the hook "value" must return a number, not a boolean)"},
      {"return 1 + {}", "2: attempt to perform arithmetic on a table value"},
      {"error('plain', 0)", "2: plain"},
      {"error({})", "2: raised an error that is a table, not a string"},
      {"local function f() error('caller', 2) end\nf()", "3: caller"},
      {R"(error('one\nline \xFF \xED\xA0\x80 火'))", "2: one?line ? ??? 火"},
  };

  for (const auto& [body, error] : cases) {
    EXPECT_EQ(error_of("fray.damage(7, 7, 1) " + body), "scripts/a.lua:" + error);
    EXPECT_EQ(blow_.amount, 30);
    EXPECT_TRUE(orders_.empty());
  }
}

TEST_F(Hook, ResultMustSuitItsStage) {
  load({{.file = "a.lua", .text = "local f = function() return 1 end return { hit = f, after = f }", .stages = true}});

  EXPECT_EQ(run(Stage::hit), R"(a.lua:1: the hook "hit" must return true or false, not a number)");
  EXPECT_EQ(run(Stage::after), R"(a.lua:1: the hook "after" must return nothing, not a number)");
}

TEST_F(Hook, DerivesASecondaryAttributeFromPrimaryOnes) {
  EXPECT_EQ(std::get<double>(derive("return primary.power * 3 + primary.speed")), 41);
  EXPECT_EQ(std::get<double>(derive("")), 0);
}

TEST_F(Hook, DeriveSeesOnlyPrimaryAttributes) {
  const Cases cases{
      {"return primary.armour", R"("armour" is not a primary attribute)"},
      {"return primary.powr", R"(there is no attribute "powr" (did you mean "power"?))"},
      {"return math.random()", "there is no scene to use"},
      {"fray.set_phase(7, 2)", "there is no scene to use"},
      {"return primary.power / 0", R"(the hook "derive" must return a finite number)"},
      {"while true do end", "ran past its budget"},
  };
  for (const auto& [body, error] : cases) {
    EXPECT_THAT(shown(std::get<ScriptError>(derive(body))), StartsWith("scripts/a.lua:1: " + error));
  }
}

TEST_F(Hook, BlowKeptFromAnEarlierCallIsAnError) {
  load({{.file = "a.lua",
         .text = R"(return { value = function(blow) GameState.kept = blow end,
                             land = function() return GameState.kept.amount end })",
         .stages = true}});

  EXPECT_EQ(run(), "");
  EXPECT_EQ(tell(Moment::land, kMage), "a.lua:2: a blow cannot be kept for later");
}

}  // namespace
}  // namespace fray::testing
