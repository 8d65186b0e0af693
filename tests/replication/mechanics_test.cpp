// What a real client sees of each mechanic, and how it casts with them. The rows are in support/rich_game.
#include <numbers>

#include <gmock/gmock.h>

#include <fray/bots/swarm.hpp>
#include <fray/proto/encoding.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

constexpr double kPi = std::numbers::pi;

/// An adept at (10, 10), facing +z, on a link of 50 ms each way.
class Adept : public ::testing::Test {
 protected:
  Adept() { player.lag(50ms); }
  ~Adept() override { EXPECT_THAT(ground.suspicions, IsEmpty()); }

  SkillId id(std::string_view skill) const { return ground.game.skill(skill); }
  GearId gear(std::string_view key) const { return ground.game.rules->gear.find(key).value(); }
  /// Long enough for news to go both ways.
  void settle() { ground.run(300ms); }

  EntityId spawn(std::string_view archetype, double x, double z) {
    const EntityId spawned = ground.scene().spawn(archetype, {.x = x, .z = z});
    settle();
    return spawned;
  }
  client::Attempt cast(std::string_view skill, EntityId target = {}) {
    return client.cast({.skill = id(skill), .target = target});
  }
  std::optional<Refusal> check(std::string_view skill, EntityId target = {}) const {
    return client.check({.skill = id(skill), .target = target});
  }
  const client::Entity& seen(EntityId entity) const {
    if (client.find(entity) == nullptr) throw std::logic_error("the entity is not in view");
    return *client.find(entity);
  }
  std::vector<EntityId> struck() const {
    std::vector<EntityId> targets;
    targets.reserve(player.heard.hits.size());
    for (const Hit& hit : player.heard.hits) targets.push_back(hit.target);
    return targets;
  }
  void equip(std::string_view key) {
    ground.order(player.id(), deed::Equip{"hand", gear(key)});
    settle();
  }

  Playground ground{rich_game("size = [200, 200]\ninterest = { cell = 80, radius = 50, margin = 0 }")};
  Player& player = ground.join({.x = 10, .z = 10}, "adept");
  client::Client& client = player.client;
};

// ---- What it sees ----

TEST_F(Adept, TheCatalogHoldsWhatAClientNeedsAndNoAmounts) {
  const Rules& rules = client.rules();
  EXPECT_EQ(rules.attributes[rules.haste.value()].key, "haste");
  EXPECT_EQ(rules.input_queue, 300ms);
  EXPECT_EQ(rules.factions[rules.archetypes[client.self().archetype].faction], "blue");
  EXPECT_TRUE(rules.effects[ground.game.effect("hush")].tags[kSilence]);
  EXPECT_EQ(rules.effects[ground.game.effect("flames")].duration, std::nullopt);

  const Skill& fireball = rules.skills[id("fireball")];
  EXPECT_EQ(rules.tags[rules.schools[fireball.school.value()].tag], "fire");
  EXPECT_EQ(fireball.steps.at(0).projectile.value().speed, 20);
  EXPECT_FALSE(fireball.steps[0].amount);
  EXPECT_EQ(rules.skills[id("patch")].steps.at(0).area.value().period, 1s);
  EXPECT_EQ(at_rank(rules.skills[id("nova")], 2).steps.at(0).shape.value().radius, 5);
  EXPECT_TRUE(rules.skills[id("charge")].moves_caster());

  const Archetype& tank = rules.archetypes[rules.archetypes.find("tank").value()];
  EXPECT_FALSE(tank.seats.at(0).exposed);
  EXPECT_DOUBLE_EQ(tank.seats.at(1).arc.value(), kPi / 2);
  EXPECT_EQ(rules.gear[tank.slots.at(0).parts.at(0)].key, "cannon");
}

