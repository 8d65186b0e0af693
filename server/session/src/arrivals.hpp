// The receiving end of handovers: it promises places to other shards, and takes in the characters that they then send.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "directory.hpp"
#include "loads.hpp"

namespace fray {

class Arrivals {
 public:
  Arrivals(const Game& game, Rooms& rooms, Directory& directory, Loads& loads)
      : game_(game), rooms_(rooms), directory_(directory), loads_(loads) {}

  /// An ask, a cancel or a passage.
  void receive(ShardId from, const letter::Letter& letter, Time now);
  void step(Time now);
  /// For a character that the store no longer counts as this host's.
  void give_up(const std::string& character);

  /// It has been promised a place, and has yet to enter it.
  bool expects(const std::string& character) const { return requests_.contains(character); }
  /// It has been handed over as well.
  bool landing(const std::string& character) const;

 private:
  using Request = std::pair<ShardId, std::uint64_t>;

  struct Traveller {
    enum class Stage : std::uint8_t { unloaded, loading, settled };

    Stage stage = Stage::unloaded;
    /// None if it turns out not to be coming.
    std::optional<Character> character;
  };

  struct Party {
    std::map<std::string, Traveller> travellers;
    Booking booking;
    Time until;
    /// None until they have been handed over.
    std::optional<letter::Passage> passage;
    Time next_try;
  };

  std::optional<Stay::Reason> refusal_of(const letter::Ask& ask);
  void answer(const Request& request, const letter::Ask& ask, Time now);
  void take(const Request& request, const letter::Passage& passage, Time now);
  void add(const Request& request, Party party);
  std::optional<Party> remove(const Request& request);

  void load(const Request& request, Party& party, Time now);
  void loaded(const Request& request, const std::string& character, const Loaded& result);
  void land(Party party);
  /// None unless it is one that this host can run.
  std::optional<Venue> venue_of(const std::string& scene, const std::string& instance) const;

  const Game& game_;
  Rooms& rooms_;
  Directory& directory_;
  Loads& loads_;

  std::map<Request, Party> parties_;
  /// By character.
  std::map<std::string, Request> requests_;
};

}  // namespace fray
