// One mistake is one problem, which names its file, line, row and field.
#include <array>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

TEST_F(Content, MistakeInTheGamesSettingsIsNamed) {
  write("attributes.toml", "[might]\n");
  expect_each_alone(
      "game.toml",
      {
          {"", "0: name: is required"},
          {"nmae = 'a'", R"(1: nmae: unknown field (did you mean "name"?))"},
          {"name = 'a'\n[damage]\ncrit = 'mihgt'",
           R"(3: damage.crit: there is no attribute "mihgt" (did you mean "might"?))"},
          {"name = 'a'\n[damage]\narmor = 'might'\narmour_constant = 5", "3: damage.armor: unknown field",
           R"("armour")"},
          {"name = 'a'\n[damage]\narmour_constant = 5", "3: damage.armour_constant: has no effect without `armour`"},
          {"name = 'a'\ndamage = 3", "2: damage: must be a table, not 3"},
          {"name = 'a'\n[scripts]\nmemory_mb = 0", "3: scripts.memory_mb: must be from 1 to 4096, not 0"},
      });
}

TEST_F(Content, MistakeInAnAttributeIsNamed) {
  expect_each_alone(
      "attributes.toml",
      {
          {"[a]\nbase = nan", "2: a.base: must be from"},
          {"[a]\nbase = -inf", "2: a.base: must be from"},
          {"[a]\nbase = 'nan%'", "2: a.base: must be from"},
          {"[a]\nbase = 1e300", "2: a.base: must be from"},
          {"[a]\nbase = '12'", "2: a.base: must be a number", "takes no quotes"},
          {"[a]\nmin = 5\nmax = 4", "3: a.max: is less than `min`"},
          {"[speed]\nmax = 1001", "2: speed.max: must be from 0 to 1000"},
          {"[max_health]\nmin = 0", "2: max_health.min: must be from 1 to"},
          {"[a]\nfrom = { b = 1 }\n[b]\nfrom = { speed = 1 }", "2: a.from.b: is not a primary attribute"},
          {"[a]\nfrom = { a = 1 }", "2: a.from.a: is not a primary attribute"},
          {"[a]\nfrom = { sped = 1 }", "2: a.from.sped: there is no attribute", R"("speed")"},
          {"[a]\nfrom = { b = 1, c = 1 }\n[b]\nformerly = ['c']", "2: a.from.c: names the same attribute"},
          {"[a]\nformerly = ['speed']", R"(2: a.formerly[1]: "speed" already names the attribute "speed")"},
          {"[a]\nformerly = ['b']\n[b]", R"(2: a.formerly[1]: "b" already names)"},
          {"[a]\nformerly = ['c']\n[b]\nformerly = ['c']", R"(4: b.formerly[1]: "c" already names the attribute "a")"},
          {"strength = 10", "1: strength: is not a row"},
          {"['']", "1: a key must be a name"},
      });
}

TEST_F(Content, MistakeInAResourceOrAnEffectIsNamed) {
  expect_each_alone("resources.toml", {{"\n[mana]", "2: mana.max: is required"}});
  write("resources.toml", "");

  write("scripts/burn.lua", "return { value = function() end }");
  const std::string row = "[a]\nduration = 1000\n";
  expect_each_alone(
      "effects.toml",
      {
          {"[a]", "1: a.duration: is required"},
          {"[a]\ndurtion = 5", R"(2: a.durtion: unknown field (did you mean "duration"?))"},
          {"[a]\nduration = 0", "2: a.duration: must be from 1 to"},
          {"[a]\nduration = 1.5", "2: a.duration: must be whole milliseconds", "1.5s"},
          {"[a]\nduration = '1,5s'", "2: a.duration: must be milliseconds or a time"},
          {"[a]\nduration = '5m'", "2: a.duration: must be milliseconds or a time"},
          {"[a]\nduration = inf", "2: a.duration: must be from 1 to"},
          {"[a]\nduration = 00:00:05", "2: a.duration: must be milliseconds", "not a date or a time of day"},
          {row + "colour = 1", "3: a.colour: unknown field (the fields are formerly, duration,"},
          {row + "max_stacks = 2.5", "3: a.max_stacks: must be a whole number"},
          {row + "stun = 'yes'", R"(3: a.stun: must be true or false, not "yes")"},
          {row + "damage = 5", "1: a.period: is required with `damage` or `heal`"},
          {row + "period = 5", "3: a.period: has no effect"},
          {row + "damge = 5\nperiod = 50", "3: a.damge: unknown field"},
          {row + "heal = 5\nperiod = 0", "4: a.period: must be from 10 to"},
          {row + "heal = 5\nperiod = '2s'", "4: a.period: is longer than `duration`"},
          {row + "script = 'burn'", "3: a.script: has no effect"},
          {row + "modifiers = [\n{ attribute = 'speed' }]", "4: a.modifiers[1]: needs `flat` or `percent`"},
          {row + "modifiers = [{ attribute = 'speed', percent = -30 }]", "3: a.modifiers[1].percent: must be from -1"},
          {row + "modifiers = ['speed']", "3: a.modifiers[1]: must be a table"},
          {row + "modifiers = { attribute = 'speed', flat = 1 }", "3: a.modifiers: must be a list"},
      });
}

