// What a row of the table does to its clip.
#pragma once

#include <string_view>
#include <vector>

#include <fray/anim_import/source.hpp>
#include <fray/content/clip_table.hpp>

namespace fray::anim_import {

/// Applies the row's delays, then its events, then its passes. What does not fit the clip is added to `problems`.
Clip edited(const SourceClip& source, const ClipTable::ClipRow& row, std::vector<Problem>& problems);

/// Ends the message of a cell's place.
Problem problem_at(Problem place, std::string_view message);

}  // namespace fray::anim_import