TEST_F(Adept, StancesDuelsAndWarsChangeWhomItCanAimAt) {
  const EntityId townsman = spawn("townsman", 12, 10);
  const EntityId squire = spawn("squire", 14, 10);
  EXPECT_EQ(client.stance(seen(townsman)), Stance::neutral);
  EXPECT_EQ(check("jab", townsman), Refusal::no_target);
  EXPECT_EQ(check("jab", squire), Refusal::no_target);

  ground.order(player.id(), deed::Duel{squire});
  ground.order(player.id(), deed::SetSide{.guild = 7});
  ground.order(townsman, deed::SetSide{.guild = 8});
  ground.order({}, deed::SetWar{7, 8});
  settle();
  EXPECT_EQ(check("jab", townsman), std::nullopt);
  EXPECT_EQ(check("jab", squire), std::nullopt);
  EXPECT_THAT(ground.join({}).client.diplomacy().wars, ElementsAre(Diplomacy::pair(7, 8)));

  ground.order({}, deed::SetWar{7, 8, false});
  ground.order(squire, deed::Duel{});
  settle();
  EXPECT_EQ(client.stance(seen(townsman)), Stance::neutral);
  EXPECT_EQ(client.stance(seen(squire)), Stance::friendly);
}

TEST_F(Adept, AnEnterLeavesOutWhatIsAsItsArchetypeHasIt) {
  const EntityId wolf = spawn("wolf", 12, 10);
  const auto frame = std::ranges::find(player.frames, 1, &wire::ServerFrame::enters_size);
  ASSERT_NE(frame, player.frames.end());
  const wire::Update& state = frame->enters(0).state();
  EXPECT_FALSE(state.has_side() || state.has_phase() || state.has_motion() || state.has_effects());
  EXPECT_EQ(seen(wolf).side, ground.world().side(wolf));
  EXPECT_EQ(seen(wolf).phase, 1U);

  ground.order(wolf, deed::SetPhase{2});
  settle();
  EXPECT_EQ(seen(wolf).phase, 2U);
  EXPECT_EQ(ground.join({}).client.find(wolf)->phase, 2U);
}

TEST_F(Adept, AGroundAreaIsSeenWithItsShapeAndCannotBeAimedAt) {
  const EntityId wolf = spawn("wolf", 20, 10);
  equip("staff");
  player.forget();
  const Time stamp = client.now();
  client.cast({.skill = id("patch"), .point = {.x = 21, .z = 10}});
  settle();

  ASSERT_EQ(player.heard.entered.size(), 1U);
  const client::Entity& area = seen(player.heard.entered[0]);
  ASSERT_NE(area.zone, nullptr);
  EXPECT_EQ(area.zone->cause, Cause{id("patch")});
  EXPECT_EQ(area.zone->shape.radius, 4);
  EXPECT_TRUE(area.zone->ends > stamp + 3s && area.zone->ends < stamp + 3300ms);
  EXPECT_NEAR(client.pose(area).position.x, 21, kPoseRounding);
  EXPECT_FALSE(client.affects(Step::Affects::all, area));

  ground.run(3200ms);
  EXPECT_EQ(player.heard.left, player.heard.entered);
  EXPECT_EQ(seen(wolf).health, 1000 - 3 * 7);
}

TEST_F(Adept, EffectsComeWithRankAndSourceAndSayIfTheySleepOrNeverEnd) {
  const EntityId squire = spawn("squire", 12, 10);
  const EffectId blessing = ground.game.effect("blessing");
  ground.order(squire, deed::Apply{blessing, 1}, player.id());
  ground.order(squire, deed::Apply{blessing, 2}, squire);
  ground.apply("flames", squire);
  const Time ends = ground.world().now() + 2s;
  settle();

  std::vector<std::tuple<std::uint32_t, EntityId, bool, Time>> effects;
  for (const auto& effect : seen(squire).effects)
    effects.emplace_back(effect.rank, effect.source, effect.dormant, effect.ends);
  EXPECT_THAT(effects,
              UnorderedElementsAre(std::tuple{1U, player.id(), true, ends}, std::tuple{2U, squire, false, ends},
                                   std::tuple{1U, EntityId{}, false, kNever}));
}

