// The dashes, rushes and blinks that clients have predicted, from the cast's arrival until the server makes them.
//
// A cast may wait its turn or have a cast time, while its client has dashed and walked on. Whatever that client stamped
// after the dash began is kept back until the server has made it, or knows that it will not.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "world/casts.hpp"
#include "world/steering.hpp"

namespace fray {

class Leads {
 public:
  Leads(Context& context, const Actors& actors, Bodies& bodies, Steering& steering, const Targeting& targeting,
        const Casts& casts)
      : context_(context),
        actors_(actors),
        bodies_(bodies),
        steering_(steering),
        targeting_(targeting),
        casts_(casts) {}

  void remove(EntityId entity);

  /// Takes the command if it must wait. A `backlog` timer then fires for next().
  bool keep_back(EntityId entity, Command& command);
  std::optional<Command> next(EntityId entity);
  /// Comes before each command is carried out.
  void hear(EntityId entity, const Command& command);

  /// Does a dash, a rush or a blink, for a target that is free to move.
  void move(const Errand& errand);
  /// Gives up those that can no longer happen, and puts their clients back.
  void review();

  void visit_state(auto& visit) { visit(expected_, backlogs_); }

 private:
  struct Expected {
    SkillId skill{};
    Lead lead;
    /// Whether the target may really have been shown at `lead.seen`.
    bool seen = false;
  };

  void expect(EntityId entity, const Cast& cast);
  bool waits(EntityId entity, const Command& command) const;
  void forget(EntityId entity);
  void give_up(EntityId entity);

  Context& context_;
  const Actors& actors_;
  Bodies& bodies_;
  Steering& steering_;
  const Targeting& targeting_;
  const Casts& casts_;
  std::map<EntityId, Expected> expected_;
  /// None is empty.
  std::map<EntityId, std::vector<Command>> backlogs_;
};

/// None for a command that carries no stamp.
std::optional<Time> stamp_of(const Command& command);

}  // namespace fray
