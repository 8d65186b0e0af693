// Protobuf's wire format with no schema. Inputs that are a series of actions use it too, so one mutator serves all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fray::fuzz {

struct Field {
  enum class Type : std::uint8_t { varint = 0, fixed64 = 1, bytes = 2, fixed32 = 5 };

  std::uint32_t number = 1;
  Type type = Type::varint;
  std::uint64_t value = 0;
  /// For every type but a varint.
  std::string bytes;
};

using Fields = std::vector<Field>;

inline Field bytes_field(std::uint32_t number, std::string_view bytes) {
  return {number, Field::Type::bytes, 0, std::string{bytes}};
}

inline Field number_field(std::uint32_t number, std::uint64_t value) {
  return {number, Field::Type::varint, value};
}

/// None unless all the bytes are fields.
std::optional<Fields> read_fields(std::string_view bytes);
std::string write_fields(const Fields& fields);

}  // namespace fray::fuzz
