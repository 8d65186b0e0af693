// The Client's calls that end a connection or a session, and its way back in. Every request gets one Verdict.
#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "state.hpp"

namespace fray::client {
namespace {

void note_changed_properties(const Entity& before, const Entity& after, Events& events) {
  for (const auto& [id, value] : before.properties) {
    if (!after.properties.contains(id)) events.properties.push_back({after.id, id});
  }
  for (const auto& [id, value] : after.properties) {
    const auto old = before.properties.find(id);
    if (old == before.properties.end() || old->second != value) events.properties.push_back({after.id, id});
  }
}

}  // namespace

void Client::close(std::string_view reason) {
  State& s = *state_;
  if (s.close_reason) return;

  // A shard that has been asked to join has the character, or is about to.
  if (!s.handshake.scene() || !s.lifeline.linked()) return s.end(reason);

  if (s.cut_off()) s.give_up_unsent();
  s.lifeline.log_out();
  s.parting = true;
  s.end(reason);
}

bool Client::link_dead(Millis local) const {
  return status() != Status::closed && (state_->lifeline.silent(local) || state_->journey.link_dead(local));
}

void Client::dropped(std::string_view reason, Millis local) {
  State& s = *state_;
  s.local = std::max(s.local, local);
  s.parting = false;
  if (s.close_reason) return;

  if (s.journey.under_way()) {
    s.handshake.reset();
    if (!s.journey.drop(s.local)) s.end(std::string{"the character could not be followed: "}.append(reason));
    return;
  }

  const bool tried = s.lifeline.resuming();
  if (!s.playing || !s.lifeline.drop(s.local)) {
    return s.end(std::string{tried ? "the connection was lost, and its grace period is over: " : ""}.append(reason));
  }
  s.playing->walker.freeze();
  s.drop_held(Refusal::stale);
  s.give_up_unsent();
}

bool Client::redial(Millis local) {
  State& s = *state_;
  if (status() == Status::resuming) return s.lifeline.redial(local);
  if (status() == Status::closed || !s.journey.redial(local)) return false;

  s.handshake.begin(s.journey.hello());
  return true;
}

void Client::State::end(std::string_view reason) {
  close_reason = reason;
  if (playing) give_up_all();
}

void Client::State::give_up_all() {
  drop_held(Refusal::stale);
  if (!parting) give_up_unsent();
  for (const std::uint32_t request : outbox.take_unanswered()) give_up({.request = request, .lost = true});
}

void Client::State::give_up(Verdict verdict) {
  wire::Verdict stale;
  stale.set_request(verdict.request);
  stale.set_refusal(wire::REFUSAL_STALE);
  playing->casts.settle(stale);

  verdict.refusal = Refusal::stale;
  events.verdicts.push_back(verdict);
}

void Client::State::give_up_unsent() {
  for (const std::uint32_t request : outbox.abandon()) give_up({.request = request, .unsent = true});
}

std::vector<Entity> Client::State::rejoin(const wire::ServerFrame& frame) {
  Mirror fresh{*handshake.scene(), handshake.origin(), frame.self()};
  std::vector<Entity> known{playing->mirror.visible().begin(), playing->mirror.visible().end()};
  known.push_back(playing->mirror.self());

  give_up_unsent();
  for (const std::uint32_t request : outbox.resume(frame.session().commands())) {
    give_up({.request = request, .unsent = true});
  }

  // The book stays, since a cast that reached the shard may still wait there for its turn.
  CastBook casts = std::move(playing->casts);
  playing.emplace(handshake.scene(), std::move(fresh), std::move(casts), outbox);
  return known;
}

void Client::State::compare_views(const std::vector<Entity>& known, std::size_t entered_before) {
  for (const Entity& before : known) {
    if (const Entity* after = playing->mirror.find(before.id)) {
      note_changed_properties(before, *after, events);
    } else {
      events.left.push_back(before.id);
    }
  }

  std::set<std::uint64_t> ids;
  for (const Entity& before : known) ids.insert(before.id.value);
  const auto stayed = [&](EntityId entity) { return ids.contains(entity.value); };
  auto& entered = events.entered;
  entered.erase(std::remove_if(entered.begin() + static_cast<std::ptrdiff_t>(entered_before), entered.end(), stayed),
                entered.end());
}

}  // namespace fray::client
