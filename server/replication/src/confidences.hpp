// The properties that only an entity's own client, or its party, may know. A game with none pays nothing.
//
// Whoever stops being in the entity's party is told that they hold nothing.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "bulletin.hpp"

namespace fray {

/// What one client has been told of them.
struct Confided {
  /// By alias: when the entity that it has been told about took that slot; 0 for none.
  std::vector<Tick> since;
  /// When it was last brought up to date; 0 before its first frame.
  Tick tick = 0;
};

class Confidences {
 public:
  Confidences(const Scene& scene, const Describer& describer);

  void post(const Events& events);
  /// Appends Updates to a frame that brings the player's view up to date.
  void write(EntityId player, Confided& told, std::string& frame);

 private:
  void list_new_rows();
  void write_party(EntityId player, Confided& told, std::string& frame);
  /// Those that have changed after the tick `after`, or for 0 all that hold something.
  void tell(EntityId entity, const std::vector<PropertyId>& properties, Tick after, std::string& frame);
  void retract(EntityId entity, std::string& frame);

  const Scene& scene_;
  const Describer& describer_;
  /// The first includes the second.
  std::vector<PropertyId> for_owner_;
  std::vector<PropertyId> for_party_;
  /// How many rows those two have been chosen from.
  std::size_t listed_ = 0;
  /// By index: when each last changed. What an earlier entity left there is older than any slot of the present one.
  std::vector<std::map<PropertyId, Tick>> changed_;
  proto::Scratch scratch_;
};

}  // namespace fray
