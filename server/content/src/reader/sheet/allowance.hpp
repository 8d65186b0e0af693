// What a game's workbooks may unpack to, all together. A small file can stand for a vast sheet, by compression,
// shared strings or merged cells, so each is paid for before it is made.
#pragma once

#include <cstdint>

#include "reader/source.hpp"

namespace fray::content {

/// Each throws SheetFault past its limit.
class Allowance {
 public:
  void spend_xml(std::uint64_t bytes);
  void spend_cells(std::uint64_t count, std::uint64_t bytes_each);

 private:
  std::uint64_t xml_ = 0;
  std::uint64_t cells_ = 0;
  std::uint64_t text_ = 0;
};

}  // namespace fray::content
