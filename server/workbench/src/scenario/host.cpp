#include "scenario/host.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/core.h>

#include <fray/lua_ext/binding.hpp>

#include "scenario/backstage.hpp"
#include "scenario/records.hpp"

namespace fray::workbench {
namespace {

constexpr const char* kHostKey = "fray.workbench.host";
constexpr Time kLatest{std::chrono::hours{1}};

// What native work counts for, in Lua instructions.
constexpr std::uint64_t kCommandCost = 1000;
constexpr std::uint64_t kSpawnCost = 20'000;

constexpr auto kMotions =
    std::to_array<std::string_view>({"idle", "move", "jump", "fall", "dash", "knockback", "knock_up", "ride", "dead"});
constexpr auto kActions = std::to_array<std::string_view>({"none", "cast", "channel", "stun", "fear"});
static_assert(kMotions.size() == static_cast<std::size_t>(MotionState::dead) + 1);
static_assert(kActions.size() == static_cast<std::size_t>(ActionState::fear) + 1);

/// A call of one of the host's functions. It reads arguments from left to right.
class Call {
 public:
  explicit Call(Performance& performance) : performance_(performance) {}

  Performance& performance() const { return performance_; }
  Rehearsal& rehearsal() const { return performance_.rehearsal; }
  World& world() const { return rehearsal().world(); }
  const Rules& rules() const { return rehearsal().rules(); }

  bool more() const { return taken_ < lua_gettop(lua()); }
  /// Whether the next argument is there. If it is nil, it is passed over.
  bool given() {
    const bool there = !lua_isnoneornil(lua(), taken_ + 1);
    if (!there) ++taken_;
    return there;
  }

  bool flag() { return lua_toboolean(lua(), ++taken_) != 0; }
  double number() { return luaL_checknumber(lua(), ++taken_); }
  std::int64_t whole() { return luaL_checkinteger(lua(), ++taken_); }
  Millis time() { return Millis{whole()}; }
  EntityId entity() { return {static_cast<std::uint64_t>(whole())}; }
  Vec3 place() { return {number(), number(), number()}; }
  std::string text() { return luaL_checkstring(lua(), ++taken_); }
  Puppet& puppet() { return rehearsal().puppet(entity()); }

  ArchetypeId archetype() { return find_row(rules().archetypes, "archetype", text()); }
  AttributeId attribute() { return find_row(rules().attributes, "attribute", text()); }
  SkillId skill() { return find_row(rules().skills, "skill", text()); }

  template <class... Values>
  int answer(const Values&... values) const {
    (push(lua(), values), ...);
    return sizeof...(values);
  }

  /// Lets what has been asked for happen.
  int settle() const {
    performance_.interpreter.charge(kCommandCost);
    rehearsal().advance();
    return 0;
  }

 private:
  lua_State* lua() const { return performance_.interpreter.lua(); }

