// What content, scripts, scenarios and the admin routes call the rules' enumerators.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <fray/combat/events.hpp>
#include <fray/combat/motion.hpp>
#include <fray/combat/rules.hpp>
#include <fray/combat/shape.hpp>
#include <fray/combat/sides.hpp>

namespace fray {

/// One for each enumerator up to the last, in their order.
template <auto last, std::size_t count>
constexpr std::array<std::string_view, count> names_up_to(const std::string_view (&names)[count]) {
  static_assert(count == static_cast<std::size_t>(last) + 1);
  return std::to_array(names);
}

inline constexpr auto kMotionNames =
    names_up_to<MotionState::dead>({"idle", "move", "jump", "fall", "dash", "knockback", "knock_up", "ride", "dead"});
inline constexpr auto kActionNames = names_up_to<ActionState::fear>({"none", "cast", "channel", "stun", "fear"});
inline constexpr auto kAmountNames = names_up_to<Amount::Kind::heal>({"damage", "heal"});
inline constexpr auto kShapeNames = names_up_to<Shape::Kind::ring>({"sphere", "rectangle", "sector", "ring"});
inline constexpr auto kStrikeNames = names_up_to<Strike::Kind::chain>({"land", "launch", "chain"});
inline constexpr auto kStanceNames = names_up_to<Stance::hostile>({"friendly", "neutral", "hostile"});
inline constexpr auto kAudienceNames = names_up_to<Audience::all>({"none", "owner", "party", "all"});
inline constexpr auto kOutcomeNames =
    names_up_to<Receipt::Outcome::absent>({"given", "repeated", "declined", "absent"});
inline constexpr auto kValueTypeNames =
    names_up_to<Value::Type::table>({"boolean", "integer", "number", "text", "table"});

constexpr std::string_view name(MotionState state) {
  return kMotionNames.at(static_cast<std::size_t>(state));
}

constexpr std::string_view name(ActionState state) {
  return kActionNames.at(static_cast<std::size_t>(state));
}

constexpr std::string_view name(Amount::Kind kind) {
  return kAmountNames.at(static_cast<std::size_t>(kind));
}

constexpr std::string_view name(Shape::Kind kind) {
  return kShapeNames.at(static_cast<std::size_t>(kind));
}

constexpr std::string_view name(Strike::Kind kind) {
  return kStrikeNames.at(static_cast<std::size_t>(kind));
}

constexpr std::string_view name(Stance stance) {
  return kStanceNames.at(static_cast<std::size_t>(stance));
}

constexpr std::string_view name(Audience audience) {
  return kAudienceNames.at(static_cast<std::size_t>(audience));
}

constexpr std::string_view name(Receipt::Outcome outcome) {
  return kOutcomeNames.at(static_cast<std::size_t>(outcome));
}

}  // namespace fray
