#include "config/shard_settings.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include <fray/logging/output.hpp>

#include "config/values.hpp"

namespace fray::cli {
namespace {

using Kind = Setting::Kind;

constexpr std::uint64_t kMillion = 1'000'000;
/// In seconds.
constexpr double kDay = 86'400;
constexpr std::array<std::string_view, 2> kLogFormats{"text", "json"};

std::string as_written(const std::filesystem::path& path) {
  return path.string();
}
std::string as_written(const std::string& text) {
  return text;
}
std::string as_written(Millis time) {
  return fmt::format("{}", static_cast<double>(time.count()) / 1000);
}
std::string as_written(const auto& number) {
  return fmt::format("{}", number);
}
template <class Value>
std::string as_written(const std::optional<Value>& value) {
  return value ? as_written(*value) : "";
}

/// Makes settings that write into the variables that it is given.
class Table {
 public:
  void begin_group(std::string heading) { group_ = std::move(heading); }

  Setting& add(Setting setting) {
    setting.group = group_;
    return settings_.emplace_back(std::move(setting));
  }

  void toggle(const char* name, bool& value, const char* help) {
    add({name, "", help, Kind::toggle, as_written(value), [&value](const auto& text) { value = yes_or_no(text); }});
  }

  void number(const char* name, const char* form, auto& value, double low, double high, const char* help) {
    const auto set = [&value, low, high](const std::string& text) { value = number_between(text, low, high); };
    add({name, form, help, Kind::number, as_written(value), set});
  }

  /// Given in seconds.
  void time(const char* name, Millis& value, double low, const char* help) {
    const auto set = [&value, low](const std::string& text) { value = to_millis(number_between(text, low, kDay)); };
    add({name, "S", help, Kind::number, as_written(value), set});
  }

  template <class Value>
  void whole(const char* name, const char* form, Value& value, std::uint64_t low, std::uint64_t high,
             const char* help) {
    const auto set = [&value, low, high](const std::string& text) {
      value = static_cast<Value>(whole_number_between(text, low, high));
    };
    add({name, form, help, Kind::number, as_written(value), set});
  }

  /// An empty value of these two is none.
  template <class Value>
  Setting& path(const char* name, const char* form, Value& value, const char* help) {
    const auto set = [&value](const std::string& text) { value = text.empty() ? Value{} : Value{text}; };
    return add({name, form, help, Kind::path, as_written(value), set});
  }
  void text(const char* name, const char* form, auto& value, const char* help) {
    path(name, form, value, help).kind = Kind::text;
  }

  /// One with no default may be set back to none.
  void address(const char* name, std::string& value, const char* help) {
    const auto set = [&value, needed = !value.empty()](const std::string& text) {
      if (needed || !text.empty()) net::Address::parse(text);
      value = text;
    };
    add({name, "ADDR", help, Kind::text, value, set});
  }

  template <class Enum>
  void choice(const char* name, const char* form, Enum& value, std::span<const std::string_view> words,
              const char* help) {
    const auto set = [&value, words](const std::string& text) { value = static_cast<Enum>(one_of(text, words)); };
    add({name, form, help, Kind::text, std::string{words[static_cast<std::size_t>(value)]}, set});
  }

  Setting& list(const char* name, const char* form, std::vector<std::string>& values,
                void (*append)(std::vector<std::string>&, const std::string&), const char* help) {
    const auto set = [&values, append](const std::string& text) { append(values, text); };
    return add({name, form, help, Kind::list, "", set, [&values] { values.clear(); }});
  }

  std::vector<Setting> take() { return std::move(settings_); }

