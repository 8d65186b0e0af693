// The command line: every subcommand and flag. Only this folder includes CLI11, and it is compiled as one file.
#pragma once

namespace fray::cli {

/// Runs the subcommand, and returns its exit status. Throws UsageError, and whatever the subcommand throws.
int run_command_line(int argc, char** argv);

}  // namespace fray::cli
