// Sorts the bytes of the frames sent by what they carry, but only while somebody asks.
#pragma once

#include <array>
#include <optional>

#include "admin/request.hpp"

namespace fray::admin {

class Traffic {
 public:
  void sent(std::string_view frame) {
    if (counting_) sort(frame);
  }
  void received(std::string_view frame) {
    ++counts_.received_frames;
    counts_.received_bytes += frame.size();
  }
  void tick(Time now);

  /// The rates of the last second; null until it has counted for that long. It goes on for a few seconds more.
  json::value look(Time now);

 private:
  enum Kind : std::uint8_t { kMoves, kViews, kUpdates, kOwn, kMessages, kAssets, kOther };
  static constexpr std::array kKinds{"moves", "views", "updates", "own", "messages", "assets", "other"};

  struct Counts {
    Time from;
    Time to;
    std::uint64_t sent_frames = 0;
    std::array<std::uint64_t, kKinds.size()> sent_bytes{};
    std::uint64_t received_frames = 0;
    std::uint64_t received_bytes = 0;
  };

  static Kind kind_of(int field);
  void sort(std::string_view frame);

  bool counting_ = false;
  Time wanted_until_;
  Counts counts_;
  std::optional<Counts> last_;
};

}  // namespace fray::admin
