// Turns a scene's steps into the frames that keep each player's mirror of its view true.
//
// A player gets at most one frame a tick, and only when something is due. What concerns the player itself goes at
// once; the rest waits for the scene's next `frame`. Whatever happens to an entity is encoded once, and only if
// somebody sees it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include <fray/replication/shedding.hpp>
#include <fray/scene/scene.hpp>

namespace fray {

class Replicator {
 public:
  /// The frame lasts only for the call, which must not change the scene.
  using Send = std::function<void(EntityId player, std::string_view frame)>;

  /// The scene must outlive it.
  explicit Replicator(const Scene& scene);
  Replicator(const Replicator&) = delete;
  Replicator& operator=(const Replicator&) = delete;
  ~Replicator();

  /// For an entity from Scene::spawn_player(). Its frames begin with the next step and end when it is despawned.
  void add(EntityId player);
  /// To be called after every step of the scene, with that step's events.
  void publish(const Events& events, const Send& send);
  /// For an overloaded scene, which itself knows nothing of it. docs/overload.md says what is never held back.
  void set_shedding(Shedding shedding);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fray
