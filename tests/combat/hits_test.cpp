// Whom a skill hits.
#include <algorithm>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Reasons = std::vector<std::string_view>;
using Ids = std::vector<EntityId>;

struct Hitting : ArenaTest {
  SkillId add_area(Shape shape, Step::Select select = Step::Select::server, std::uint32_t max_targets = 16) {
    return add(
        Skill{.steps = {{.shape = shape, .select = select, .max_targets = max_targets, .amount = Amount{.flat = 1}}}});
  }

  Ids struck_by(EntityId caster, const Cast& cast) {
    log.hits.clear();
    EXPECT_EQ(send(caster, cast), "accepted");

    Ids targets;
    for (const Hit& hit : log.hits) targets.push_back(hit.target);
    return targets;
  }

  /// Casts the shape eastward from the origin, once selected by the server and once from a list of everyone.
  /// `inside` is in order of distance. Bodies have a radius of 0.5.
  void expect_both_ways(Shape shape, const std::vector<Vec3>& inside, const std::vector<Vec3>& outside) {
    const SkillId searched = add_area(shape);
    const SkillId listed = add_area(shape, Step::Select::client);
    const EntityId hero = spawn(blue);
    Ids expected;
    for (const Vec3 place : inside) expected.push_back(spawn(red, place));
    Ids everyone = expected;
    for (const Vec3 place : outside) everyone.push_back(spawn(red, place));
    run_to(at(1000));

    EXPECT_EQ(struck_by(hero, {.skill = searched, .yaw = kEast, .stamp = at(1000)}), expected);
    EXPECT_EQ(struck_by(hero, {.skill = listed, .yaw = kEast, .hits = everyone, .stamp = at(1000)}), expected);
    EXPECT_EQ(blames(), Reasons{});
  }

  Shape ball{.radius = 5};
};

TEST_F(Hitting, SphereHitsAllRoundOutToTheTargetsEdge) {
  expect_both_ways({.radius = 4}, {{.x = -1}, {.z = 4.4}}, {{.x = 4.7}, {3.4, 0, -3.4}});
}

TEST_F(Hitting, RectangleRunsAheadOfTheCaster) {
  expect_both_ways({.kind = Shape::Kind::rectangle, .length = 10, .width = 2}, {{3, 0, 1.4}, {10.4, 0, -1}},
                   {{.x = -0.7}, {3, 0, -1.7}, {.x = 10.7}, {.z = 5}});
}

TEST_F(Hitting, SectorOpensToBothSides) {
  expect_both_ways({.kind = Shape::Kind::sector, .radius = 6, .angle = kEast}, {{2, 0, 2.6}, {3, 0, -3}, {.x = 6.4}},
                   {{.x = -2}, {2, 0, 3}, {.x = 6.7}});
}

TEST_F(Hitting, RingSparesItsHoleAndThoseTooFarAbove) {
  expect_both_ways({.kind = Shape::Kind::ring, .radius = 12, .inner_radius = 3, .height = 2},
                   {{.z = 2.6}, {.x = -8}, {.x = 12.4}}, {{.x = 2.3}, {.z = 12.7}, {.x = -10.1}});
}

TEST_F(Hitting, ServerTakesTheNearestAndNobodyBehindAWall) {
  const SkillId nova = add_area(ball, Step::Select::server, 2);
  const EntityId hero = spawn(blue, {.x = 29.5});
  spawn(red, {.x = 25});
  const EntityId second = spawn(red, {.x = 26});
  const EntityId first = spawn(red, {.x = 29});
  spawn(red, {.x = 31.5});

  EXPECT_EQ(struck_by(hero, {.skill = nova}), (Ids{first, second}));
}

TEST_F(Hitting, InACrowdOfFriendsTheNearestFoesAreFoundWhetherNearOrFar) {
  const SkillId nova = add_area({.radius = 12}, Step::Select::server, 2);
  const EntityId hero = spawn(blue);
  for (int ring = 1; ring <= 200; ++ring) spawn(blue, rotate({.z = ring * 0.05}, ring));

  const EntityId rim = spawn(red, {.x = 12.4});
  const EntityId far = spawn(red, {.z = -9});
  EXPECT_EQ(struck_by(hero, {.skill = nova}), (Ids{far, rim}));

  const EntityId second = spawn(red, {.x = -2});
  const EntityId first = spawn(red, {.x = 1});
  run_to(at(5000));
  EXPECT_EQ(struck_by(hero, {.skill = nova}), (Ids{first, second}));
}

TEST_F(Hitting, AlliesIncludeTheCasterAndFriendlyFireDoesNot) {
  const SkillId on_enemies = add_area(ball);
  const SkillId on_allies = add_area(ball);
  const SkillId on_all = add_area(ball);
  rules.skills[on_allies].steps[0].affects = Step::Affects::allies;
  rules.skills[on_all].steps[0].affects = Step::Affects::all;
  const EntityId hero = spawn(blue);
  const EntityId ally = spawn(blue, {.x = 1});
  const EntityId foe = spawn(red, {.x = 2});

  EXPECT_EQ(struck_by(hero, {.skill = on_enemies}), Ids{foe});
  EXPECT_EQ(struck_by(hero, {.skill = on_allies}), (Ids{hero, ally}));
  EXPECT_EQ(struck_by(hero, {.skill = on_all}), (Ids{ally, foe}));
}

