// The words that read an entity back.
#include <array>

#include <fmt/core.h>

#include <fray/combat/names.hpp>

#include "scenario/call.hpp"

namespace fray::workbench {
namespace {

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
  return in.answer(name(in.world().motion(in.entity()).state));
}

int action(Call& in) {
  return in.answer(name(in.world().action(in.entity()).state));
}

int playing(Call& in) {
  const auto cue = in.world().cue(in.entity());
  if (!cue) return 0;

  const anim::Repertoire::Held& held = in.rehearsal().clip(cue->clip);
  return in.answer(std::string_view{held.name}, cue->at, std::int64_t{frame_at(held.clip, cue->at)}, cue->held);
}

int has_mind(Call& in) {
  return in.answer(in.rules().archetypes[in.world().archetype(in.entity())].mind.has_value());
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

}  // namespace

const luaL_Reg* reading_functions() {
  static constexpr auto kList = std::to_array<luaL_Reg>({
      {"tick", enter<tick>},
      {"busy", enter<busy>},
      {"body", enter<body>},
      {"max_health", enter<max_health>},
      {"motion", enter<motion>},
      {"action", enter<action>},
      {"playing", enter<playing>},
      {"has_mind", enter<has_mind>},
      {"sees", enter<sees>},
      {"time_error", enter<time_error>},
      {"name_of", enter<name_of>},
      {nullptr, nullptr},
  });
  return kList.data();
}

}  // namespace fray::workbench
