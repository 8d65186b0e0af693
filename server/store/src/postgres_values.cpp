#include "postgres_values.hpp"

namespace fray::pg {
namespace {

constexpr std::uint32_t kNullLength = UINT32_MAX;
/// The number of dimensions, flags, the items' type, and then the size and first index of the one dimension.
constexpr std::size_t kArrayHeader = 20;

std::string integer(std::uint64_t value) {
  return bigint(value).substr(4);
}

}  // namespace

std::string bigint(std::uint64_t value) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

std::string boolean(bool value) {
  return {value ? '\1' : '\0'};
}

std::uint64_t read_bigint(std::optional<std::string_view> column) {
  std::uint64_t value = 0;
  for (const char byte : column.value()) value = value << 8 | static_cast<unsigned char>(byte);
  return value;
}

std::vector<std::string> read_array(std::optional<std::string_view> column) {
  const std::string_view bytes = column.value();

  // An empty array has no dimension, and so ends before its header would.
  std::vector<std::string> items;
  for (std::size_t at = kArrayHeader; at < bytes.size(); at += 4 + items.back().size()) {
    items.emplace_back(bytes.substr(at + 4, read_bigint(bytes.substr(at, 4))));
  }
  return items;
}

void Array::add(std::optional<std::string_view> item) {
  ++size_;
  items_.append(integer(item ? item->size() : kNullLength)).append(item.value_or(""));
}

std::string Array::bytes() const {
  // The server finds the NULLs for itself, whatever the flags say.
  return integer(1) + integer(0) + integer(static_cast<std::uint64_t>(type_)) + integer(size_) + integer(1) + items_;
}

}  // namespace fray::pg