TEST_F(Content, MistakeInASkillIsNamed) {
  write("effects.toml", "[burn]\nduration = '1ms'\n");
  write("scripts/fireball.lua", "return { value = function() end }");
  const std::string area = "[a]\nshape = { kind = 'sphere', radius = 1 }\n";
  expect_each_alone(
      "skills.toml",
      {
          {"[a]\naim = 'enemey'\nrange = 5", "2: a.aim: must be one of self, enemy, ally, point", R"(mean "enemy")"},
          {"[a]\naim = 'enemy'", "1: a.range: is required"},
          {"[a]\naim = 'self'\nrange = 5", R"(3: a.range: has no effect with aim = "self")"},
          {"[a]\naim = 'point'\nrange = 5\nmax_targets = 3", "1: a.shape: is required"},
          {"[a]\neffects = [\n'burn',\n'brun']",
           R"(4: a.effects[2]: there is no effect "brun" (did you mean "burn"?))"},
          {"[a]\ncost = { mana = 1 }", R"(2: a.cost.mana: there is no resource "mana")"},
          {"[a]\ndamage = 0\nscript = 'firebal'", "3: a.script: there is no script", R"(mean "fireball")"},
          {"[a]\ndamage = 0\nscript = 'scripts/fireball.lua'", "3: a.script: there is no script", R"(mean "fireball")"},
          {"[a]\ndamage = 1\nheal = 1", "3: a.heal: has no effect beside `damage`"},
          {"[a]\ndamage = -1", "2: a.damage: must be from 0"},
          {"[a]\ndamage = {}", "2: a.damage: needs `flat` or `percent`"},
          {"[a]\ndamage = { percent = 1 }", "2: a.damage.power: is required", R"("attack")"},
          {"[a]\ndamage = { power = 'speed', flat = 1 }", "2: a.damage.power: has no effect"},
          {"[a]\nglobal_cooldown = 0", "1: a: could be cast without limit"},
          {"[a]\nglobal_cooldown = 0\ncooldown = 'soon'", "3: a.cooldown: must be milliseconds"},
          {"[a]\nglobal_cooldown = 0\ncooldwn = 5", "3: a.cooldwn: unknown field"},
          {"[a]\nchannel_time = 100", "1: a.channel_period: is required"},
          {"[a]\nchannel_period = 100", "2: a.channel_period: has no effect"},
          {"[a]\nchanel_time = 100\nchannel_period = 50\nmoving_ends = false", "2: a.chanel_time: unknown field"},
          {"[a]\nchannel_time = 100\nchannel_period = 101", "3: a.channel_period: is longer than"},
          {"[a]\nmoving_ends = false", "2: a.moving_ends: has no effect"},
          {"[a]\nselect = 'client'", "2: a.select: has no effect without a `shape`"},
          {"[a]\naffects = 'all'", "2: a.affects: has no effect without a `shape`"},
          {area + "select = 'client'\ncast_time = '1ms'", "3: a.select: cannot be", "cast or channel time"},
          {area + "select = 'client'\ncast_time = -1", "4: a.cast_time: must be from 0"},
          {area + "select = 'client'\naffects = 'all'", "3: a.select: cannot be", "leaving targets out"},
          {area + "max_targets = 65", "3: a.max_targets: must be from 1 to 64, not 65"},
          {"[a.shape]\nkind = 'shpere'\nradius = 1", "2: a.shape.kind: must be one of", R"(mean "sphere")"},
          {"[a.shape]\nkind = 'sphere'\nradius = 1\nangle = 1", "4: a.shape.angle: has no effect for a sphere"},
          {"[a.shape]\nkind = 'sphere'\nradius = 1\nheight = 1", "4: a.shape.height: has no effect for a sphere"},
          {"[a.shape]\nkind = 'rectangle'\nlength = 1", "1: a.shape.width: is required for a rectangle"},
          {"[a.shape]\nkind = 'sector'\nradius = 1\nangle = 90", "4: a.shape.angle:", "a bare number is radians"},
          {"[a.shape]\nkind = 'ring'\nradius = 1\ninner_radius = 1", "4: a.shape.inner_radius: must be less"},
          {"[a]\nknockback = { distance = 1 }", "2: a.knockback.duration: is required"},
          {"[a]\nknockback = { distance = 1, duration = '1ms' }\nknock_up = { height = 1, duration = '1ms' }",
           "3: a.knock_up:", "one of"},
      });
}

