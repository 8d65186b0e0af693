// Runs a trial's seeds, and turns their tally into a report.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "dps/bout.hpp"

namespace fray::workbench {
namespace {

constexpr std::int64_t kMaxSlices = 60;

double in_seconds(Millis time) {
  return std::chrono::duration<double>{time}.count();
}

/// Returns false as soon as a target dies.
bool run_seeds(const Range& range, Tally& tally) {
  const Trial& trial = range.trial;
  tally = {.slice = std::chrono::ceil<std::chrono::seconds>((trial.duration + Millis{kMaxSlices - 1}) / kMaxSlices)};
  tally.timeline.resize((trial.duration + tally.slice - Millis{1}) / tally.slice);

  for (std::uint32_t run = 0; run < trial.seeds; ++run) {
    if (!fight(range, trial.first_seed + run, tally)) return false;
    if (trial.progress) trial.progress((run + 1.0) / trial.seeds);
  }
  return true;
}

Spread spread_of(std::vector<double> values) {
  std::ranges::sort(values);
  const auto count = static_cast<double>(values.size());
  // Summed from the least, so that runs that are all alike have exactly that mean and no deviation.
  const auto excess = [&](double sum, double value) { return sum + (value - values.front()); };
  const double mean = values.front() + std::accumulate(values.begin(), values.end(), 0.0, excess) / count;

  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);

  const auto percentile = [&](double part) {
    const double rank = part * (count - 1);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], rank - std::floor(rank));
  };
  return {.mean = mean,
          .deviation = count > 1 ? std::sqrt(squares / (count - 1)) : 0,
          .min = values.front(),
          .p5 = percentile(0.05),
          .median = percentile(0.5),
          .p95 = percentile(0.95),
          .max = values.back()};
}

std::vector<Share> shares_of(const Tally& tally) {
  const double all = std::accumulate(tally.runs.begin(), tally.runs.end(), 0.0);
  const auto runs = static_cast<double>(tally.runs.size());

  std::vector<Share> shares;
  shares.reserve(tally.shares.size());
  for (const auto& [key, sum] : tally.shares) {
    shares.push_back({.name = key.first,
                      .effect = key.second,
                      .damage = sum.damage / runs,
                      .part = all > 0 ? sum.damage / all : 0,
                      .casts = sum.casts / runs,
                      .hits = sum.hits / runs,
                      .crits = sum.crits / runs,
                      .misses = sum.misses / runs});
  }
  std::ranges::stable_sort(shares, std::greater{}, &Share::damage);
  return shares;
}

std::vector<DpsReport::Unused> unused_of(const Range& range, const Tally& tally) {
  std::vector<DpsReport::Unused> unused;
  for (const Range::Turn& turn : range.rotation) {
    const std::string& key = range.game.rules->skills[turn.skill].key;
    if (tally.shares.contains({key, false}) || std::ranges::count(unused, key, &DpsReport::Unused::skill) > 0) continue;

    const auto refusal = tally.refusals.find(turn.skill);
    unused.push_back({key, refusal == tally.refusals.end() ? std::nullopt : std::optional{refusal->second}});
  }
  return unused;
}

}  // namespace

DpsReport measure_dps(const Game& game, const Trial& trial) {
  Range range{game, trial};
  Tally tally;
  DpsReport report{.trial = range.trial};

  // Its own health is kept for as long as it will do, since a formula may depend on it.
  for (auto health = 0.0; !run_seeds(range, tally); report.health_raised = true) {
    health = std::max(health, static_cast<double>(tally.target_health)) * 10;
    if (health > static_cast<double>(kMaxAmount)) throw std::runtime_error("the target dies however great its health");
    range.set_target_health(health);
  }
  for (const std::string& line : tally.log) trial.log(line);

  for (const double damage : tally.runs) report.runs.push_back(damage / in_seconds(trial.duration));
  for (Millis start{}; const double damage : tally.timeline) {
    report.timeline.push_back(damage / trial.seeds / in_seconds(std::min(tally.slice, trial.duration - start)));
    start += tally.slice;
  }
  report.slice = tally.slice;
  report.dps = spread_of(report.runs);
  report.shares = shares_of(tally);
  report.unused = unused_of(range, tally);
  report.starved = in_seconds(tally.starved) / trial.seeds;
  report.target_health = tally.target_health;
  return report;
}

}  // namespace fray::workbench
