// The rules of combat for one scene: a deterministic state machine with no clock, thread or socket.
//
// The same calls and the same seed give the same events. Timers fire at their own millisecond, so nothing depends on
// how often step() is called. A stale id is never followed: a command for one is dropped, and every other call but
// exists() throws std::invalid_argument.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/acting.hpp>
#include <fray/combat/events.hpp>
#include <fray/combat/motion.hpp>
#include <fray/combat/readiness.hpp>

namespace fray {

/// Knows who is near whom and who sees whom. The World keeps it up to date, and asks it for neighbours.
class Space {
 public:
  virtual ~Space() = default;

  /// Comes before anything of a spawn is done, and may refuse it by throwing std::invalid_argument.
  virtual void check_spawn(const Archetype& /*archetype*/) const {}
  virtual void add(EntityId entity, const Archetype& archetype, Vec3 at) = 0;
  virtual void remove(EntityId entity) = 0;
  virtual void move(EntityId entity, Vec3 to) = 0;
  virtual void teleport(EntityId entity, Vec3 to) = 0;
  virtual void board(EntityId rider, EntityId vehicle) = 0;
  virtual void alight(EntityId rider, Vec3 at) = 0;
  virtual void set_hidden(EntityId entity, bool hidden) = 0;
  virtual void set_party(EntityId entity, std::uint32_t party) = 0;
  /// For a Space with views: gives an entity one, and names whom it most needs in it.
  virtual void observe(EntityId /*entity*/) {}
  virtual void set_target(EntityId /*observer*/, EntityId /*target*/) {}

  /// Appends at least everyone within `radius` over the ground, counting riders as where their vehicles are.
  virtual void near(Vec3 centre, double radius, std::vector<EntityId>& found) = 0;
  virtual bool sees(EntityId observer, EntityId subject) const = 0;
  /// False only if it is certain that the subject has not been in the view since then.
  virtual bool seen_since(EntityId /*observer*/, EntityId /*subject*/, Time /*since*/) const { return true; }
  /// How much older than the latest frame the subject's place on the observer's screen can be.
  virtual Millis screen_age(EntityId /*observer*/, EntityId /*subject*/) const { return Millis{250}; }
};

/// Whom something comes from, with all that the rules need of it, so that it outlasts the entity.
struct Source {
  /// May be nobody, or no longer exist.
  EntityId entity;
  Side side;
  /// By AttributeId; null for the attributes' base values.
  std::shared_ptr<const std::vector<double>> attributes;
  /// Whose attributes those are: the entity's own, or its vehicle's.
  EntityId powered_by;
};

struct ActiveEffect {
  EffectId effect{};
  std::uint32_t rank = 1;
  /// Who applied it last.
  Source source;
  std::uint32_t stacks = 1;
  Time ends = kNever;
  Time next_tick;
  /// What it can still absorb, and how often its triggers can still fire if they are counted.
  double absorb = 0;
  std::uint32_t charges = 0;
  bool harmful = false;
  /// Given by the bearer's archetype, gear or talents.
  bool passive = false;
  /// Outdone by a stronger one. Its time runs, but it does nothing.
  bool dormant = false;
  /// Tells it from the bearer's others.
  std::uint32_t serial = 0;
};

/// A skill as one entity has it.
struct KnownSkill {
  SkillId id{};
  std::uint32_t rank = 1;
  /// At that rank, with the entity's tweaks.
  std::shared_ptr<const Skill> skill;
  bool tweaked = false;
  /// It comes with the seat, and is cast with the vehicle's attributes.
  bool mounted = false;
};

/// How an entity differs from its archetype.
struct Build {
  /// By slot; none for one that has been emptied.
  std::map<std::string, std::optional<GearId>> gear;
  std::map<TalentId, bool> talents;
  /// Each with its rank; 0 for one that has been forgotten.
  std::map<SkillId, std::uint32_t> skills;
  std::optional<std::uint32_t> level;
};

/// What an entity that is a ground area shows.
struct Zone {
  Cause cause;
  /// As in a Strike, from 0.
  std::uint32_t step = 0;
  Shape shape;
  Time ends;
};

struct Threat {
  EntityId foe;
  double amount = 0;
};

/// How an attribute comes to its value.
struct Account {
  struct Part {
    /// Such as "effect valour", "gear sword (weapon)" or "from strength".
    std::string source;
    double flat = 0;
    double percent = 0;
  };
  struct Layer {
    std::uint32_t layer = 0;
    std::vector<Part> parts;
    double result = 0;
  };

