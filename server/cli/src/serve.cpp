// `fray serve` and `fray demo`.
#include <random>
#include <thread>
#include <utility>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <fray/shard/shard.hpp>

#include "admin_token.hpp"
#include "crowd.hpp"
#include "game_server.hpp"
#include "output.hpp"
#include "process.hpp"

namespace fray::cli {
namespace {

std::optional<net::Address> address_if_any(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional{net::Address::parse(text)};
}

Game load_served(const ServeOptions& options) {
  return with_cache(load_game(options.game), options.anim_cache_mb);
}

Shard::Settings shard_settings(const ServeOptions& options, std::optional<std::string> admin_token) {
  return {.listen = net::Address::parse(options.listen),
          .http = net::Address::parse(options.http),
          .data = options.data.empty() ? std::nullopt : std::optional<std::filesystem::path>{options.data},
          .save_every = to_millis(options.save_every),
          .pages = shared_file("web"),
          .admin_token = std::move(admin_token),
          .admin = address_if_any(options.admin),
          .seed = options.seed.value_or(std::random_device{}()),
          .combat_log = options.combat_log,
          .grace = to_millis(options.grace),
          .recordings = options.record,
          .record_for = options.record_for,
          .load = [options] { return load_served(options); },
          .watch = options.watch ? std::optional<std::filesystem::path>{options.game} : std::nullopt,
          .threads = options.threads,
          .scenes = options.scenes,
          .advertise = address_if_any(options.advertise),
          .advertise_url = options.advertise_url,
          .lease = to_millis(options.lease)};
}

void guard(Shard::Settings& settings, const ServeOptions& options) {
  Shard::Tickets tickets = options.tickets;
  tickets.key = ticket_key_in_environment().value_or("");
  if (!tickets.keys.empty() || !tickets.key.empty()) settings.tickets = std::move(tickets);
  settings.public_without_tickets = options.public_without_tickets;
  if (!options.tls_cert.empty()) settings.tls = net::Tls::server(options.tls_cert, options.tls_key);

  settings.network = options.network;
  settings.limits = options.limits;
  settings.idle_time = options.idle_time;
}

void provide_services(const ServeOptions& options, Shard& shard) {
  for (const std::string& service : options.services) {
    const std::size_t gap = service.find('=');
    shard.provide_at(service.substr(0, gap), service.substr(gap + 1));
  }
}

void warn_of_exposure(const Shard& shard) {
  if (shard.listen_address().loopback() && shard.http_address().loopback() && shard.admin_address().loopback()) return;
  spdlog::warn("with no --tls-cert, tickets and tokens cross the network in the clear");
}

/// `fragment` ends the dashboard's link; none if there is no token, and so no dashboard to speak of.
void announce(const Game& game, const Shard& shard, const std::optional<std::string>& fragment, bool tls,
              Format format) {
  const std::string listen = shard.listen_address().text();
  const std::string http = shard.http_address().text();
  const std::string admin = shard.admin_address().text();
  const char* secure = tls ? "s" : "";
  const std::string dashboard = fmt::format("http{}://{}/dashboard{}", secure, admin, fragment.value_or(""));
  const logging::Fields fields{{"game", game.name}, {"listen", listen}, {"http", http}, {"version", FRAY_VERSION}};
  spdlog::info("started: {} is at {} and {}", game.name, listen, http);
  if (!tls) warn_of_exposure(shard);

  if (format == Format::json) {
    Record record;
    record.add("listen", listen).add("http", http).add("admin", admin);
    if (fragment) record.add("dashboard", dashboard);
    return record.print(format);
  }

  fmt::print("{} is running. Clients connect to {}, or ws{}://{}/ws. Ctrl-C stops it.\n\n", game.name, listen, secure,
             http);
  fmt::print("    Open http{}://{}/\n", secure, http);
  if (fragment)
    fmt::print("    See inside it at {}\n\n", dashboard);
  else
    fmt::print("    For the dashboard, set FRAY_ADMIN_TOKEN or give --admin-token-file.\n\n");
  std::fflush(stdout);
}

void run(Shard& shard, std::optional<double> seconds, GameServer* game_server = nullptr) {
  const Millis began = client::local_time();
  while (!asked_to_stop() && !(seconds && client::local_time() - began >= to_millis(*seconds))) {
    shard.tick();
    if (take_recording_request()) shard.write_recordings();
    if (take_renewal_request()) shard.renew_keys();
    if (game_server != nullptr && game_server->has_retired()) return;
  }
}

void stop(Shard& shard) {
  const logging::Fields fields{{"players", shard.vitals().players}};
  spdlog::info("stopping, with {} characters in play", shard.vitals().players);
  shard.shut_down();
  spdlog::info("stopped");
}

void run_shard(const ServeOptions& options, Format format) {
  const Game game = load_served(options);
  catch_stop_signals();
  net::raise_descriptor_limit();

  const std::optional<std::string> token = read_admin_token(options.admin_token_file);
  Shard::Settings settings = shard_settings(options, token);
  guard(settings, options);
  catch_renewal_signal();
  if (options.agones && !locate_game_server(settings)) return;

  Shard shard{game, settings};
  provide_services(options, shard);
  announce(game, shard, token ? std::optional<std::string>{""} : std::nullopt, settings.tls.has_value(), format);
  if (options.agones) {
    GameServer game_server{shard, settings, to_millis(options.retire_time)};
    run(shard, options.seconds, &game_server);
    game_server.shut_down([&] { stop(shard); });
  } else {
    run(shard, options.seconds);
    stop(shard);
  }
}

void run_demo(const ServeOptions& options, const bots::Swarm::Settings& bots, const LinkOptions& link, Format format) {
  const Game game = load_served(options);
  game.scene(bots.scene);
  const link::Conditions conditions = link.load();
  catch_stop_signals();
  net::raise_descriptor_limit();

  // Only a token that was made here, for this run, is ever printed.
  const std::optional<std::string> given = read_admin_token(options.admin_token_file);
  const std::string token = given ? *given : make_admin_token();
  Shard::Settings settings = shard_settings(options, token);
  settings.inspectable = true;
  settings.public_without_tickets = options.public_without_tickets;
  settings.limits.players += bots.count;
  settings.network.max_connections += bots.count;

  Shard shard{game, settings};
  provide_services(options, shard);
  const std::jthread players{[&bots, &conditions, address = shard.listen_address()](const std::stop_token& ending) {
    Crowd crowd{bots, address, net::Transport::tcp, conditions};
    while (!ending.stop_requested()) crowd.turn();
  }};

  announce(game, shard, given ? "" : "#token=" + token, false, format);
  run(shard, options.seconds);
  stop(shard);
}

/// With a log in JSON, what stops the shard is a line of it too, so that standard error holds nothing else.
int with_log(const ServeOptions& options, const std::function<void()>& work) {
  const logging::Output output{{options.log_format, options.log_level, {{"host", host_name()}, {"pid", getpid()}}}};
  for (const std::string& warning : options.warnings) spdlog::warn("{}", warning);

  try {
    work();
    return 0;
  } catch (const ContentError& error) {
    if (options.log_format == logging::Format::text) throw;
    for (const auto& [file, line, message] : error.problems()) {
      const logging::Fields fields{{"file", file}, {"line", line}};
      spdlog::error("{}:{}: {}", file, line, message);
    }
  } catch (const std::exception& error) {
    if (options.log_format == logging::Format::text) throw;
    spdlog::error("{}", error.what());
  }
  return kBadInput;
}

}  // namespace

int serve(const ServeOptions& options, Format format) {
  return with_log(options, [&] { run_shard(options, format); });
}

int demo(ServeOptions options, const bots::Swarm::Settings& bots, const LinkOptions& link, Format format) {
  if (options.game.empty()) options.game = shared_file("arena");
  return with_log(options, [&] { run_demo(options, bots, link, format); });
}

}  // namespace fray::cli
