// The animation archive: what the server and every client must agree on about a game's animations.
//
// An animation id has a descriptor, which points at a raw id, and a raw id has actions. Variants share a raw id, and
// an action's data is named by its content hash, so nothing is kept twice.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/clip.hpp>

namespace fray::anim {

/// Of the stored and the sent format. A later one is refused.
inline constexpr std::uint32_t kVersion = 1;

inline constexpr Millis kLongestClip{600'000};
/// Of each of a clip's lists: root keys, events and delays.
inline constexpr std::size_t kMaxKeys = 65'535;
inline constexpr std::size_t kMaxDirections = 64;
/// In bytes, of an id, a kind, or the name of an action or event.
inline constexpr std::size_t kLongestName = 256;
inline constexpr std::size_t kMaxActionBytes = std::size_t{8} << 20;
inline constexpr std::size_t kMaxIndexBytes = std::size_t{64} << 20;

/// Says what is wrong with an archive, and where.
class ArchiveError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Descriptor {
  std::string id;
  std::string raw_id;
  /// Multiplies root motion; from 0.001 to 1,000.
  double scale = 1;
  /// The kind of part: body, hair, weapon, shield, wings, monster, npc, or one that the game registers.
  std::string kind = "body";
  /// The point of the model that rests on the entity's position.
  Vec3 stand;
  /// The radius of its shadow.
  double shadow = 0;

  friend bool operator==(const Descriptor&, const Descriptor&) = default;
};

/// An action's data. Of n clips, number d is for a body whose yaw is nearest 2 pi d / n; most actions have one.
using Directions = std::vector<Clip>;

std::uint32_t direction_of(std::size_t directions, double yaw);
const Clip& facing(const Directions& directions, double yaw);

struct Action {
  std::string raw_id;
  std::string name;
  Directions directions;

  friend bool operator==(const Action&, const Action&) = default;
};

/// A whole archive in memory, as a tool builds it.
struct Archive {
  std::vector<Descriptor> descriptors;
  std::vector<Action> actions;

  /// Null if there is none.
  const Descriptor* descriptor(std::string_view id) const;

  friend bool operator==(const Archive&, const Archive&) = default;
};

/// What is known of an action without loading it.
struct Entry {
  std::string raw_id;
  std::string name;
  /// Of its first direction.
  Millis duration{};
  std::uint32_t directions = 0;
  /// Of its encoded data.
  std::uint64_t hash = 0;
  std::uint64_t size = 0;

  friend bool operator==(const Entry&, const Entry&) = default;
};

/// An archive without its actions' data.
struct Index {
  /// In order of id.
  std::vector<Descriptor> descriptors;
  /// In order of raw id, then name.
  std::vector<Entry> actions;

  /// Puts both lists in the order that the look-ups need.
  void sort();

  /// Null if there is none.
  const Descriptor* descriptor(std::string_view id) const;
  const Entry* action(std::string_view raw_id, std::string_view name) const;

  friend bool operator==(const Index&, const Index&) = default;
};

/// A kind of part.
struct Kind {
  std::string key;
  /// Its actions are the first to leave a full cache.
  bool decorative = false;
};

/// What a game's content uses of its animations.
struct Repertoire {
  struct Held {
    std::string raw_id;
    std::string name;
    /// The action's first direction.
    Clip clip;
  };

  /// By ClipId: the actions that the content names.
  std::vector<Held> clips;
  std::vector<Kind> kinds;
  /// By ArchetypeId: the animation ids that it is made of. The first is the one whose actions the rules use.
  std::vector<std::vector<std::string>> parts;
};

/// Sixteen hexadecimal digits, as a hash is written in a file's name or an address.
std::string hash_text(std::uint64_t hash);

}  // namespace fray::anim
