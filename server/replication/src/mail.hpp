// Sorts the game's own messages of one step by who gets them. Each is encoded once, and each player gets its own in
// the order that they were sent.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include <fray/proto/encoding.hpp>
#include <fray/scene/scene.hpp>

namespace fray {

class Mail {
 public:
  explicit Mail(const Scene& scene) : scene_(scene) {}

  void sort(std::span<const Ordered<deed::Send>> messages);
  /// Appends the player's, as fields of a ServerFrame. Returns whether any is about the player itself.
  bool deliver(EntityId player, std::string& out);

 private:
  /// Each holds positions in `encoded_`.
  using Pile = std::vector<std::uint32_t>;
  using Piles = std::unordered_map<std::uint32_t, Pile>;

  void take(const Piles& piles, std::uint32_t key);

  const Scene& scene_;
  std::vector<std::string> encoded_;
  Pile for_everyone_;
  /// By the index of the entity that they are about, and by its party.
  Piles for_owner_;
  Piles for_observers_;
  Piles for_party_;
  Pile taken_;
  proto::Scratch scratch_;
};

}  // namespace fray
