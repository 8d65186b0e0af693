#include <cstdlib>
#include <stdexcept>

#include <fray/shard/json.hpp>

#include "config/config.hpp"
#include "config/shard_settings.hpp"
#include "flags/shared.hpp"

namespace fray::cli {
namespace {

/// Flags are only gathered while parsing, since the config file and the environment must be read before them.
void add_settings(CLI::App& command, const Config& config, Config::Flags& flags) {
  for (const Setting& setting : config.settings()) {
    const auto keep = [&flags, name = setting.name](const std::vector<std::string>& values) { flags[name] = values; };
    CLI::Option* option = nullptr;
    if (setting.kind == Setting::Kind::toggle) {
      const auto toggle = [keep](std::int64_t count) { keep({count > 0 ? "true" : "false"}); };
      option = command.add_flag_function(setting.flag(), toggle, setting.help);
    } else if (setting.kind == Setting::Kind::list) {
      option = command.add_option_function<std::vector<std::string>>(setting.flag(), keep, setting.help);
      option->allow_extra_args(false)->type_name(setting.form);
    } else {
      const auto keep_one = [keep](const std::string& value) { keep({value}); };
      option = command.add_option_function<std::string>(setting.flag(), keep_one, setting.help);
      option->default_str(setting.fallback)->type_name(setting.form);
    }
    option->group(setting.group);
  }
}

struct ServeFlags {
  Config::Flags settings;
  std::string config_file;
  bool print_config = false;
};

void configure(Config& config, const ServeFlags& flags) {
  const char* variable = std::getenv("FRAY_CONFIG");
  const std::string file = flags.config_file.empty() && variable != nullptr ? variable : flags.config_file;
  if (!file.empty()) config.read_file(file);
  config.read_environment();
  config.read_flags(flags.settings);
}

void check_complete(const ServeOptions& options) {
  if (options.game.empty()) throw UsageError("GAME is required, or `game` in the config file, or FRAY_GAME");
  if (options.tls_cert.empty() != options.tls_key.empty()) throw UsageError("--tls-cert and --tls-key need each other");
}

void add_serve(Program& program) {
  auto& options = program.keep(ServeOptions{.data = "fray-data"});
  auto& config = program.keep(Config{serve_settings(options)});
  auto& flags = program.keep<ServeFlags>();
  const auto action = [&](Format format) {
    configure(config, flags);
    check_complete(options);
    options.warnings = config.warnings();
    if (!flags.print_config) return serve(options, format);

    for (const std::string& warning : options.warnings) std::cerr << "fray: warning: " << warning << '\n';
    config.print(format);
    return 0;
  };

  CLI::App& command =
      program.add("serve", "Run a game's shard", "serve examples/arena --listen 127.0.0.1:7777 --data saves", action);
  command.footer(
      "Flags beat the environment, which beats the config file: --save-every, FRAY_SAVE_EVERY, save_every.\n\n" +
      command.get_footer());
  command.add_option("--config", flags.config_file, "A TOML file of settings; by default FRAY_CONFIG")
      ->type_name("FILE");
  command.add_flag("--print-config", flags.print_config, "Print every setting and where it came from, and stop");
  add_settings(command, config, flags.settings);
}

/// It takes flags alone, so that its bots never join a store that the environment names for a real shard.
void add_demo(Program& program) {
  auto& options = program.keep<ServeOptions>();
  auto& config = program.keep(Config{demo_settings(options)});
  auto& flags = program.keep<Config::Flags>();
  auto& swarm = program.keep(bots::Swarm::Settings{.count = 30});
  auto& link = program.keep<LinkOptions>();
  const auto action = [&](Format format) {
    config.read_flags(flags);
    return demo(options, swarm, link, format);
  };

  CLI::App& command = program.add("demo", "Run the example game with bots, to play in a browser",
                                  "demo --bots 100 --http 127.0.0.1:9090", action);
  add_swarm_options(command, "--bots", swarm, 0);
  add_link_options(command, link);
  add_settings(command, config, flags);
}

/// NAME=JSON, or NAME alone for one with no body.
Message message_to_send(const std::string& text) {
  const std::size_t equals = text.find('=');
  Message message{.name = text.substr(0, equals)};
  if (message.name.empty()) throw CLI::ValidationError("--send", "needs the name of a message, as NAME=JSON");

  try {
    if (equals != std::string::npos) message.body = from_json(text.substr(equals + 1));
  } catch (const std::invalid_argument& error) {
    throw CLI::ValidationError("--send", "the body of " + message.name + " will not do: " + error.what());
  }
  return message;
}

void add_bots(Program& program) {
  auto& options = program.keep<BotsOptions>();
  CLI::App& command = program.add("bots", "Load a shard with honest clients, and report what they saw",
                                  "bots --connect 127.0.0.1:7777 --count 200 --seconds 60 --play fight",
                                  [&](Format format) { return run_bots(options, format); });
  add_address(command, "--connect", options.connect, "The shard's --listen address, or with --websocket its --http");
  command.add_flag("--websocket", options.websocket, "Connect over WebSocket");
  command.add_flag("--tls", options.tls, "Connect with TLS");
  command.add_option("--tls-ca", options.tls_ca, "With TLS, trusting these certificates and not the system's")
      ->type_name("FILE");
  command.add_option("--ticket-key", options.ticket_key, "Sign each a ticket with this key, if not FRAY_TICKET_KEY")
      ->type_name("FILE");
  command.add_option("--audience", options.audience, "The shard's --audience");
  add_swarm_options(command, "--count,--bots", options.swarm);
  const auto add_messages = [&options](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) options.swarm.messages.push_back(message_to_send(text));
  };
  command
      .add_option_function<std::vector<std::string>>("--send", add_messages,
                                                     "A game message that each sends once a second")
      ->allow_extra_args(false)
      ->type_name("NAME=JSON");
  add_link_options(command, options.link);
  command.add_option("--seconds", options.seconds, "How long they play once all are in")
      ->check(between(0, kMaxSeconds));
  command.add_option("--name", options.swarm.name,
                     "Their characters are this and a number; by default new ones each run");
  command.add_option("--seed", options.swarm.seed, "For their choices")->transform(whole_between(0, kMaxSeed));
}

void add_ticket(Program& program) {
  auto& options = program.keep<TicketOptions>();
  CLI::App& command =
      program.add("ticket", "Sign a ticket, to try a shard without a login service",
                  "ticket ann --key keys/2026.secret", [&](Format format) { return print_ticket(options, format); });
  command.add_option("CHARACTER", options.claims.character, "The character's id")->required();
  command.add_option("--key", options.key, "A secret or a private key, if not FRAY_TICKET_KEY")->type_name("FILE");
  command.add_option("--audience", options.audience, "The shard's --audience");
  command.add_option("--scene", options.claims.scene, "Where it enters, if not where it was saved");
  command.add_option("--archetype", options.claims.archetype, "What a new character is, if not the client's choice");
  command.add_option("--seconds", options.seconds, "How long it is good for")->transform(whole_between(1, 600));
}

}  // namespace

void add_shard_commands(Program& program) {
  add_serve(program);
  add_demo(program);
  add_bots(program);
  add_ticket(program);
}

}  // namespace fray::cli
