// All of a shard but its sockets and its clock: the scenes of a game, and the sessions of the players in them.
//
// It turns frames into commands, steps the scenes, and turns their events into frames. A character is in the world
// at most once, and is saved when it leaves, at intervals, and on shutting down. A frame that breaks the protocol
// ends only its sender's session, with a reason. A character whose connection just ends stays for a grace period, in
// which its client may resume. docs/shard.md has the rules, docs/services.md those of calls and grants, docs/travel.md
// those of instances, and docs/world.md those of hosts that share a store.
//
// A running scene has a number that no other ever gets. Those that the Host begins with count from 0, in the game's
// order. Each has its own time, from 0.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/replication/shedding.hpp>
#include <fray/scene/scene.hpp>
#include <fray/store/store_queue.hpp>

namespace fray {

/// The caller's number for a connection. None is used twice.
enum class PeerId : std::uint64_t {};

using Date = std::chrono::sys_time<Millis>;

class Assets;

class Host {
 public:
  /// The parts of step(), in order. All but the last come only when some scene is due.
  enum class Phase : std::uint8_t { scenes, sending, saves, logins };

  /// What one step of a scene took. The first three make up its share of Phase::scenes.
  struct Cost {
    std::chrono::nanoseconds rules{};
    std::chrono::nanoseconds views{};
    std::chrono::nanoseconds frames{};
    std::chrono::nanoseconds sending{};
  };

  /// How a journey of one player, or of a vehicle's riders, ended.
  struct Travelled {
    /// The key of the scene that they were bound for.
    std::string_view scene;
    std::size_t players = 0;
    /// None if they went.
    std::optional<Stay::Reason> refusal;
    /// They went to another shard.
    bool handed_over = false;
  };

  /// What a hello says of itself.
  struct Claimant {
    struct Ticket {
      std::string id;
      Date expires;
    };

    std::string character;
    std::string scene;
    std::string archetype;
    std::string credential;
    /// For vet() to set, if the credential is good only once. The character remembers it, whichever shard it is on.
    std::optional<Ticket> ticket;
  };

  struct Outgoing {
    PeerId peer{};
    std::string_view frame;
  };

  /// Its calls come on the thread that called the Host. They may read the Host, but not change it.
  class Handler {
   public:
    virtual ~Handler() = default;

    virtual void send(PeerId peer, std::string_view frame) = 0;
    /// The frames of a scene's step, for a caller that can send them together at less cost.
    virtual void send_all(std::span<const Outgoing> frames) {
      for (const Outgoing& each : frames) send(each.peer, each.frame);
    }
    /// The Host has ended the session, and has told the peer why in a last frame. `reason` is for the operator: it
    /// may quote the peer, and may say more than the peer was told.
    virtual void dismiss(PeerId peer, std::string_view reason) = 0;
    /// A scene has stepped, and its frames have been sent.
    virtual void stepped(std::size_t scene, const Events& events) = 0;
    /// For instances alone: before anybody is in one, and just before it is destroyed.
    virtual void scene_began(std::size_t /*scene*/) {}
    virtual void scene_ended(std::size_t /*scene*/) {}
    virtual void travelled(const Travelled& /*travelled*/) {}
    /// The peer has logged out, fallen silent or been sent onward, and the Host has done with its connection.
    virtual void hang_up(PeerId /*peer*/) {}
    /// For a caller that times them, since the Host reads no clock.
    virtual void began(Phase /*phase*/) {}

    /// Returns why a login may not go on to the game's `admit`, if it may not. It may change the scene and archetype.
    virtual std::optional<std::string> vet(Claimant& /*claimant*/) { return std::nullopt; }

    /// Returns whether anybody provides the service, who then owes a reply(). If not, the call fails at once.
    /// No two of a Host's calls have one id.
    virtual bool call(const ServiceCall& /*call*/) { return false; }
    /// Comes once for each grant(). For `given` and `repeated`, the store has by then written a save with the key.
    virtual void receipt(std::uint64_t /*request*/, const Receipt& /*receipt*/) {}
  };

