#include <fray/combat/commands.hpp>

namespace fray {

std::string_view name(Refusal refusal) {
  switch (refusal) {
    case Refusal::bad_value: return "bad_value";
    case Refusal::bad_stamp: return "bad_stamp";
    case Refusal::stale: return "stale";
    case Refusal::time_error: return "time_error";
    case Refusal::cooldown: return "cooldown";
    case Refusal::global_cooldown: return "global_cooldown";
    case Refusal::busy: return "busy";
    case Refusal::interrupted: return "interrupted";
    case Refusal::unable: return "unable";
    case Refusal::unknown_skill: return "unknown_skill";
    case Refusal::cost: return "cost";
    case Refusal::no_target: return "no_target";
    case Refusal::out_of_range: return "out_of_range";
    case Refusal::out_of_sight: return "out_of_sight";
    case Refusal::no_seat: return "no_seat";
    case Refusal::too_fast: return "too_fast";
    case Refusal::wall: return "wall";
    case Refusal::slowed: return "slowed";
    case Refusal::bad_hit_list: return "bad_hit_list";
  }
  return "unknown";
}

}  // namespace fray
