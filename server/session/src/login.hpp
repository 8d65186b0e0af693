// One connection's way from opening to joining: Hello, admission, the character's load, Welcome, the assets, Join.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include <fray/proto/wire.pb.h>

#include "allowance.hpp"
#include "character.hpp"

namespace fray {

/// Thrown at what ends one session. what() is for its client.
struct Dismissal : std::runtime_error {
  Dismissal(wire::Goodbye::Reason why, const std::string& message, std::string more = {})
      : std::runtime_error(message), reason(why), detail(std::move(more)) {}

  wire::Goodbye::Reason reason;
  /// For the operator alone.
  std::string detail;
};

/// Every call may throw a Dismissal.
class Login {
 public:
  struct Ticket {
    Character character;
    ArchetypeId archetype{};
    /// By its position in the game.
    std::size_t scene = 0;
    Value pass;
  };

  Login(const Game& game, const Assets& assets, const Host::Limits& limits)
      : game_(game), assets_(assets), limits_(limits) {}

  void hello(const wire::Hello& hello);
  /// In place of the hello's own.
  void redirect(const std::string& scene, const std::string& archetype);
  void fetch(const wire::Fetch& fetch);
  /// None for a character that was in its scene already.
  std::optional<Ticket> join();

  /// The scene that the hello names, by its position in the game.
  std::optional<std::size_t> wanted_scene() const;
  void admitted(const Admission& admission);
  /// In place of a load, for a character that is in a scene. Returns the Welcome's frame.
  std::string_view found_in(std::size_t scene);
  /// For a character that its scene would not take.
  Dismissal failed(const ScriptError& error) const;

  /// Empty before the Hello.
  const std::string& character() const { return hello_.character(); }
  bool wants_load() const { return stage_ == Stage::admitted; }
  /// It is admitted, and its character is in no scene yet.
  bool awaits_place() const { return stage_ == Stage::admitted || stage_ == Stage::loading || ticket_; }
  Allowance& allowance() { return allowance_; }
  void loading() { stage_ = Stage::loading; }
  /// Returns the Welcome's frame.
  std::string_view loaded(const Loaded& loaded);

  /// To be called once a tick. Returns the frame that answers the latest Fetch; empty if none waits.
  std::string step(Time now);

 private:
  enum class Stage : std::uint8_t { opened, greeted, admitted, loading, welcomed };

  Dismissal timed_out() const;
  Dismissal unloadable(const std::string& why, const std::string& detail = {}) const;
  ArchetypeId pick_archetype(const Character& character) const;
  std::size_t pick_scene(const Character& character) const;

  const Game& game_;
  const Assets& assets_;
  const Host::Limits& limits_;
  Allowance allowance_;
  Stage stage_ = Stage::opened;
  /// Set at the next step and not before, so that a stall of the shard's own uses up none of the client's time.
  std::optional<Time> deadline_;
  wire::Hello hello_;
  Value pass_;
  std::optional<Ticket> ticket_;
  std::optional<wire::Fetch> fetch_;
};

}  // namespace fray
