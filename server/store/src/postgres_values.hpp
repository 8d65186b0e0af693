// Values in PostgreSQL's binary form, which needs no escaping and sends a record at its own size. A `bytea` is just
// its bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fray::pg {

std::string bigint(std::uint64_t value);
std::string boolean(bool value);

std::uint64_t read_bigint(std::optional<std::string_view> column);
/// The items of an array that has no NULL.
std::vector<std::string> read_array(std::optional<std::string_view> column);

/// Builds an array of one dimension.
class Array {
 public:
  /// By their numbers in `pg_type`.
  enum class Of : std::uint8_t { booleans = 16, byteas = 17, bigints = 20 };

  explicit Array(Of type) : type_(type) {}

  /// None for NULL.
  void add(std::optional<std::string_view> item);
  std::string bytes() const;

 private:
  Of type_;
  std::size_t size_ = 0;
  std::string items_;
};

}  // namespace fray::pg
