// Positions and yaw as uint16, and the movement records made of them. docs/protocol.md gives the bytes.
//
// Differences are taken between packed values, so rounding never adds up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fray::proto {

/// The protocol that this build speaks.
inline constexpr std::uint32_t kVersion = 1;

/// The step for a scene whose longest side is `size` metres. It is never finer than 2 cm, so that what a runner
/// covers between two records still fits a byte.
double step_for(double size);

struct Axis {
  double origin = 0;
  double step = 1;

  /// The nearest value that there is.
  std::uint16_t pack(double coordinate) const;
  double unpack(std::uint16_t value) const { return origin + step * value; }
};

std::uint16_t pack_yaw(double yaw);
/// In [-pi, pi).
double unpack_yaw(std::uint16_t value);

/// In a movement record, the height that means that there is none. No pose has it.
inline constexpr std::uint16_t kOnTheGround = 65535;

struct PackedPose {
  std::uint16_t x = 0;
  std::uint16_t z = 0;
  std::uint16_t yaw = 0;
  /// None where the lowest floor at x and z gives it.
  std::optional<std::uint16_t> y;

  friend bool operator==(const PackedPose&, const PackedPose&) = default;
};

/// Six bytes, or eight with a height.
std::string write_pose(const PackedPose& pose);
std::optional<PackedPose> read_pose(std::string_view bytes);

/// Makes one frame's movement records.
class MoveWriter {
 public:
  /// Aliases must rise. `known` is the pose that the reader has for that alias.
  void add(std::uint32_t alias, const PackedPose& known, const PackedPose& pose);
  std::string_view bytes() const { return {buffer_.data(), size_}; }
  void clear();

 private:
  std::string buffer_;
  std::size_t size_ = 0;
  std::uint32_t next_alias_ = 0;
};

/// Reads each record in two calls: whose it is, then what it does to that entity's pose.
class MoveReader {
 public:
  explicit MoveReader(std::string_view bytes) : rest_(bytes) {}

  /// None at the end.
  std::optional<std::uint64_t> next_alias();
  void apply(PackedPose& pose);
  /// Whether the bytes ended inside a record. What was read of that record means nothing.
  bool cut_short() const { return cut_short_; }

 private:
  std::uint8_t byte();
  std::uint16_t word();

  std::string_view rest_;
  std::uint64_t next_alias_ = 0;
  std::uint8_t header_ = 0;
  bool cut_short_ = false;
};

}  // namespace fray::proto
