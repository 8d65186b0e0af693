// The command line: every subcommand and flag. Exit status 0 is done, 1 bad input or a failed check, 2 wrong usage.
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <span>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <fray/content/game.hpp>
#include <fray/lua_ext/nearest.hpp>
#include <fray/net/network.hpp>

#include "commands.hpp"
#include "db.hpp"
#include "process.hpp"

namespace fray::cli {
namespace {

constexpr int kBadInput = 1;
constexpr int kWrongUsage = 2;
constexpr double kMaxSeconds = 1e8;
constexpr std::uint64_t kMaxBots = 100'000;
constexpr std::uint64_t kMaxSeed = std::numeric_limits<std::uint64_t>::max();
constexpr double kMaxCoordinate = 1e6;
/// In milliseconds.
constexpr std::uint64_t kMaxDelay = 10'000;
constexpr std::uint64_t kMaxPause = 86'400'000;

/// Unlike CLI::Range, it refuses NaN.
CLI::Validator between(double low, double high) {
  const auto check = [=](const std::string& text) -> std::string {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && value >= low && value <= high) return {};
    return (std::ostringstream{} << std::setprecision(15) << '"' << text << "\" is not a number from " << low << " to "
                                 << high)
        .str();
  };
  return {check, ""};
}

/// To be given to transform(). It drops leading zeros, after which CLI11 would read the number as octal.
CLI::Validator whole_between(std::uint64_t low, std::uint64_t high) {
  const auto rewrite = [=](std::string& text) -> std::string {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value < low || value > high) {
      return '"' + text + "\" is not a whole number from " + std::to_string(low) + " to " + std::to_string(high);
    }
    text = std::to_string(value);
    return {};
  };
  return {rewrite, ""};
}