TEST_F(Adept, AProjectileIsSeenToLeaveAndOneWhoSeesOnlyItsTargetSeesItLand) {
  const EntityId wolf = spawn("wolf", 50, 10);
  Player& distant = ground.join({.x = 95, .z = 10});
  ASSERT_TRUE(distant.client.find(wolf) && !distant.client.find(player.id()));
  cast("fireball", wolf);
  ground.run(1s);

  ASSERT_EQ(player.heard.strikes.size(), 1U);
  const Strike launch = player.heard.strikes[0];
  EXPECT_EQ(launch.kind, Strike::Kind::launch);
  EXPECT_EQ(launch.target, wolf);
  EXPECT_EQ(launch.flight, 2s);
  EXPECT_NEAR(launch.from.x, 10, kPoseRounding);
  EXPECT_NEAR(launch.at.position.x, 50, kPoseRounding);

  ground.run(2s);
  ASSERT_EQ(distant.heard.strikes.size(), 1U);
  EXPECT_EQ(distant.heard.strikes[0].kind, Strike::Kind::land);
  EXPECT_EQ(distant.heard.strikes[0].caster, player.id());
  EXPECT_EQ(distant.heard.hits.at(0).school, client.rules().schools.find("fire"));
}

TEST_F(Adept, AChainsJumpSaysWhereItCameFrom) {
  const EntityId first = spawn("wolf", 20, 10);
  const EntityId second = spawn("wolf", 25, 10);
  cast("spark", first);
  settle();

  ASSERT_EQ(player.heard.strikes.size(), 2U);
  const auto jump = std::ranges::find(player.heard.strikes, Strike::Kind::chain, &Strike::kind);
  ASSERT_NE(jump, player.heard.strikes.end());
  EXPECT_EQ(jump->caster, player.id());
  EXPECT_EQ(jump->target, second);
  EXPECT_NEAR(jump->from.x, 20, kPoseRounding);
}

TEST_F(Adept, APlainStrikeTravelsInItsHit) {
  const EntityId wolf = spawn("wolf", 20, 10);
  cast("jab", wolf);
  settle();

  for (const auto& frame : player.frames) {
    for (const auto& update : frame.updates()) EXPECT_EQ(update.strikes_size(), 0);
  }
  ASSERT_EQ(player.heard.strikes.size(), 1U);
  const Strike& strike = player.heard.strikes[0];
  EXPECT_TRUE(strike.caster == player.id() && strike.target == wolf && strike.cause == Cause{id("jab")});
}

TEST_F(Adept, AStrikeHasTheShapeOfItsRankItsTweaksOrItsTrigger) {
  Player& other = ground.join({.x = 30, .z = 10});
  const auto radius_of_nova = [&] {
    cast("nova");
    ground.run(600ms);
    return other.heard.strikes.back().shape.value().radius;
  };
  EXPECT_EQ(radius_of_nova(), 3);
  equip("staff");
  EXPECT_EQ(radius_of_nova(), 5);
  equip("ring");
  EXPECT_EQ(radius_of_nova(), 6);

  ground.apply("thorns", player.id());
  ground.cast(spawn("wolf", 12, 10), "jab", player.id());
  other.forget();
  settle();
  const auto thorns = std::ranges::find(other.heard.strikes, Cause{ground.game.effect("thorns")}, &Strike::cause);
  ASSERT_NE(thorns, other.heard.strikes.end());
  EXPECT_EQ(thorns->shape.value().radius, 6);
}

TEST_F(Adept, AHitCanMeetAnImmunityOrHaveNoCause) {
  const EntityId wolf = spawn("wolf", 20, 10);
  ground.apply("fireproof", wolf);
  cast("spark", wolf);
  settle();
  ground.order(wolf, deed::Deal{.amount = 12});
  settle();

  ASSERT_EQ(player.heard.hits.size(), 2U);
  EXPECT_TRUE(player.heard.hits[0].immune && player.heard.hits[0].missed);
  EXPECT_EQ(player.heard.hits[1].cause, Cause{});
  EXPECT_EQ(player.heard.hits[1].amount, 12);
}