  double base = 0;
  /// Those with any part, in order.
  std::vector<Layer> layers;
  /// Within the attribute's limits.
  double value = 0;
};

/// What a client needs in order to walk. Its moves count only while they name the current epoch.
struct Control {
  /// Rises whenever the server takes over the position, which is then `pose`.
  std::uint32_t epoch = 0;
  Pose pose;
  /// Why, if the epoch began because a move was refused.
  std::optional<Refusal> correction;
  /// The entity itself or the vehicle that it drives; nobody while it cannot walk.
  EntityId body;
  double speed = 0;
  /// Rises whenever the speed changes.
  std::uint32_t speed_serial = 0;
};

/// How an entity's client has kept time. docs/time-error.md explains it.
struct Conduct {
  Millis cast_error{};
  Millis move_error{};
  double suspicion = 0;
  /// As a witness, from 0 to 1.
  double reputation = 0;
};

/// What lasts of an entity from one scene to the next. Times count from `Time{}`, the moment that it was taken.
struct Snapshot {
  std::int64_t health = 0;
  /// By ResourceId; a pool with no value is full.
  std::vector<std::optional<double>> resources;
  Cooldowns cooldowns;
  /// Without passives. Their sources keep only their attributes.
  std::vector<ActiveEffect> effects;
  Build build;

  /// Its saved properties by key, and the Rules::data_version that they are of.
  Value::Map data;
  std::uint32_t data_version = 1;
  /// The keys of the grants that it has had.
  std::set<std::string> grants;

  /// As in its Conduct.
  double suspicion = 0;
  double reputation = 0;
  Millis cast_error{};
  Millis move_error{};
};

class Logic;
struct Systems;

class World {
 public:
  /// All that it refers to must outlive the World. `hooks` may be null if no row has a script.
  struct Definition {
    const Rules& rules;
    /// If it has blockers, the World switches those of an instance of its own.
    const Terrain& terrain;
    Space& space;
    Hooks* hooks = nullptr;
    LagRules lag;
    std::uint64_t seed = 0;
    /// The cells that NPCs may search for paths in each 50 ms, between them.
    std::uint32_t path_budget = 20'000;
    Logic* logic = nullptr;
    /// By RegionId.
    std::span<const Region> regions;
    WitnessRules witnessing;
    /// As in Facts. A checkpoint holds the second.
    std::string scene;
    std::string instance;
  };

  struct Arrival {
    std::string character;
    /// None for a new character.
    std::optional<Snapshot> saved;
    /// From its Admission.
    Value pass;
  };

  struct Spawn {
    ArchetypeId archetype{};
    /// Where it respawns: a random place with ground in this area, whose centre must have some.
    Area home;
    /// Where it starts; none for a place at home.
    std::optional<Vec3> at;
    double yaw = 0;
    /// For one with a mind: the places that it walks to in turn, round and round, waiting `pause` at each. With none it
    /// stands, or if it `wanders` goes from one random place at home to the next.
    std::vector<Vec3> patrol;
    bool wanders = false;
    Millis pause{2000};
    /// In place of its archetype's.
    std::optional<Millis> respawn;
    /// A blocker with no keeper, which closes as this one comes to life and opens as it dies or goes. A keeper stands
    /// at the centre of its home and cannot be moved, and is no vehicle.
    std::optional<BlockerId> keeps;
    /// Whether it has a view, as a player does.
    bool observes = false;
    /// Whether enter() comes next. The logic then hears of its regions only once it is a character.
    bool enters = false;
    /// For a vehicle from another scene. It never respawns, and goes once it has been empty for a minute.
    bool visits = false;
  };

  explicit World(const Definition& definition);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  /// Carried out in the next step, in the order submitted.
  void submit(EntityId entity, Command command);
  /// Likewise, before the commands. Throws std::invalid_argument for a name or a value with a fault.
  void post(Input input);
  /// Advances to `now`, which never goes back. The events last until the next step.
  const Events& step(Time now);
  Time now() const;

  /// Spawning and teleporting throw std::invalid_argument for a place with no ground, and spawning for what the Space
  /// refuses. Nothing has then changed. A place inside a closed blocker gives way to the nearest beside it.
  EntityId spawn(const Spawn& spawn);
  void despawn(EntityId entity);
  void teleport(EntityId entity, Pose to);
  /// Carries out the order now, with all that it sets off. Its events come with the next step's.
  /// Throws std::invalid_argument for a deed with a fault.
  void perform(const Order& order);
  /// Sets one of the host's own attribute sources, such as an item with rolled numbers. With no modifiers, removes it.
  void set_modifiers(EntityId entity, std::uint32_t source, std::span<const Modifier> modifiers);

