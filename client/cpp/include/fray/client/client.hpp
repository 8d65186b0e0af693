// A player's side of the protocol: it logs in, mirrors the visible world, and walks and casts without waiting.
//
// It has no socket, clock or thread. Its caller passes it frames and the time, and sends what it has to say;
// fray::client::Transport does both over TCP or WebSocket. Whatever a Client lets through, an honest shard does not
// blame it for.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/client/assets.hpp>
#include <fray/client/entity.hpp>

namespace fray::client {

struct Login {
  /// The studio's id for the character, which is made if the shard has none by that id.
  std::string character;
  /// For a new character; empty for the first that players may be.
  std::string archetype;
  /// Empty for where the character was saved, or else the game's first.
  std::string scene;
  /// For the game's own logic to judge, such as a ticket from the studio's account service. UTF-8, at most 8 KiB.
  std::string credential;
  /// The hash at the head of the `index.fray` that the game ships, if it ships one.
  std::optional<std::uint64_t> animations;
};

/// While it is `resuming`, the world can be read as it last was, and every command is refused.
/// While it is `travelling` to another scene it is the same, but with nobody in view.
enum class Status : std::uint8_t { connecting, playing, resuming, travelling, closed };

/// The shard that a client has been sent on to. Both are empty for the one that it first connected to.
struct Destination {
  /// As `host:port`, for TCP.
  std::string address;
  /// A ws:// or wss:// URL.
  std::string url;
};

/// What a walk does at a drop that is more than a step.
enum class Ledges : std::uint8_t { stop, drop };

/// What came of asking for a cast.
struct Attempt {
  /// Why the client neither sent nor held it.
  std::optional<Refusal> refusal;
  /// Names it in its Verdict.
  std::uint32_t request = 0;
  /// It is not ready yet, and update() will send it when it is.
  bool held = false;
};

struct PlayingOptions {
  /// None for now. At another time, the entity is taken to be in its present states.
  std::optional<Time> time;
  /// The animation id of one of its parts; empty for its archetype's `animation`.
  std::string_view part;
  /// Leaves out casts, for a model whose legs play a clip of their own.
  bool legs = false;
  /// Added to the entity's yaw to choose a direction, as for a camera that has turned.
  double turn = 0;
};

/// What to show of an entity.
struct Playing {
  /// As its animation names it. It lasts as long as the scene's catalog.
  std::string_view action;
  std::uint32_t direction = 0;
  std::uint32_t frame = 0;
  /// The time in that direction's clip.
  Millis at{};
  /// A stop frame, a hit-stop or death keeps it from moving on.
  bool held = false;
  /// False while that direction or part is being fetched. `frame` and `at` are then those of the first direction of
  /// its archetype's `animation`.
  bool exact = true;
};

/// Whether the level's fixed walls bar a body from walking straight between two places on the ground; none if the game
/// cannot tell, as where the level is not loaded. It may read the Client, and must not change it.
using Witness = std::function<std::optional<bool>(Vec3 from, Vec3 to)>;

class Client {
 public:
  /// Is closed at once if the login is not UTF-8.
  explicit Client(const Login& login, std::shared_ptr<AssetCache> cache = std::make_shared<AssetCache>());
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // ---- For the transport. `local` is any steady clock, the same in every call. ----

  /// `local` must be read after the frame arrived.
  void receive(std::string_view frame, Millis local);
  /// Empty if there is nothing to send. It lasts until the next call on the client. What does not fit one frame
  /// comes in the next.
  std::string_view take_frame();
  /// Logs out: take_frame() gives what is left to say, which makes the character leave at once. Does nothing if it is
  /// closed already.
  void close(std::string_view reason);

  /// Whether the connection should be dropped, since it has long been silent or the shard has sent the client on.
  /// Ask after receiving what has come.
  bool link_dead(Millis local) const;
  /// The connection has ended, and no more of its frames will be given. The client goes on if it can, or closes.
  void dropped(std::string_view reason, Millis local);
  /// Whether to open a new connection now, to destination(). take_frame() then has what to say on it.
  bool redial(Millis local);
  const Destination& destination() const;

  // ---- For the game's loop. ----

  /// Advances the clock and the walk, and sends a held cast that is ready. Returns what happened since the last update,
  /// which lasts until the next.
  const Events& update(Millis local);
  Status status() const;
  std::string_view close_reason() const;
  const Traffic& traffic() const;
  /// Offers to answer the questions of a scene that has witnesses, or with null withdraws. update() calls it.
  void set_witness(Witness witness);

  // ---- The world. These and the commands throw std::logic_error until the client has been playing. ----

