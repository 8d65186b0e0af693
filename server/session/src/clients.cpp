#include "clients.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fray/prefetch/prefetch.hpp>

namespace fray {

void Clients::add(PeerId peer, const Room& room, EntityId entity) {
  const std::string character{room.character(entity)};
  players_[peer] = {room.number(), entity, character};
  peers_[character] = peer;
}

void Clients::prefetch(PeerId peer) {
  const auto found = players_.find(peer);
  if (found == players_.end()) return;

  fray::prefetch(found->second);
  if (const Room* room = rooms_.find(found->second.room)) room->prefetch(found->second.entity);
}

bool Clients::receive(PeerId peer, const wire::ClientFrame& frame, std::size_t bytes) {
  const auto found = players_.find(peer);
  if (found == players_.end()) return false;
  Player& player = found->second;

  try {
    if (frame.has_hello() || frame.has_fetch() || frame.join()) {
      throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "a hello, fetch or join after joining");
    }
    player.allowance.spend(frame, bytes, now_, settings_.limits);
    actions_.ask(peer, {frame.actions().data(), static_cast<std::size_t>(frame.actions_size())});
  } catch (const Dismissal& dismissal) {
    dismiss(peer, dismissal);
    return true;
  }

  player.heard.reset();
  if (Room* room = rooms_.find(player.room)) room->receive(player.entity, frame);
  if (frame.logout() && end(peer, Ending::leaves)) handler_.hang_up(peer);
  return true;
}

bool Clients::end(PeerId peer, Ending ending) {
  const auto found = players_.find(peer);
  if (found == players_.end()) return false;

  const Player player = std::move(found->second);
  players_.erase(found);
  peers_.erase(player.character);
  actions_.forget(peer);

  if (Room* room = rooms_.find(player.room)) {
    if (ending == Ending::leaves) room->release(player.entity);
    room->detach(player.entity, peer);
  }
  return true;
}

void Clients::dismiss(PeerId peer, const Dismissal& dismissal, Ending ending) {
  if (end(peer, ending)) say_goodbye(handler_, peer, dismissal);
}

void Clients::dismiss(std::string_view character, const Dismissal& dismissal) {
  if (const auto found = peers_.find(character); found != peers_.end())
    dismiss(found->second, dismissal, Ending::stays);
}

void Clients::dismiss_all(const Dismissal& dismissal) {
  while (!peers_.empty()) dismiss(peers_.begin()->second, dismissal);
}

void Clients::step(Time now) {
  now_ = now;
  drop_silent();
  actions_.step();
}

void Clients::drop_silent() {
  const std::optional<Millis> silence = settings_.idle_time;
  if (!silence || now_ < next_sweep_) return;
  next_sweep_ = now_ + *silence / 16;

  std::vector<PeerId> silent;
  for (auto& [peer, player] : players_) {
    if (!player.heard) player.heard = now_;
    if (now_ - *player.heard >= *silence) silent.push_back(peer);
  }
  std::ranges::sort(silent);

  for (const PeerId peer : silent) {
    end(peer, Ending::stays);
    handler_.hang_up(peer);
  }
}

}  // namespace fray
