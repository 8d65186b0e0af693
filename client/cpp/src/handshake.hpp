// From Hello to Join: agrees a version, and fetches the assets that the cache lacks.
#pragma once

#include <memory>
#include <optional>

#include <fray/client/client.hpp>

#include "outbox.hpp"

namespace fray::client {

wire::Hello hello_of(const Login& login);

class Handshake {
 public:
  explicit Handshake(std::shared_ptr<AssetCache> cache) : cache_(std::move(cache)) {}

  /// For a new connection.
  void begin(const wire::Hello& hello);
  /// Forgets the last one.
  void reset() { *this = Handshake{cache_}; }
  /// What it has to say. A game's commands have another outbox, so that none can get in before the join.
  std::string_view take() { return outbox_.take(); }

  /// Both throw BadFrame.
  void receive(const wire::Welcome& welcome);
  void receive(const wire::Chunk& chunk);
  /// Gives the scene the catalog of a reload. Returns whether it differs. Throws BadFrame.
  bool replace_catalog(const std::string& bytes);

  /// Null until the client has asked to join.
  const std::shared_ptr<SceneInfo>& scene() const { return scene_; }
  /// Of packed coordinates.
  Vec3 origin() const;

 private:
  void go_on();
  /// Null while the asset is being fetched.
  template <class Decoded, class Decode>
  Decoded obtain(const wire::Asset& asset, std::map<std::uint64_t, Decoded>& cached, Decode decode);

  std::shared_ptr<AssetCache> cache_;
  Outbox outbox_;
  std::optional<std::uint64_t> own_animations_;
  std::optional<wire::Welcome> welcome_;
  /// The asset being fetched, and what has come of it.
  std::optional<std::uint64_t> fetching_;
  std::string bytes_;
  std::shared_ptr<SceneInfo> scene_;
};

}  // namespace fray::client
