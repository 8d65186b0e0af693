// Bots travel among three shards while those are killed and paused, and their database crashes.
// docs/postgres.md has the method. The status is 1 if a character loses or doubles a step, or is in two places.
#include <iostream>

#include "trial.hpp"

namespace fray::testing {
namespace {

constexpr int kSkipped = 77;

std::optional<Trial::Plan> plan_of(const std::vector<std::string>& words) {
  Trial::Plan plan{.program = FRAY_PROGRAM};
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto has_value = [&](const char* flag) { return words[at] == flag && at + 1 < words.size(); };

    if (has_value("--bots")) {
      plan.bots = std::stoull(words[++at]);
    } else if (has_value("--handovers")) {
      plan.handovers = std::stoull(words[++at]);
    } else if (has_value("--faults")) {
      plan.faults = std::stoull(words[++at]);
    } else if (has_value("--rest")) {
      plan.rest = Millis{std::stoll(words[++at])};
    } else if (has_value("--seed")) {
      plan.seed = std::stoull(words[++at]);
    } else if (has_value("--program")) {
      plan.program = words[++at];
    } else if (words[at] == "--no-fsync") {
      plan.fsync = false;
    } else if (words[at] == "--sabotage") {
      plan.sabotage = true;
    } else {
      return std::nullopt;
    }
  }
  return plan;
}

int run_trial(const std::vector<std::string>& words) {
  const auto plan = plan_of(words);
  if (!plan) {
    std::cerr << "usage: world_trial [--bots 300] [--handovers 10000] [--faults 16] [--rest 3000] [--seed 1]\n"
                 "                   [--program FRAY] [--no-fsync] [--sabotage]\n";
    return 2;
  }
  if (!Postgres::installed()) {
    std::cerr << "PostgreSQL's server is not installed\n";
    return kSkipped;
  }

  Trial trial{*plan};
  try {
    trial.run();
  } catch (const std::exception&) {
    trial.report();
    trial.show_logs();
    throw;
  }
  return trial.report() ? 0 : 1;
}

}  // namespace
}  // namespace fray::testing

int main(int argc, char** argv) {
  try {
    return fray::testing::run_trial({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "world_trial: " << error.what() << '\n';
    return 1;
  }
}
