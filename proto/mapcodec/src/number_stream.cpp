#include "number_stream.hpp"

#include <limits>
#include <new>
#include <stdexcept>
#include <utility>

namespace fray::mapcodec {
namespace {

constexpr std::size_t kBuffer = std::size_t{64} * 1024;
constexpr std::size_t kLongestNumber = 5;
constexpr std::uint32_t kMore = 0x80;

}  // namespace

NumberWriter::NumberWriter(int strategy) : waiting_(kBuffer + kLongestNumber) {
  constexpr int kMemoryLevel = 8;
  if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, kMemoryLevel, strategy) != Z_OK)
    throw std::bad_alloc();
}

void NumberWriter::put(std::uint32_t number) {
  for (; number >= kMore; number >>= 7U) waiting_[used_++] = static_cast<Bytef>(number | kMore);
  waiting_[used_++] = static_cast<Bytef>(number);
  if (used_ >= kBuffer) drain(Z_NO_FLUSH);
}

void NumberWriter::put_change(std::uint32_t expected, std::uint32_t number) {
  const std::uint32_t change = number - expected;
  put(change << 1U ^ (0U - (change >> 31U)));
}

std::string NumberWriter::finish() {
  drain(Z_FINISH);
  return std::move(packed_);
}

void NumberWriter::drain(int flush) {
  stream_.next_in = waiting_.data();
  stream_.avail_in = static_cast<uInt>(std::exchange(used_, 0));
  do {
    const std::size_t before = packed_.size();
    packed_.resize(before + kBuffer);
    stream_.next_out = reinterpret_cast<Bytef*>(packed_.data() + before);
    stream_.avail_out = kBuffer;
    deflate(&stream_, flush);
    packed_.resize(packed_.size() - stream_.avail_out);
  } while (stream_.avail_out == 0);
}

NumberReader::NumberReader(std::string_view packed, std::string_view field) : field_(field), buffer_(kBuffer) {
  if (packed.size() > std::numeric_limits<uInt>::max()) fail();

  // zlib does not write to its input.
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream_.avail_in = static_cast<uInt>(packed.size());
  if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
}

std::uint32_t NumberReader::next() {
  std::uint32_t number = 0;
  for (unsigned shift = 0; shift < 7 * kLongestNumber; shift += 7) {
    if (at_ == end_ && !refill()) fail();

    const std::uint32_t byte = *at_++;
    number |= (byte & (kMore - 1)) << shift;
    if (byte < kMore) return number;
  }
  fail();
}

std::uint32_t NumberReader::next_change(std::uint32_t expected) {
  const std::uint32_t folded = next();
  return expected + (folded >> 1U ^ (0U - (folded & 1U)));
}

void NumberReader::finish() {
  if (at_ != end_ || refill() || stream_.avail_in != 0) fail();
}

void NumberReader::fail() const {
  throw std::invalid_argument("the map is damaged in its `" + std::string(field_) + "`");
}

bool NumberReader::refill() {
  if (ended_) return false;

  stream_.next_out = buffer_.data();
  stream_.avail_out = kBuffer;
  const int status = inflate(&stream_, Z_NO_FLUSH);
  ended_ = status == Z_STREAM_END;

  // All its input is there, so it stops early only at the end or at a fault.
  if (!ended_ && (status != Z_OK || stream_.avail_out != 0)) fail();
  at_ = buffer_.data();
  end_ = stream_.next_out;
  return at_ != end_;
}

}  // namespace fray::mapcodec
