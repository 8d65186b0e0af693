#include "fields.hpp"

#include <utility>

namespace fray::fuzz {
namespace {

std::optional<std::uint64_t> take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

void put_varint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  bytes += static_cast<char>(value);
}

/// A varint's value, or any other field's size.
std::optional<std::uint64_t> take_measure(std::string_view& bytes, Field::Type type) {
  if (type == Field::Type::fixed32) return 4;
  if (type == Field::Type::fixed64) return 8;
  if (type == Field::Type::varint || type == Field::Type::bytes) return take_varint(bytes);
  return std::nullopt;
}

}  // namespace

std::optional<Fields> read_fields(std::string_view bytes) {
  Fields fields;
  while (!bytes.empty()) {
    const std::uint64_t tag = take_varint(bytes).value_or(0);
    Field field{static_cast<std::uint32_t>(tag >> 3U), static_cast<Field::Type>(tag & 7U)};
    const auto measure = take_measure(bytes, field.type);
    if (field.number == 0 || !measure) return std::nullopt;

    if (field.type == Field::Type::varint) {
      field.value = *measure;
    } else {
      if (*measure > bytes.size()) return std::nullopt;
      field.bytes = bytes.substr(0, *measure);
      bytes.remove_prefix(*measure);
    }
    fields.push_back(std::move(field));
  }
  return fields;
}

std::string write_fields(const Fields& fields) {
  std::string bytes;
  for (const Field& field : fields) {
    put_varint(bytes, std::uint64_t{field.number} << 3U | static_cast<unsigned>(field.type));
    if (field.type == Field::Type::varint) put_varint(bytes, field.value);
    if (field.type == Field::Type::bytes) put_varint(bytes, field.bytes.size());
    bytes += field.bytes;
  }
  return bytes;
}

}  // namespace fray::fuzz
