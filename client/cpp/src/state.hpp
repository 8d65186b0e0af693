// The parts of a Client.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "action_orders.hpp"
#include "cast_book.hpp"
#include "clock.hpp"
#include "handshake.hpp"
#include "journey.hpp"
#include "lifeline.hpp"
#include "mirror.hpp"
#include "surroundings.hpp"
#include "walker.hpp"
#include "witnessing.hpp"

namespace fray::client {

inline bool restrained(const Entity& entity) {
  return entity.action.state == ActionState::stun || entity.action.state == ActionState::fear;
}

struct Client::State {
  /// What exists from the first frame after the join, and is made anew on resuming and in each scene.
  struct Play {
    Play(std::shared_ptr<const SceneInfo> info, Mirror world, CastBook book, Outbox& outbox)
        : scene(std::move(info)),
          mirror(std::move(world)),
          walker(*scene->terrain, scene->catalog->rules.jumping.gravity, outbox),
          casts(std::move(book)),
          attributes(scene->catalog->rules.attributes.size()) {}

    std::shared_ptr<const SceneInfo> scene;
    Mirror mirror;
    Walker walker;
    CastBook casts;
    std::vector<double> attributes;
    /// The input queue. It has its request already.
    std::optional<Cast> held;
    /// Which way it has aimed from its seat, until the shard shows the same.
    std::optional<double> aim;
  };

  State(const Login& login, std::shared_ptr<AssetCache> cache)
      : handshake(cache), journey(hello_of(login)), actions(std::move(cache), outbox) {
    handshake.begin(journey.login());
  }

  /// Whether it has a session in a scene, which may be resuming.
  bool joined() const { return playing && !journey.under_way(); }
  /// Whether it is resuming or travelling, and so can send no command.
  bool cut_off() const { return lifeline.resuming() || journey.under_way(); }

  /// Throws std::logic_error if there is none yet.
  Play& play();
  /// Both throw BadFrame.
  void read(const wire::ServerFrame& frame);
  void read(const wire::Own& own);
  void read(const wire::Verdict& told);
  void read(const wire::Goodbye& goodbye);
  /// A stamp from the future means that the local clock has run fast. It would stay ahead for ever.
  void heed(std::optional<Refusal> refusal);
  /// The handshake's scene has a new one.
  void take_up_catalog();
  /// For the first frame of a connection. Returns the entities that were known before it.
  std::vector<Entity> begin(const wire::ServerFrame& frame);
  std::vector<Entity> rejoin(const wire::ServerFrame& frame);
  /// Makes the events of a fresh view say only how it differs from the one that was known.
  void compare_views(const std::vector<Entity>& known, std::size_t entered_before);

  void depart(const wire::Onward& onward);
  /// For the first frame after a join.
  void enter_scene(const wire::ServerFrame& frame);

  void end(std::string_view reason);
  /// Answers a request that the shard never will.
  void give_up(Verdict verdict);
  void give_up_unsent();
  void give_up_all();

  /// The client's own entity turns, as the shard will turn it.
  void turn(const Client& client, double yaw);

  /// Its own motion at a time from now on, with the curves that it has started itself.
  Motion own_motion(Time time);
  /// From when no more waiting would help the cast.
  Time earliest(const KnownSkill& known);
  std::optional<Refusal> check(const Client& client, const Cast& cast, Time time);
  /// For a cast that has passed check() and has its request.
  void send(const Client& client, Cast cast);
  /// Sends the held cast if it is ready, or gives it up if it no longer will be soon.
  void release_held(const Client& client);
  void drop_held(Refusal refusal);
  /// A walk has begun, which ends a cast that needs stillness, whether it is running or held.
  void note_walking();

  Outbox outbox;
  Handshake handshake;
  Journey journey;
  Surroundings surroundings;
  Lifeline lifeline{journey.login()};
  ActionOrders actions;
  Witnessing witnessing;
  std::optional<Play> playing;
  std::optional<std::string> close_reason;
  /// It is closed, and has its last frames to send.
  bool parting = false;

  Clock clock;
  /// The latest that the client was given.
  Millis local{};
  std::uint32_t requests = 0;
  /// Requests up to this were made by an earlier login of the character.
  std::uint32_t inherited_requests = 0;
  Events events;
  Events published;
  Traffic traffic;
};

}  // namespace fray::client
