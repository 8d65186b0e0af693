// One running scene of a game: its rules, its scripts and who sees whom.
//
// It is a deterministic state machine, with no socket, clock, thread or disk: the same calls and seed give the same
// events. The shard, the simulator and a studio's own program all drive this class.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/aoi/interest.hpp>
#include <fray/combat/world.hpp>
#include <fray/content/game.hpp>

namespace fray {

namespace recording {
class Recorder;
}  // namespace recording

class Scene {
 public:
  struct Options {
    /// Empty for the game's default scene.
    std::string name;
    std::uint64_t seed = 0;
    /// From checkpoint(), in place of the seed and the scene's own spawns. It is read only by the constructor.
    std::string_view checkpoint;
    /// The name of this instance, for an instanced scene. A checkpoint has its own.
    std::string instance;
  };

  struct Join {
    ArchetypeId archetype{};
    /// As for spawn_player().
    std::optional<Pose> at;
    World::Arrival arrival;
  };

  struct Joined {
    /// Nobody if there is an error.
    EntityId player;
    std::optional<ScriptError> error;
  };

  struct Ride {
    ArchetypeId vehicle{};
    /// From 0, where content and Lua count from 1.
    std::uint32_t seat = 0;
  };

  /// What is saved of a character.
  struct Likeness {
    ArchetypeId archetype{};
    Pose footing;
    Snapshot snapshot;
    std::optional<Ride> ride;
  };

  /// All that travels together. Summons go as at a logout, and riders that are no characters are set down.
  struct Company {
    struct Member {
      EntityId player;
      /// From 0. None for one on foot, or that is the vehicle.
      std::optional<std::uint32_t> seat;
    };

    /// The vehicle; nobody for one on foot.
    EntityId carrier;
    /// Only if the vehicle is not itself a character. One that is comes first among the players.
    std::optional<Likeness> vehicle;
    /// Its characters, by seat. With none, nothing is to travel.
    std::vector<Member> players;
  };

  /// New content for one scene. Making and destroying it are the slow parts of a reload, and any thread may do them.
  class Reload {
   public:
    /// `game` is a successor() of the scene's.
    explicit Reload(std::shared_ptr<const Game> game);

   private:
    friend Scene;

    std::shared_ptr<const Game> game_;
    std::unique_ptr<lua::Runtime> scripts_;
  };

  /// Begins with the scene's own spawns, and needs nothing of `game` afterwards.
  /// Throws std::invalid_argument if there is no such scene.
  Scene(const Game& game, const Options& options);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  /// An entity with no view, which respawns where it began.
  /// Throws std::invalid_argument for an unknown archetype, a place with no ground, or a vehicle that would not fit a
  /// view with every seat taken.
  EntityId spawn(std::string_view archetype, Vec3 at, double yaw = 0);
  /// An entity with a view, which respawns at its archetype's start. It begins there too, unless `at` has ground.
  EntityId spawn_player(ArchetypeId archetype, std::optional<Pose> at = {});

  /// Spawns a player as a character, by way of the logic's `create` or `load`, and `enter`.
  Joined join(const Join& join);
  /// Runs the logic's `leave`, and despawns the player. Returns what it was in between.
  Likeness leave(EntityId player);
  Likeness likeness(EntityId player) const;

  /// Whoever would travel with the entity, itself included.
  Company company(EntityId entity) const;
  /// As World::send_off(), and returns what it was. Its riders are set down, unless they have left already.
  Likeness send_off(EntityId vehicle);
  /// Spawns a vehicle from another scene, at a start unless `at` has ground. It never respawns, and goes once it has
  /// been empty for a minute. Throws std::invalid_argument, with nothing changed, unless it fits().
  EntityId bring(const Likeness& vehicle, std::optional<Pose> at = {});
  /// As World::seat(). Seats count from 0.
  bool seat(EntityId player, EntityId vehicle, std::uint32_t seat);

  /// Carried out in the next step, in the order submitted.
  void submit(EntityId entity, Command command);
  /// Likewise, before the commands. Throws std::invalid_argument for a name or a value with a fault.
  void post(Input input);

  /// Advances by one tick. The events last until the next step.
  const Events& step();
  /// Advances to `now`, however far that is. `before_views` is for a caller that times the rules and the views apart.
  const Events& step(Time now, const std::function<void()>& before_views = {});

  /// Between two steps, gives each scene the content of its Reload, which is left holding the old. Throws ContentError,
  /// and changes no scene, if the content follows another game or some GameState cannot be carried over.
  static void reload(std::span<Scene* const> scenes, std::span<Reload> reloads);
  void reload(Reload& reload);

  /// All of its state, for the same game and build. Whatever a Logic in C++ keeps for itself is not in it.
  std::string checkpoint() const;
  /// As World::play().
  const Events* play(std::string_view& tape);
  /// Has the one watcher called at the end of each step, and of each reload. A Recorder is not that watcher.
  void watch(std::function<void(const Events&)> stepped, std::function<void()> reloaded = {});

  World& world();
  const World& world() const;
  /// An entity's id there is its EntityId::index().
  const aoi::Interest& interest() const;
  const SceneDefinition& definition() const;
  /// Empty in a plain scene.
  const std::string& instance() const;

  /// A reload replaces these three.
  const std::shared_ptr<const Game>& game() const;
  const Rules& rules() const;
  lua::Runtime& scripts();

 private:
  friend recording::Recorder;

  bool recorded() const;
  /// As watch(), and called first.
  void record(std::function<void(const Events&)> stepped, std::function<void()> reloaded);

  struct State;
  std::unique_ptr<State> state_;
};

/// Whether the scene's views can hold the vehicle with every seat taken.
bool fits(const Game& game, const SceneDefinition& scene, ArchetypeId vehicle);

}  // namespace fray