TEST_F(Adept, ARushIsADashWithNoClip) {
  const EntityId wolf = spawn("wolf", 32, 10);
  EXPECT_EQ(check("charge", spawn("wolf", 13, 10)), Refusal::too_close);
  cast("charge", wolf);
  ground.run(500ms);

  const Motion dash = client.motion(client.self());
  ASSERT_EQ(dash.state, MotionState::dash);
  EXPECT_EQ(dash.clip, std::nullopt);
  EXPECT_EQ(client.self().motion.state, MotionState::dash);
  EXPECT_EQ(client.self().motion.clip, std::nullopt);
  const double seconds = std::chrono::duration<double>{client.now() - dash.start}.count();
  EXPECT_NEAR(player.place(player.id()).x, 10 + 20 * seconds, 0.05);
}

TEST_F(Adept, OneWhoIsAfraidIsToldWhereItRuns) {
  ground.world().teleport(player.id(), {{.x = 50, .z = 50}});
  ground.apply("terror", player.id());
  ground.run(700ms);

  EXPECT_EQ(client.self().action.state, ActionState::fear);
  EXPECT_EQ(check("shout"), Refusal::unable);
  EXPECT_GT(flat_distance(player.place(player.id()), {.x = 50, .z = 50}), 2);
  EXPECT_LT(flat_distance(player.place(player.id()), ground.world().pose(player.id()).position), 0.8);
}

TEST_F(Adept, ASummonNamesItsHiddenOwnerOnlyToThatOwner) {
  // An id of many generations is long enough to search raw bytes for.
  for (int life = 0; life < 300; ++life) ground.world().despawn(ground.scene().spawn("wolf", {}));
  Player& lurker = ground.join({.x = 14, .z = 10}, "adept");
  std::string id_bytes;
  proto::append_varint(id_bytes, lurker.id().value);
  ASSERT_GT(id_bytes.size(), 4U);

  ground.apply("stealth", lurker.id());
  settle();
  player.forget();
  lurker.client.cast({.skill = id("call")});
  ground.order(player.id(), deed::Apply{ground.game.effect("burn")}, lurker.id());
  settle();

  ASSERT_EQ(player.heard.entered.size(), 1U);
  const EntityId imp = player.heard.entered[0];
  EXPECT_EQ(seen(imp).owner, EntityId{});
  EXPECT_EQ(client.stance(seen(imp)), Stance::friendly);
  EXPECT_EQ(lurker.client.find(imp)->owner, lurker.id());
  EXPECT_EQ(lurker.client.find(imp)->side.master, lurker.id());
  for (const auto& frame : player.frames) EXPECT_EQ(frame.SerializeAsString().find(id_bytes), std::string::npos);

  ground.order(lurker.id(), deed::Remove{ground.game.effect("stealth")});
  settle();
  EXPECT_EQ(seen(imp).owner, lurker.id());
  EXPECT_EQ(seen(imp).side, ground.world().side(imp));
}

// ---- How it casts ----

TEST_F(Adept, GearChangesTheSkillsThatItKnows) {
  EXPECT_EQ(check("patch"), Refusal::unknown_skill);
  equip("staff");
  EXPECT_EQ(client.gear().at("hand"), gear("staff"));
  EXPECT_NE(client.skill(id("patch")), nullptr);
  EXPECT_EQ(std::ranges::find(client.skills(), id("nova"), &KnownSkill::id)->rank, 2U);

  const EntityId near = spawn("wolf", 15.5, 10);
  spawn("wolf", 16, 10);
  equip("ring");
  EXPECT_EQ(client.skill(id("patch")), nullptr);
  EXPECT_EQ(client.skill(id("fireball"))->cast_time, 600ms);

  // The ring's nova reaches both, and takes one.
  cast("nova");
  settle();
  EXPECT_THAT(struck(), ElementsAre(near));
}

TEST_F(Adept, ChargesAndGroupsCountAtOnceAndTheShardAgrees) {
  const Time stamp = client.now();
  cast("step");
  EXPECT_EQ(client.charges(id("step")), 1U);
  cast("step");
  cast("potion");

  for (int waited = 0; waited < 30; ++waited, ground.run(10ms)) {
    ASSERT_EQ(client.charges(id("step")), 0U);
    ASSERT_EQ(client.ready_at(id("step")), stamp + 1s);
    ASSERT_EQ(client.ready_at(id("elixir")), stamp + 1s);
    ASSERT_EQ(client.ready_at(id("potion")), stamp + 2s);
  }
  EXPECT_EQ(std::ranges::count(player.heard.verdicts, std::optional<Refusal>{}, &client::Verdict::refusal), 3);

  ground.order(player.id(), deed::Recharge{id("step")});
  settle();
  EXPECT_EQ(client.charges(id("step")), 2U);
}