TEST_F(Content, MistakeInAnArchetypeIsNamed) {
  write("skills.toml", "[tumble]\ndash = 'roll'\n[jab]\n");
  write("animations.toml", "[knight.actions.rolls]\nduration = 1\nroot = [[1, 0, 0, 1]]\n");
  const std::string row = "[a]\nplayer = true\n";
  expect_each_alone(
      "archetypes.toml",
      {
          {"[a]", "0: nobody can play this game"},
          {"[a]\nplayr = true", "2: a.playr: unknown field"},
          {row + "attributes = { speed = 5000 }", "3: a.attributes.speed: must be from 0 to 1000"},
          {row + "skills = ['jab', 'jab']", R"(3: a.skills[2]: "jab" is in the list already)"},
          {row + "skills = ['tumble']", R"(1: a.animation: is required for the dash of "tumble")"},
          {row + "skills = ['tumble']\nanimation = 'knigt'", "4: a.animation: there is no animation",
           R"(mean "knight")"},
          {row + "skills = ['tumble']\nanimation = 'knight'", R"(4: a.animation: "knight" has no action "roll")",
           "rolls"},
          {row + "seats = [{ driver = true },\n{ driver = true }]", "4: a.seats[2].driver:", "at most one"},
          {row + "seats = [{ offset = [1] }]", "3: a.seats[1].offset: must be [x, z] or [x, y, z], not a list of 1"},
          {row + "respawn = true", "3: a.respawn: must be a time or false"},
          {row + "faction = ''", "3: a.faction: must be a name"},
      });
}

TEST_F(Content, MistakeInSettingsOfTheCombatModelIsNamed) {
  write("archetypes.toml", "[hero]\nplayer = true\nfaction = 'blue'\n[wolf]\nfaction = 'wild'\n");
  const std::string name = "name = 'a'\n";
  expect_each_alone(
      "game.toml",
      {
          {name + "stances.blue.wlid = 'neutral'", R"(2: stances.blue.wlid: there is no faction "wlid")", "wild"},
          {name + "stances.blue.wild = 'neutral'\nstances.wild.blue = 'hostile'", "3: stances.wild.blue: differs"},
          {name + "damage = { armour = 'speed', armour_form = 'flat', armour_constant = 9 }",
           "2: damage.armour_constant: has no effect"},
          {name + "threat.melee = '90%'", "2: threat.melee: must be from 1"},
      });

  write("game.toml", name);
  write("skills.toml", "[bolt]\nschool = 'fire'\ndamage = { percent = 1 }\n");
  expect_each_alone("schools.toml", {
                                        {"[fire]\npower = 'sped'", "2: fire.power: there is no attribute"},
                                        {"[fire]\npower = 'speed'\narmour_cap = 0.5",
                                         "3: fire.armour_cap: has no effect without `armour`"},
                                        {"[fire]\npower = 'speed'\n[fear]", "3: fear: is a built-in tag"},
                                        {"[fire", "1: "},
                                    });
}

