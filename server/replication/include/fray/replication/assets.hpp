// What a client is given before it joins: the Welcome of a scene, and the assets that it names.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <fray/content/game.hpp>

namespace fray {

/// Encodes everything once, when it is made.
class Assets {
 public:
  explicit Assets(const Game& game);

  /// A whole frame.
  std::string_view welcome(const SceneDefinition& scene) const { return welcomes_.at(scene.key); }
  /// Null if no asset has that hash.
  const std::string* find(std::uint64_t hash) const;
  std::uint64_t catalog_hash() const { return catalog_; }
  /// As a field of a frame, for a client that may have an earlier one.
  std::string_view catalog_field() const { return catalog_field_; }

  /// Exchanges all with `next`, but keeps its catalog as well until forget_before() is given a later time than `now`.
  void succeed(Assets& next, Time now);
  void forget_before(Time time);
  /// Whether it keeps any such catalog.
  bool remembers() const { return !earlier_.empty(); }

 private:
  struct Earlier {
    std::string bytes;
    Time replaced;
  };

  std::map<std::string, std::string> welcomes_;
  std::map<std::uint64_t, std::string> assets_;
  std::uint64_t catalog_ = 0;
  std::string catalog_field_;
  std::map<std::uint64_t, Earlier> earlier_;
};

}  // namespace fray