TEST_F(Adept, HasteShortensItsCastAndItsGlobalCooldown) {
  const EntityId wolf = spawn("wolf", 20, 10);
  ground.apply("frenzy", player.id());
  settle();

  const Time stamp = client.now();
  cast("fireball", wolf);
  EXPECT_EQ(client.ready_at(id("spark")), stamp + 300ms);
  ground.run(180ms);
  EXPECT_TRUE(client.casting());
  ground.run(40ms);
  EXPECT_FALSE(client.casting());
}

TEST_F(Adept, AnInterruptIsSeenAndLocksOnlyItsSchool) {
  const EntityId brute = spawn("brute", 20, 10);
  cast("fireball", brute);
  ground.run(200ms);
  ground.cast(brute, "kick", player.id());
  ground.tick();
  const Time unlocked = ground.world().now() + 1s;
  ground.run(500ms);

  ASSERT_EQ(player.heard.interruptions.size(), 1U);
  const Interruption& cut = player.heard.interruptions[0];
  EXPECT_TRUE(cut.source == brute && cut.caster == player.id() && cut.skill == id("fireball"));
  EXPECT_EQ(check("spark", brute), Refusal::locked_out);
  EXPECT_EQ(client.ready_at(id("spark")), unlocked);
  EXPECT_EQ(check("jab", brute), std::nullopt);
}

TEST_F(Adept, SilenceStopsOnlySpellsAndARootOnlySkillsThatMove) {
  const EntityId wolf = spawn("wolf", 20, 10);
  ground.apply("hush", player.id());
  ground.apply("snare", player.id());
  settle();

  EXPECT_EQ(check("spark", wolf), Refusal::silenced);
  EXPECT_EQ(check("charge", wolf), Refusal::unable);
  EXPECT_EQ(check("jab", wolf), std::nullopt);
  ground.run(700ms);
  EXPECT_EQ(check("spark", wolf), std::nullopt);
  EXPECT_EQ(check("charge", wolf), std::nullopt);
}

TEST_F(Adept, AFollowUpIsHeldForItsWindowAndRefusedOutsideIt) {
  const EntityId wolf = spawn("wolf", 20, 10);
  EXPECT_EQ(cast("finisher", wolf).refusal, Refusal::combo);
  cast("jab", wolf);
  EXPECT_TRUE(cast("finisher", wolf).held);
  ground.run(600ms);
  EXPECT_EQ(seen(wolf).health, 950);

  cast("jab", wolf);
  ground.run(720ms);
  EXPECT_EQ(cast("finisher", wolf).refusal, Refusal::combo);
}

TEST_F(Adept, AToggleIsSwitchedOffAtNoCost) {
  cast("immolate");
  EXPECT_TRUE(client.toggled(id("immolate")));
  settle();
  EXPECT_EQ(client.self().effects.size(), 1U);

  EXPECT_EQ(cast("immolate").refusal, std::nullopt);
  EXPECT_EQ(client.resource(ResourceId{0}), 40);
  settle();
  EXPECT_FALSE(client.toggled(id("immolate")));
  EXPECT_EQ(check("immolate"), Refusal::cost);
}

TEST_F(Adept, ItTurnsOnTheSpotForASkillThatNeedsFacing) {
  const EntityId wolf = spawn("wolf", 20, 10);
  EXPECT_EQ(check("stab", wolf), Refusal::not_facing);

  client.face(kPi / 2 - 0.7);
  EXPECT_EQ(cast("stab", wolf).refusal, std::nullopt);
  settle();
  EXPECT_EQ(seen(wolf).health, 998);
  EXPECT_EQ(ground.world().pose(player.id()).position, (Vec3{10, 0, 10}));
}

