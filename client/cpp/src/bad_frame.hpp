// Thrown, inside the client only, at something that no shard sends. It closes the connection.
// Protobuf parses any number, so those that the client computes with pass through the functions here.
#pragma once

#include <cmath>
#include <cstdint>
#include <stdexcept>

#include <fray/combat/rules.hpp>
#include <fray/combat/units.hpp>

namespace fray::client {

struct BadFrame : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The id of the row at a position that the shard sent.
template <class Id, class Row>
Id row_of(const Table<Id, Row>& table, std::uint32_t position) {
  if (position >= table.size()) throw BadFrame("it names a row that the catalog lacks");
  return static_cast<Id>(position);
}

inline ClipId clip_of(const Rules& rules, std::uint32_t position) {
  if (position >= rules.clips.size()) throw BadFrame("it names a clip that the catalog lacks");
  return static_cast<ClipId>(position);
}

inline Tag tag_of(std::uint32_t position) {
  if (position >= kMaxTags) throw BadFrame("it names an impossible tag");
  return position;
}

/// Small enough that sums of them cannot overflow.
inline Millis span_of(std::int64_t millis) {
  if (millis < -kMaxAmount || millis > kMaxAmount) throw BadFrame("it holds an impossible time");
  return Millis{millis};
}

inline Time time_of(std::int64_t millis) {
  return Time{span_of(millis)};
}

/// A length, a speed or an angle.
inline double measure_of(double value) {
  if (std::isnan(value) || std::abs(value) > 1e12) throw BadFrame("it holds an impossible measure");
  return value;
}

template <class Message>
Vec3 point_of(const Message& point) {
  return {measure_of(point.x()), measure_of(point.y()), measure_of(point.z())};
}

}  // namespace fray::client
