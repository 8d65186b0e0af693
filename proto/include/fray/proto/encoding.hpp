// Protobuf without allocation, and a field at a time.
//
// A message is its fields one after another, in any order. So bytes that were encoded once can be copied into the
// frames of any number of observers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <google/protobuf/arena.h>
#include <google/protobuf/message_lite.h>

namespace fray::proto {

void append_varint(std::string& out, std::uint64_t value);
void append_number(std::string& out, int field, std::uint64_t value);
void append_bytes(std::string& out, int field, std::string_view bytes);
void append_message(std::string& out, int field, const google::protobuf::MessageLite& message);

/// Whether the bytes are such a message. Nothing is logged, since they may be anyone's.
bool parse(std::string_view bytes, google::protobuf::MessageLite& message);

/// Names an asset: 64-bit FNV-1a. It tells versions apart, and is no defence against forgery.
std::uint64_t content_hash(std::string_view bytes);

/// Memory for short-lived messages. It grows to what they need, and is then used again and again.
class Scratch {
 public:
  Scratch() { clear(); }

  /// Lasts until clear().
  template <class Message>
  Message& make() {
    return *google::protobuf::Arena::CreateMessage<Message>(&*arena_);
  }

  /// Null if the bytes are not a Message. Clears first.
  template <class Message>
  const Message* parse(std::string_view bytes) {
    clear();
    auto& message = make<Message>();
    return proto::parse(bytes, message) ? &message : nullptr;
  }

  void clear();

 private:
  std::vector<char> block_;
  std::optional<google::protobuf::Arena> arena_;
};

}  // namespace fray::proto
