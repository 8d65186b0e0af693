// Clips as an SVG image: for each, its root's path from above, and its motion, frames and events against time.
#pragma once

#include <span>
#include <string>

#include <fray/anim_import/source.hpp>

namespace fray::anim_import {

std::string draw_svg(std::span<const SourceClip> clips);

}  // namespace fray::anim_import
