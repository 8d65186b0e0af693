// Bots for load tests. Each is an honest Client: it walks round walls and keeps to its cooldowns.
//
// A swarm has no socket or clock, so the same bots play over a network and in the simulator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fray/client/client.hpp>

namespace fray::bots {

enum class Play : std::uint8_t { walk, fight };

/// Of the time since Swarm::start_measuring().
struct Report {
  /// Those that joined, those of them that were then closed, and those that were closed before joining.
  std::size_t connected = 0;
  std::size_t dropped = 0;
  std::size_t failed = 0;
  /// How many were closed for each reason.
  std::map<std::string, std::size_t> close_reasons;

  double bytes_per_bot_s = 0;
  double frames_per_bot_s = 0;
  /// Movement records, of the others that a bot sees.
  double moves_per_bot_s = 0;
  double bytes_per_move = 0;
  double visible_mean = 0;
  std::size_t visible_max = 0;

  std::uint64_t casts = 0;
  std::uint64_t casts_refused = 0;
  std::map<Refusal, std::uint64_t> refusals;
  /// That the bots dealt and saw, with heals and the ticks of effects.
  std::uint64_t hits = 0;
  std::uint64_t corrections = 0;
  /// Predicted jumps, dashes and blinks that the shard did not make.
  std::uint64_t rollbacks = 0;
  std::uint64_t rides = 0;
  /// Arrivals in another scene, and the times that a bot was to go to one and stayed.
  std::uint64_t travels = 0;
  std::uint64_t stays = 0;
  /// Questions that they answered as witnesses.
  std::uint64_t testimonies = 0;
  /// Animation actions that arrived, and that the shard could not send.
  std::uint64_t actions_fetched = 0;
  std::uint64_t actions_failed = 0;
  /// From a cast to its answer.
  Millis confirm_p99{};
  /// Of Settings::messages, and why the first that was refused was.
  std::uint64_t messages_accepted = 0;
  std::uint64_t messages_refused = 0;
  std::string first_message_refusal;
};

class Swarm {
 public:
  struct Settings {
    std::size_t count = 1;
    Play play = Play::fight;
    /// Empty for the game's first.
    std::string scene;
    /// Characters are named this, with a number after it. They take the archetypes open to players in turn.
    std::string name = "bot";
    std::uint64_t seed = 0;
    /// Whether each keeps fetching animation actions at random, which changes nothing of its play.
    bool fetch_actions = false;
    /// Gives the credential for each login, just before it is made.
    std::function<std::string(const client::Login&)> credential;
    /// Each bot sends each of these once a second. Their `request` is not used.
    std::vector<Message> messages;
  };

  /// Is given each new client, which lasts as long as the swarm or until restart().
  using Connect = std::function<void(client::Client&)>;
  /// What one bot's own steady clock reads, counting from bot 0; none while its machine sleeps.
  using Clocks = std::function<std::optional<Millis>(std::size_t bot)>;

  Swarm(Settings settings, Connect connect);
  Swarm(const Swarm&) = delete;
  Swarm& operator=(const Swarm&) = delete;
  ~Swarm();

  /// Connects some more, and lets those act whose turn it is. Each acts ten times a second.
  /// Returns the clients of those that did, until the next call.
  std::span<client::Client* const> update(Millis local, const Clocks& clocks = {});
  /// Gives a bot a new client for the same character, for the caller to connect. Its former one is destroyed.
  client::Client& restart(std::size_t bot);
  /// Whether any bot has yet to join or fail.
  bool gathering() const;
  std::size_t playing() const;

  void start_measuring(Millis local);
  Report report(Millis local) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fray::bots
