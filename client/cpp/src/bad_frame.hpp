// Thrown, inside the client only, at something that no shard sends. It closes the connection.
#pragma once

#include <cstdint>
#include <stdexcept>

namespace fray::client {

struct BadFrame : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The id of the row at a position that the shard sent.
template <template <class, class> class Table, class Id, class Row>
Id row_of(const Table<Id, Row>& table, std::uint32_t position) {
  if (position >= table.size()) throw BadFrame("it names a row that the catalog lacks");
  return static_cast<Id>(position);
}

}  // namespace fray::client
