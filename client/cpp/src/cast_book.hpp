// The client's own account of its skills, cooldowns and resources: the shard's, as last sent, and on top of that the
// casts that are still unanswered. A refused cast simply drops out, which gives back all that it took.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fray/client/assets.hpp>
#include <fray/combat/world.hpp>
#include <fray/proto/wire.pb.h>

namespace fray::client {

class CastBook {
 public:
  /// A cast that has been sent.
  struct Started {
    std::uint32_t request = 0;
    KnownSkill known;
    Time stamp;
    double haste = 0;
    /// It switches a toggle off, which costs nothing and takes no time.
    bool switches_off = false;
    Millis local{};
    Schedule schedule;

    Time ends() const;
  };

  explicit CastBook(std::shared_ptr<const Catalog> catalog) { set_catalog(std::move(catalog)); }

  /// Its skills stay as they are until it reads a build, and casts that have been sent for good.
  void set_catalog(std::shared_ptr<const Catalog> catalog) {
    catalog_ = std::move(catalog);
    pools_.resize(rules().resources.size());
  }

  /// Takes the build, the pools and the cooldowns. Throws BadFrame.
  void read(const wire::Own& own);

  std::span<const KnownSkill> skills() const { return skills_; }
  const KnownSkill* find(SkillId id) const;
  const std::map<std::string, GearId>& gear() const { return gear_; }
  const Cooldowns& cooldowns() const { return predicted_; }
  double resource(ResourceId resource, Time time) const;
  bool affords(const Skill& skill, Time time) const;
  bool casting(Time time) const { return latest_ && time < latest_->ends(); }
  /// What the client's own casts have it play.
  const std::optional<Gesture>& gesture() const { return gesture_; }
  /// Its cast or channel as it has timed them itself, or else the shard's action unless that is a late copy.
  Action action(const Action& shards, Time time) const;
  /// Whether a toggle will be on once the unanswered casts are done, given whether it is `on` now.
  bool toggled(EffectId toggle, bool on) const;

  /// The reason that the timers give against a cast at that time.
  std::optional<Refusal> check_timing(const KnownSkill& known, Time time) const;
  /// From when no more waiting would help.
  Time earliest(const KnownSkill& known) const;

  void start(const Started& cast);
  /// Ends the cast in progress, if moving does.
  void note_walking(Time now);
  /// If the shard shows no cast in progress, one that it has accepted is over, however much of its time was left.
  void note_states(const Motion& motion, const Action& action, Time now);
  /// Returns the `local` given to start(), or none if the request was not a cast.
  std::optional<Millis> settle(const wire::Verdict& verdict);

 private:
  const Rules& rules() const { return catalog_->rules; }
  void read_build(const wire::Build& build);
  void read_cooldowns(const wire::Cooldowns& in);
  void predict();
  void end_latest(Time now);

  std::shared_ptr<const Catalog> catalog_;
  std::vector<KnownSkill> skills_;
  std::map<std::string, GearId> gear_;
  std::vector<Pool> pools_;
  Cooldowns confirmed_;
  std::vector<Started> unanswered_;
  /// Those two together.
  Cooldowns predicted_;
  /// The latest cast, until it is refused, walked out of or ended by the shard.
  std::optional<Started> latest_;
  std::optional<SkillId> last_skill_;
  /// It may outlast its cast, whose request this is.
  std::optional<Gesture> gesture_;
  std::uint32_t gesture_request_ = 0;
};

}  // namespace fray::client
