// Hits that clips time, and what clients are told to play.
#include <fray/anim/folder.hpp>
#include <fray/combat/random.hpp>

#include "stage.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using Times = std::vector<std::int64_t>;

class Playing : public ::testing::Test, protected Stage {
 protected:
  /// From the cast to each hit. The world is stepped by hand, so that the times are exact.
  Times hit_times(EntityId caster, std::string_view skill, EntityId target) {
    const Time start = world().now();
    world().submit(caster, Cast{.skill = ground.game.skill(skill), .target = target});

    Times times;
    for (const Time time : {start, start + 4s}) {
      for (const Hit& hit : world().step(time).hits) times.push_back((hit.time - start).count());
    }
    return times;
  }

  /// Such as "swing 250", with " held" after it if so.
  static std::string shown(Player& viewer, EntityId entity, std::optional<Time> time = {}) {
    const auto playing = viewer.client.playing(*viewer.client.find(entity), {.time = time});
    if (!playing) return "nothing";
    return std::string{playing->action} + ' ' + std::to_string(playing->at.count()) + (playing->held ? " held" : "");
  }
  std::string seen(Time time) { return shown(observer, player.id(), time); }
  std::string_view seen_action() { return observer.client.playing(*observer.client.find(player.id())).value().action; }
  std::string own() { return shown(player, player.id()); }

  EntityId post = spawn("post", {.x = 22, .z = 20});
};

TEST_F(Playing, EachOccurrenceOfAnEventHits) {
  EXPECT_THAT(hit_times(player.id(), "swing", post), ElementsAre(200, 600, 800));
}

TEST_F(Playing, EachArchetypeGoesByItsOwnClip) {
  EXPECT_THAT(hit_times(spawn("brute", {.x = 10, .z = 10}), "swing", player.id()), ElementsAre(700, 700));
}

TEST_F(Playing, OneWhoLearnsASkillWithoutItsClipHitsOnceAtOnce) {
  ground.order(post, deed::Learn{ground.game.skill("smite")});
  EXPECT_THAT(hit_times(post, "smite", player.id()), ElementsAre(0));
}

TEST_F(Playing, AReplacementBringsItsOwnEvents) {
  apply("wounded");
  EXPECT_THAT(hit_times(player.id(), "swing", post), ElementsAre(900, 1200));
}

TEST_F(Playing, ALoopsEventHitsInEachRound) {
  // 1,500 ms lie between the wind-up and the end: four rounds of 375 ms.
  EXPECT_THAT(hit_times(player.id(), "litany", post), ElementsAre(294, 669, 1044, 1419));
}

TEST_F(Playing, HasteScalesEventsFramesAndTheClientsBooksTogether) {
  apply("quick");
  const Time start = cast("swing", post);
  ground.run(100ms);
  EXPECT_EQ(world().health(post), 999);
  EXPECT_EQ(seen(start + 100ms), "swing 200");
  EXPECT_EQ(observer.client.playing(*observer.client.find(player.id()), {.time = start + 250ms})->frame, 2U);

  // Cast after cast, each as soon as the client's books allow, and none is refused.
  player.act = [&] { player.client.cast({.skill = ground.game.skill("swing"), .target = post}); };
  ground.run(4s);
  for (const client::Verdict& answer : player.heard.verdicts) EXPECT_TRUE(answer.unsent || !answer.refusal);
  EXPECT_THAT(1000 - world().health(post), ::testing::AllOf(::testing::Ge(9 * 7), ::testing::Le(11 * 7)));
}

TEST_F(Playing, TheCasterIsFreeAfterTheLastEventWhileItFollowsThrough) {
  const Time start = cast("swing", post);
  ground.run(850ms);
  EXPECT_EQ(world().action(player.id()).state, ActionState::none);
  EXPECT_EQ(seen(start + 900ms), "swing 900");
  EXPECT_THAT(seen(start + 1s), ::testing::StartsWith("idle"));
}

