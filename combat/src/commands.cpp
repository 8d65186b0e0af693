#include <array>

#include <fray/combat/commands.hpp>

namespace fray {
namespace {

struct Words {
  std::string_view name;
  std::string_view phrase;
};

constexpr auto kWords = std::to_array<Words>({
    {"unknown", "for a reason that this build does not know"},
    {"bad_value", "something in it is missing, of the wrong type, not finite or absurd"},
    {"bad_stamp", "its stamp is ahead of the scene's clock, or behind the last"},
    {"stale", "it arrived later than the window allows"},
    {"time_error", "it would take the time error past the window"},
    {"cooldown", "it is on cooldown"},
    {"global_cooldown", "the global cooldown is running"},
    {"busy", "another cast is still running"},
    {"interrupted", "the caster moved before its turn came"},
    {"unable",
     "its state forbids that, as when it is dead, stunned, afraid, rooted, dashing, knocked about, or in or out of a "
     "seat"},
    {"unknown_skill", "the caster does not have that skill"},
    {"cost", "the caster cannot pay"},
    {"no_target", "the target is gone, dead, unseen or on the wrong side"},
    {"out_of_range", "it is out of range"},
    {"out_of_sight", "it is out of sight"},
    {"no_seat", "no such seat is free"},
    {"too_fast", "the move is faster than the body's speed"},
    {"wall", "the move meets a wall"},
    {"slowed", "the move ignores a slow"},
    {"bad_hit_list", "the hit list has repeats, is too long, or names one who was unseen or far away"},
    {"silenced", "the caster is silenced"},
    {"locked_out", "its school is locked after an interrupt"},
    {"combo", "it does not follow its opener in time"},
    {"too_close", "the target is too close"},
    {"not_facing", "the caster is not facing it"},
    {"no_slot", "the seat has no such slot, or the slot takes no such part"},
    {"handling", "the vehicle cannot gather speed or turn so fast"},
    {"flying", "the body is off the ground"},
    {"diverged", "the server did not move the body as the client predicted"},
    {"witnessed", "other clients say that the walk went through a wall"},
    {"disabled", "the skill is switched off for now"},
    {"declined", "the game's logic said no, failed, or has no function for it"},
});
static_assert(kWords.size() == static_cast<std::size_t>(Refusal::declined) + 1);

const Words& words_for(Refusal refusal) {
  const auto number = static_cast<std::size_t>(refusal);
  return kWords[number < kWords.size() ? number : 0];
}

}  // namespace

std::string_view name(Refusal refusal) {
  return words_for(refusal).name;
}

std::string_view describe(Refusal refusal) {
  return words_for(refusal).phrase;
}

}  // namespace fray
