// Stands in for one player's client: it walks where it is told, and its commands may travel over a slow link.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <fray/combat/random.hpp>
#include <fray/scene/scene.hpp>

namespace fray::workbench {

struct Lag {
  Millis delay{};
  Millis jitter{};
  /// Added to each stamp.
  Millis ahead{};
};

/// Its entity must exist for every call.
class Puppet {
 public:
  Puppet(Scene& scene, EntityId entity, std::uint64_t seed) : scene_(scene), entity_(entity), random_(seed) {}

  /// From either of these on, its commands are stamped.
  void lag(const Lag& lag) { lag_ = lag; }
  void stall(Millis time);

  void send(Command command) { send(std::move(command), scene_.world().now()); }
  void turn(double yaw);
  /// Throws std::invalid_argument if there is no way there.
  void head_for(Vec3 goal);
  void stop();
  /// Stops, and jumps that way at full speed, or straight up. With no `lift` it steps off a ledge.
  void jump(std::optional<double> yaw, bool lift);

  /// Whether it has somewhere to go, or a command on its way.
  bool busy() const { return goal_ || !link_.empty(); }
  Time next_arrival() const;
  /// Walks until `time`, and submits what has arrived by then. The scene's next step must be to that time.
  void advance(Time time);

 private:
  struct Packet {
    Time arrival;
    Command command;
  };

  void send(Command command, Time time);
  void report(bool stop, Time time);
  void stride(Time time);
  /// Takes the scene's word for where it is, if that has been changed for it. Returns whether so.
  bool catch_up();
  const Handling& handling() const;
  bool plan(Vec3 goal);
  std::vector<EntityId> hit_list(const Cast& cast) const;

  Scene& scene_;
  EntityId entity_;
  Random random_;

  std::optional<Lag> lag_;
  Time stalled_until_;
  std::deque<Packet> link_;

  /// Where it believes that its body is, and in which epoch.
  Pose pose_;
  std::optional<std::uint32_t> epoch_;
  /// Of its last stride, in metres a second.
  double speed_ = 0;
  std::optional<Vec3> goal_;
  std::deque<Vec3> corners_;
};

}  // namespace fray::workbench
