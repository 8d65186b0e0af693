// Death, revival and respawn: what dying ends, and where and when an entity comes back.
#pragma once

#include <optional>

#include "world/notes.hpp"
#include "world/threats.hpp"
#include "world/vehicles.hpp"

namespace fray {

class Lives {
 public:
  struct Home {
    Area area;
    double yaw = 0;
    std::optional<Millis> respawn;
  };

  Lives(Context& context, Stats& stats, Bodies& bodies, Sides& sides, Effects& effects, Books& books, Threats& threats,
        Notes& notes, Vehicles& vehicles)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        sides_(sides),
        effects_(effects),
        books_(books),
        threats_(threats),
        notes_(notes),
        vehicles_(vehicles) {}

  void add(EntityId entity, const Home& home) { lives_.add(entity, {home}); }
  Home& home(EntityId entity) { return lives_[entity].home; }

  /// The next death of this step whose entity has not been laid down, or revived meanwhile.
  std::optional<Death> next_death();
  void end_step() { settled_ = 0; }

  void lay_down(EntityId entity);
  /// Where it lies, with that part of its health and resources.
  void revive(EntityId entity, double part);
  void on_respawn(const Timer& timer);

  void visit_state(auto& visit) { visit(lives_, settled_); }

 private:
  struct Life {
    Home home;
    std::uint32_t number = 0;
    /// Its deaths that a revival undid before next_death() reached them.
    std::uint32_t undone = 0;
  };

  Context& context_;
  Stats& stats_;
  Bodies& bodies_;
  Sides& sides_;
  Effects& effects_;
  Books& books_;
  Threats& threats_;
  Notes& notes_;
  Vehicles& vehicles_;
  PerEntity<Life> lives_;
  std::size_t settled_ = 0;
};

}  // namespace fray
