// The words that act. A command that is answered begins with its entity and the number of its request.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "scenario/call.hpp"

namespace fray::workbench {
namespace {

constexpr Time kLatest{std::chrono::hours{1}};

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

  in.rehearsal().note_goal(cast.request, {cast.target, cast.point});
  in.rehearsal().puppet(caster).send(std::move(cast));
  return in.settle();
}

int board(Call& in) {
  Puppet& puppet = in.puppet();
  Board board{.request = static_cast<std::uint32_t>(in.whole())};
  board.vehicle = in.entity();
  if (in.given()) board.seat = static_cast<std::uint32_t>(in.whole() - 1);

  in.rehearsal().note_goal(board.request, {.entity = board.vehicle});
  puppet.send(board);
  return in.settle();
}

int alight(Call& in) {
  Puppet& puppet = in.puppet();
  puppet.send(Alight{static_cast<std::uint32_t>(in.whole())});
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

}  // namespace

const luaL_Reg* command_functions() {
  static constexpr auto kList = std::to_array<luaL_Reg>({
      {"cast", enter<cast>},
      {"board", enter<board>},
      {"alight", enter<alight>},
      {"fit", enter<fit>},
      {"aim", enter<aim>},
      {"move", enter<move>},
      {"jump", enter<jump>},
      {"stop", enter<stop>},
      {"lag", enter<lag>},
      {"stall", enter<stall>},
      {"wait", enter<wait>},
      {nullptr, nullptr},
  });
  return kList.data();
}

}  // namespace fray::workbench