TEST_F(Content, MistakeInAStepIsNamed) {
  write("effects.toml", "[burn]\nduration = '1ms'\ntags = ['magic']\n");
  write("archetypes.toml", "[hero]\nplayer = true\n[cart]\nseats = [{}]\n");
  const std::string aimed = "[a]\naim = 'enemy'\nrange = 9\n";
  const std::string ball = "shape = { kind = 'sphere', radius = 1 }";
  expect_each_alone(
      "skills.toml",
      {
          {"[a]\nsteps = []", "2: a.steps: must not be empty"},
          {"[a]\nphase = 1001", "2: a.phase: ", "from 1 to 1000"},
          {"[a]\ndamage = 1\nsteps = [{ damage = 1 }]", "2: a.damage: has no effect beside `steps`"},
          {"[a]\nstpes = [{ at = 5 }]\nmoving_ends = false", "2: a.stpes: unknown field"},
          {"[a]\nchannel_time = '4ms'\nsteps = [{ at = '5ms' }]", "3: a.steps[1].at: is after `channel_time`"},
          {"[a]\nsteps = [{ every = 50 }]", "2: a.steps[1].every: has no effect", "`channel_time`"},
          {"[a]\nsteps = [{ every = 50 }, { at = 'late' }]", "2: a.steps[2].at: must be milliseconds"},
          {"[a]\nsteps = [{}, { select = 'client', " + ball + " }]", "2: a.steps[2].select: cannot be", "first step"},
          {"[a]\nprojectile = { speed = 9 }", "2: a.projectile: has nowhere to fly"},
          {"[a]\nprojectile = { homing = false }", "2: a.projectile.range: is required"},
          {aimed + "projectile = { pierce = 2 }", "4: a.projectile.pierce: has no effect without `homing = false`"},
          {aimed + "area = { duration = 500, period = 100 }", "1: a.shape: is required with an `area`"},
          {aimed + ball + "\narea = { duration = 50, period = 100 }", "5: a.area.period: is longer"},
          {aimed + ball + "\nchain = { jumps = 2 }", "5: a.chain: has no effect beside `shape`"},
          {aimed + "min_range = 9", "4: a.min_range: must be less than `range`"},
          {"[a]\ndamage = { share = 1 }", "2: a.damage.share: has no effect outside a trigger"},
          {"[a]\nheal = 5\nrevive = 1", "3: a.revive: has no effect beside an amount"},
          {"[a]\nrush = true\nblink = 4", "3: a.blink: has no effect beside `rush`"},
          {"[a]\ndispel = { tags = [] }", "2: a.dispel.tags: must not be empty"},
          {"[a]\ndispel = { tags = ['magick'] }", R"(2: a.dispel.tags[1]: no skill or effect has the tag "magick")",
           R"(mean "magic")"},
          {"[a]\neffects = [{ effect = 'burn', rank = 2 }]", R"(2: a.effects[1].rank: "burn" has no rank 2)"},
          {"[a]\nrecharge = { b = true }", R"(2: a.recharge.b: there is no skill "b")"},
          {"[a]\nsummon = 'cart'", R"(2: a.summon: "cart" is a vehicle)"},
          {"[a]\nsummon = { archetype = 'hero', count = 3, limit = 2 }", "2: a.summon.limit: must be from 3 to 64"},
          {"[a]\ncharges = 2", "2: a.charges: has no effect without a `cooldown`"},
          {"[a]\ngroup_cooldown = '2ms'", "2: a.group_cooldown: has no effect without a `group`"},
          {"[a]\ncast_time = '5ms'\nunstoppable = true", "3: a.unstoppable: has no effect"},
      });

  write("game.toml", "name = 'a'\nfriendly_fire = 0.5\ntags = ['magic']\n");
  expect_each_alone("skills.toml",
                    {
                        {"[a]\nselect = 'client'\n" + ball, "2: a.select: cannot be", "`friendly_fire`"},
                        {"[a]\ntags = ['magick']", R"(2: a.tags[1]: there is no tag "magick")", R"(mean "magic")"},
                    });
}

