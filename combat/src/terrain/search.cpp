#include "terrain/search.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numbers>
#include <tuple>
#include <vector>

#include "terrain/cost_table.hpp"
#include "terrain/grid.hpp"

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

struct Candidate {
  /// The cost so far, plus the least that remains.
  Cost estimate = 0;
  Cell cell;
};

/// The cells waiting to be looked at, least estimate first.
class Frontier {
 public:
  bool empty() const { return ties_.empty() && heap_.empty(); }

  void clear() {
    ties_.clear();
    heap_.clear();
    least_ = 0;
  }

  void push(Candidate candidate) {
    if (candidate.estimate == least_) {
      ties_.push_back(candidate.cell);
      return;
    }
    heap_.push_back(candidate);
    std::ranges::push_heap(heap_, kLater);
  }

  Candidate pop() {
    if (!ties_.empty()) {
      const Cell cell = ties_.back();
      ties_.pop_back();
      return {.estimate = least_, .cell = cell};
    }
    std::ranges::pop_heap(heap_, kLater);
    const Candidate best = heap_.back();
    heap_.pop_back();
    least_ = best.estimate;
    return best;
  }

 private:
  // No two candidates are equal, so the order does not depend on how a standard library builds its heap.
  static constexpr auto kLater = [](const Candidate& a, const Candidate& b) {
    return std::tie(a.estimate, a.cell.row, a.cell.column) > std::tie(b.estimate, b.cell.row, b.cell.column);
  };

  Cost least_ = 0;
  /// As good as the last one taken. Newest first, they run straight at the goal over open ground, and skip the heap.
  std::vector<Cell> ties_;
  std::vector<Candidate> heap_;
};

/// Leaves in `costs` the true cost of every cell of some shortest path.
bool explore(const GridMap& map, Cell from, Cell to, Cost limit, CostTable& costs, Frontier& frontier, Effort& effort) {
  costs[from] = 0;
  frontier.push({.estimate = least_cost(from, to), .cell = from});

  while (!frontier.empty()) {
    const auto [estimate, cell] = frontier.pop();
    if (estimate > limit) return false;
    if (cell == to) return true;

    const Cost cost = costs[cell];
    const bool superseded = cost + least_cost(cell, to) < estimate;
    if (superseded) continue;

    effort.cut_short = effort.spent == effort.limit;
    if (effort.cut_short) return false;
    ++effort.spent;

    for (const Move& move : kMoves) {
      const Cell next = move.from(cell);
      if (!is_floor(map, next)) continue;

      Cost& known = costs[next];
      if (known <= cost + move.cost || !can_move(map, cell, next)) continue;
      known = cost + move.cost;
      frontier.push({.estimate = known + least_cost(next, to), .cell = next});
    }
  }
  return false;
}

/// Every move can be made both ways, so the costs alone lead back to the start.
CellPath trace_back(const GridMap& map, Cell end, CostTable& costs) {
  CellPath path{.cells = {end}};
  for (Cell cell = end; costs[cell] != 0;) {
    const Move& back = *std::ranges::find_if(kMoves, [&](const Move& move) {
      return can_move(map, cell, move.from(cell)) && costs[move.from(cell)] == costs[cell] - move.cost;
    });
    cell = back.from(cell);
    path.cells.push_back(cell);
    path.length += back.cost == kStraight ? 1 : std::numbers::sqrt2;
  }
  std::ranges::reverse(path.cells);
  return path;
}

}  // namespace

std::optional<CellPath> shortest_path(const GridMap& map, Cell from, Cell to, double max_length, Effort& effort) {
  if (!is_floor(map, from) || !is_floor(map, to)) return std::nullopt;

  // Scratch belongs to the thread, since a terrain is shared and immutable.
  thread_local CostTable costs;
  thread_local Frontier frontier;
  frontier.clear();
  costs.clear();
  costs.fit(map);

  constexpr double kLongest = 1e12;
  const auto limit = static_cast<Cost>(std::min(kLongest, max_length) * kStraight);

  std::optional<CellPath> path;
  if (explore(map, from, to, limit, costs, frontier, effort)) path = trace_back(map, to, costs);
  costs.clear();
  return path;
}

}  // namespace fray::grid
