// Where spdlog's default logger writes, and how. docs/configuration.md describes the lines.
//
// Each call makes exactly one line of valid UTF-8, whatever bytes it is given, and never waits for the reader: lines
// are written by another thread, and those that find too much waiting are counted and left out.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <fray/logging/fields.hpp>

namespace fray::logging {

enum class Format : std::uint8_t { text, json };
enum class Level : std::uint8_t { debug, info, warning, error };

/// By Level.
inline constexpr std::array<std::string_view, 4> kLevelNames{"debug", "info", "warning", "error"};

/// Make and destroy it while no other thread logs.
class Output {
 public:
  struct Settings {
    Format format = Format::text;
    /// The least that is written.
    Level level = Level::info;
    /// For every line, of any thread.
    std::vector<Field> fields;
    /// Standard error. The caller may close its own once the Output is made.
    int descriptor = 2;
    /// In bytes.
    std::size_t most_waiting = std::size_t{1} << 20;
  };

  explicit Output(const Settings& settings);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  /// Gives the reader two seconds to take what waits, and puts the former logger back.
  ~Output();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fray::logging
