// The formats that hold a sprite's frames. Each reader throws Fault.
#pragma once

#include <string_view>
#include <vector>

#include <fray/anim_import/source.hpp>

namespace fray::anim_import {

/// A clip for each tag, or one of every frame if there is no tag.
std::vector<SourceClip> read_aseprite(std::string_view text);

/// cocos2d's formats 1 and 2.
std::vector<SourceClip> read_plist(std::string_view bytes);

}  // namespace fray::anim_import