std::string check_address(const std::string& text) {
  try {
    net::Address::parse(text);
    return {};
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

std::string check_service(const std::string& text) {
  const std::size_t gap = text.find('=');
  const bool named = gap != std::string::npos && gap > 0 && gap < text.find("://");
  return named ? "" : "write NAME=URL, as in accounts=http://127.0.0.1:9000/login";
}

void add_address(CLI::App& command, const std::string& flag, std::string& address, const std::string& help) {
  command.add_option(flag, address, help)->type_name("ADDR")->check(check_address);
}

void add_swarm_options(CLI::App& command, const std::string& count_flag, bots::Swarm::Settings& swarm) {
  command.add_option(count_flag, swarm.count, "How many bots")->transform(whole_between(1, kMaxBots));
  command.add_option("--scene", swarm.scene, "Their scene, if not the game's default");

  const auto set_play = [&swarm](const std::string& play) {
    swarm.play = play == "walk" ? bots::Play::walk : bots::Play::fight;
  };
  command.add_option_function<std::string>("--play", set_play, "What they do")
      ->check(CLI::IsMember({"walk", "fight"}))
      ->default_str("fight");
  const auto set_credential = [&swarm](const std::string& text) {
    swarm.credential = [text](const client::Login&) { return text; };
  };
  command.add_option_function<std::string>("--credential", set_credential, "What each gives the logic's `admit`");
  command.add_flag("--fetch-actions", swarm.fetch_actions, "They also keep fetching animation actions, at random");
}

void add_cache_option(CLI::App& command, std::optional<double>& mebibytes) {
  command.add_option("--anim-cache-mb", mebibytes, "The animation cache's line, if not the game's")
      ->check(between(0, 1'000'000));
}

CLI::Option* add_millis(CLI::App& command, const std::string& flag, Millis& time, std::uint64_t least,
                        std::uint64_t most, const std::string& help) {
  return command.add_option_function<std::uint64_t>(
                    flag, [&time](std::uint64_t given) { time = Millis{given}; }, help)
      ->type_name("MS")
      ->transform(whole_between(least, most))
      ->default_str(time > Millis{0} ? std::to_string(time.count()) : "");
}

void add_link_options(CLI::App& command, LinkOptions& options) {
  link::Conditions& link = options.conditions;
  add_millis(command, "--rtt", link.rtt, 0, kMaxDelay, "Simulated link: the round trip");
  add_millis(command, "--jitter", link.jitter, 0, kMaxDelay, "Link: each frame takes up to this much longer, each way");
  command.add_option("--trace", options.trace, "Link: a Mahimahi trace, for the way to the shard")->type_name("FILE");
  CLI::Option* stall = add_millis(command, "--stall", link.stall, 0, kMaxPause, "Link: stalls of this length");
  add_millis(command, "--stall-every", link.stall_every, 1, kMaxPause, "Link: one stall in each such span")
      ->needs(stall);
  add_millis(command, "--drop-every", link.drop_every, 1, kMaxPause,
             "Link: the connection drops once in each such span");
  CLI::Option* outage =
      add_millis(command, "--outage", link.outage, 0, kMaxPause, "Link: dead both ways, once, for this long");
  add_millis(command, "--outage-at", link.outage_at, 0, kMaxPause, "Link: when that begins")->needs(outage);
}

void add_shard_options(CLI::App& command, ServeOptions& options) {
  add_address(command, "--listen", options.listen, "For clients on TCP; port 0 picks a free port");
  add_address(command, "--http", options.http, "For clients on WebSocket, the pages and metrics");
  command.add_option("--data", options.data, "Where characters are kept: a folder, or a postgresql:// URL")
      ->type_name("STORE");
  command.add_flag("--public-without-tickets", options.public_without_tickets,
                   "Listen beyond loopback, though anyone may then log in as anyone");
  command.add_option("--save-every", options.save_every, "Seconds between saves of a character")
      ->check(between(0.01, kMaxSeconds));
  command.add_option("--grace", options.grace, "Seconds that a character stays after its connection drops")
      ->check(between(0, kMaxSeconds));
  command.add_option("--service", options.services, "Post the logic's calls to NAME to this URL; may be repeated")
      ->type_name("NAME=URL")
      ->allow_extra_args(false)
      ->default_str("")
      ->check(check_service);
  add_cache_option(command, options.anim_cache_mb);
  command.add_option("--combat-log", options.combat_log, "Explain every cast and hit in this file; for a test shard")
      ->type_name("FILE");
  command
      .add_option("--record", options.record, "Keep the last minutes, and write them here on SIGUSR1 and at the end")
      ->type_name("DIR");
  command.add_option("--record-minutes", options.record_minutes, "How many")->check(between(0.01, 1440));
  command.add_flag("--watch", options.watch, "Reload whenever a table or script is saved");
  add_address(command, "--admin", options.admin, "For the admin routes, the dashboard and metrics, in place of --http");
  command
      .add_option("--admin-token-file", options.admin_token_file,
                  "Holds the token of the admin routes; by default it is FRAY_ADMIN_TOKEN")
      ->type_name("FILE");
  command.add_option("--seed", options.seed, "For the scenes' random numbers; by default a random one")
      ->transform(whole_between(0, kMaxSeed));
  command.add_option("--seconds", options.seconds, "Stop by itself after this long")->check(between(0, kMaxSeconds));
}

void add_gate_options(CLI::App& command, ServeOptions& options) {
  command
      .add_option("--ticket-keys", options.tickets.keys,
                  "Logins need a ticket, signed by this key or one in this folder")
      ->type_name("PATH");
  command.add_option("--audience", options.tickets.audience, "What a ticket must name as its `aud`");
  CLI::Option* certificate =
      command.add_option("--tls-cert", options.tls_cert, "Speak TLS, with this certificate chain")->type_name("FILE");
  certificate->needs(
      command.add_option("--tls-key", options.tls_key, "Its key")->type_name("FILE")->needs(certificate));
}

void add_limit_options(CLI::App& command, ServeOptions& options) {
  constexpr std::uint64_t kMillion = 1'000'000;
  const auto add = [&](const std::string& flag, auto& limit, std::uint64_t least, std::uint64_t most,
                       const char* help) {
    command.add_option(flag, limit, help)->type_name("N")->transform(whole_between(least, most))->group("Limits");
  };
  add("--max-players", options.limits.players, 1, kMillion, "Characters in all scenes");
  add("--max-connections", options.network.max_connections, 1, kMillion, "Connections in all");
  add("--max-per-address", options.network.max_per_address, 1, kMillion, "Connections from one address but loopback");
  add("--max-frame", options.network.max_frame, 16'384, kMillion, "Bytes in a client's frame");
  add("--max-queued", options.network.max_queued, 262'144, 1000 * kMillion, "Bytes waiting for one client");
  add("--max-rate", options.limits.rate, 1, kMillion, "Commands a second from one client");
  add("--max-burst", options.limits.burst, 100, kMillion, "Commands from one client at once");
  add("--max-list", options.limits.list, 1, 4096, "Entries in a hit list");

  const auto add_time = [&](const std::string& flag, Millis& time, std::uint64_t least, const char* help) {
    add_millis(command, flag, time, least, kMaxPause, help)->group("Limits");
  };
  add_time("--handshake-time", options.network.patience, 100, "For TLS, a WebSocket's handshake or an HTTP request");
  add_time("--hello-time", options.limits.hello, 100, "From opening to the hello");
  add_time("--join-time", options.limits.join, 100, "From the hello to the join");
  add_time("--idle-time", options.idle, 10'000, "Of silence, before a connection counts as dropped");
}

void add_map_options(CLI::App& command, MapOptions& options) {
  command.add_option("MAP", options.file, "An imported map, or a Tiled or MovingAI file")->required();
  command.add_option("--svg", options.svg, "Draw the map from above, into this file")->type_name("FILE");
  command.add_option("--cell", options.load.cell, "Metres for one cell")->check(between(0.01, 6500));
  command.add_option("--max-step", options.load.max_step, "The greatest rise that a body walks over")
      ->check(between(0, 6500));
  command.add_option("--collision-layer", options.load.collision_layer, "The Tiled layer whose tiles are walls");
  command.add_option("--collision-property", options.load.collision_property,
                     "The Tiled tile property that makes a wall");
  command.add_option("--heights", options.load.heights, "A CSV file with a height for each cell")->type_name("FILE");
}

void add_heightmap_options(CLI::App& command, map_import::Heightmap& heightmap) {
  const auto add_pair = [&](const std::string& flag, auto& pair, const std::string& parts, const std::string& help) {
    command
        .add_option_function<std::vector<double>>(
            flag, [&pair](const auto& given) { pair = {given[0], given[1]}; }, help)
        ->type_name(parts)
        ->delimiter(',')
        ->expected(2)
        ->check(between(-kMaxCoordinate, kMaxCoordinate));
  };
  add_pair("--size", heightmap.size, "WIDTH,LENGTH",
           "Heightmap: metres from edge to edge; by default 1 m between samples");
  add_pair("--range", heightmap.range, "LOW,HIGH",
           "Heightmap: metres at black and white; by default 0,600, or -256,256 with --z-up");
  command.add_option("--columns", heightmap.columns, "Heightmap: samples in a row, if it is not square")
      ->transform(whole_between(2, 1'000'000));
  command.add_flag("--big-endian", heightmap.big_endian, "Heightmap: Unity's byte order Mac");
  command.add_flag("--flip-rows", heightmap.flip_rows,
                   "Heightmap: the last row comes first, as with Unity's Flip Vertically");
}

void add_import_options(CLI::App& command, MapImportOptions& options) {
  map_import::Settings& settings = options.settings;
  command.add_option("MESH", options.file, "An OBJ, glTF or GLB mesh, or a 16-bit heightmap (.raw, .r16)")->required();
  command.add_option("--out", options.out, "The map to write; by default MESH, ending in .fmap")->type_name("FILE");
  command.add_option("--cell", settings.cell, "Metres for one cell")->check(between(0.01, 6500));
  command.add_option("--height", settings.agent.height, "The agent's height, in metres")->check(between(0.2, 100));
  command.add_option("--radius", settings.agent.radius, "How far it keeps from walls")->check(between(0, 100));
  command.add_option("--step", settings.agent.step, "The highest ledge that it walks up")->check(between(0, 100));
  command.add_option("--slope", settings.agent.slope_degrees, "The steepest ground that it walks, in degrees")
      ->check(between(0, 85));
  command.add_flag("--left-handed", settings.axes.left_handed, "The file has Unity's axes, or with --z-up Unreal's");
  command.add_flag("--z-up", settings.axes.z_up, "The file has z up, not y");
  command.add_option("--unit", settings.axes.unit, "Metres for one unit: 0.01 for centimetres")
      ->check(between(1e-6, 1e6));
  command
      .add_option_function<std::vector<double>>(
          "--position", [&settings](const auto& at) { settings.axes.position = {at[0], at[1], at[2]}; },
          "Where the file's zero is in the level, in its own axes and units")
      ->type_name("X,Y,Z")
      ->delimiter(',')
      ->expected(3)
      ->check(between(-1e9, 1e9));
  command
      .add_option("--turn", settings.axes.turn_degrees,
                  "Degrees of yaw for the whole level: -90 for Unreal's glTF and OBJ")
      ->check(CLI::IsMember({-270, -180, -90, 0, 90, 180, 270}));
  command.add_flag("--flip-faces", settings.flip_faces, "Mesh: turn every face over");
  command.add_flag("--keep-sealed", settings.keep_sealed,
                   "Mesh: keep floors that are shut inside shapes with no bottom");
  add_heightmap_options(command, settings.heightmap);
}

void add_source_options(CLI::App& command, anim_import::ReadOptions& options) {
  command.add_option("--root", options.root, "The node whose motion is the body's, if the one found is not")
      ->type_name("NODE");
  command.add_option("--unit", options.unit, "Metres for one of the file's units; for BVH, 0.01 unless given")
      ->type_name("METRES")
      ->check(between(1e-6, 1e6));

  const auto set_up = [&options](const std::string& axis) {
    options.up = axis == "z" ? anim_import::Up::z : anim_import::Up::y;
  };
  command.add_option_function<std::string>("--up", set_up, "The file's vertical axis, if it does not say")
      ->check(CLI::IsMember({"y", "z"}));
}

/// What to say if a word stands where a subcommand should, and is none. CLI11 would only call it unexpected.
std::string unknown_subcommand(const CLI::App& app, std::span<char*> words) {
  const CLI::App* parent = &app;
  for (const std::string_view word : words) {
    const auto commands = parent->get_subcommands([](const CLI::App* /*command*/) { return true; });
    if (commands.empty() || word.starts_with('-')) break;

    std::vector<std::string_view> names;
    names.reserve(commands.size());
    for (const CLI::App* command : commands) names.emplace_back(command->get_name());

    const auto found = std::ranges::find(names, word);
    if (found == names.end()) return "there is no subcommand \"" + std::string{word} + '"' + suggestion(word, names);
    parent = commands[static_cast<std::size_t>(found - names.begin())];
  }
  return {};
}

class Program {
 public:
  Program() {
    app_.set_version_flag("--version", "fray " FRAY_VERSION);
    app_.footer("Each subcommand has --help, with an example. To begin:\n  fray demo");
    app_.require_subcommand(0, 1);
    app_.option_defaults()->always_capture_default();

    add_serve();
    add_demo();
    add_bots();
    add_ticket();
    add_check();
    add_new();
    add_test();
    add_dps();
    add_sim();
    add_netcheck();
    add_replay();
    add_map();
    add_anim();
    add_db();
  }

  int run(int argc, char** argv) {
    const std::string unknown = unknown_subcommand(app_, {argv + std::min(argc, 1), argv + argc});
    if (!unknown.empty()) {
      std::cerr << unknown << "\nRun with --help for more information.\n";
      return kWrongUsage;
    }

    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kWrongUsage;
    }
    if (chosen_) return chosen_();

    std::cerr << app_.help();
    return kWrongUsage;
  }

 private:
  CLI::App& add(CLI::App& parent, const std::string& name, const std::string& does, const std::string& example,
                const std::function<int()>& action) {
    CLI::App& command = *parent.add_subcommand(name, does);
    command.footer("Example:\n  fray " + example);
    command.add_flag_callback("--json", [this] { format_ = Format::json; }, "Print JSON, one object a line");
    command.callback([this, action] { chosen_ = action; });
    return command;
  }

  void add_serve() {
    CLI::App& command =
        add(app_, "serve", "Run a game's shard", "serve examples/arena --listen 127.0.0.1:7777 --data saves",
            [this] { return serve(serve_, format_); });
    command.add_option("GAME", serve_.game, "The game's folder")->required();
    add_shard_options(command, serve_);
    add_gate_options(command, serve_);
    add_limit_options(command, serve_);
  }

  void add_ticket() {
    CLI::App& command = add(app_, "ticket", "Sign a ticket, to try a shard without a login service",
                            "ticket ann --key keys/2026.secret", [this] { return print_ticket(ticket_, format_); });
    command.add_option("CHARACTER", ticket_.claims.character, "The character's id")->required();
    command.add_option("--key", ticket_.key, "A secret or a private key, if not FRAY_TICKET_KEY")->type_name("FILE");
    command.add_option("--audience", ticket_.audience, "The shard's --audience");
    command.add_option("--scene", ticket_.claims.scene, "Where it enters, if not where it was saved");
    command.add_option("--archetype", ticket_.claims.archetype, "What a new character is, if not the client's choice");
    command.add_option("--seconds", ticket_.seconds, "How long it is good for")->transform(whole_between(1, 600));
  }

  void add_demo() {
    CLI::App& command =
        add(app_, "demo", "Run the example game with bots, to play in a browser",
            "demo --bots 100 --http 127.0.0.1:9090", [this] { return demo(demo_, demo_bots_, demo_link_, format_); });
    command.add_option("GAME", demo_.game, "A game's folder, in place of the example");
    add_swarm_options(command, "--bots", demo_bots_);
    add_link_options(command, demo_link_);
    add_shard_options(command, demo_);
  }

  void add_bots() {
    CLI::App& command = add(app_, "bots", "Load a shard with honest clients, and report what they saw",
                            "bots --connect 127.0.0.1:7777 --count 200 --seconds 60 --play fight",
                            [this] { return run_bots(bots_, format_); });
    add_address(command, "--connect", bots_.connect, "The shard's --listen address, or with --websocket its --http");
    command.add_flag("--websocket", bots_.websocket, "Connect over WebSocket");
    command.add_flag("--tls", bots_.tls, "Connect with TLS");
    command.add_option("--tls-ca", bots_.tls_ca, "With TLS, trusting these certificates and not the system's")
        ->type_name("FILE");
    command.add_option("--ticket-key", bots_.ticket_key, "Sign each a ticket with this key, if not FRAY_TICKET_KEY")
        ->type_name("FILE");
    command.add_option("--audience", bots_.audience, "The shard's --audience");
    add_swarm_options(command, "--count", bots_.swarm);
    add_link_options(command, bots_.link);
    command.add_option("--seconds", bots_.seconds, "How long they play once all are in")
        ->check(between(0, kMaxSeconds));
    command.add_option("--name", bots_.swarm.name,
                       "Their characters are this and a number; by default new ones each run");
    command.add_option("--seed", bots_.swarm.seed, "For their choices")->transform(whole_between(0, kMaxSeed));
  }

  void add_check() {
    CLI::App& command = add(app_, "check", "Check a game's content and scripts, and list every error",
                            "check examples/arena", [this] { return check(check_, format_); });
    command.add_option("GAME", check_.game, "The game's folder")->required();
    command
        .add_option("--against", check_.against,
                    "An earlier version: also list what this one would break in saves and clients")
        ->type_name("OLD");
  }

  void add_new() {
    add(app_, "new", "Write a small starter game", "new my-game", [this] { return new_game(new_folder_, format_); })
        .add_option("DIR", new_folder_, "A folder that is empty, or not there yet")
        ->required();
  }

  void add_test() {
    CLI::App& command = add(app_, "test", "Run a game's scenarios, the Lua files in its tests/ folder",
                            "test examples/arena --filter fireball --log", [this] { return test(test_, format_); });
    command.add_option("GAME", test_.game, "The game's folder")->required();
    command.add_option("--filter", test_.filter, "Only the tests with this in their name or their file's");
    command.add_flag("--log", test_.log, "Print every test's explained combat log, whole");
  }

  void add_dps() {
    CLI::App& command =
        add(app_, "dps", "Measure a rotation's damage over many seeds",
            "dps examples/arena --archetype mage --rotation flame_patch,fireball --target ogre --chart mage.svg",
            [this] { return dps(dps_, format_); });
    const auto add_list = [&](const std::string& flag, std::vector<std::string>& list, const std::string& form,
                              const std::string& help) {
      command.add_option(flag, list, help)->type_name(form)->delimiter(',')->allow_extra_args(false)->default_str("");
    };

    workbench::Trial& trial = dps_.trial;
    command.add_option("GAME", dps_.game, "The game's folder")->required();
    command.add_option("--archetype", trial.archetype, "Who casts; by default the first that a client may play");
    add_list(
        "--rotation", trial.rotation, "A,B,C",
        "It casts the first that it can; SKILL:EFFECT only while that effect is missing. By default, all that harm");
    command.add_flag("--sequence", trial.sequence, "Cast the rotation in strict order, waiting for each");
    add_list("--gear", dps_.gear, "SLOT=GEAR,...", "Gear to wear; SLOT= empties a slot");
    add_list("--talents", trial.talents, "A,B", "Talents to take");
    add_list("--rank", dps_.ranks, "SKILL=N,...", "Skills to have at a rank");

    command.add_option("--target", trial.target, "An archetype; by default one with the attributes' base values");
    command.add_option("--targets", trial.targets, "How many, standing together")->transform(whole_between(1, 64));
    command.add_option("--distance", trial.distance, "Metres to the target's edge")->check(between(0, 200));
    command.add_option("--health", dps_.health_percent, "The percentage of its health that it is held at")
        ->check(between(1, 100));

    command.add_option("--seconds", dps_.seconds, "The length of each run")->check(between(0.001, 3600));
    command.add_option("--seeds", trial.seeds, "How many runs")->transform(whole_between(1, 100'000));
    command.add_option("--seed", trial.first_seed, "That of the first run")->transform(whole_between(0, kMaxSeed));
    command.add_option("--chart", dps_.chart, "Also draw the result in this SVG file")->type_name("FILE");
    command.add_flag("--log", dps_.log, "Explain every cast and hit of the first run, on standard error");
  }

  void add_sim() {
    CLI::App& command =
        add(app_, "sim", "Play a scene with bots in simulated time, checking invariants",
            "sim examples/arena --bots 60 --seconds 300 --seed 7", [this] { return simulate(sim_, format_); });
    command.add_option("GAME", sim_.game, "The game's folder")->required();
    add_swarm_options(command, "--bots", sim_.swarm);
    command.add_option("--seconds", sim_.seconds, "Of simulated time, once all are in")->check(between(0, kMaxSeconds));
    command.add_option("--record", sim_.record, "A file to write a recording to, for `fray replay`");
    command.add_option("--answer", sim_.answers, "Answer each call to a service with this; may be repeated")
        ->type_name("SERVICE=JSON")
        ->allow_extra_args(false)
        ->default_str("");
    add_cache_option(command, sim_.anim_cache_mb);
    command.add_flag("--log", sim_.log, "Explain every cast and hit, on standard error");
    command.add_flag("--faults", sim_.faults,
                     "Add lag, stalls, drops, sleeps, relogs and the like, as the seed decides");
    add_millis(command, "--swap-vm-every", sim_.swap_vm_every, 1, kMaxPause,
               "Move the scripts to a fresh Lua VM this often, which must not change the hash");
    command.add_option("--seed", sim_.swarm.seed, "The same seed gives the same hash")
        ->transform(whole_between(0, kMaxSeed));
    command.add_option("--seeds", sim_.seeds, "Run this many seeds, from --seed up")
        ->transform(whole_between(1, 1'000'000))
        ->excludes("--record");
  }

  void add_netcheck() {
    CLI::App& command = add(app_, "netcheck", "Measure what a link costs one player who runs and casts flat out",
                            "netcheck examples/arena --rtt 150 --jitter 50 --stall 2500 --chart lag.svg",
                            [this] { return netcheck(netcheck_, format_); });
    sim::Netcheck& settings = netcheck_.settings;
    command.add_option("GAME", netcheck_.game, "The game's folder")->required();
    command.add_option("--seconds", netcheck_.seconds, "Of simulated time; by default the trace's length, or 60")
        ->check(between(0.001, kMaxPause / 1000.0));
    add_link_options(command, netcheck_.link);
    command.add_option("--speed", settings.speed, "Above 1, a cheat whose clock runs this many times as fast")
        ->check(between(0.01, 100));
    add_millis(command, "--server-stall", settings.server_stall, 0, kMaxPause,
               "The shard stands still, once, for this long");
    command.add_flag("--upsets", settings.upsets, "Slow, teleport and knock back the player, and have it take rides");

    command.add_option("--scene", settings.scene, "Whose tick and lag rules to use, if not the game's default");
    add_millis(command, "--window", netcheck_.window, 1, 60'000, "In place of the scene's lag.window");
    command.add_option("--archetype", settings.archetype, "Who plays; by default one with a combo, if there is one");
    command.add_option("--seed", settings.seed, "For the link")->transform(whole_between(0, kMaxSeed));
    command.add_option("--chart", netcheck_.chart, "Draw delay, time error and verdicts in this SVG file")
        ->type_name("FILE");
  }

  void add_replay() {
    CLI::App& command = add(app_, "replay", "Play a recording again, and check that it goes the same way",
                            "replay fight.frec --log", [this] { return replay(replay_, format_); });
    command.add_option("FILE", replay_.file, "From `fray sim --record` or `fray serve --record`")->required();
    command.add_option("--game", replay_.game, "The game's folder, if it is not where it was recorded");
    command.add_flag("--log", replay_.log, "Explain every cast and hit");
    command.add_flag("--any-build", replay_.any_build,
                     "Try a recording of another build, whose content cannot be checked");
  }

  void add_map() {
    CLI::App& map = *app_.add_subcommand("map", "Import a level, describe a map, or find paths on it");
    map.footer("Example:\n  fray map show examples/arena/maps/arena.fmap");

    add_import_options(add(map, "import", "Turn a level's mesh or heightmap into a map",
                           "map import castle.glb --cell 0.5 --out maps/castle.fmap",
                           [this] { return import_map(map_import_, format_); }),
                       map_import_);

    add_map_options(add(map, "show", "Describe a map, or draw it", "map show examples/arena/maps/arena.fmap",
                        [this] { return show_map(map_, format_); }),
                    map_);

    CLI::App& path = add(map, "path", "Find one path, or solve a MovingAI scenario file",
                         "map path examples/arena/maps/arena.fmap --from 10,0,10 --to 110,0,80", [this] {
                           if (!map_.scenarios.empty() || !map_.from.empty()) return find_paths(map_, format_);
                           std::cerr << "give --scen, or --from and --to\nRun with --help for more information.\n";
                           return kWrongUsage;
                         });
    add_map_options(path, map_);

    const auto add_point = [&](const std::string& flag, std::vector<double>& point, const std::string& help) {
      return path.add_option(flag, point, help)
          ->type_name("X,Y,Z")
          ->delimiter(',')
          ->expected(3)
          ->default_str("")
          ->check(between(-kMaxCoordinate, kMaxCoordinate));
    };
    CLI::Option* from = add_point("--from", map_.from, "Where the path starts, in metres");
    CLI::Option* to = add_point("--to", map_.to, "Where it ends")->needs(from);
    from->needs(to);
    path.add_option("--scen", map_.scenarios, "A MovingAI scenario file")
        ->type_name("FILE")
        ->excludes(from)
        ->excludes("--svg");
  }

  void add_anim() {
    CLI::App& anim = *app_.add_subcommand("anim", "Describe animations, or import them into an archive");
    anim.footer("Example:\n  fray anim show examples/arena/art/roll.bvh");

    CLI::App& show =
        add(anim, "show", "Describe the clips of a source or an archive, or draw them",
            "anim show hero.glb --clip Roll --svg roll.svg", [this] { return show_animations(anim_, format_); });
    show.add_option("FILE", anim_.file, "A .gltf, .glb, .fbx, .bvh, Aseprite .json or cocos2d .plist, or an archive")
        ->required();
    show.add_option("--clip", anim_.clip, "Only the clip of this name")->type_name("NAME");
    show.add_option("--svg", anim_.svg, "Also draw each clip's path and events in this file")->type_name("FILE");
    add_source_options(show, anim_.import.read);

    CLI::App& write = add(anim, "import", "Add files' clips to an archive, or make one",
                          "anim import hero.glb dodge.fbx --id hero --table clips.csv --out my-game/animations",
                          [this] { return import_animations(anim_, format_); });
    write.add_option("FILE", anim_.import.files, "Sources, as for `show`")->required()->default_str("");
    write.add_option("--out", anim_.out, "The archive's folder")->type_name("DIR")->required();
    write.add_option("--id", anim_.import.id, "The animation id of the clips; by default each file's name");
    write.add_option("--table", anim_.import.table, "A CSV file that names clips, and sets events and delays")
        ->type_name("FILE")
        ->default_str("");
    write.add_flag("--prune", anim_.import.prune, "Remove the actions of these ids that the files no longer have");
    add_source_options(write, anim_.import.read);
  }

  void add_db() {
    CLI::App& db = *app_.add_subcommand("db", "List, show, export, back up and restore characters");
    db.footer("Example:\n  fray db list --data saves");

    const auto add_one = [&](const auto& name, const auto& does, const auto& example, auto action) -> CLI::App& {
      return add(db, name, does, example, [this, action] { return action(db_, format_); });
    };
    add_db_commands(add_one, db_);
  }

  CLI::App app_{"fray: an authoritative MMO combat server", "fray"};
  Format format_ = Format::text;
  std::function<int()> chosen_;

  ServeOptions serve_{.data = "fray-data"};
  ServeOptions demo_;
  bots::Swarm::Settings demo_bots_{.count = 30};
  LinkOptions demo_link_;
  BotsOptions bots_;
  TicketOptions ticket_;
  CheckOptions check_;
  std::string new_folder_;
  TestOptions test_;
  DpsOptions dps_;
  SimOptions sim_;
  NetcheckOptions netcheck_;
  ReplayOptions replay_;
  MapOptions map_;
  AnimOptions anim_;
  DbOptions db_;
  MapImportOptions map_import_;
};

}  // namespace
}  // namespace fray::cli

int main(int argc, char** argv) {
  try {
    fray::cli::start_logging();
    return fray::cli::Program{}.run(argc, argv);
  } catch (const fray::ContentError& error) {
    std::cerr << error.what() << '\n';
  } catch (const fray::map::Error& error) {
    std::cerr << error.file.string() << (error.line > 0 ? ":" + std::to_string(error.line) : "") << ": " << error.what()
              << '\n';
  } catch (const std::exception& error) {
    std::cerr << "fray: " << error.what() << '\n';
  }
  return fray::cli::kBadInput;
}