TEST_F(Content, MistakeInATickOrATriggerIsNamed) {
  const std::string row = "[a]\nduration = 1000\n";
  expect_each_alone(
      "effects.toml",
      {
          {"[a]\nduration = true", "2: a.duration: must be a time or false"},
          {row + "period = 50\ntick = {}", "4: a.tick: does nothing"},
          {row + "tick = { heal = 1 }", "1: a.period: is required with `tick`"},
          {row + "period = 50\nheal = 1\ntick = { heal = 1 }", "4: a.heal: has no effect beside `tick`"},
          {row + "triggers = [{ heal = 1 }]", "3: a.triggers[1].when: is required"},
          {row + "triggers = [{ when = 'kill' }]", "3: a.triggers[1]: does nothing"},
          {row + "triggers = [{ when = 'kill', hael = 1 }]", "3: a.triggers[1].hael: unknown field"},
          {row + "triggers = [{ when = 'kill', heal = 1, chance = 20 }]", "3: a.triggers[1].chance: must be from"},
          {row + "triggers = [{ when = 'cast', heal = { share = 1 } }]", "3: a.triggers[1].heal.share: has no effect"},
          {row + "breaks_on = ['expire']", "3: a.breaks_on[1]: cannot be"},
          {row + "triggers = [{ when = 'deplete', heal = 1 }]", "3: a.triggers[1].when: never comes", "`absorb`"},
          {"[a]\nduration = false\nabsorb = 9\ntriggers = [{ when = 'expire', heal = 1 }]",
           "4: a.triggers: `expire` never comes", "deplete"},
          {row + "charges = 3", "3: a.charges: has no effect without a trigger"},
          {row + "strength = 3", R"(3: a.strength: has no effect without stacking = "strongest")"},
          {row + "stacking = 'extnd'\nmax_duration = 2000", "3: a.stacking: must be one of"},
          {row + "stacking = 'extend'\nmax_duration = 999", "4: a.max_duration: is shorter than `duration`"},
          {row + "immune = ['poison']\n[b]\nduration = '1ms'\ntgas = ['poison']", "6: b.tgas: unknown field"},
      });
}

TEST_F(Content, OnlyAnEffectThatIsNothingButAPassiveNeedsNoDuration) {
  write("effects.toml", "[tough]\n");
  write("gear.toml", "[mail]\npassives = ['tough']\n");
  EXPECT_FALSE(load().rules->effects[EffectId{0}].duration);

  expect_each_alone("gear.toml", {{"[mail]\npassives = ['tuogh']", "2: mail.passives[1]: there is no effect"}});

  write("gear.toml", "[mail]\npassives = ['tough']\n");
  write("skills.toml", "[brace]\neffects = ['tough']\n");
  EXPECT_TRUE(only_problem("effects.toml:1: tough.duration: is required", "`false` for no end"));
}

TEST_F(Content, MistakeInGearAMindOrAVehicleIsNamed) {
  write("skills.toml",
        "[jab]\naim = 'enemy'\nrange = 2\ndamage = 1\n[hop]\nblink = 3\n[tumble]\nranks = [{ dash = 'roll' }]");
  expect_each_alone(
      "gear.toml",
      {
          {"[a]\nchanges = [{ damage = 1 }]", "2: a.changes[1]: needs `skill` or `tags`"},
          {"[a]\nchanges = [{ skill = 'jab' }]", "2: a.changes[1]: changes nothing"},
          {"[a]\nchanges = [{ skill = 'jab', size = 1 }]", "2: a.changes[1].size: has no effect", "without a shape"},
          {"[a]\nchanges = [{ skill = 'jab', cooldown = -0.5 }]",
           "2: a.changes[1].cooldown: must be whole milliseconds"},
          {"[a]\nchanges = [{ skill = 'jab', damage = '-120%' }]", "2: a.changes[1].damage: must be from -1"},
          {"[a]\nskills = ['jab']\nranks = { jab = 2 }", R"(3: a.ranks.jab: "jab" has no rank 2: its last is 1)"},
          {"[a]\nranks = { tumble = 2 }", "2: a.ranks.tumble: has no effect for a skill that is not in `skills`"},
          {"[a]\nskills = ['tumbel']\nranks = { tumble = 2 }", "2: a.skills[1]: there is no skill"},
      });

  write("gear.toml", "[boots]\nskills = ['tumble']\n[gun]\n[ram]\n");
  const std::string row = "[hero]\nplayer = true\n[a]\n";
  expect_each_alone(
      "archetypes.toml",
      {
          {row + "gear = { feet = 'boots' }", R"(3: a.animation: is required for the dash of "tumble")"},
          {row + "mind.tactics = ['jab']", R"(4: a.mind.tactics[1]: "jab" is not among)"},
          {row + "skills = ['jabb']\nmind.tactics = ['jab']", "4: a.skills[1]: there is no skill"},
          {row + "skills = ['jab']\nmind.tactics = [{ skill = 'jab', target = 'self' }]",
           "5: a.mind.tactics[1].target: does not suit"},
          {row + "player = true\nmind = true", "5: a.mind: has no effect"},
          {row + "handling = { footprint = 1 }", "4: a.handling: has no effect without `seats`"},
          {row + "seats = [{ skills = ['hop'] }]", "4: a.seats[1].skills:", "a rider cannot"},
          {row + "seats = [{}]\nslots.top = { seat = 2, parts = ['gun'] }", "5: a.slots.top.seat: must be from 1 to 1"},
          {row + "seats = [{}]\nslots.top = { seat = 1, parts = ['gun'] }\ngear.top = 'ram'",
           R"(6: a.gear.top: "ram" is not among)"},
          {row + "['(area)']", "4: (area): cannot have the key"},
      });

  write("archetypes.toml", "[hero]\nplayer = true\n[wolf]\nmind = true\n");
  const std::string spawn = "[yard]\nsize = [9, 9]\n[[yard.spawns]]\nat = [1, 1]\n";
  expect_each_alone(
      "scenes.toml",
      {
          {spawn + "archetype = 'wolf'\npatrol = [[1, 1], [20, 1]]",
           "6: yard.spawns[1].patrol[2]: [20, 1] has no ground"},
          {spawn + "archetype = 'hero'\npatrol = [[1, 1]]", "6: yard.spawns[1].patrol: has no effect", "`mind`"},
          {spawn + "archetype = 'wolf'\nwanders = true", "3: yard.spawns[1].radius: is required with `wanders`"},
          {spawn + "archetype = 'wolf'\npause = '5ms'", "6: yard.spawns[1].pause: has no effect"},
      });
}

