// A game's loop round the real SDK, driven by a series of cues, and recordings of it at play on a Stage.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fray/client/client.hpp>

#include "fields.hpp"

namespace fray::fuzz {

/// It reads all that it can of the world, and gives only commands that the SDK allows.
class Actor {
 public:
  /// A cue is a field with one of these numbers.
  enum Cue : std::uint8_t { receives = 1, waits, moves };

  explicit Actor(std::shared_ptr<client::AssetCache> cache);

  void follow(const Field& cue);
  /// What its client has had to say since the last call.
  std::vector<std::string> take_frames() { return std::exchange(said_, {}); }
  /// How many scenes it has been in.
  int arrivals() const { return arrivals_; }

  client::Client client;

 private:
  void drop();
  void look();
  void move(std::uint64_t number);

  Millis local_{};
  int arrivals_ = 0;
  std::vector<std::string> said_;
};

struct Rehearsal {
  /// What the Stage was given, and what the Actor was.
  Fields actions;
  Fields cues;
};

/// Between them they use every command. With `cold`, their clients have to fetch the assets.
std::vector<Rehearsal> rehearsals(bool cold);

}  // namespace fray::fuzz