TEST_F(Playing, ACompositeFitsALongChannelAndAShortCast) {
  Time start = cast("litany", post);
  ground.tick();
  EXPECT_EQ(seen(start + 150ms), "raise 150");
  EXPECT_EQ(seen(start + 200ms + 375ms + 75ms), "chant 80");
  EXPECT_EQ(seen(start + 1750ms), "lower 50");

  ground.run(3s);
  start = cast("snap");
  ground.tick();
  EXPECT_EQ(seen(start + 50ms), "raise 100");
  EXPECT_EQ(seen(start + 125ms), "lower 50");
}

TEST_F(Playing, ACompositeOfAnyLengthPlaysItsClipsInOrderAndHitsOnceInEachRound) {
  const Rules& rules = *ground.game.rules;
  const Actor actor{rules, rules.archetypes[ground.game.archetype("hero")], {}};
  Skill skill = rules.skills[ground.game.skill("litany")];

  Random random{6};
  for (int trial = 0; trial < 40; ++trial) {
    skill.channel_time = Millis{3 + random.below(trial < 20 ? 700 : 3000)};
    const Schedule schedule = schedule_of(skill, actor);
    const Acting acting{.gesture = gesture_of(skill, schedule, {}, 0)};

    std::vector<ClipId> played;
    Millis last{};
    for (Millis time{}; time < skill.channel_time; ++time) {
      const Cue cue = cue_at(actor, {}, {}, {}, acting, Time{time}).value();
      if (played.empty() || cue.clip != played.back() || cue.at < last) played.push_back(cue.clip);
      last = cue.at;
    }
    EXPECT_EQ(played.front(), actor.clip("raise"));
    EXPECT_EQ(played.back(), actor.clip("lower"));

    const auto rounds = std::max<std::int64_t>(0, (skill.channel_time.count() - 300 + 200) / 400);
    EXPECT_EQ(std::ranges::count(played, actor.clip("chant")), rounds) << skill.channel_time.count();

    // With no round, the step still runs once.
    std::int64_t hits = 0;
    Millis from{};
    while (const auto beat = next_beat(skill.steps[0], schedule, from, rules.clips)) {
      hits += beat->times;
      from = beat->at + 1ms;
    }
    EXPECT_EQ(hits, std::max<std::int64_t>(1, rounds));
  }
}

TEST_F(Playing, StatesPlayTheirStockActions) {
  EXPECT_EQ(seen_action(), "idle");
  EXPECT_EQ(shown(observer, post), "nothing");

  player.client.walk({{.x = 20, .z = 30}});
  ground.run(500ms);
  EXPECT_EQ(seen_action(), "run");
  player.client.jump();
  ground.run(300ms);
  EXPECT_EQ(seen_action(), "jump");

  ground.run(3s);
  const Time start = cast("pray");
  ground.tick();
  EXPECT_EQ(seen(start + 500ms), "cast 250");
  apply("daze");
  EXPECT_EQ(seen(start + 450ms), "stun 100");
}

TEST_F(Playing, ARunKeepsPaceWithTheGround) {
  const Rules& rules = *ground.game.rules;
  const Actor actor{rules, rules.archetypes[ground.game.archetype("hero")], {}};

  // One metre is a quarter of the clip's stride.
  const Motion running{.state = MotionState::move, .speed = 10};
  EXPECT_EQ(cue_at(actor, {}, running, {}, {}, Time{100ms})->at, 200ms);
}

TEST_F(Playing, OfTwoReplacementsThePriorityWinsAndThenTheNewer) {
  player.client.walk({{.x = 20, .z = 2}, {.x = 45, .z = 2}, {.x = 45, .z = 30}});
  apply("pinned");
  apply("wounded");
  EXPECT_EQ(seen_action(), "crawl");
  ground.run(1500ms);
  EXPECT_EQ(seen_action(), "limp");

  apply("low");
  EXPECT_EQ(seen_action(), "crawl");
  ground.run(4s);
  EXPECT_EQ(seen_action(), "run");
}

