#include <algorithm>

#include <google/protobuf/stubs/logging.h>

#include <fray/proto/encoding.hpp>

namespace fray::proto {
namespace {

constexpr unsigned kVarint = 0;
constexpr unsigned kLengthDelimited = 2;

void append_tag(std::string& out, int field, unsigned type) {
  append_varint(out, static_cast<unsigned>(field) << 3U | type);
}

}  // namespace

void append_varint(std::string& out, std::uint64_t value) {
  // Most are a byte or two, for which a call to append() costs more than all the rest.
  for (; value >= 0x80; value >>= 7U) out.push_back(static_cast<char>(value | 0x80U));
  out.push_back(static_cast<char>(value));
}

void append_number(std::string& out, int field, std::uint64_t value) {
  append_tag(out, field, kVarint);
  append_varint(out, value);
}

void append_bytes(std::string& out, int field, std::string_view bytes) {
  append_tag(out, field, kLengthDelimited);
  append_varint(out, bytes.size());
  out += bytes;
}

void append_message(std::string& out, int field, const google::protobuf::MessageLite& message) {
  const std::size_t size = message.ByteSizeLong();
  append_tag(out, field, kLengthDelimited);
  append_varint(out, size);

  out.resize(out.size() + size);
  message.SerializeWithCachedSizesToArray(reinterpret_cast<std::uint8_t*>(out.data() + out.size() - size));
}

bool parse(std::string_view bytes, google::protobuf::MessageLite& message) {
  const google::protobuf::LogSilencer silencer;
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

std::uint64_t content_hash(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3U;
  return hash;
}

void Scratch::clear() {
  constexpr std::size_t kFirstBlock = 4096;
  const std::size_t needed = arena_ ? arena_->SpaceAllocated() : kFirstBlock;

  arena_.reset();
  block_.resize(std::max(block_.size(), needed));
  arena_.emplace(block_.data(), block_.size());
}

}  // namespace fray::proto
