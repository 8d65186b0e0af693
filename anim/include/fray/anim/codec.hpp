// The bytes of an archive's index and actions (animation.proto), which are the same on disk and on the wire.
//
// Equal values give equal bytes. Both ways check every rule of archive.hpp and clip.hpp, and throw ArchiveError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fray/anim/archive.hpp>

namespace fray::anim {

struct EncodedAction {
  Entry entry;
  std::string bytes;
};

EncodedAction encode(const Action& action);
/// Throws unless the bytes are those that `entry` stands for.
Directions decode_action(const Entry& entry, std::string_view bytes);

/// The index must be sorted.
std::string encode(const Index& index);
Index decode_index(std::string_view bytes);
/// Of the encoded index, which stands for the whole archive.
std::uint64_t hash_of(const Index& index);

std::string encode(const Repertoire& repertoire);
Repertoire decode_repertoire(std::string_view bytes);

}  // namespace fray::anim