  /// docs/limits.md explains each.
  struct Limits {
    std::size_t players = std::numeric_limits<std::size_t>::max();
    /// Commands a second from one connection, and how many may come at once.
    double rate = 250;
    double burst = 3000;
    /// Of a hit list, or of a list in a hello.
    std::size_t list = 64;
    Millis hello_time{10'000};
    Millis join_time{300'000};
  };

  struct Settings {
    std::uint64_t seed = 0;
    /// Null to keep nothing. It must outlive the Host.
    StoreQueue* store = nullptr;
    Millis save_every{30'000};
    /// How long a character stays in its scene once its connection has ended with no logout.
    Millis grace{60'000};
    /// A player's connection counts as ended once nothing has come on it for this long; none for never.
    std::optional<Millis> idle_time;
    Limits limits;

    /// The keys of those to host, of which one at least is not instanced; none for all.
    std::vector<std::string> scenes;
    /// With more than one, scenes step side by side, and so do their Logics and watchers. The results are the same.
    std::size_t threads = 1;
    /// Read for cost() alone, from any of those threads. With none, all costs are 0.
    std::chrono::nanoseconds (*stopwatch)() = nullptr;
  };

  /// New content for every scene. Making and destroying it are the slow parts of a reload, and any thread may do them.
  class Reload {
   public:
    /// `running` is the Host's game, or a copy, and `loaded` is from load_game(). Throws ContentError with all that
    /// cannot change without a restart. It prepares for so many `scenes`, and leaves any more to reload().
    Reload(const Game& running, Game loaded, std::size_t scenes = 0);
    Reload(Reload&& other) noexcept;
    Reload& operator=(Reload&& other) noexcept;
    ~Reload();

   private:
    friend Host;

    Game game_;
    std::unique_ptr<Assets> assets_;
    std::shared_ptr<const Game> shared_;
    std::vector<Scene::Reload> scenes_;
  };

  /// `date` is that of `Time{}`, when the scenes begin. Throws std::invalid_argument for a setting with a fault.
  Host(const Game& game, Handler& handler, const Settings& settings, Date date);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// Tells the hosts that share the store where clients reach this one: as `host:port`, and by WebSocket. Until then
  /// they send it nobody.
  void advertise(std::string address, std::string url);
  /// Logins, travellers and new instances go to a draining host only if no other will do, so that it empties.
  void set_draining(bool draining);

  /// Calls about a peer whose session has ended do nothing.
  void opened(PeerId peer);
  void received(PeerId peer, std::string_view frame);
  /// What the peer sent was not even a frame.
  void violated(PeerId peer, std::string_view reason);
  /// Tells it that the shard is full, and ends its session.
  void turn_away(PeerId peer, std::string_view reason);
  void closed(PeerId peer);

  /// These three reach their scene in its next step. A reply whose body has a fault becomes an error.
  void reply(Reply reply);
  /// For its character's scene, or if it names none for every scene. Returns false if that character is in none.
  /// This and grant() throw std::invalid_argument for a name, key or body with a fault.
  bool notify(const Notice& notice);
  /// `request` comes back with its receipt, in a later step().
  void grant(std::uint64_t request, Grant grant);

  /// Saves the characters as they are now, all or none: after a trade, call it before the next step. Returns false,
  /// having done nothing, if one is in no scene. `on_saved` runs in a later step(), once they are on disk or another
  /// shard has taken one of them, and like the handler may not change the Host. docs/saves.md has the rules.
  bool save(const std::vector<std::string>& characters, std::function<void(bool written)> on_saved = {});
  void save_all(std::function<void(bool written)> on_saved = {});

  /// As the logic's travel, in the next step. Returns false if the character is in no scene. This and open_instance()
  /// throw std::invalid_argument for a scene or an instance's name that will not do.
  bool travel(std::string_view character, const deed::Travel& travel);
  /// Begins the instance unless it is running. None if this host has its most of them.
  std::optional<std::size_t> open_instance(std::string_view scene, std::string_view instance);
  /// Its players go to its exit, and then it ends. Returns false for a scene that is no running instance.
  bool end_instance(std::size_t scene);

  /// Steps the scenes that are due. `now` must have been read after the latest frame was received.
  void step(Time now, Date date);
  Time next_step() const;
  /// Ends every session, and gives the store every character. A step() after the store's flush gives the last receipts.
  void shut_down(Time now, Date date);

  /// Between two steps, gives every scene the new content, and leaves the old in `reload`. Throws ContentError, as
  /// Scene::reload() does, and then nothing has changed. Ids last, but references to rules and scripts do not.
  void reload(Reload& reload);
  /// In every scene, until it is switched again or the Host ends. Throws std::invalid_argument if there is no such
  /// skill.
  void set_skill_enabled(std::string_view key, bool enabled);
  /// Their keys.
  std::vector<std::string> disabled_skills() const;

  const Game& game() const;
  /// The numbers of those that are running, in order.
  std::vector<std::size_t> scenes() const;
  bool has_scene(std::size_t scene) const;
  /// It passes over an instance that is ending.
  std::optional<std::size_t> find_scene(std::string_view key, std::string_view instance = {}) const;
  std::optional<std::size_t> scene_of(std::string_view character) const;
  /// All that take a number below throw std::out_of_range for one that is not running.
  Scene& scene(std::size_t scene);
  const Scene& scene(std::size_t scene) const;
  const Cost& cost(std::size_t scene) const;
  /// For a scene that costs too much. docs/overload.md says what it holds back.
  void set_shedding(std::size_t scene, Shedding shedding);
  /// With those whose connections have dropped.
  std::size_t player_count(std::size_t scene) const;
  /// Empty for an entity that is no player's.
  std::string_view character(std::size_t scene, EntityId entity) const;
  /// The bytes of a catalog, a map or the animations' index, for a caller that serves them. Null if none has that hash.
  const std::string* asset(std::uint64_t hash) const;
  std::uint64_t catalog_hash() const;
  /// Each step polls it.
  anim::Cache& animations();
  const anim::Cache& animations() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Both throw std::invalid_argument, naming the field, for one that a Host would not take.
void check(const Notice& notice, const Rules& rules);
void check(const Grant& grant, const Rules& rules);

}  // namespace fray