 private:
  std::vector<Setting> settings_;
  std::string group_ = "Options";
};

/// Anything else would be taken for a folder, and its name, password and all, would be on the disk and in the log.
void check_store(const std::string& text) {
  const bool url = text.starts_with("postgresql://") || text.starts_with("postgres://");
  if (!url && (text.find("://") != std::string::npos || text.find("password=") != std::string::npos)) {
    throw std::invalid_argument("give a folder, or a URL that begins with postgresql://");
  }
}

std::string hide_url(const std::string& text) {
  const std::size_t scheme = text.find("://");
  return scheme == std::string::npos ? text : text.substr(0, scheme) + "://(hidden)";
}

std::string hide_after_name(const std::string& text) {
  return text.substr(0, text.find('=')) + "=(hidden)";
}

/// In case a secret was given in place of its file.
std::string hide_unless_there(const std::string& text) {
  std::error_code unknown;
  return text.empty() || std::filesystem::exists(text, unknown) ? text : "(hidden, as there is no such file)";
}

void append_service(std::vector<std::string>& services, const std::string& text) {
  const std::size_t gap = text.find('=');
  if (gap == std::string::npos || gap == 0 || gap > text.find("://")) {
    throw std::invalid_argument("write NAME=URL, as in accounts=http://127.0.0.1:9000/login");
  }
  services.push_back(text);
}

void append_scenes(std::vector<std::string>& scenes, const std::string& text) {
  constexpr std::string_view kGaps = ", ";
  for (std::size_t start = text.find_first_not_of(kGaps); start != std::string::npos;) {
    const std::size_t end = text.find_first_of(kGaps, start);
    scenes.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(kGaps, end);
  }
}

void add_store(Table& table, std::string& data) {
  const auto set = [&data](const std::string& text) {
    check_store(text);
    data = text;
  };
  table.add({"data",
             "STORE",
             "Where characters are kept: a folder, or a postgresql:// URL",
             Kind::path,
             data,
             set,
             {},
             hide_url});
}

void add_shard(Table& table, ServeOptions& options) {
  table.address("listen", options.listen, "For clients on TCP; port 0 picks a free port");
  table.address("http", options.http, "For clients on WebSocket, the pages and metrics");
  table.address("admin", options.admin, "For the admin routes, the dashboard and metrics, in place of --http");
  table
      .path("admin-token-file", "FILE", options.admin_token_file,
            "Holds the token of the admin routes; by default it is FRAY_ADMIN_TOKEN")
      .shown = hide_unless_there;
  table.toggle("public-without-tickets", options.public_without_tickets,
               "Listen beyond loopback, though anyone may then log in as anyone");

  add_store(table, options.data);
  table.number("save-every", "S", options.save_every, 0.01, kMaxSeconds, "Seconds between saves of a character");
  table.number("grace", "S", options.grace, 0, kMaxSeconds,
               "Seconds that a character stays after its connection drops");
  table
      .list("service", "NAME=URL", options.services, append_service,
            "Post the logic's calls to NAME to this URL; may be repeated")
      .shown = hide_after_name;

  table.whole("threads", "N", options.threads, 1, 256, "How many step the scenes");
  table.number("anim-cache-mb", "MIB", options.anim_cache_mb, 0, 1e6, "The animation cache's line, if not the game's");
  table.toggle("watch", options.watch, "Reload whenever a table or script is saved");
  table.whole("seed", "K", options.seed, 0, kMaxSeed, "For the scenes' random numbers; by default a random one");
  table.number("seconds", "S", options.seconds, 0, kMaxSeconds, "Stop by itself after this long");
}

void add_logs(Table& table, ServeOptions& options) {
  table.begin_group("Logs");
  table.choice("log-format", "text|json", options.log_format, kLogFormats, "Of the lines on standard error");
  table.choice("log-level", "LEVEL", options.log_level, logging::kLevelNames,
               "The least that is logged: debug, info, warning or error");
  table.path("combat-log", "FILE", options.combat_log, "Explain every cast and hit in this file; for a test shard");
  table.path("record", "DIR", options.record, "Keep the last minutes, and write them here on SIGUSR1 and at the end");
  table.time("record-for", options.record_for, 0.1, "Seconds of the past that it keeps");
}

void add_gate(Table& table, ServeOptions& options) {
  table.begin_group("Tickets and TLS");
  table
      .path("ticket-keys", "PATH", options.tickets.keys,
            "Logins need a ticket, signed by this key or one in this folder")
      .shown = hide_unless_there;
  table.text("audience", "NAME", options.tickets.audience, "What a ticket must name as its `aud`");
  table.path("tls-cert", "FILE", options.tls_cert, "Speak TLS, with this certificate chain");
  table.path("tls-key", "FILE", options.tls_key, "Its key").shown = hide_unless_there;
}

void add_world(Table& table, ServeOptions& options) {
  table.begin_group("A world of shards");
  table.list("scenes", "A,B", options.scenes, append_scenes, "The scenes that it runs; by default all");
  table.address("advertise", options.advertise, "Where other shards send TCP clients, if not to --listen");
  table.text("advertise-url", "URL", options.advertise_url, "Where they send WebSocket clients, if not to --http");
  table.number("lease", "S", options.lease, 0.1, 3600, "Seconds that its characters stay its own once it falls silent");
  table.toggle("agones", options.agones, "Run as a GameServer of Agones");
  table.number("retire-time", "S", options.retire_time, 0, kMaxSeconds,
               "Seconds that it waits to empty once Agones has replaced it");
}

void add_limits(Table& table, ServeOptions& options) {
  net::Limits& network = options.network;
  Host::Limits& limits = options.limits;

  table.begin_group("Limits");
  table.whole("max-players", "N", limits.players, 1, kMillion, "Characters in all scenes");
  table.whole("max-connections", "N", network.max_connections, 1, kMillion, "Connections in all");
  table.whole("max-per-address", "N", network.max_per_address, 1, kMillion,
              "Connections from one address but loopback");
  table.whole("max-frame", "N", network.max_frame, 16'384, kMillion, "Bytes in a client's frame");
  table.whole("max-queued", "N", network.max_queued, 262'144, 1000 * kMillion, "Bytes waiting for one client");
  table.whole("max-rate", "N", limits.rate, 1, kMillion, "Commands a second from one client");
  table.whole("max-burst", "N", limits.burst, 100, kMillion, "Commands from one client at once");
  table.whole("max-list", "N", limits.list, 1, 4096, "Entries in a hit list");

  table.time("handshake-time", network.handshake_time, 0.1,
             "Seconds for TLS, a WebSocket's handshake or an HTTP request");
  table.time("hello-time", limits.hello_time, 0.1, "Seconds from opening to the hello");
  table.time("join-time", limits.join_time, 0.1, "Seconds from the hello to the join");
  table.time("idle-time", options.idle_time, 10, "Seconds of silence before a connection counts as dropped");
}

}  // namespace

std::vector<Setting> serve_settings(ServeOptions& options) {
  Table table;
  table.path("game", "", options.game, "The game's folder");
  add_shard(table, options);
  add_gate(table, options);
  add_world(table, options);
  add_limits(table, options);
  add_logs(table, options);
  return table.take();
}

std::vector<Setting> demo_settings(ServeOptions& options) {
  Table table;
  table.path("game", "", options.game, "A game's folder, in place of the example");
  add_shard(table, options);
  add_logs(table, options);
  return table.take();
}

}  // namespace fray::cli
