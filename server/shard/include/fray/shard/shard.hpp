// The shard: a Host with sockets, a clock, a store and HTTP around it. It logs to spdlog's default logger.
//
// One thread does everything but the slow work: that of the store and of services, reading animations and content, and
// writing the admin routes' answers. More may help it to step the scenes. Each tick reads what has arrived, steps the
// scenes that are due, and writes each client at most one frame of play.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fray/net/network.hpp>
#include <fray/session/host.hpp>

namespace fray {

class Shard {
 public:
  /// docs/tickets.md is the guide.
  struct Tickets {
    /// A key's file, or a folder of them; empty to use `key`.
    std::filesystem::path keys;
    std::string key;
    std::string audience = "fray";
  };

  struct Settings {
    /// For clients on TCP.
    net::Address listen;
    /// For clients on WebSocket, and for the pages and metrics.
    net::Address http;
    /// The store's folder or URL, as for open_store(); none to keep no characters.
    std::optional<std::filesystem::path> data;
    Millis save_every{30'000};
    /// The files served under `/`; none for no page.
    std::optional<std::filesystem::path> pages;
    /// What a request to the admin routes must show: 16 to 512 visible ASCII characters. None turns them off.
    std::optional<std::string> admin_token;
    /// An address for the admin routes, the dashboard and the metrics, which `http` then does not serve.
    std::optional<net::Address> admin;
    /// For a demo: with a token set, pages on this machine may use /inspect, which does not ask for it.
    bool inspectable = false;
    std::uint64_t seed = 0;
    /// A file that every cast, hit and refusal is explained in. The tick writes it, so it is for a test shard.
    std::optional<std::filesystem::path> combat_log;
    /// These are as in Host::Settings.
    Millis grace{60'000};
    std::optional<Millis> idle_time{30'000};
    /// A folder for recordings, and how much of each scene's past is kept for them; none to record nothing.
    std::optional<std::filesystem::path> recordings;
    Millis record_for{300'000};
    /// Gives the game anew for each reload, on another thread. By default it is load_game() of the game's folder.
    std::function<Game()> load;
    /// A folder whose tables and scripts set off a reload when they change.
    std::optional<std::filesystem::path> watch;

    /// With none, anyone may log in as any character, unless the game's logic says otherwise.
    std::optional<Tickets> tickets;
    /// Without tickets, `listen` and `http` must be on loopback unless this is set.
    bool public_without_tickets = false;
    /// For all of its addresses.
    std::optional<net::Tls> tls;
    net::Limits network{.max_connections = 10'000, .max_per_address = 64};
    Host::Limits limits{.players = 5000};

    /// How many step the scenes, counting the one that calls tick().
    std::size_t threads = 1;
    /// The keys of those that this shard runs; empty for all of the game's.
    std::vector<std::string> scenes;
    /// Where other shards send players to reach this one: over TCP, and at a `ws://` or `wss://` URL. By default they
    /// are `listen` and `http` as bound, so a shard on a shared store that listens on every address needs both.
    std::optional<net::Address> advertise;
    std::optional<std::string> advertise_url;
    /// On a shared store, for how long its characters stay its own once it has fallen silent.
    Millis lease{30'000};
  };

  /// As of the end of the latest tick.
  struct Vitals {
    /// It stops rising when the shard hangs.
    std::uint64_t ticks = 0;
    /// What /readyz says. It is false until the first tick, and from the start of shut_down().
    bool ready = false;
    /// In all scenes, with those whose connections have dropped.
    std::size_t players = 0;
  };

  /// Runs inside a tick, so it must not block. It, or any thread that it hands the call to, answers with reply().
  /// If it throws a std::exception, the call fails.
  using Service = std::function<void(const ServiceCall&)>;
  /// Runs inside a tick or shut_down(), and must neither block nor throw.
  using OnReceipt = std::function<void(const Receipt&)>;

  /// Opens the store and listens. Throws std::runtime_error naming the folder or address that will not do, and
  /// std::invalid_argument for such a token, an address beyond loopback with no tickets, or an advertised one that no
  /// client could dial.
  Shard(const Game& game, const Settings& settings);
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;
  ~Shard();

  /// With the ports that were chosen for port 0.
  net::Address listen_address() const;
  net::Address http_address() const;
  /// The same as http_address(), unless the settings gave another.
  net::Address admin_address() const;
  Host& host();

  // ---- Services. docs/services.md is the guide. ----

  /// Both are for the ticking thread, between ticks, and throw std::invalid_argument if the name is taken.
  void provide(const std::string& name, Service service);
  /// Posts each call to the URL as JSON, from a thread of its own. Also throws for a URL that is not http or https.
  void provide_at(const std::string& name, const std::string& url);

  /// These three may be called from any thread while the Shard exists, and never wait for a tick. Each returns false,
  /// having done nothing, if 65,536 wait already or the shard has shut down.
  bool reply(Reply reply);
  /// This and grant() throw std::invalid_argument for a name, key or body with a fault.
  bool notify(Notice notice);
  /// `on_receipt` runs once: for `given` and `repeated`, only when the key is on disk. So it never runs if the shard
  /// ends before its store could write that.
  bool grant(Grant grant, OnReceipt on_receipt);

  // ---- Running. ----

  /// Waits for the next tick, and runs it.
  void tick();
  /// For any thread, and it never waits for a tick.
  Vitals vitals() const;
  /// Begins to write a recording of each scene, as shut_down() also does. Without a folder it only logs that.
  void write_recordings();
  /// Reads the ticket keys and the certificate again. It logs a failure, and keeps the old ones.
  void renew_keys();
  /// Says goodbye to every client, and returns once every character is on disk. Throws StoreError if one is not.
  void shut_down();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace fray