  /// While it is off, every new cast of it is refused, without blame. Throws std::invalid_argument if there is none.
  void set_skill_enabled(SkillId skill, bool enabled);
  const std::set<SkillId>& disabled_skills() const;

  /// Takes these in place of its Definition's, and afterwards needs nothing of the old ones. The rules must be those of
  /// a successor() of its game. It is not taped.
  void reload(const Rules& rules, Hooks* hooks, Logic* logic);

  Snapshot snapshot(EntityId entity) const;
  /// For an entity just spawned.
  void restore(EntityId entity, const Snapshot& snapshot);

  /// Makes an entity just spawned a character, and runs the logic's `create` or `load`, and `enter`. If that fails, the
  /// entity is despawned and the reason returned. Throws std::invalid_argument if the character is here already.
  std::optional<ScriptError> enter(EntityId entity, const Arrival& arrival);
  /// Runs the logic's `leave`. The caller then saves the character, and despawns it.
  void leave(EntityId entity);

  /// Despawns a vehicle that leaves for another scene. If it would respawn, a new one comes after that time.
  /// Throws std::invalid_argument for one that has no seats, or is a character.
  void send_off(EntityId vehicle);
  /// Puts a rider in a seat at once, wherever it is and whatever its side. Returns false, and does nothing, if either
  /// is dead, the seat is not free, or the rider cannot ride or does so already. Seats count from 0.
  bool seat(EntityId rider, EntityId vehicle, std::uint32_t seat);

  /// All of its state, for a new World of the same Definition to resume from. The Space keeps its own. It is not a
  /// stored format, and resume() throws std::invalid_argument only at bytes of the wrong shape.
  std::string checkpoint() const;
  void resume(std::string_view bytes);
  /// From now on, appends each call that changes it to `tape`; null to stop.
  void record(std::string* tape);
  /// Takes calls off a tape and makes them, up to and including a step, whose events it returns. Null if there is none.
  const Events* play(std::string_view& tape);

  /// What hooks are shown, for a caller that runs scripts of its own. It checks no id.
  Facts& facts();

  /// Empty in a plain scene.
  const std::string& instance() const;
  /// With this World's blockers as they are now.
  const Terrain& terrain() const;
  /// Nobody, for a blocker without one. Throws std::out_of_range for one that the terrain lacks.
  EntityId keeper(BlockerId blocker) const;
  /// Those that it is in, by id.
  std::span<const RegionId> regions_of(EntityId entity) const;

  bool exists(EntityId entity) const;
  /// The entity that has an index, or nobody.
  EntityId at_index(std::uint32_t index) const;
  /// Everyone, by index.
  std::vector<EntityId> entities() const;

  ArchetypeId archetype(EntityId entity) const;
  Pose pose(EntityId entity) const;
  /// Where it would stand if its curve ended or it left its seat now.
  Pose footing(EntityId entity) const;
  const Motion& motion(EntityId entity) const;
  const Action& action(EntityId entity) const;
  const Acting& acting(EntityId entity) const;
  /// What its observers see it play now.
  std::optional<Cue> cue(EntityId entity) const;
  std::int64_t health(EntityId entity) const;
  std::int64_t max_health(EntityId entity) const;
  double attribute(EntityId entity, AttributeId attribute) const;
  Account account(EntityId entity, AttributeId attribute) const;
  /// By ResourceId.
  std::span<const Pool> pools(EntityId entity) const;
  std::span<const ActiveEffect> effects(EntityId entity) const;
  bool hidden(EntityId entity) const;
  const Cooldowns& cooldowns(EntityId entity) const;
  /// By id.
  std::span<const KnownSkill> skills(EntityId entity) const;
  /// By slot.
  const std::map<std::string, GearId>& gear(EntityId entity) const;
  const Side& side(EntityId entity) const;
  const Diplomacy& diplomacy() const;
  /// Who summoned it, or nobody.
  EntityId owner(EntityId entity) const;
  std::uint32_t phase(EntityId entity) const;
  std::uint32_t level(EntityId entity) const;
  const Value& property(EntityId entity, PropertyId property) const;
  /// Null unless it is a ground area.
  const Zone* zone(EntityId entity) const;
  /// For an NPC: its threat list, in the order joined, and whom it fights.
  std::span<const Threat> threats(EntityId entity) const;
  EntityId victim(EntityId entity) const;
  /// By seat; nobody in a free one.
  std::span<const EntityId> riders(EntityId vehicle) const;
  const Control& control(EntityId entity) const;
  Conduct conduct(EntityId entity) const;

 private:
  std::unique_ptr<Systems> systems_;
};

}  // namespace fray
