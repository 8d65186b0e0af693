#include <algorithm>
#include <cmath>
#include <numbers>

#include <fray/proto/packing.hpp>

namespace fray::proto {
namespace {

constexpr double kFinestStep = 0.02;
constexpr double kLargest = 65535;
constexpr double kYawStep = 2 * std::numbers::pi / 65536;

// A record's first byte.
constexpr unsigned kGapMask = 0x1f;
constexpr unsigned kAbsolute = 0x20;
constexpr unsigned kHasYaw = 0x40;
constexpr unsigned kHasHeight = 0x80;

constexpr std::size_t kLongestRecord = 11;

/// Writes where there is known to be room.
struct Cursor {
  void byte(unsigned value) { *at++ = static_cast<char>(value & 0xffU); }

  /// One that is not `wanted` is written too, and then written over, which costs less than a wrong guess at a branch.
  void word(std::uint16_t value, bool wanted = true) {
    at[0] = static_cast<char>(value & 0xffU);
    at[1] = static_cast<char>(value >> 8U);
    at += 2 * static_cast<std::size_t>(wanted);
  }

  char* at = nullptr;
};

std::uint16_t word_at(std::string_view bytes, std::size_t at) {
  return static_cast<std::uint16_t>(static_cast<std::uint8_t>(bytes[at]) | static_cast<std::uint8_t>(bytes[at + 1])
                                                                               << 8U);
}

bool fits_byte(int difference) {
  return difference >= -128 && difference <= 127;
}

}  // namespace

double step_for(double size) {
  return std::max(kFinestStep, size / kLargest);
}

std::uint16_t Axis::pack(double coordinate) const {
  return static_cast<std::uint16_t>(std::lround(std::clamp((coordinate - origin) / step, 0.0, kLargest)));
}

std::uint16_t pack_yaw(double yaw) {
  return static_cast<std::uint16_t>(std::llround(yaw / kYawStep));
}

double unpack_yaw(std::uint16_t value) {
  return static_cast<std::int16_t>(value) * kYawStep;
}

std::string write_pose(const PackedPose& pose) {
  std::string bytes(pose.y ? 8 : 6, '\0');
  Cursor out{bytes.data()};
  out.word(pose.x);
  out.word(pose.z);
  out.word(pose.yaw);
  if (pose.y) out.word(*pose.y);
  return bytes;
}

std::optional<PackedPose> read_pose(std::string_view bytes) {
  if (bytes.size() != 6 && bytes.size() != 8) return std::nullopt;

  PackedPose pose{.x = word_at(bytes, 0), .z = word_at(bytes, 2), .yaw = word_at(bytes, 4)};
  if (bytes.size() == 8) pose.y = word_at(bytes, 6);
  return pose;
}

void MoveWriter::add(std::uint32_t alias, const PackedPose& known, const PackedPose& pose) {
  const int dx = pose.x - known.x;
  const int dz = pose.z - known.z;
  const bool absolute = !fits_byte(dx) || !fits_byte(dz);
  const bool turned = pose.yaw != known.yaw;
  const bool climbed = pose.y != known.y;
  const std::uint32_t gap = alias - next_alias_;
  next_alias_ = alias + 1;

  if (buffer_.size() < size_ + kLongestRecord) buffer_.resize(2 * (size_ + kLongestRecord));
  Cursor out{buffer_.data() + size_};

  out.byte(std::min(gap, kGapMask) | (absolute ? kAbsolute : 0) | (turned ? kHasYaw : 0) | (climbed ? kHasHeight : 0));
  if (gap >= kGapMask) out.word(static_cast<std::uint16_t>(gap));

  if (absolute) {
    out.word(pose.x);
    out.word(pose.z);
  } else {
    out.byte(static_cast<unsigned>(dx));
    out.byte(static_cast<unsigned>(dz));
  }
  out.word(pose.yaw, turned);
  if (climbed) out.word(pose.y.value_or(kOnTheGround));
  size_ = out.at - buffer_.data();
}

void MoveWriter::clear() {
  size_ = 0;
  next_alias_ = 0;
}

std::optional<std::uint64_t> MoveReader::next_alias() {
  if (rest_.empty()) return std::nullopt;

  header_ = byte();
  const unsigned gap = header_ & kGapMask;
  next_alias_ += gap == kGapMask ? word() : gap;
  return next_alias_++;
}

void MoveReader::apply(PackedPose& pose) {
  if ((header_ & kAbsolute) != 0) {
    pose.x = word();
    pose.z = word();
  } else {
    pose.x = static_cast<std::uint16_t>(pose.x + static_cast<std::int8_t>(byte()));
    pose.z = static_cast<std::uint16_t>(pose.z + static_cast<std::int8_t>(byte()));
  }
  if ((header_ & kHasYaw) != 0) pose.yaw = word();
  if ((header_ & kHasHeight) != 0) pose.y = word();
  if (pose.y == kOnTheGround) pose.y.reset();
}

std::uint8_t MoveReader::byte() {
  if (rest_.empty()) {
    cut_short_ = true;
    return 0;
  }
  const auto value = static_cast<std::uint8_t>(rest_.front());
  rest_.remove_prefix(1);
  return value;
}

std::uint16_t MoveReader::word() {
  const unsigned low = byte();
  return static_cast<std::uint16_t>(low | static_cast<unsigned>(byte()) << 8U);
}

}  // namespace fray::proto
