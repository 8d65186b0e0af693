// How the Client leaves one scene and takes up the next. Nothing that it was asked in one is done in the other.
#include <algorithm>
#include <utility>

#include "state.hpp"

namespace fray::client {

const Destination& Client::destination() const {
  return state_->journey.destination();
}

void Client::State::depart(const wire::Onward& onward) {
  const bool was_in_scene = joined();
  if (!journey.set_out(onward, local)) return end("the shards keep sending the client on, and none takes it");

  handshake.reset();
  lifeline = Lifeline{journey.login()};
  if (was_in_scene || !onward.scene().empty()) events.departed = onward.scene();
  if (!was_in_scene) return;

  events.arrived = false;
  playing->walker.freeze();
  give_up_all();
  playing->mirror.clear(events);
  surroundings.leave(playing->mirror.self().id, events);
}

void Client::State::enter_scene(const wire::ServerFrame& frame) {
  Mirror mirror{*handshake.scene(), handshake.origin(), frame.self()};

  if (playing) {
    give_up_unsent();
    // The game has not asked for these in time, and their ids now name other things.
    events = {.left = std::move(events.left),
              .verdicts = std::move(events.verdicts),
              .messages = std::move(events.messages),
              .stays = std::move(events.stays),
              .departed = std::move(events.departed)};
  }

  outbox = {};
  clock = {};
  actions.forget();
  surroundings = {};
  surroundings.adopt(*handshake.scene());
  playing.emplace(handshake.scene(), std::move(mirror), CastBook{handshake.scene()->catalog}, outbox);

  // Numbers go on rising, so that a Verdict from the last scene cannot be taken for one from this.
  requests = inherited_requests = std::max(requests, frame.session().last_request());
  journey.arrive();
  events.arrived = true;
}

}  // namespace fray::client
