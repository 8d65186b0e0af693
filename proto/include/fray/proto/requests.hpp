// Which commands are answered by a verdict, for both ends of a connection to agree on.
#pragma once

#include <cstdint>

#include <fray/proto/wire.pb.h>

namespace fray::proto {

/// 0 for a command that has none.
inline std::uint32_t request_of(const wire::Command& command) {
  switch (command.kind_case()) {
    case wire::Command::kCast: return command.cast().request();
    case wire::Command::kBoard: return command.board().request();
    case wire::Command::kAlight: return command.alight().request();
    case wire::Command::kFit: return command.fit().request();
    case wire::Command::kMessage: return command.message().request();
    default: return 0;
  }
}

}  // namespace fray::proto
