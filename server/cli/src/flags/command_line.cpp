#include "flags/command_line.hpp"

#include <algorithm>
#include <iostream>
#include <span>

#include <fray/lua_ext/nearest.hpp>

#include "flags/program.hpp"

namespace fray::cli {
namespace {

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

}  // namespace

Program::Program() {
  app_.set_version_flag("--version", "fray " FRAY_VERSION);
  app_.footer("Each subcommand has --help, with an example. To begin:\n  fray demo");
  app_.require_subcommand(0, 1);
  app_.option_defaults()->always_capture_default();
}

CLI::App& Program::add(const std::string& name, const std::string& does, const std::string& example,
                       const Action& action) {
  return add(app_, name, does, example, action);
}

CLI::App& Program::add(CLI::App& family, const std::string& name, const std::string& does, const std::string& example,
                       const Action& action) {
  CLI::App& command = *family.add_subcommand(name, does);
  command.footer("Example:\n  fray " + example);
  command.add_flag_callback("--json", [this] { format_ = Format::json; }, "Print JSON, one object a line");
  command.callback([this, action] { chosen_ = action; });
  return command;
}

CLI::App& Program::add_family(const std::string& name, const std::string& does, const std::string& example) {
  return *app_.add_subcommand(name, does)->footer("Example:\n  fray " + example);
}

int Program::run(int argc, char** argv) {
  const std::string unknown = unknown_subcommand(app_, {argv + std::min(argc, 1), argv + argc});
  if (!unknown.empty()) throw UsageError(unknown);

  try {
    app_.parse(argc, argv);
  } catch (const CLI::ExtrasError&) {
    // CLI11's own message has them backward.
    std::string words;
    for (const std::string& word : app_.remaining(true)) words += ' ' + word;
    throw UsageError("these arguments were not expected:" + words);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? 0 : kWrongUsage;
  }
  if (chosen_) return chosen_(format_);

  std::cerr << app_.help();
  return kWrongUsage;
}

int run_command_line(int argc, char** argv) {
  Program program;
  add_shard_commands(program);
  add_game_commands(program);
  add_sim_commands(program);
  add_map_commands(program);
  add_anim_commands(program);
  add_db_commands(program);
  return program.run(argc, argv);
}

}  // namespace fray::cli
