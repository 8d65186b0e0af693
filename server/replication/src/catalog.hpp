// Writes what a client needs of a game's rules. Amounts, modifiers, deeds and scripts stay with the shard.
#pragma once

#include <fray/combat/rules.hpp>
#include <fray/proto/assets.pb.h>

namespace fray {

void write(const Rules& rules, assets::Catalog& out);
void write(const Skill& skill, assets::Skill& out);
void write(const Shape& shape, assets::Shape& out);

template <class Message>
void write(Vec3 point, Message& out) {
  out.set_x(point.x);
  out.set_y(point.y);
  out.set_z(point.z);
}

/// How the wire names a row or a tag.
template <class Id>
std::uint32_t position(Id id) {
  return static_cast<std::uint32_t>(id);
}

/// And how it gives a time.
inline std::int64_t millis(Time time) {
  return time.time_since_epoch().count();
}

}  // namespace fray
