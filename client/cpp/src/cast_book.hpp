// The client's own account of its cooldowns and resources: what the shard has confirmed, and on top of that the
// casts that are still unanswered. A refused cast simply drops out, which gives back all that it took.
#pragma once

#include <optional>
#include <vector>

#include <fray/combat/commands.hpp>
#include <fray/combat/readiness.hpp>
#include <fray/proto/wire.pb.h>

namespace fray::client {

class CastBook {
 public:
  explicit CastBook(const Rules& rules) : rules_(rules), pools_(rules.resources.size()) {}

  /// Takes the pools and cooldowns. Throws BadFrame.
  void read(const wire::Own& own);

  /// The reason that the books give against a cast now.
  std::optional<Refusal> check(SkillId id, Time now) const;
  bool casting(Time now) const;
  Time ready_at(SkillId id) const { return cooldowns().ready_at(id, rules_.skills[id]); }
  double resource(ResourceId resource, Time now) const;

  void start(const Cast& cast, Millis local);
  /// Ends the cast in progress, if moving does.
  void note_walking();
  /// The shard shows no cast in progress. So one that it has accepted is over, however much of its time was left.
  void note_not_casting();
  /// Returns the `local` given to start(), or none if the request was not a cast.
  std::optional<Millis> settle(const wire::Verdict& verdict);

 private:
  struct Started {
    std::uint32_t request = 0;
    SkillId skill{};
    Time stamp;
    Millis local{};
  };

  Cooldowns cooldowns() const;

  const Rules& rules_;
  Cooldowns confirmed_;
  std::vector<Pool> pools_;
  std::vector<Started> unanswered_;
  /// The latest cast, until it is refused, walked out of or ended by the shard.
  std::optional<Started> latest_;
};

}  // namespace fray::client