TEST_F(Adept, OnlyADeadAllyCanBeRaised) {
  const EntityId ally = spawn("fallen", 12, 10);
  const EntityId stranger = spawn("townsman", 14, 10);
  EXPECT_EQ(check("raise", ally), Refusal::no_target);
  for (const EntityId each : {ally, stranger}) ground.order(each, deed::Deal{.amount = 5000});
  settle();

  EXPECT_EQ(check("raise", stranger), Refusal::no_target);
  cast("raise", ally);
  settle();
  EXPECT_EQ(seen(ally).health, 500);
}

TEST_F(Adept, ARiderInAClosedSeatIsLeftOutOfAimsAndHitLists) {
  const EntityId tank = spawn("tank", 11, 10);
  const EntityId driver = spawn("wolf", 12, 10);
  const EntityId gunner = spawn("wolf", 12, 11);
  ground.scene().submit(driver, Board{tank, 0});
  ground.scene().submit(gunner, Board{tank, 1});
  settle();

  for (const EntityId each : {tank, driver, gunner}) EXPECT_EQ(seen(each).side, ground.world().side(each));
  EXPECT_EQ(check("jab", driver), Refusal::no_target);
  cast("nova");
  settle();
  EXPECT_THAT(struck(), UnorderedElementsAre(tank, gunner));
}

TEST_F(Adept, AGunnerAimsWithinItsArcAndFitsAPartThatOthersSee) {
  const EntityId tank = spawn("tank", 11, 10);
  const EntityId abeam = spawn("wolf", 30, 10);
  const EntityId ahead = spawn("wolf", 11, 30);
  Player& other = ground.join({.x = 20, .z = 20});
  client.board(tank, 1);
  settle();
  ASSERT_EQ(client.skills().size(), 1U);
  EXPECT_TRUE(client.skills()[0].mounted);
  EXPECT_EQ(check("shoot", ahead), Refusal::not_facing);

  client.face(0);
  EXPECT_NEAR(client.pose(client.self()).yaw, kPi / 4, 0.001);
  client.fit(1, gear("cannon"));
  client.fit(0, gear("cannon"));
  settle();
  EXPECT_EQ(player.heard.verdicts.at(1).refusal, Refusal::no_slot);
  EXPECT_NEAR(other.client.pose(*other.client.find(player.id())).yaw, kPi / 4, 0.001);
  EXPECT_THAT(other.client.find(tank)->parts, ElementsAre(gear("cannon")));

  cast("bombard", abeam);
  settle();
  EXPECT_EQ(seen(abeam).health, 967);

  EXPECT_EQ(check("shoot", abeam), std::nullopt);
  ground.apply("daze", tank);
  settle();
  EXPECT_EQ(check("shoot", abeam), Refusal::unable);
}

// ---- The input queue ----

TEST_F(Adept, ACastThatIsALittleEarlyIsSentWhenItIsReady) {
  const EntityId wolf = spawn("wolf", 20, 10);
  cast("spark", wolf);
  const Time ready = client.now() + 600ms;
  ground.run(280ms);
  EXPECT_EQ(cast("jab", wolf).refusal, Refusal::global_cooldown);

  ground.run(40ms);
  EXPECT_EQ(cast("jab", player.id()).refusal, Refusal::no_target);
  const auto attempt = cast("jab", wolf);
  EXPECT_TRUE(attempt.held && !attempt.refusal);
  ground.run(600ms);

  const client::Verdict answer = player.heard.verdicts.at(1);
  EXPECT_TRUE(answer.request == attempt.request && !answer.refusal && !answer.unsent);
  const Time stamp = ground.world().cooldowns(player.id()).latest.value().stamp;
  EXPECT_TRUE(stamp >= ready && stamp <= ready + 10ms);
}

TEST_F(Adept, AHeldCastIsAnsweredWhenItIsReplacedWalkedOutOfOrLosesItsTarget) {
  const EntityId wolf = spawn("wolf", 20, 10);
  const EntityId doomed = spawn("wolf", 20, 12);
  cast("jab", wolf);
  const auto replaced = cast("spark", wolf);
  const auto walked_out_of = cast("fireball", wolf);
  client.walk({{.x = 10, .z = 11}});
  const auto lost = cast("blast", doomed);
  ground.world().despawn(doomed);
  ground.run(1s);

  std::vector<std::pair<std::uint32_t, Refusal>> unsent;
  for (const client::Verdict& answer : player.heard.verdicts) {
    if (answer.unsent) unsent.emplace_back(answer.request, answer.refusal.value());
  }
  EXPECT_THAT(unsent, ElementsAre(std::pair{replaced.request, Refusal::interrupted},
                                  std::pair{walked_out_of.request, Refusal::interrupted},
                                  std::pair{lost.request, Refusal::no_target}));
  EXPECT_EQ(seen(wolf).health, 990);
}

