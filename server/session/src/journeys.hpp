// Takes players to the scenes that the game sends them to, here or on another shard, or tells them that they stay.
//
// Another shard is first asked for places, and meanwhile they play on. Nothing is given up before it has promised.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "directory.hpp"
#include "passage.hpp"
#include "sessions.hpp"

namespace fray {

class Journeys {
 public:
  Journeys(const Room::Context& context, Rooms& rooms, Directory& directory, Sessions& sessions)
      : game_(context.game),
        handler_(context.handler),
        store_(context.settings.store),
        rooms_(rooms),
        directory_(directory),
        sessions_(sessions) {}

  /// Notes what a room that has just stepped asks for.
  void hear(const Room& room, const Events& events);
  void receive(ShardId from, std::uint64_t request, const letter::Answer& answer, Time now);
  void step(Time now);

 private:
  struct Journey {
    std::size_t room = 0;
    EntityId entity;
    Whereabouts bound_for;
    /// Its instance is ending, so it cannot stay.
    bool evicted = false;
    /// Those yet to be tried, and the best reason that the others gave.
    std::deque<ShardId> hosts;
    Stay::Reason refusal = Stay::Reason::down;
    /// How often its company changed while it waited.
    int changes = 0;
  };

  struct Asking {
    Journey journey;
    ShardId host{};
    wire::Onward onward;
    letter::Ask ask;
    Time until;
  };

  /// Who would go now.
  struct Group {
    Room* room = nullptr;
    Scene::Company company;
    std::vector<std::string> characters;
    std::optional<ArchetypeId> vehicle;
  };

  void evict(const Room& room);
  Group group_of(const Journey& journey);
  void begin(Journey journey, Time now);
  void try_hosts(Journey journey, Time now);

  std::optional<Stay::Reason> refusal_here(const Journey& journey, const Group& group);
  letter::Ask ask_for(const Journey& journey, const Group& group) const;
  void ask(Asking asking);
  std::optional<Asking> stop_asking(std::uint64_t request);
  void cancel(ShardId host, std::uint64_t request);

  void move(const Journey& journey, const Group& group);
  void hand_over(const Asking& asking, std::uint64_t request, const Group& group);
  void send_onward(const Embarked& embarked, wire::Onward onward);
  void refuse(const Journey& journey, const Group& group);

  const Game& game_;
  Host::Handler& handler_;
  StoreQueue* store_;
  Rooms& rooms_;
  Directory& directory_;
  Sessions& sessions_;

  std::vector<Journey> wanted_;
  std::uint64_t requests_ = 0;
  std::map<std::uint64_t, Asking> asking_;
  /// The characters in those.
  std::set<std::string> waiting_;
};

}  // namespace fray
