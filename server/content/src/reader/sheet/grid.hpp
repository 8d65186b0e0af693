// The filled cells of a sheet, whichever format they came from.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace fray::content {

inline constexpr int kMaxSheetRows = 1'048'576;
inline constexpr int kMaxSheetColumns = 16'384;
inline constexpr std::size_t kMaxCells = 1'000'000;
/// The header is among this many filled rows at the top.
inline constexpr std::size_t kMaxTitleRows = 100;

struct Cell {
  enum class Kind : std::uint8_t {
    /// Characters, which may spell anything.
    typed,
    /// A workbook's number, so its point is surely a decimal point.
    number,
    date,
    error,
    /// A formula whose result was never saved.
    uncomputed,
  };

  /// Trimmed, and never empty.
  std::string text;
  Kind kind = Kind::typed;
  /// Whether it is part of a merged range of several columns.
  bool spans_columns = false;
};

struct GridRow {
  /// By column, from 1.
  std::map<int, Cell> cells;
  /// In a file that commas separate, how many cells it has, empty ones included. Otherwise 0.
  int width = 0;
};

struct Grid {
  /// By number, from 1. None is empty.
  std::map<int, GridRow> rows;
  /// Whether it is from a file that semicolons separate.
  bool semicolons = false;
};

}  // namespace fray::content
