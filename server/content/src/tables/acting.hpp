// The fields by which skills, effects and archetypes name actions and events, and the check that they are there.
#pragma once

#include "loading.hpp"

namespace fray::content {

/// A skill's `action`.
Skill::Actions read_skill_action(const Field& field);
/// Once its steps are read: reports an action or a time that its events need.
void check_events(const Record& row, const Skill& skill);
/// A step's `dash`.
std::optional<deed::Dash> read_dash(const Field& field);
/// An effect's `replace`, `replace_priority` and `stop_frame`, after its tags.
void read_effect_acting(const Record& row, Loading& loading, Effect& effect);

/// Reports at `field` each event and each distance that the skills need and the archetype's clips lack, whatever
/// replaces them.
void check_clips(const Field& field, const std::vector<SkillId>& skills, const Archetype& archetype,
                 const Loading& loading);

}  // namespace fray::content
