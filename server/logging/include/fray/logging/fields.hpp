// What a line of the log is about, for whatever filters the log:
//
//     const logging::Fields fields{{"scene", key}, {"score", score}};
//     spdlog::warn("{}: a character is suspected", key);
//
// Only JSON shows fields, so a message should say everything by itself.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace fray::logging {

struct Field {
  Field(std::string_view key, std::string_view text) : name(key), value(std::string{text}) {}
  Field(std::string_view key, std::integral auto number) : name(key), value(static_cast<double>(number)) {}
  Field(std::string_view key, double number) : name(key), value(number) {}

  /// Not `time`, `level` or `message`, which every line has.
  std::string name;
  std::variant<std::string, double> value;
};

/// While it lasts, every line that its thread logs has these fields. Of two with one name, the later counts.
class Fields {
 public:
  Fields(std::initializer_list<Field> fields);
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  ~Fields();

  /// The calling thread's, oldest first.
  static std::span<const Field> current();

 private:
  std::size_t count_;
};

}  // namespace fray::logging
