// What the files of this folder add their subcommands to.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "commands.hpp"

namespace fray::cli {

class Program {
 public:
  /// Returns the exit status.
  using Action = std::function<int(Format)>;

  Program();

  /// Something for flags to fill in, which lasts as long as the Program.
  template <class Options>
  Options& keep(Options options = {}) {
    auto kept = std::make_shared<Options>(std::move(options));
    kept_.push_back(kept);
    return *kept;
  }

  /// A subcommand, with --json. `example` follows the word `fray`.
  CLI::App& add(const std::string& name, const std::string& does, const std::string& example, const Action& action);
  CLI::App& add(CLI::App& family, const std::string& name, const std::string& does, const std::string& example,
                const Action& action);
  /// One that only holds others.
  CLI::App& add_family(const std::string& name, const std::string& does, const std::string& example);

  int run(int argc, char** argv);

 private:
  CLI::App app_{"fray: an authoritative MMO combat server", "fray"};
  Format format_ = Format::text;
  Action chosen_;
  std::vector<std::shared_ptr<void>> kept_;
};

/// `serve`, `demo`, `bots` and `ticket`.
void add_shard_commands(Program& program);
/// `check`, `new`, `test` and `dps`.
void add_game_commands(Program& program);
/// `sim`, `netcheck` and `replay`.
void add_sim_commands(Program& program);
void add_map_commands(Program& program);
void add_anim_commands(Program& program);
void add_db_commands(Program& program);

}  // namespace fray::cli
