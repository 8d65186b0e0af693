// `fray test`.
#include <cstdio>
#include <span>

#include <fmt/core.h>

#include <fray/workbench/scenarios.hpp>

#include "output.hpp"

namespace fray::cli {
namespace {

/// Of a failed test's log, unless all of it is asked for.
constexpr std::size_t kLinesShown = 40;

std::span<const std::string> shown_log(const workbench::TestResult& result, bool whole) {
  const std::span<const std::string> log = result.log;
  if (whole || result.explained) return log;
  return log.last(result.failure ? std::min(log.size(), kLinesShown) : 0);
}

void print_text(const workbench::TestResult& result, std::span<const std::string> log) {
  fmt::print("{}  {}{}{}\n", result.failure ? "FAIL" : "ok  ", result.file, result.name.empty() ? "" : ": ",
             result.name);
  if (result.failure) {
    const auto& [file, line, message] = *result.failure;
    fmt::print("      {}{}: {}\n", file, line > 0 ? fmt::format(":{}", line) : "", message);
  }

  if (!log.empty() && log.size() < result.log.size()) {
    fmt::print("      ({} earlier lines: --log shows them)\n", result.log.size() - log.size());
  }
  for (const std::string& line : log) fmt::print("    {}\n", line);
  std::fflush(stdout);
}

void print_json(const workbench::TestResult& result, std::span<const std::string> log) {
  Record record;
  record.add("file", result.file).add("test", result.name).add("result", result.failure ? "failed" : "passed");
  if (result.failure) record.add("line", result.failure->line).add("message", result.failure->message);

  std::string lines;
  for (const std::string& line : log) lines += line + '\n';
  if (!lines.empty()) record.add("log", lines);
  record.print(Format::json);
}

}  // namespace

int test(const TestOptions& options, Format format) {
  int passed = 0;
  int failed = 0;
  workbench::run_scenarios(load_game(options.game), options.game, options.filter, [&](const auto& result) {
    ++(result.failure ? failed : passed);
    (format == Format::json ? print_json : print_text)(result, shown_log(result, options.log));
  });

  if (passed + failed == 0) {
    const std::string folder = std::filesystem::path{options.game} / "tests";
    fmt::print(stderr, "fray: no tests were found: {}\n",
               options.filter.empty()
                   ? fmt::format("there is no .lua file in {}", folder)
                   : fmt::format("no file or test in {} has \"{}\" in its name", folder, options.filter));
  } else if (format == Format::text) {
    fmt::print("\n{} passed, {} failed\n", passed, failed);
  }

  if (format == Format::json) Record{}.add("passed", passed).add("failed", failed).print(format);
  return passed > 0 && failed == 0 ? 0 : 1;
}

}  // namespace fray::cli
