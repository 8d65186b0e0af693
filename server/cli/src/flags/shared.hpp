// Checks and flags that several subcommands have.
#pragma once

#include "config/values.hpp"
#include "flags/program.hpp"

namespace fray::cli {

/// Unlike CLI::Range, it refuses NaN.
CLI::Validator between(double low, double high);
/// To be given to transform(). It drops leading zeros, after which CLI11 would read the number as octal.
CLI::Validator whole_between(std::uint64_t low, std::uint64_t high);
/// Likewise. It takes 30 or 30%, and leaves 30.
CLI::Validator percentage_between(double low, double high);

void add_address(CLI::App& command, const std::string& flag, std::string& address, const std::string& help);
CLI::Option* add_millis(CLI::App& command, const std::string& flag, Millis& time, std::uint64_t least,
                        std::uint64_t most, const std::string& help);
void add_swarm_options(CLI::App& command, const std::string& count_flag, bots::Swarm::Settings& swarm,
                       std::uint64_t fewest = 1);
void add_link_options(CLI::App& command, LinkOptions& options);

}  // namespace fray::cli
