// All of a shard but its sockets and its clock: every scene of a game, and the sessions of the players in them.
//
// It turns frames into commands, steps the scenes, and turns their events into frames. A character is in the world
// at most once, and is saved when it leaves, at intervals, and on shutting down. A frame that breaks the protocol
// ends only its sender's session, with a reason. A character whose connection just ends stays for a grace period, in
// which its client may resume. docs/shard.md has the rules, and docs/services.md those of calls and grants.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fray/replication/assets.hpp>
#include <fray/scene/scene.hpp>
#include <fray/store/store_queue.hpp>

namespace fray {

/// The caller's number for a connection. None is used twice.
enum class PeerId : std::uint64_t {};

using Date = std::chrono::sys_time<Millis>;

class Host {
 public:
  /// The parts of step(), in order. All but the last come once for each scene that is due.
  enum class Phase : std::uint8_t { rules, views, frames, saves, logins };

  /// What a hello says of itself.
  struct Claimant {
    std::string character;
    std::string scene;
    std::string archetype;
    std::string credential;
  };

  /// Its calls may read the Host, but not change it.
  class Handler {
   public:
    virtual ~Handler() = default;

    virtual void send(PeerId peer, std::string_view frame) = 0;
    /// The Host has ended the session, and has told the peer why in a last frame. `reason` is for the operator: it
    /// may quote the peer, and may say more than the peer was told.
    virtual void dismiss(PeerId peer, std::string_view reason) = 0;
    /// A scene, by its position in the game, has stepped and its frames have been sent.
    virtual void stepped(std::size_t scene, const Events& events) = 0;
    /// The peer has logged out or fallen silent, and the Host has done with its connection.
    virtual void hang_up(PeerId /*peer*/) {}
    /// For a caller that times them, since the Host reads no clock.
    virtual void began(Phase /*phase*/) {}

    /// Returns why a login may not go on to the game's `admit`, if it may not. It may change the scene and archetype.
    virtual std::optional<std::string> vet(Claimant& /*claimant*/) { return std::nullopt; }

    /// Returns whether anybody provides the service, who then owes a reply(). If not, the call fails at once.
    /// No two of a Host's calls have one id.
    virtual bool call(const ServiceCall& /*call*/) { return false; }
    /// Comes once for each grant(). For `given` and `repeated`, the store has by then written a save with the key.
    virtual void receipt(std::uint64_t /*ticket*/, const Receipt& /*receipt*/) {}
  };

  /// docs/limits.md explains each.
  struct Limits {
    std::size_t players = std::numeric_limits<std::size_t>::max();
    /// Commands a second from one connection, and how many may come at once.
    double rate = 250;
    double burst = 3000;
    /// Of a hit list, or of a list in a hello.
    std::size_t list = 64;
    Millis hello{10'000};
    Millis join{300'000};
  };

  struct Settings {
    std::uint64_t seed = 0;
    /// Null to keep nothing. It must outlive the Host.
    StoreQueue* store = nullptr;
    Millis save_every{30'000};
    /// How long a character stays in its scene once its connection has ended with no logout.
    Millis grace{60'000};
    /// A player's connection counts as ended once nothing has come on it for this long; none for never.
    std::optional<Millis> silence;
    Limits limits;
  };

  /// New content for every scene. Making and destroying it are the slow parts of a reload, and any thread may do them.
  class Reload {
   public:
    /// `running` is the Host's game, or a copy, and `loaded` is from load_game(). Throws ContentError with all that
    /// cannot change without a restart.
    Reload(const Game& running, Game loaded);

   private:
    friend Host;

    Game game_;
    Assets assets_;
    std::vector<Scene::Reload> scenes_;
  };

  /// `date` is that of `Time{}`, when the scenes begin.
  Host(const Game& game, Handler& handler, const Settings& settings, Date date);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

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
  /// `ticket` comes back with its receipt, in a later step().
  void grant(std::uint64_t ticket, Grant grant);

  /// Saves the characters as they are now, all or none: after a trade, call it before the next step. Returns false,
  /// having done nothing, if one is in no scene. `on_saved` runs in a later step(), once they are on disk or another
  /// shard has taken one of them, and like the handler may not change the Host. docs/saves.md has the rules.
  bool save(const std::vector<std::string>& characters, std::function<void(bool written)> on_saved = {});
  void save_all(std::function<void(bool written)> on_saved = {});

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
  std::size_t scene_count() const;
  Scene& scene(std::size_t scene);
  const Scene& scene(std::size_t scene) const;
  /// With those whose connections have dropped.
  std::size_t player_count(std::size_t scene) const;
  /// Empty for an entity that is no player's.
  std::string_view character(std::size_t scene, EntityId entity) const;
  const Assets& assets() const;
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
