// Exit status 0 is done, 1 bad input or a failed check, 2 wrong usage.
#include <iostream>

#include "commands.hpp"
#include "flags/command_line.hpp"
#include "process.hpp"

int main(int argc, char** argv) {
  try {
    fray::cli::silence_protobuf();
    return fray::cli::run_command_line(argc, argv);
  } catch (const fray::cli::UsageError& error) {
    std::cerr << error.what() << "\nRun with --help for more information.\n";
    return fray::cli::kWrongUsage;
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
