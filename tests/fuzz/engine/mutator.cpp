#include "mutator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include <zlib.h>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace fray::fuzz {
namespace {

constexpr auto kOddNumerals = std::to_array({"0",
                                             "1",
                                             "2",
                                             "-1",
                                             "0.001",
                                             "255",
                                             "65535",
                                             "65536",
                                             "1000000",
                                             "2147483647",
                                             "-2147483648",
                                             "4294967295",
                                             "4294967296",
                                             "9007199254740993",
                                             "9223372036854775807",
                                             "-9223372036854775808",
                                             "18446744073709551615",
                                             "1e18",
                                             "3e38",
                                             "1e300",
                                             "-1e300",
                                             "1e-300",
                                             "5e-324",
                                             "1e999",
                                             "nan",
                                             "inf",
                                             "-inf"});
constexpr auto kOddReals = std::to_array<double>(
    {0.0, -0.0, 1, -1, 0.001, 30, 1e-38, 5e-324, 1e6, -1e6, 5e9, 1e19, 3e38, -3e38, 1.7e308, HUGE_VAL, -HUGE_VAL, NAN});
constexpr auto kTypes =
    std::to_array({Field::Type::varint, Field::Type::fixed64, Field::Type::bytes, Field::Type::fixed32});

/// libFuzzer's own changes, which draw on the dictionary and on the comparisons that it has watched.
std::string mutate_bytes(std::string bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 64 + size / 4);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
  return bytes;
}

/// By zlib's `compress` or `uncompress`. None if that fails.
std::optional<std::string> converted(const std::string& bytes, decltype(&compress) convert) {
  uLongf size = 1U << 16U;
  std::string result(size, '\0');
  const auto* source = reinterpret_cast<const Bytef*>(bytes.data());
  if (convert(reinterpret_cast<Bytef*>(result.data()), &size, source, bytes.size()) != Z_OK) return std::nullopt;
  return result.substr(0, size);
}

template <class Real>
std::string bytes_of(Real real) {
  return {reinterpret_cast<const char*>(&real), sizeof real};
}

}  // namespace

std::string Mutator::mutate(std::string input, Form form) {
  const std::size_t choice = below(16);
  if (form == Form::fields && choice > 0) return mutate_message(std::move(input));
  if (form == Form::text && choice < 5) return with_odd_number(std::move(input));
  if (form == Form::text && choice < 8) return with_odd_line(std::move(input));
  return mutate_bytes(std::move(input));
}

std::string Mutator::with_odd_number(std::string text) {
  const std::size_t digit = text.find_first_of("0123456789", below(text.size() + 1));
  if (digit == std::string::npos) return mutate_bytes(std::move(text));

  const std::size_t start = text.find_last_not_of("0123456789.-", digit) + 1;
  return text.replace(start, text.find_first_not_of("0123456789.", digit) - start, any_of(kOddNumerals));
}

std::string Mutator::with_odd_line(std::string text) {
  const auto any_start = [&] { return text.rfind('\n', below(text.size() + 1)) + 1; };
  const std::size_t start = any_start();
  const std::string line = text.substr(start, text.find('\n', start) - start) + '\n';

  const std::size_t choice = below(3);
  if (choice != 0) text.erase(start, line.size());
  if (choice != 1) text.insert(any_start(), line);
  return text;
}

std::string Mutator::mutate_message(std::string bytes) {
  if (const auto plain = bytes.starts_with('x') ? converted(bytes, uncompress) : std::nullopt) {
    return converted(mutate_bytes(*plain), compress).value_or("");
  }
  std::optional<Fields> fields = read_fields(bytes);
  if (!fields) return mutate_bytes(std::move(bytes));

  const auto any_place = [&] { return fields->begin() + static_cast<std::ptrdiff_t>(below(fields->size())); };
  switch (fields->empty() ? 0 : below(20)) {
    case 0:
    case 1: fields->push_back(new_field(0)); break;
    case 2: fields->erase(any_place()); break;
    case 3: fields->insert(any_place(), Field{any_of(*fields)}); break;
    case 4: std::iter_swap(any_place(), any_place()); break;
    case 5: any_place()->number = static_cast<std::uint32_t>(1 + below(8)); break;
    default: {
      // The longer of two, since that is where most of the fields are.
      const auto one = any_place();
      const auto other = any_place();
      mutate_value(one->bytes.size() > other->bytes.size() ? *one : *other);
    }
  }
  return write_fields(*fields);
}

void Mutator::mutate_value(Field& field) {
  if (field.type == Field::Type::bytes) {
    field.bytes = mutate_message(std::move(field.bytes));
  } else if (field.type == Field::Type::varint) {
    const std::uint64_t power = std::uint64_t{1} << any_of(std::array{7U, 16U, 31U, 32U, 53U, 62U, 63U});
    field.value = any_of(std::array<std::uint64_t, 8>{below(4), below(40), field.value + below(200) - 100,
                                                      field.value + below(3) - 1, power, power - 1, 0 - power, ~0ULL});
  } else if (field.bytes.empty() || below(2) == 0) {
    const double real = any_of(kOddReals);
    field.bytes = field.type == Field::Type::fixed64 ? bytes_of(real) : bytes_of(static_cast<float>(real));
  } else {
    field.bytes[below(field.bytes.size())] = static_cast<char>(below(256));
  }
}

Field Mutator::new_field(int depth) {
  Field field{static_cast<std::uint32_t>(1 + below(below(2) == 0 ? 8 : 32)), any_of(kTypes)};
  if (field.type != Field::Type::bytes) {
    mutate_value(field);
  } else if (depth < 3) {
    field.bytes = write_fields({new_field(depth + 1)});
  }
  return field;
}

}  // namespace fray::fuzz