  Performance& performance_;
  int taken_ = 0;
};

// ---- Setting up ----

/// Answers whether this is the test to run.
int declare(Call& in) {
  Performance& performance = in.performance();
  Declaration test{.name = in.text(), .line = performance.interpreter.line()};
  test.setting = {.scene = in.text(),
                  .spawns = in.flag(),
                  .dice = in.flag(),
                  .minds = in.flag(),
                  .seed = static_cast<std::uint64_t>(in.whole())};
  while (in.more()) test.setting.walls.push_back({in.whole(), in.whole(), in.whole(), in.whole()});

  performance.interpreter.charge(kCommandCost);
  performance.tests.push_back(std::move(test));
  return in.answer(performance.chosen == performance.tests.size() - 1);
}

int spawn(Call& in) {
  in.performance().interpreter.charge(kSpawnCost);
  World::Spawn spawn{.archetype = in.archetype()};
  const std::string name = in.text();
  spawn.home.radius = in.number();
  spawn.wanders = in.flag();
  if (in.given()) spawn.pause = in.time();
  if (in.given()) spawn.respawn = in.time();
  spawn.yaw = in.number();

  const auto at = in.flag() ? std::optional{in.place()} : std::nullopt;
  while (in.more()) spawn.patrol.push_back(in.rehearsal().grounded(in.place()));

  const bool roams = spawn.wanders || !spawn.patrol.empty() || spawn.respawn || spawn.home.radius > 0;
  if (roams && in.rules().archetypes[spawn.archetype].player) {
    throw std::invalid_argument("a player's archetype takes only `at`, `facing` and `name`");
  }
  return in.answer(in.rehearsal().spawn(std::move(spawn), at, name));
}

int find_all(Call& in) {
  const ArchetypeId archetype = in.archetype();
  std::vector<EntityId> found = in.world().entities();
  in.performance().interpreter.charge(found.size());

  std::erase_if(found, [&](EntityId entity) { return in.world().archetype(entity) != archetype; });
  return in.answer(found);
}

int despawn(Call& in) {
  in.world().despawn(in.entity());
  return in.settle();
}

int place(Call& in) {
  const EntityId entity = in.entity();
  in.world().teleport(entity, {in.rehearsal().grounded(in.place()), in.world().pose(entity).yaw});
  return in.settle();
}

int boost(Call& in) {
  const EntityId entity = in.entity();
  const Modifier modifier{.attribute = in.attribute(), .flat = in.number()};
  in.world().set_modifiers(entity, static_cast<std::uint32_t>(modifier.attribute), {&modifier, 1});
  return in.settle();
}

// ---- Acting. A command that is answered begins with its entity and the number of its request. ----

int cast(Call& in) {
  const EntityId caster = in.entity();
  Cast cast{.request = static_cast<std::uint32_t>(in.whole())};
  cast.skill = in.skill();
  const Skill& skill = in.rules().skills[cast.skill];
  const EntityId target = in.given() ? in.entity() : EntityId{};
  const auto aim = in.more() ? std::optional{in.place()} : std::nullopt;
  const Vec3 from = in.world().pose(caster).position;

  if (skill.targeted()) {
    cast.target = !aim && skill.aim == Skill::Aim::ally ? caster : target;
    if (!cast.target) throw std::invalid_argument(fmt::format("\"{}\" must be aimed at an entity", skill.key));
  } else if (skill.aim == Skill::Aim::point) {
    if (!aim) throw std::invalid_argument(fmt::format("\"{}\" must be aimed at a place", skill.key));
    cast.point = {aim->x, in.rehearsal().scene().definition().terrain->ground(*aim).value_or(from.y), aim->z};
  } else if (aim && flat_distance(from, *aim) > 0) {
    cast.yaw = yaw_toward(from, *aim);
  }

  in.rehearsal().puppet(caster).send(std::move(cast));
  return in.settle();
}

int board(Call& in) {
  Puppet& puppet = in.puppet();
  Board board{.request = static_cast<std::uint32_t>(in.whole())};
  board.vehicle = in.entity();
  if (in.given()) board.seat = static_cast<std::uint32_t>(in.whole() - 1);

  puppet.send(board);
  return in.settle();
}

int leave(Call& in) {
  Puppet& puppet = in.puppet();
  puppet.send(Leave{static_cast<std::uint32_t>(in.whole())});
  return in.settle();
}

int fit(Call& in) {
  const EntityId rider = in.entity();
  Fit fit{.request = static_cast<std::uint32_t>(in.whole())};
  const std::string slot = in.text();
  if (in.given()) fit.part = find_row(in.rules().gear, "gear", in.text());

  // One that rides nothing is left for the rules to refuse.
  if (const EntityId vehicle = in.world().motion(rider).vehicle) {
    const Archetype& archetype = in.rules().archetypes[in.world().archetype(vehicle)];
    const auto found = std::ranges::find(archetype.slots, slot, &Archetype::Slot::key);
    if (found == archetype.slots.end()) {
      throw std::invalid_argument(fmt::format(R"("{}" has no slot "{}")", archetype.key, slot));
    }
    fit.slot = static_cast<std::uint32_t>(found - archetype.slots.begin());
  }

  in.rehearsal().puppet(rider).send(fit);
  return in.settle();
}

int aim(Call& in) {
  in.puppet().turn(in.number());
  return in.settle();
}

int move(Call& in) {
  in.puppet().head_for(in.rehearsal().grounded(in.place()));
  return in.settle();
}

int jump(Call& in) {
  Puppet& puppet = in.puppet();
  const bool lift = in.flag();
  puppet.jump(in.more() ? std::optional{in.number()} : std::nullopt, lift);
  return in.settle();
}

int stop(Call& in) {
  in.puppet().stop();
  return in.settle();
}

int lag(Call& in) {
  in.puppet().lag({.delay = in.time(), .jitter = in.time(), .ahead = in.time()});
  return 0;
}

int stall(Call& in) {
  in.puppet().stall(in.time());
  return 0;
}

int wait(Call& in) {
  const Millis time = in.time();
  if (time > kLatest - in.world().now()) in.performance().interpreter.stop("ran past an hour of simulated time");
  if (time == Millis{0}) return in.settle();

  in.rehearsal().advance(time);
  return 0;
}

// ---- Reading back ----

int tick(Call& in) {
  return in.answer(in.rehearsal().scene().definition().tick);
}

int busy(Call& in) {
  return in.answer(in.puppet().busy());
}

int body(Call& in) {
  return in.answer(in.world().control(in.entity()).body);
}

int max_health(Call& in) {
  return in.answer(in.world().max_health(in.entity()));
}

int motion(Call& in) {
  return in.answer(kMotions[static_cast<std::size_t>(in.world().motion(in.entity()).state)]);
}

int action(Call& in) {
  return in.answer(kActions[static_cast<std::size_t>(in.world().action(in.entity()).state)]);
}

int playing(Call& in) {
  const auto cue = in.world().cue(in.entity());
  if (!cue) return 0;

  const anim::Repertoire::Held& held = in.rehearsal().clip(cue->clip);
  return in.answer(std::string_view{held.name}, cue->at, std::int64_t{frame_at(held.clip, cue->at)}, cue->held);
}

int cooldown(Call& in) {
  const EntityId entity = in.entity();
  const SkillId id = in.skill();
  const auto skills = in.world().skills(entity);
  const auto known = std::ranges::find(skills, id, &KnownSkill::id);
  const Skill& skill = known == skills.end() ? in.rules().skills[id] : *known->skill;

  Time ready = std::max(in.world().now(), in.world().cooldowns(entity).own(id, skill));
  if (known != skills.end() && known->mounted) {
    ready = std::max(ready, in.world().cooldowns(in.world().motion(entity).vehicle).own(id, skill));
  }
  return in.answer(ready - in.world().now());
}

int remaining(Call& in) {
  const auto effects = in.world().effects(in.entity());
  const EffectId effect = find_row(in.rules().effects, "effect", in.text());

  Time ends = in.world().now();
  for (const ActiveEffect& active : effects) {
    if (active.effect == effect) ends = std::max(ends, active.ends);
  }
  return ends == kNever ? in.answer(std::numeric_limits<double>::infinity()) : in.answer(ends - in.world().now());
}

int victim(Call& in) {
  return in.answer(in.world().victim(in.entity()));
}

int threat(Call& in) {
  const auto threats = in.world().threats(in.entity());
  const auto found = std::ranges::find(threats, in.entity(), &Threat::foe);
  return in.answer(found == threats.end() ? 0.0 : found->amount);
}

int vehicle(Call& in) {
  const Motion& motion = in.world().motion(in.entity());
  if (motion.state != MotionState::ride) return in.answer(EntityId{});
  return in.answer(motion.vehicle, std::int64_t{motion.seat} + 1);
}

int sees(Call& in) {
  const EntityId player = in.entity();
  const EntityId subject = in.entity();
  const Archetype& archetype = in.rules().archetypes[in.world().archetype(player)];
  if (!archetype.player) {
    throw std::invalid_argument(fmt::format("only players have a view, and \"{}\" is not one", archetype.key));
  }
  return in.answer(in.world().exists(subject) &&
                   in.rehearsal().scene().interest().sees(player.index(), subject.index()));
}

int time_error(Call& in) {
  return in.answer(in.world().conduct(in.entity()).cast_error);
}

int name_of(Call& in) {
  const std::string* name = in.rehearsal().name(in.entity());
  return name ? in.answer(std::string_view{*name}) : 0;
}

// ---- The log, and what the prelude needs for its errors and budgets ----

int print(Call& in) {
  in.performance().interpreter.charge(kCommandCost);
  in.rehearsal().note(in.text());
  return 0;
}

int explain(Call& in) {
  in.performance().interpreter.charge(kCommandCost);
  const EntityId entity = in.entity();
  in.rehearsal().explain(entity, in.attribute());
  return 0;
}

int answer_key(Call& in, const std::string& noun, const auto& rows) {
  const std::string key = in.text();
  std::vector<std::string_view> known;
  known.reserve(rows.size());
  for (const auto& row : rows) known.emplace_back(row.key);

  if (std::ranges::find(known, key) != known.end()) return in.answer(std::string_view{key});
  throw std::invalid_argument(fmt::format(R"(there is no {} "{}"{})", noun, key, suggestion(key, known)));
}

/// The present key of a skill, an effect, a school, a region or a blocker.
int key_of(Call& in) {
  const std::string noun = in.text();
  const auto answer = [&](const auto& table) {
    return in.answer(std::string_view{table[find_row(table, noun, in.text())].key});
  };

  const SceneDefinition& scene = in.rehearsal().scene().definition();
  if (noun == "region") return answer_key(in, noun, scene.regions);
  if (noun == "blocker") return answer_key(in, noun, scene.terrain->blockers());
  if (noun == "skill") return answer(in.rules().skills);
  return noun == "effect" ? answer(in.rules().effects) : answer(in.rules().schools);
}

/// Fails unless it is given the name of a refusal.
int check_reason(Call& in) {
  // Every number past the last refusal has the name of 0.
  std::vector<std::string_view> known;
  for (int number = 1; name(static_cast<Refusal>(number)) != name(Refusal{}); ++number) {
    known.push_back(name(static_cast<Refusal>(number)));
  }

  const std::string word = in.text();
  if (std::ranges::find(known, word) != known.end()) return 0;
  throw std::invalid_argument(fmt::format(R"(there is no reason "{}"{})", word, suggestion(word, known)));
}

int line(Call& in) {
  return in.answer(std::int64_t{in.performance().interpreter.line()});
}

int suggest(Call& in) {
  const std::string word = in.text();
  std::vector<std::string> names;
  while (in.more()) names.push_back(in.text());

  const std::vector<std::string_view> known{names.begin(), names.end()};
  return in.answer(std::string_view{suggestion(word, known)});
}

int charge(Call& in) {
  in.performance().interpreter.charge(static_cast<std::uint64_t>(std::clamp(in.number(), 0.0, 1e12)));
  return 0;
}

/// The upvalue is the Performance.
template <int (*function)(Call&)>
int enter(lua_State* lua) {
  Call in{*static_cast<Performance*>(lua_touserdata(lua, lua_upvalueindex(1)))};
  try {
    return function(in);
  } catch (const std::exception& error) {
    lua_pushstring(lua, error.what());
  }
  return lua_error(lua);
}

constexpr auto kFunctions = std::to_array<luaL_Reg>({
    {"declare", enter<declare>},
    {"spawn", enter<spawn>},
    {"find_all", enter<find_all>},
    {"despawn", enter<despawn>},
    {"place", enter<place>},
    {"boost", enter<boost>},
    {"cast", enter<cast>},
    {"board", enter<board>},
    {"leave", enter<leave>},
    {"fit", enter<fit>},
    {"aim", enter<aim>},
    {"move", enter<move>},
    {"stop", enter<stop>},
    {"jump", enter<jump>},
    {"lag", enter<lag>},
    {"stall", enter<stall>},
    {"wait", enter<wait>},
    {"tick", enter<tick>},
    {"busy", enter<busy>},
    {"body", enter<body>},
    {"max_health", enter<max_health>},
    {"motion", enter<motion>},
    {"action", enter<action>},
    {"playing", enter<playing>},
    {"cooldown", enter<cooldown>},
    {"remaining", enter<remaining>},
    {"victim", enter<victim>},
    {"threat", enter<threat>},
    {"vehicle", enter<vehicle>},
    {"sees", enter<sees>},
    {"time_error", enter<time_error>},
    {"name_of", enter<name_of>},
    {"print", enter<print>},
    {"explain", enter<explain>},
    {"suggest", enter<suggest>},
    {"key_of", enter<key_of>},
    {"check_reason", enter<check_reason>},
    {"line", enter<line>},
    {"charge", enter<charge>},
    {nullptr, nullptr},
});

void hand_over(Performance& performance, const Events& events) {
  if (!events.script_failures.empty()) {
    const auto& [file, line, message] = events.script_failures.front().error;
    performance.interpreter.stop(fmt::format("the game's script fails at {}:{}: {}", file, line, message));
  }

  lua_State* lua = performance.interpreter.lua();
  lua_getfield(lua, LUA_REGISTRYINDEX, kHostKey);
  lua_getfield(lua, -1, "note");
  note_events(lua, performance.rehearsal.scene(), events);
  lua_pop(lua, 2);
}

}  // namespace

void push_host(Performance& performance) {
  lua_State* lua = performance.interpreter.lua();
  Rehearsal& rehearsal = performance.rehearsal;

  rehearsal.listen([&performance](const Events& events) { hand_over(performance, events); });
  lua::bind(lua, rehearsal.rules(), rehearsal.world().facts(), [&performance](const Order& order) {
    performance.rehearsal.world().perform(order);
    Call{performance}.settle();
  });

  lua_newtable(lua);
  lua_pushlightuserdata(lua, &performance);
  luaL_setfuncs(lua, kFunctions.data(), 1);
  add_backstage(performance);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, LUA_REGISTRYINDEX, kHostKey);
}

}  // namespace fray::workbench
