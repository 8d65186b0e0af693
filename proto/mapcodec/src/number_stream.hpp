// 32-bit numbers as varints in a zlib stream. Neither end ever holds the whole of it unpacked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <zlib.h>

namespace fray::mapcodec {

class NumberWriter {
 public:
  /// `strategy` is one of zlib's.
  explicit NumberWriter(int strategy);
  NumberWriter(const NumberWriter&) = delete;
  NumberWriter& operator=(const NumberWriter&) = delete;
  ~NumberWriter() { deflateEnd(&stream_); }

  void put(std::uint32_t number);
  /// Short if the two are close, either way round.
  void put_change(std::uint32_t expected, std::uint32_t number);
  std::string finish();

 private:
  void drain(int flush);

  z_stream stream_{};
  std::vector<Bytef> waiting_;
  std::size_t used_ = 0;
  std::string packed_;
};

/// Throws std::invalid_argument, naming the field, if the stream is damaged or holds too few numbers or too many.
class NumberReader {
 public:
  /// Both must outlive it.
  NumberReader(std::string_view packed, std::string_view field);
  NumberReader(const NumberReader&) = delete;
  NumberReader& operator=(const NumberReader&) = delete;
  ~NumberReader() { inflateEnd(&stream_); }

  std::uint32_t next();
  std::uint32_t next_change(std::uint32_t expected);
  void finish();
  [[noreturn]] void fail() const;

 private:
  /// False at the stream's end.
  bool refill();

  z_stream stream_{};
  std::string_view field_;
  std::vector<Bytef> buffer_;
  const Bytef* at_ = nullptr;
  const Bytef* end_ = nullptr;
  bool ended_ = false;
};

}  // namespace fray::mapcodec