// ---- Bots ----

/// One bot of the game's first archetype for players, on a link with no delay.
class LoneBot final : private Host::Handler {
 public:
  explicit LoneBot(Game loaded) : game_(std::move(loaded)) {
    while (swarm_.gathering()) tick();
  }

  Scene& scene() { return host_.scene(0); }
  EntityId id() const { return client_->self().id; }
  void run(Millis time) {
    for (const Time end = scene().world().now() + time; scene().world().now() < end;) tick();
  }

  /// Its accepted casts, by key.
  std::map<std::string, int> casts;

 private:
  void tick() {
    swarm_.update(scene().world().now().time_since_epoch());
    if (const auto frame = client_->take_frame(); !frame.empty()) host_.received(PeerId{}, frame);
    host_.step(host_.next_step(), Date{});
  }
  void connect(client::Client& client) {
    client_ = &client;
    host_.opened(PeerId{});
  }

  void send(PeerId /*peer*/, std::string_view frame) override {
    client_->receive(frame, scene().world().now().time_since_epoch());
  }
  void dismiss(PeerId /*peer*/, std::string_view reason) override { ADD_FAILURE() << reason; }
  void stepped(std::size_t /*scene*/, const Events& events) override {
    EXPECT_THAT(events.suspicions, IsEmpty());
    for (const Verdict& verdict : events.verdicts) {
      if (verdict.skill && !verdict.refusal) ++casts[game_.rules->skills[*verdict.skill].key];
    }
  }

  Game game_;
  Host host_{game_, *this, {}, Date{}};
  client::Client* client_ = nullptr;
  bots::Swarm swarm_{{}, [this](client::Client& client) { connect(client); }};
};

Game game_for_bots() {
  return rich_game("size = [20, 20]\nstarts = [{ at = [10, 10] }]",
                   {{"archetypes.toml",
                     "[a_bot]\nplayer = true\nfaction = 'blue'\n"
                     "skills = ['finisher', 'jab', 'shout', 'immolate', 'raise', 'stab']\n"}});
}

TEST(Bots, OneFollowsUpEachOpenerLeavesAToggleOnTurnsToFaceAndRaisesTheDead) {
  LoneBot bot{game_for_bots()};
  bot.scene().spawn("wolf", {.x = 10, .z = 2});
  const EntityId ally = bot.scene().spawn("fallen", {.x = 12, .z = 10});
  bot.scene().world().perform({.target = ally, .deed = deed::Deal{.amount = 5000}});
  bot.run(15s);

  EXPECT_GE(bot.casts["finisher"], 3);
  EXPECT_NEAR(bot.casts["finisher"], bot.casts["jab"], 1);
  EXPECT_EQ(bot.casts["immolate"], 1);
  EXPECT_GE(bot.casts["stab"], 2);
  EXPECT_EQ(bot.scene().world().health(ally), 500);
}

TEST(Bots, AGunnerFitsAPartAndFiresItAndItsSeatsOwnSkill) {
  LoneBot bot{game_for_bots()};
  const EntityId tank = bot.scene().spawn("tank", {.x = 11, .z = 10});
  bot.scene().submit(bot.scene().spawn("squire", {.x = 12, .z = 10}), Board{tank, 0});
  bot.scene().spawn("wolf", {.x = 19, .z = 10});
  bot.run(11s);

  EXPECT_EQ(bot.scene().world().motion(bot.id()).vehicle, tank);
  EXPECT_GE(bot.casts["shoot"], 2);
  EXPECT_GE(bot.casts["bombard"], 2);
}

}  // namespace
}  // namespace fray::testing