TEST_F(Playing, OneWhoArrivesMidwaySeesTheSame) {
  const Time start = cast("wave");
  Player& late = ground.join({.x = 18, .z = 18});
  EXPECT_EQ(shown(late, player.id(), start + 1500ms), "wave 1500");
}

TEST_F(Playing, LegsRunOnUnderAGesture) {
  player.client.walk({{.x = 20, .z = 35}});
  cast("wave");
  ground.run(300ms);
  EXPECT_EQ(seen_action(), "wave");
  EXPECT_EQ(observer.client.playing(*observer.client.find(player.id()), {.legs = true})->action, "run");
}

TEST_F(Playing, PetrifyHoldsThePoseThatItFindsEvenForALatecomer) {
  cast("swing", post);
  ground.run(300ms);
  apply("stone");
  Player& late = ground.join({.x = 18, .z = 18});
  for (Player* viewer : {&player, &observer, &late}) EXPECT_EQ(shown(*viewer, player.id()), "swing 300 held");
  EXPECT_EQ(world().health(post), 999);

  ground.run(3s);
  EXPECT_EQ(seen_action(), "idle");
}

TEST_F(Playing, TheDeadStopAtTheirStopEvent) {
  const Time start = world().now();
  ground.order(player.id(), deed::Deal{.amount = 5000});
  ground.run(200ms);
  EXPECT_EQ(seen(start + 150ms), "death 150");

  Player& late = ground.join({.x = 18, .z = 18});
  EXPECT_EQ(shown(late, player.id()), "death 250 held");
  EXPECT_EQ(late.client.playing(*late.client.find(player.id()))->frame, 2U);
}

TEST_F(Playing, HitStopHoldsBothPicturesAndThenCatchesUpWithoutDelayingTheRules) {
  const EntityId rival = spawn("rival", {.x = 20, .z = 22});
  const Time start = cast("smite", rival);
  ground.run(800ms);
  EXPECT_EQ(world().action(player.id()).state, ActionState::none);

  ground.tick();
  EXPECT_EQ(seen(start + 890ms), "swing 800 held");
  EXPECT_EQ(seen(start + 950ms), "swing 900");
  EXPECT_THAT(shown(observer, rival, start + 810ms), ::testing::EndsWith("held"));
  EXPECT_EQ(shown(observer, rival, start + 810ms), shown(observer, rival, start + 890ms));
}

TEST_F(Playing, TheCasterSeesItsOwnCastAtOnceAndOnlyOnce) {
  const Time stamp = player.client.now();
  player.client.cast({.skill = ground.game.skill("swing"), .target = post});
  EXPECT_EQ(own(), "swing 0");

  ground.run(900ms);
  EXPECT_EQ(shown(player, player.id(), stamp + 950ms), "swing 950");
  ground.run(150ms);
  EXPECT_THAT(own(), ::testing::StartsWith("idle"));
}

TEST_F(Playing, AnInterruptEndsTheGestureForEveryone) {
  cast("litany", post);
  ground.run(400ms);
  ground.order(player.id(), deed::Interrupt{}, post);
  ground.run(300ms);
  EXPECT_EQ(seen_action(), "idle");
  EXPECT_THAT(own(), ::testing::StartsWith("idle"));
}

TEST_F(Playing, TheWireCarriesOneSmallMessageForACastAndNoneWithoutClips) {
  ground.order(post, deed::Learn{ground.game.skill("smite")});
  observer.forget();
  cast("swing", post);
  ground.run(2s);
  ground.cast(post, "smite", spawn("post", {.x = 5, .z = 5}));
  ground.apply("stone", post);
  ground.run(1s);

  Times sizes;
  for (const auto& frame : observer.frames) {
    for (const auto& update : frame.updates()) {
      if (update.has_acting()) sizes.push_back(static_cast<std::int64_t>(update.acting().ByteSizeLong()));
    }
  }
  EXPECT_THAT(sizes, ElementsAre(::testing::Le(14)));
}

