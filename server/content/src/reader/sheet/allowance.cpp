#include "reader/sheet/allowance.hpp"

#include <fmt/core.h>

#include "reader/sheet/grid.hpp"

namespace fray::content {
namespace {

constexpr std::uint64_t kMaxXmlMebibytes = 128;
constexpr std::uint64_t kMaxTextMebibytes = 16;

SheetFault past(std::uint64_t limit, std::string_view unit) {
  return SheetFault(fmt::format("takes the game's workbooks past the limit of {} {} in all", limit, unit));
}

}  // namespace

void Allowance::spend_xml(std::uint64_t bytes) {
  if (xml_ + bytes > kMaxXmlMebibytes << 20) throw past(kMaxXmlMebibytes, "MiB unpacked");
  xml_ += bytes;
}

void Allowance::spend_cells(std::uint64_t count, std::uint64_t bytes_each) {
  if (cells_ + count > kMaxCells) throw past(kMaxCells, "cells");
  if (text_ + count * bytes_each > kMaxTextMebibytes << 20) throw past(kMaxTextMebibytes, "MiB of text");
  cells_ += count;
  text_ += count * bytes_each;
}

}  // namespace fray::content
