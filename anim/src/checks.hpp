// The rules that an archive's values keep, whoever wrote them. Each throws ArchiveError.
#pragma once

#include <cstdint>

#include <fray/anim/archive.hpp>

namespace fray::anim {

void check_version(std::uint32_t version);
void check_name(std::string_view what, std::string_view name);
void check(const Clip& clip);
void check(const Directions& directions);
void check(const Index& index);

}  // namespace fray::anim