TEST(Sprites, EachDirectionAndPartHasItsOwnFrames) {
  const auto frames = [](Millis first, Millis second) {
    return Clip{.duration = first + second, .delays = {first, second}};
  };
  const TempFolder folder;
  write_acting_game(
      folder, {{"game.toml", "animation.archives = ['anim']"},
               {"archetypes.toml", "[elf]\nplayer = true\nskills = ['wave']\nanimation = 'elf'\nparts = ['bow']"}});
  anim::write_archive({.descriptors = {{"bow", "bow", 1, "weapon"}, {"elf", "elf"}},
                       .actions = {{"bow", "wave", {frames(50ms, 450ms)}},
                                   {"elf", "wave", {frames(800ms, 200ms), frames(100ms, 900ms)}}}},
                      folder.path() / "anim");

  Stage stage{load_game(folder.path()), "elf"};
  const Time time = stage.cast("wave") + 400ms;
  stage.ground.tick();
  const auto playing = [&](std::string_view part, double turn) {
    client::Client& client = stage.observer.client;
    const auto found =
        client.playing(*client.find(stage.player.id()), {.time = time, .part = part, .turn = turn}).value();
    return std::tuple{found.direction, found.frame, found.at, found.exact};
  };

  EXPECT_EQ(playing("", 0), std::tuple(0U, 0U, 400ms, true));
  EXPECT_EQ(playing("", 3), std::tuple(1U, 0U, 400ms, false));
  for (int tick = 0; tick < 5000 && !(std::get<3>(playing("", 3)) && std::get<3>(playing("bow", 0))); ++tick) {
    stage.ground.tick();
  }
  EXPECT_EQ(playing("", 3), std::tuple(1U, 1U, 400ms, true));
  EXPECT_EQ(playing("bow", 0), std::tuple(0U, 1U, 200ms, true));
}

std::string problem_with(const std::map<std::string, std::string>& more) {
  try {
    acting_game(more);
  } catch (const ContentError& error) {
    return error.what();
  }
  return "none";
}

TEST(ActingMistakes, AreNamed) {
  const auto skill = [](const std::string& fields) {
    return problem_with(
        {{"skills.toml", "[odd]\n" + fields}, {"archetypes.toml", "[oddity]\nskills = ['odd']\nanimation = 'fencer'"}});
  };
  const auto effect = [](const std::string& fields) {
    return problem_with({{"effects.toml", "[odd]\nduration = '5ms'\n" + fields}});
  };

  for (const auto& [problem, expected] : std::vector<std::pair<std::string, std::string>>{
           {skill("action = 'swong'"), R"("fencer" has no action "swong" for the skill "odd")"},
           {skill("action = 'thrust'\nevent = 'hot'"),
            R"("thrust" of "fencer" has no event "hot" for the skill "odd")"},
           {skill("event = 'hit'"), "odd.action: is required"},
           {skill("action = { loop = 'chant' }\nevent = 'pulse'"), "odd.channel_time: is required"},
           {skill("action = 'thrust'\nsteps = [{ event = 'hit', at = '5ms' }]"), "beside `event`"},
           {skill("dash = { action = 'wave', distance = 2 }"), "ends where it starts"},
           {skill("dash = 'wave'"), R"("wave" of "fencer" plays in place, so the dash of "odd" goes nowhere)"},
           {skill("dash = { action = 'roll', gap = 2 }"), "give the skill an `aim`"},
           {effect("replace = { swing = 'wave' }"), R"("wave" of "fencer" has no event "hit" for the skill "swing")"},
           {effect("replace = { run = 'lump' }"), R"(no animation has an action "lump")"},
           {effect("replace = { rum = 'limp' }"), R"(no animation has an action "rum")"},
           {effect("stop_frame = true"), "needs `stun = true`"},
           {problem_with({{"archetypes.toml", "[odd]\nanimation = 'fencer'\nactions = { idel = 'wave' }"}}),
            "an action that nothing plays"}}) {
    EXPECT_THAT(problem, ::testing::HasSubstr(expected));
  }
}

}  // namespace
}  // namespace fray::testing
