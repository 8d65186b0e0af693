// Frames on plain TCP: a varint length, then that many bytes.
#include <cstdint>
#include <optional>

#include "protocol.hpp"

namespace fray::net {
namespace {

constexpr std::size_t kLongestPrefix = 5;
constexpr unsigned kDigitBits = 7;
constexpr unsigned kMoreDigits = 0x80;

class TcpFrames final : public Protocol {
 public:
  explicit TcpFrames(Link& link) : link_(link) {}

  void start() override { link_.open(); }

  void feed(std::string_view bytes) override {
    // Whole frames, the usual case, are delivered from where they were read.
    if (unfinished_.empty()) {
      unfinished_ = deliver_frames(bytes);
      return;
    }

    unfinished_ += bytes;
    const auto left = deliver_frames(unfinished_).size();
    unfinished_.erase(0, unfinished_.size() - left);
    if (left == 0) recycle(unfinished_);
  }

  void encode(std::string_view frame) override {
    std::string prefix;
    auto length = frame.size();
    for (; length >= kMoreDigits; length >>= kDigitBits) prefix += static_cast<char>(length | kMoreDigits);
    prefix += static_cast<char>(length);

    link_.stage(prefix);
    link_.stage(frame);
  }

 private:
  /// Returns the start of the frame that is still on its way.
  std::string_view deliver_frames(std::string_view bytes) {
    while (link_.live()) {
      const auto frame = take_frame(bytes);
      if (!frame) break;
      link_.deliver(*frame);
    }
    return link_.live() ? bytes : std::string_view{};
  }

  std::optional<std::string_view> take_frame(std::string_view& bytes) {
    std::uint64_t length = 0;
    for (std::size_t used = 0; used < kLongestPrefix; ++used) {
      if (used == bytes.size()) return std::nullopt;

      const auto digit = static_cast<std::uint8_t>(bytes[used]);
      length |= std::uint64_t{digit & ~kMoreDigits} << (kDigitBits * used);
      if (length > link_.limits().max_frame) {
        link_.violate(oversize_reason(link_.limits()));
        return std::nullopt;
      }
      if ((digit & kMoreDigits) != 0) continue;

      const auto body = bytes.substr(used + 1);
      if (body.size() < length) return std::nullopt;
      bytes = body.substr(length);
      return body.substr(0, length);
    }

    link_.violate("a frame's length is not a varint of at most 5 bytes");
    return std::nullopt;
  }

  Link& link_;
  std::string unfinished_;
};

}  // namespace

std::unique_ptr<Protocol> make_tcp_frames(Link& link) {
  return std::make_unique<TcpFrames>(link);
}

}  // namespace fray::net
