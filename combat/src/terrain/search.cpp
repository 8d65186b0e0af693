#include "terrain/search.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <tuple>
#include <vector>

#include "terrain/cost_table.hpp"
#include "terrain/grid.hpp"
#include "terrain/plain.hpp"
#include "terrain/storeys.hpp"

namespace fray::grid {
namespace {

// Whole numbers make equally long paths tie exactly. Their ratio is the square root of 2 to twelve digits.
constexpr Cost kStraight = 470832;
constexpr Cost kDiagonal = 665857;

struct Move {
  int columns = 0;
  int rows = 0;
  Cost cost = 0;

  Cell from(Cell cell) const { return {cell.column + columns, cell.row + rows}; }
};

constexpr std::array<Move, 8> kMoves{{{1, 0, kStraight},
                                      {-1, 0, kStraight},
                                      {0, 1, kStraight},
                                      {0, -1, kStraight},
                                      {1, 1, kDiagonal},
                                      {1, -1, kDiagonal},
                                      {-1, 1, kDiagonal},
                                      {-1, -1, kDiagonal}}};

/// The cost over open ground, which no path beats.
Cost least_cost(Cell from, Cell to) {
  const Cost columns = std::abs(to.column - from.column);
  const Cost rows = std::abs(to.row - from.row);
  return std::max(columns, rows) * kStraight + std::min(columns, rows) * (kDiagonal - kStraight);
}

template <typename Spot>
struct Candidate {
  /// The cost so far, plus the least that remains.
  Cost estimate = 0;
  Spot spot;
};

auto rank_of(const Candidate<Cell>& candidate) {
  return std::tie(candidate.estimate, candidate.spot.row, candidate.spot.column);
}

auto rank_of(const Candidate<Storey>& candidate) {
  return std::tie(candidate.estimate, candidate.spot.row, candidate.spot.column, candidate.spot.slab);
}

/// The floors waiting to be looked at, least estimate first.
template <typename Spot>
class Frontier {
 public:
  bool empty() const { return ties_.empty() && heap_.empty(); }

  void clear() {
    ties_.clear();
    heap_.clear();
    least_ = 0;
  }

  void push(Candidate<Spot> candidate) {
    if (candidate.estimate == least_) {
      ties_.push_back(candidate.spot);
      return;
    }
    heap_.push_back(candidate);
    std::ranges::push_heap(heap_, kLater);
  }

  Candidate<Spot> pop() {
    if (!ties_.empty()) {
      const Spot spot = ties_.back();
      ties_.pop_back();
      return {.estimate = least_, .spot = spot};
    }
    std::ranges::pop_heap(heap_, kLater);
    const Candidate<Spot> best = heap_.back();
    heap_.pop_back();
    least_ = best.estimate;
    return best;
  }

 private:
  // No two candidates are equal, so the order does not depend on how a standard library builds its heap.
  static constexpr auto kLater = [](const Candidate<Spot>& a, const Candidate<Spot>& b) {
    return rank_of(a) > rank_of(b);
  };

  Cost least_ = 0;
  /// As good as the last one taken. Newest first, they run straight at the goal over open ground, and skip the heap.
  std::vector<Spot> ties_;
  std::vector<Candidate<Spot>> heap_;
};

/// Calls `reach(next)` if a move leads to a floor whose known cost is over `cost`, having lowered that.
template <typename Reach>
void try_move(const Plain& floors, Cell from, Cell to, Cost cost, CostTable& costs, Reach reach) {
  if (!is_floor(floors.map(), to)) return;

  // Most moves improve nothing, and a cost is quicker to look up than a diagonal is to check.
  Cost& known = costs[to];
  if (known <= cost || !can_move(floors.map(), from, to)) return;
  known = cost;
  reach(to);
}

template <typename Reach>
void try_move(const Storeys& floors, Storey from, Cell to, Cost cost, CostTable& costs, Reach reach) {
  const std::optional<Storey> next = floors.move(from, to);
  if (!next || costs[*next] <= cost) return;
  costs[*next] = cost;
  reach(*next);
}

/// Leaves in `costs` the true cost of every floor of some shortest path.
template <typename Floors, typename Spot>
[[gnu::flatten]] bool explore(const Floors& floors, Spot from, Spot to, Cost limit, CostTable& costs, Effort& effort) {
  thread_local Frontier<Spot> scratch;
  Frontier<Spot>& frontier = scratch;
  frontier.clear();

  costs[from] = 0;
  frontier.push({.estimate = least_cost(from, to), .spot = from});

  while (!frontier.empty()) {
    const auto [estimate, spot] = frontier.pop();
    if (estimate > limit) return false;
    if (spot == to) return true;

    const Cost cost = costs[spot];
    const bool superseded = cost + least_cost(spot, to) < estimate;
    if (superseded) continue;

    effort.cut_short = effort.spent == effort.limit;
    if (effort.cut_short) return false;
    ++effort.spent;

    for (const Move& move : kMoves) {
      try_move(floors, spot, move.from(spot), cost + move.cost, costs,
               [&](Spot next) { frontier.push({.estimate = cost + move.cost + least_cost(next, to), .spot = next}); });
    }
  }
  return false;
}

/// The costs alone lead back to the start.
template <typename Floors, typename Spot>
std::vector<Spot> trace_back(const Floors& floors, Spot end, CostTable& costs) {
  std::vector<Spot> path{end};
  while (costs[path.back()] != 0) {
    const Spot spot = path.back();
    for (const Move& move : kMoves) {
      const std::optional<Spot> before = floors.source(move.from(spot), spot);
      if (!before || costs[*before] != costs[spot] - move.cost) continue;
      path.push_back(*before);
      break;
    }
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace

template <typename Floors, typename Spot>
std::vector<Spot> shortest_path(const Floors& floors, Spot from, Spot to, double max_length, Effort& effort) {
  if (floors.shut_out(from, to)) return {};

  constexpr double kLongest = 1e12;
  const auto limit = static_cast<Cost>(std::min(kLongest, max_length) * kStraight);

  CostTable& costs = fresh_costs(floors.map());
  std::vector<Spot> path;
  if (explore(floors, from, to, limit, costs, effort)) path = trace_back(floors, to, costs);
  costs.clear();
  return path;
}

template std::vector<Cell> shortest_path(const Plain&, Cell, Cell, double, Effort&);
template std::vector<Storey> shortest_path(const Storeys&, Storey, Storey, double, Effort&);

}  // namespace fray::grid
