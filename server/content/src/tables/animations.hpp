// A game's animations, from its archives and from animations.toml, and what its archetypes hold of them.
//
// To make a new field name an action, add the action to its row's Needs::actions. It is then loaded with the content,
// and is in Archetype::clips of every archetype whose animation has it. One that has the row must have the action.
#pragma once

#include <optional>
#include <string>

#include "loading.hpp"

namespace fray::content {

void read_archives(const Field& field, Loading& loading);
/// Its message, with a file of the game's named from the game's folder.
std::string from_folder(const anim::ArchiveError& error, const Loading& loading);

/// Gathers the actions that skills, effects and scripts name. It comes after them, and before the archetypes.
void gather_named_actions(Loading& loading);

/// Reads the fields `animation`, `parts` and `hold` of the archetype that will be added next.
void read_animation(const Record& row, const Needs& needs, Loading& loading, Archetype& archetype);

/// Loads an action of the archetype's animation with the content, and enters it in `archetype.clips`. If there is no
/// such action or it cannot be read, that is reported at `field`, with `purpose` (`for the dash of "roll"`).
std::optional<ClipId> hold_action(const Field& field, const anim::Descriptor& animation, const std::string& action,
                                  const std::string& purpose, Loading& loading, Archetype& archetype);

/// Of a game with no problem.
void finish_animations(const Field& file, Loading& loading);

}  // namespace fray::content
