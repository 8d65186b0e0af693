// Which bytes are text. A Protobuf message with a string that is not can be written, but not parsed.
#pragma once

#include <string_view>
#include <utility>

namespace fray {

/// By the table of well-formed sequences in RFC 3629, section 4.
inline bool is_utf8(std::string_view text) {
  int owed = 0;
  unsigned low = 0x80;
  unsigned high = 0xbf;

  for (const unsigned char byte : text) {
    if (owed > 0) {
      if (byte < std::exchange(low, 0x80) || byte > std::exchange(high, 0xbf)) return false;
      --owed;
    } else if (byte >= 0x80) {
      if (byte < 0xc2 || byte > 0xf4) return false;
      owed = 1 + static_cast<int>(byte >= 0xe0) + static_cast<int>(byte >= 0xf0);
      if (byte == 0xe0) low = 0xa0;
      if (byte == 0xed) high = 0x9f;
      if (byte == 0xf0) low = 0x90;
      if (byte == 0xf4) high = 0x8f;
    }
  }
  return owed == 0;
}

}  // namespace fray