  /// It lasts until the receive() that brings the client into another.
  const SceneInfo& scene() const;
  /// After a reload, a receive() replaces it and the scene's catalog. A row that was removed keeps only its key.
  const Rules& rules() const { return scene().catalog->rules; }
  /// An action of `scene().animations`. Unless the cache has it, this asks the shard: call again until it has come.
  /// After a failure, a call a second or more later asks again.
  FetchedAction action(const anim::Entry& entry);
  /// Never ahead of the scene's own clock, and never going back within a scene.
  Time now() const;

  /// References to entities last until the next receive().
  const Entity& self() const;
  /// Everyone else in view, in no order.
  std::span<const Entity> visible() const;
  /// Null if it is neither in view nor the client's own.
  const Entity* find(EntityId entity) const;
  Pose pose(const Entity& entity) const;
  /// Entity::motion, except that the client's own jumps, falls and dashes are as it predicts them.
  Motion motion(const Entity& entity) const;
  /// None if its animation, or that part, has no action for what it is doing. The client's own entity plays what the
  /// client has begun, without waiting for the shard.
  std::optional<Playing> playing(const Entity& entity, const PlayingOptions& options = {});
  /// Nothing, if it holds nothing or the client may not know. Throws std::invalid_argument for a key that no client
  /// sees.
  const Value& property(const Entity& entity, std::string_view key) const;
  /// Who stands in one of the terrain's blockers, in view or not. Throws std::out_of_range for one that it lacks.
  EntityId keeper(BlockerId blocker) const;
  /// Those that the client's own entity is in, by id.
  std::span<const RegionId> regions() const;
  const Diplomacy& diplomacy() const;
  /// Toward the client's own entity.
  Stance stance(const Entity& entity) const { return diplomacy().stance(self().side, entity.side); }
  /// Whether a step of the client's own that affects such entities could select this one, wherever it is.
  bool affects(Step::Affects kind, const Entity& entity) const;

  /// What it can cast now, by id, each at its rank and with its tweaks. They last until the next receive().
  std::span<const KnownSkill> skills() const;
  /// Null if it is not one of those.
  const Skill* skill(SkillId id) const;
  /// By slot.
  const std::map<std::string, GearId>& gear() const;
  double attribute(AttributeId attribute) const;

  /// These four count the casts that are still unanswered. The cooldowns of triggers stay with the server.
  double resource(ResourceId resource) const;
  const Cooldowns& cooldowns() const;
  /// By its charges, its group, the global cooldown and any lockout.
  Time ready_at(SkillId id) const;
  std::uint32_t charges(SkillId id) const;
  /// Whether the skill is a toggle that is on, so that casting it would switch it off.
  bool toggled(SkillId id) const;

  // ---- Commands. ----

  /// What walk() moves: the client's own entity or the vehicle that it drives; nobody while it cannot walk.
  EntityId body() const;
  /// Walks straight to each point in turn, sliding along walls. It stops at the last, where it can get no further,
  /// or when the shard takes over its position. Points that are not finite are left out.
  /// A walk that is asked for on a jump or a dash of its own begins where that ends.
  void walk(std::vector<Vec3> route, Ledges ledges = Ledges::stop);
  /// Jumps at a velocity over the ground, cut to its speed, or with none the way that it is walking. Its walk goes on
  /// from where it lands. Returns false if it cannot jump now.
  bool jump(std::optional<Vec3> velocity = {});
  void stop();
  bool walking() const;
  /// Turns on the spot, which stops a walk, or in a seat aims as far as the seat allows. It does nothing while the
  /// client cannot turn, or for a yaw that is not finite.
  void face(double yaw);

  /// Why the shard would refuse the cast now, as far as the client can tell.
  std::optional<Refusal> check(const Cast& cast) const;
  /// Stamps and sends it, unless check() objects. It stops walking if the skill needs that, and if the client selects
  /// the skill's hits and none are given, lists those in the shape.
  /// A dash, a rush or a blink is made without waiting for the shard.
  ///
  /// A cast that is only early, by up to Rules::input_queue, is held instead. Any cast that is sent or held replaces
  /// it.
  Attempt cast(Cast cast);
  /// Whether the cast time or channel of its latest cast is still running, as far as the client knows.
  bool casting() const;

  /// These three return the request that their Verdict will name. Seats count from 0, where content and Lua count
  /// from 1.
  std::uint32_t board(EntityId vehicle, std::optional<std::uint32_t> seat = {});
  std::uint32_t alight();
  /// Fills one of the slots of the vehicle that it rides, or empties it. `slot` is its position in the archetype's
  /// `slots`, from 0.
  std::uint32_t fit(std::uint32_t slot, std::optional<GearId> part);
  /// Sends one of the game's own messages, and returns the request that its Verdict will name. One with a fault, or of
  /// over 12 KiB, is answered as `bad_value` without being sent.
  std::uint32_t send(std::string_view name, Value body = {});
  /// Keeps an entity in view ahead of nearer ones.
  void set_target(EntityId entity);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fray::client
