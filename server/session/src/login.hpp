// One connection's way from opening to joining: Hello, admission, the character's load, Welcome, the assets, Join.
#pragma once

#include <optional>
#include <string>

#include "allowance.hpp"
#include "room.hpp"

namespace fray {

/// Every call may throw a Dismissal.
class Login {
 public:
  enum class Stage : std::uint8_t {
    opened,
    following,  ///< it has shown a ticket, and its character may be on the way
    greeted,    ///< it waits for the game's `admit`
    admitted,
    loading,
    leaving,  ///< it is to go to another shard, once its character is free
    welcomed,
  };

  /// A character that is loaded, and in no scene yet.
  struct Entrant {
    Character character;
    ArchetypeId archetype{};
    Value pass;
    Booking booking;
  };

  Login(const Game& game, const Assets& assets, const Host::Limits& limits)
      : game_(game), assets_(assets), limits_(limits) {}

  /// For every frame, before it is acted on.
  void check(const wire::ClientFrame& frame, std::size_t bytes, Time now);
  void greet(const wire::Hello& hello);
  /// Its scene and archetype count in place of the hello's own.
  void vetted(const Host::Claimant& claimant);
  void require_unused_ticket(const Character& owner) const;
  void use_ticket(Character& owner, Date date) const;
  void admitted(const Admission& admission);
  void loading() { stage_ = Stage::loading; }
  Entrant read(const Loaded& loaded);

  /// Both return the Welcome's frame: for a character that is in the room already, and for one that will enter it.
  std::string_view found_in(const Room& room);
  std::string_view bound_for(const Room& room, Entrant entrant);
  /// `release` is the number of the save that frees its character.
  void leave(wire::Onward onward, std::uint64_t release);
  void leave_once_free(const StoreQueue& store) const;

  void fetch(const wire::Fetch& fetch);
  /// None for a character that was in its room already.
  std::optional<Entrant> join();
  /// To be called once a tick. Returns the frame that answers the latest Fetch; empty if none waits.
  std::string step(Time now);

  Dismissal unloadable(const std::string& why, const std::string& detail = {}) const;
  /// For a character that its scene would not take.
  Dismissal failed(const ScriptError& error) const;

  Stage stage() const { return stage_; }
  /// Without its credential. Both are empty before it comes.
  const wire::Hello& hello() const { return hello_; }
  const std::string& character() const { return hello_.character(); }
  /// The number of the one that it was welcomed to.
  std::size_t room() const { return room_; }

 private:
  Dismissal timed_out() const;
  ArchetypeId pick_archetype(const Character& character) const;

  const Game& game_;
  const Assets& assets_;
  const Host::Limits& limits_;
  Allowance allowance_;
  Stage stage_ = Stage::opened;
  /// Set at the next step and not before, so that a stall of the shard's own uses up none of the client's time.
  std::optional<Time> deadline_;
  wire::Hello hello_;
  std::optional<Host::Claimant::Ticket> ticket_;
  Value pass_;
  std::size_t room_ = 0;
  std::optional<Entrant> entrant_;
  std::optional<wire::Fetch> fetch_;
  wire::Onward onward_;
  std::uint64_t release_ = 0;
};

}  // namespace fray
