// The subcommands, each with the options that flags/ fills in. They return the exit status, and throw at bad input.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <fray/anim_import/import.hpp>
#include <fray/bots/swarm.hpp>
#include <fray/content/game.hpp>
#include <fray/logging/output.hpp>
#include <fray/map/load.hpp>
#include <fray/map_import/import.hpp>
#include <fray/shard/shard.hpp>
#include <fray/sim/netcheck.hpp>
#include <fray/ticket/ticket.hpp>
#include <fray/workbench/dps.hpp>

namespace fray::cli {

/// Exit statuses, beside 0 for done.
inline constexpr int kBadInput = 1;
inline constexpr int kWrongUsage = 2;

/// A flag or an argument is missing or malformed.
struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

enum class Format : std::uint8_t { text, json };

struct LinkOptions {
  /// But for the trace.
  link::Conditions conditions;
  /// A file; empty for none.
  std::string trace;

  /// Throws for a bad trace, or conditions that cannot be.
  link::Conditions load() const;
};

struct ServeOptions {
  std::string game;
  std::string listen = "127.0.0.1:7777";
  std::string http = "127.0.0.1:8080";
  /// Empty to keep no characters.
  std::string data;
  double save_every = 30;
  double grace = 60;
  /// Each is NAME=URL.
  std::vector<std::string> services;
  /// Empty to serve the admin routes at `http`.
  std::string admin;
  std::optional<std::filesystem::path> admin_token_file;
  bool watch = false;
  std::optional<double> anim_cache_mb;
  std::optional<std::filesystem::path> combat_log;
  std::optional<std::filesystem::path> record;
  Millis record_for{300'000};
  /// None for a random one.
  std::optional<std::uint64_t> seed;
  /// None to run until stopped.
  std::optional<double> seconds;

  Shard::Tickets tickets;
  bool public_without_tickets = false;
  std::filesystem::path tls_cert;
  std::filesystem::path tls_key;
  net::Limits network = Shard::Settings{}.network;
  Host::Limits limits = Shard::Settings{}.limits;
  Millis idle_time{30'000};

  std::size_t threads = 1;
  /// Empty for all.
  std::vector<std::string> scenes;
  /// Empty for `listen`.
  std::string advertise;
  std::optional<std::string> advertise_url;
  double lease = 30;
  bool agones = false;
  double retire_time = 3600;

  logging::Format log_format = logging::Format::text;
  logging::Level log_level = logging::Level::info;
  /// About these options, to be logged at the start.
  std::vector<std::string> warnings;
};
int serve(const ServeOptions& options, Format format);
int demo(ServeOptions options, const bots::Swarm::Settings& bots, const LinkOptions& link, Format format);

struct TicketOptions {
  ticket::Claims claims;
  std::filesystem::path key;
  std::string audience{ticket::kDefaultAudience};
  std::uint64_t seconds = 60;
};
int print_ticket(const TicketOptions& options, Format format);
std::optional<std::string> ticket_key_in_environment();
/// From the file, or if that is empty from the environment.
std::optional<ticket::Key> signing_key(const std::filesystem::path& file);
std::string ticket_for(const ticket::Key& key, const ticket::Claims& claims, const ticket::Terms& terms);

struct BotsOptions {
  bool tls = false;
  std::filesystem::path tls_ca;
  std::filesystem::path ticket_key;
  std::string audience{ticket::kDefaultAudience};
  std::string connect = "127.0.0.1:7777";
  bool websocket = false;
  double seconds = 30;
  bots::Swarm::Settings swarm{.count = 10, .name = ""};
  LinkOptions link;
};
int run_bots(BotsOptions options, Format format);

struct CheckOptions {
  std::string game;
  /// The folder of an earlier version.
  std::optional<std::string> against;
};
int check(const CheckOptions& options, Format format);

int new_game(const std::string& folder, Format format);

struct TestOptions {
  std::string game;
  std::string filter;
  bool log = false;
};
int test(const TestOptions& options, Format format);

struct DpsOptions {
  std::string game;
  /// But for what the fields below say.
  workbench::Trial trial;
  /// Each `slot=gear` or `gear`, and `skill=rank`.
  std::vector<std::string> gear;
  std::vector<std::string> ranks;
  double seconds = 60;
  double health_percent = 100;
  std::string chart;
  bool log = false;
};
int dps(const DpsOptions& options, Format format);

struct SimOptions {
  /// Each is SERVICE=JSON.
  std::vector<std::string> answers;
  bool log = false;
  std::optional<double> anim_cache_mb;
  std::string game;
  double seconds = 60;
  bots::Swarm::Settings swarm{.count = 50};
  /// A file; empty for none.
  std::string record;
  bool faults = false;
  /// 0 for never.
  Millis swap_vm_every{};
  /// How many to run, from the swarm's own up.
  std::uint64_t seeds = 1;
};
int simulate(const SimOptions& options, Format format);

struct NetcheckOptions {
  std::string game;
  /// But for what the fields below say.
  sim::Netcheck settings;
  LinkOptions link;
  /// None for the trace's length, or with no trace the settings' own.
  std::optional<double> seconds;
  /// 0 for the scene's.
  Millis window{};
  std::string chart;
};
int netcheck(const NetcheckOptions& options, Format format);

struct ReplayOptions {
  std::string file;
  /// Empty for the folder that the recording names.
  std::string game;
  bool log = false;
};
int replay(const ReplayOptions& options, Format format);

struct MapOptions {
  std::string file;
  map::Options load;
  std::string scenarios;
  /// X, Y and Z.
  std::vector<double> from;
  std::vector<double> to;
  /// Where to draw it. Empty for no picture.
  std::string svg;
};
int show_map(const MapOptions& options, Format format);
int find_paths(const MapOptions& options, Format format);

struct MapImportOptions {
  std::string file;
  /// Empty for beside the level.
  std::string out;
  map_import::Settings settings;
};
int import_map(const MapImportOptions& options, Format format);

struct AnimOptions {
  /// To show: a source, or an archive's folder.
  std::string file;
  /// Empty for all.
  std::string clip;
  std::string svg;
  anim_import::Import import;
  std::string out;
};
int show_animations(const AnimOptions& options, Format format);
int import_animations(const AnimOptions& options, Format format);

/// Puts the command line's size of the animation cache, if it gives one, in place of the game's.
inline Game with_cache(Game game, std::optional<double> mebibytes) {
  if (mebibytes) game.animation_cache.line = std::llround(*mebibytes * (1 << 20));
  return game;
}

inline Millis to_millis(double seconds) {
  return std::chrono::round<Millis>(std::chrono::duration<double>{seconds});
}

}  // namespace fray::cli
