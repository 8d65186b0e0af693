#include "network.hpp"

#include <algorithm>
#include <utility>

#include <fray/proto/wire.pb.h>

namespace fray::sim {
namespace {

Game with_one_scene(Game game, const std::string& scene) {
  game.scenes = {game.scene(scene)};
  // A dungeon is played as a plain scene, and by however many bots are asked for.
  game.scenes.front().instanced.reset();
  game.scenes.front().max_players.reset();
  // Simulated time does not wait for a thread.
  game.animation_cache.own_thread = false;
  return game;
}

/// Gives those refusals a reason that leaves the SDK's clock alone.
void hide_bad_stamps(std::string& bytes) {
  wire::ServerFrame frame;
  if (!frame.ParseFromString(bytes) || !frame.has_own()) return;

  wire::Own& own = *frame.mutable_own();
  for (wire::Verdict& verdict : *own.mutable_verdicts()) {
    if (verdict.refusal() == wire::REFUSAL_BAD_STAMP) verdict.set_refusal(wire::REFUSAL_TIME_ERROR);
  }
  if (own.control().correction() == wire::REFUSAL_BAD_STAMP) {
    own.mutable_control()->set_correction(wire::REFUSAL_TIME_ERROR);
  }
  bytes = frame.SerializeAsString();
}

/// Such a frame holds nothing else, so it does not bring a mirror up to date.
bool holds_actions(std::string_view frame) {
  // A frame begins with its first field's number, above three bits of its type.
  return !frame.empty() && static_cast<unsigned char>(frame.front()) >> 3U == wire::ServerFrame::kActionsFieldNumber;
}

}  // namespace

Network::Network(Game game, const std::string& scene, const Host::Settings& settings, Watcher& watcher)
    : watcher_(watcher), host_(with_one_scene(std::move(game), scene), *this, settings, Date{}) {}

Millis Network::local(std::size_t line) const {
  return std::chrono::floor<Millis>(now_ * lines_[line].rate) + lines_[line].offset;
}

void Network::connect(std::size_t line, client::Client& client) {
  if (line == lines_.size()) lines_.emplace_back();
  lines_[line].client = &client;
  dial(line);
}

void Network::dial(std::size_t line) {
  const PeerId peer{peers_++};
  lines_[line].peer = peer;
  connections_[peer] = {.line = line, .ready = lines_[line].link.handshake(now_)};
}

void Network::hang_up(std::size_t line) {
  flush(line);
  lose(line);
}

void Network::cut(std::size_t line, Told told) {
  const auto peer = lines_[line].peer;
  if (!peer) return;

  Connection& connection = connections_.at(*peer);
  connection.up.clear();
  connection.down.clear();
  connection.broken = true;
  if (told == Told::both) connection.up.push({std::nullopt, now_, now_});
  if (told != Told::nobody) connection.down.push({std::nullopt, now_, now_});
}

void Network::lose(std::size_t line) {
  const auto peer = std::exchange(lines_[line].peer, std::nullopt);
  if (!peer) return;

  // As with a socket, what was sent before the close may still arrive.
  push(*peer, link::Way::up, std::nullopt);
  lines_[line].client->dropped(kLost, local(line));
}

bool Network::advance(Millis most) {
  for (std::size_t line = 0; line < lines_.size(); ++line) speak(line);

  const Millis due = std::max(host_.next_step().time_since_epoch(), stalled_until_);
  now_ = std::min(now_ + most, due);
  for (std::size_t line = 0; line < lines_.size(); ++line) deliver_down(line);
  if (now_ < due) return false;

  deliver_up();
  for (Reply& reply : std::exchange(replies_, {})) host_.reply(std::move(reply));
  host_.step(Time{now_}, Date{now_});
  return true;
}

void Network::speak(std::size_t line) {
  if (lines_[line].link.drops(now_)) cut(line, Told::both);
  if (lines_[line].asleep) return;

  client::Client& client = *lines_[line].client;
  if (client.redial(local(line))) dial(line);
  flush(line);
  if (client.status() == client::Status::closed || client.link_dead(local(line))) lose(line);
}

void Network::flush(std::size_t line) {
  const auto peer = lines_[line].peer;
  if (!peer) return;

  client::Client& client = *lines_[line].client;
  for (auto frame = client.take_frame(); !frame.empty(); frame = client.take_frame()) {
    push(*peer, link::Way::up, std::string{frame});
  }
}

void Network::push(PeerId peer, link::Way way, std::optional<std::string> frame) {
  const auto found = connections_.find(peer);
  if (found == connections_.end() || found->second.broken) return;

  Connection& connection = found->second;
  const Millis arrival = lines_[connection.line].link.arrival(way, std::max(now_, connection.ready));
  (way == link::Way::up ? connection.up : connection.down).push({std::move(frame), now_, arrival});
}

void Network::deliver_up() {
  for (auto& [peer, connection] : connections_) {
    while (const auto packet = connection.up.pop(now_)) {
      if (!std::exchange(connection.accepted, true)) host_.opened(peer);

      if (packet->frame) {
        watcher_.arriving(*packet);
        host_.received(peer, *packet->frame);
      } else {
        host_.closed(peer);
      }
    }
  }
  std::erase_if(connections_, [this](const auto& entry) {
    return lines_[entry.second.line].peer != entry.first && entry.second.up.empty();
  });
}

void Network::deliver_down(std::size_t line) {
  while (lines_[line].peer && !lines_[line].asleep) {
    auto packet = connections_.at(*lines_[line].peer).down.pop(now_);
    if (!packet) return;
    if (!packet->frame) return lose(line);

    if (lines_[line].cheats) hide_bad_stamps(*packet->frame);
    lines_[line].client->receive(*packet->frame, local(line));
  }
}

bool Network::call(const ServiceCall& call) {
  const auto answer = answers_.find(call.service);
  if (answer != answers_.end()) replies_.push_back({.call = call.id, .body = answer->second});
  return answer != answers_.end();
}

void Network::send(PeerId peer, std::string_view frame) {
  const auto found = connections_.find(peer);
  if (found == connections_.end() || found->second.broken) return;

  const Connection& connection = found->second;
  const Line& line = lines_[connection.line];
  if (line.peer != peer) return;

  push(peer, link::Way::down, std::string{frame});
  deliver_down(connection.line);
  if (holds_actions(frame)) return;

  if (connection.down.empty() && connection.up.empty() && line.client->status() == client::Status::playing) {
    watcher_.caught_up(connection.line);
  }
}

}  // namespace fray::sim
