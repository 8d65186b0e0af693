// Turns a stored character's state into a Snapshot, and back.
//
// The record names content by key. Whatever it holds that the game has no row for is kept as it is, so a row that is
// taken out and put back loses nothing.
#pragma once

#include <cmath>

#include <fray/proto/stored.pb.h>
#include <fray/session/host.hpp>

#include "venue.hpp"

namespace fray {

inline constexpr std::uint32_t kRecordVersion = 3;

/// A school is also found by a key that it formerly had.
std::optional<Tag> tag_named(const std::string& key, const Rules& rules);

/// Whether a record may hold it as a coordinate or a yaw.
inline bool modest(double value) {
  return std::abs(value) <= 1e6;
}

/// Whether every number in it is one that the rules can compute with.
bool sound(const stored::Character& record);

/// The record must be sound.
Snapshot read_record(const stored::Character& record, const Rules& rules, Date date);
stored::Character write_record(const Snapshot& snapshot, const Rules& rules, Date date);
void write_place(const Whereabouts& place, stored::Character& record);

/// Only what read_record() passes over.
stored::Character unread_part(const stored::Character& record, const Rules& rules);
/// Adds that to a later record. An entry that the record has another in place of is dropped for good.
void keep_unread(stored::Character& unread, stored::Character& record);

}  // namespace fray