TEST_F(Content, PartUnderNearlyTheNameOfItsSlotIsAMistake) {
  write("gear.toml", "[gun]\n[flag]\n");
  const std::string cart = "[hero]\nplayer = true\n[cart]\nseats = [{}]\nslots.top = { seat = 1, parts = ['gun'] }\n";
  expect_each_alone("archetypes.toml",
                    {{cart + "gear.tpo = 'gun'", "6: cart.gear.tpo: is not one of its `slots`", R"("top"?)"}});

  for (const std::string gear : {"gear.tip = 'flag'", "gear.hull = 'gun'", "gear = { top = 'gun', top2 = 'gun' }"}) {
    write("archetypes.toml", cart + gear);
    EXPECT_EQ(problems(), std::vector<std::string>{}) << gear;
  }
}

TEST_F(Content, FinisherIsAMistakeOnlyIfNothingCouldGiveItsOpener) {
  const std::string skills = "[jab]\n[hook]\ncombo = { after = ['jab', 'hook'], until = 900 }\n";
  const std::string hero = "[hero]\nplayer = true\nskills = ['hook']\n";
  const std::vector<std::array<std::string, 3>> remedies{
      {"gear.toml", "", "[glove]\nskills = ['jab']"},
      {"talents.toml", "", "[boxer]\nskills = ['jab']"},
      {"archetypes.toml", hero, hero + "[cart]\nseats = [{ skills = ['jab'] }]"},
      {"skills.toml", skills, skills + "ranks = [{ combo = false }]"},
      {"scripts/tutor.lua", "return {}", "return { land = function(it) fray.learn(it.target, 'jab') end }"},
  };
  write("skills.toml", skills);
  write("archetypes.toml", hero);

  for (const auto& [file, without, with] : remedies) {
    write(file, with);
    EXPECT_EQ(problems(), std::vector<std::string>{}) << file;
    write(file, without);
    EXPECT_TRUE(only_problem(R"(archetypes.toml:3: hero.skills: "hook" can never be cast)", R"("jab")")) << file;
  }
}

TEST_F(Content, MisspeltFactionDoesNotQuietlyMakeAnEnemy) {
  const std::string rows = "[a]\nplayer = true\nfaction = 'blue'\nparty = 'team1'\n[b]\n";
  expect_each_alone(
      "archetypes.toml",
      {
          {rows + "faction = 'Blue'\nparty = 'team2'", R"(6: b.faction: "Blue" is "blue" in another row)"},
          {rows + "party = 'team_1'", R"(6: b.party: "team_1" is "team1" in another row)"},
      });

  write("game.toml", "name = 'a'\nfactions = ['blue', 'red']\nparties = ['team1']\n");
  expect_each_alone(
      "archetypes.toml",
      {
          {rows + "faction = 'bleu'", R"(6: b.faction: there is no faction "bleu" (did you mean "blue"?))"},
          {rows + "faction = 'red'\nparty = 'team2'", R"(7: b.party: there is no party "team2")"},
      });
}

}  // namespace
}  // namespace fray::testing
