// The JSON that the live page draws. client/web/src/shard/messages.ts has its types.
#pragma once

#include <deque>
#include <vector>

#include <fray/net/network.hpp>
#include <fray/session/host.hpp>

namespace fray {

class Spectator {
 public:
  explicit Spectator(const Game& game) : game_name_(game.name), recent_(game.scenes.size()) {}

  /// Keeps the hits and strikes, but only of a scene that somebody is looking at.
  void note(std::size_t scene, Time now, const Events& events);
  /// For a path under /api/.
  net::HttpResponse answer(const Host& host, const net::HttpRequest& request, double tick_seconds);

 private:
  struct Recent {
    Time wanted_until;
    std::deque<Hit> hits;
    std::deque<Strike> strikes;
  };

  std::string game_name_;
  /// By scene.
  std::vector<Recent> recent_;
};

}  // namespace fray