TEST_F(Hitting, ShapeAimedAtAPointHitsARiderOnItsSeatThoughItMissesTheVehicle) {
  const SkillId rain = add_area({.radius = 1.2});
  rules.skills[rain].aim = Skill::Aim::point;
  rules.skills[rain].range = 20;
  const EntityId rider = spawn(blue);
  send(rider, Board{.vehicle = spawn(wagon), .seat = 1});

  EXPECT_EQ(struck_by(spawn(red, {.x = 15}), {.skill = rain, .point = {.x = 3}}), Ids{rider});
}

TEST_F(Hitting, ListLosesEntriesThatAreDeadGoneFriendlyUnseenOrWalledOffWithoutBlame) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const SkillId kill = add_damage(100);
  const EffectId stealth = add(Effect{.duration = 9s, .hidden = true});
  const Vec3 here{.x = 29};
  const EntityId hero = spawn(blue, here);
  const Ids list{spawn(red, here), spawn(red, here),  spawn(red, here),
                 spawn(red, here), spawn(blue, here), spawn(red, {.x = 32})};
  spawn(red, here);
  send(hero, Cast{.skill = kill, .target = list[1]});
  world().despawn(list[2]);
  apply({}, list[3], stealth);

  EXPECT_EQ(struck_by(hero, {.skill = cleave, .hits = list, .stamp = at(0)}), Ids{list[0]});
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Hitting, ListThatRepeatsOrOverflowsGainsNothingAndIsBlamed) {
  const SkillId cleave = add_area(ball, Step::Select::client, 2);
  const EntityId cheat = spawn(blue);
  const Ids foes{spawn(red), spawn(red), spawn(red)};

  EXPECT_EQ(struck_by(cheat, {.skill = cleave, .hits = {foes[0], foes[0]}, .stamp = at(0)}), Ids{foes[0]});
  EXPECT_EQ(struck_by(cheat, {.skill = cleave, .hits = foes, .stamp = at(0)}), (Ids{foes[0], foes[1]}));
  EXPECT_EQ(blames(), Reasons(2, "bad_hit_list"));
}

TEST_F(Hitting, ListedTargetMayHaveRunOnSinceTheCasterSawItButAStandingOneMayNot) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const EntityId hero = spawn(blue);
  const EntityId runner = spawn(red, {.x = 5});
  const EntityId stander = spawn(red, {.x = 6.5});
  run_to(at(2000));
  walk(runner, {.x = 6.5}, at(2000));

  EXPECT_EQ(struck_by(hero, {.skill = cleave, .hits = {runner, stander}, .stamp = at(1800)}), Ids{runner});
}

TEST_F(Hitting, TargetIsRewoundAlongItsWayAndNoFurtherThanTheScreenCanLag) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const EntityId hero = spawn(blue);
  const EntityId leaver = spawn(red, {.x = 5});
  const EntityId passer = spawn(red, {.x = 6.2, .z = -1});
  run_to(at(2000));
  walk(leaver, {.x = 7}, at(2000));
  walk(passer, {.x = 6.2, .z = 1}, at(2000));
  run_to(at(2400));

  // The passer has come 2 m, but never nearer.
  Cast cast{.skill = cleave, .hits = {leaver, passer}, .stamp = at(2400), .heard = at(2249)};
  EXPECT_EQ(struck_by(hero, cast), Ids{leaver});
  cast.heard = at(2250);
  EXPECT_EQ(struck_by(hero, cast), Ids{});

  run_to(at(3001));
  EXPECT_EQ(struck_by(hero, {.skill = cleave, .hits = {leaver}, .stamp = at(3001), .heard = at(0)}), Ids{});
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Hitting, NobodyIsRewoundAcrossATeleportAndOnlyAnEntryWithNoExcuseIsBlamed) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const EntityId hero = spawn(blue);
  const EntityId blinker = spawn(red, {.x = 2});
  run_to(at(2000));
  world().teleport(blinker, {{.x = 25}});
  const auto list_it = [&] {
    return struck_by(hero,
                     {.skill = cleave, .hits = {blinker}, .stamp = world().now(), .heard = world().now() - 100ms});
  };

  EXPECT_EQ(list_it(), Ids{});
  run_to(at(4000));
  world().teleport(hero, {{.z = 1}});
  EXPECT_EQ(list_it(), Ids{});
  EXPECT_EQ(blames(), Reasons{});

  run_to(at(6000));
  EXPECT_EQ(list_it(), Ids{});
  EXPECT_EQ(blames(), Reasons{"bad_hit_list"});
}

TEST_F(Hitting, ServerSelectsWhenTheListIsTooOldOrTheCastIsTheHosts) {
  const SkillId cleave = add_area(ball, Step::Select::client);
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red);
  run_to(at(1001));

  EXPECT_EQ(struck_by(hero, {.skill = cleave, .stamp = at(0)}), Ids{foe});
  EXPECT_EQ(struck_by(hero, {.skill = cleave, .stamp = at(1)}), Ids{});
  EXPECT_EQ(struck_by(hero, {.skill = cleave}), Ids{foe});
}

}  // namespace
}  // namespace fray::testing
