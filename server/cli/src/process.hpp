// What the program needs of the operating system.
#pragma once

#include <filesystem>
#include <string>

namespace fray::cli {

/// Protobuf would write a line for each frame with bad UTF-8, with no limit on their rate. The shard logs those itself.
void silence_protobuf();
std::string host_name();

/// From now on SIGINT and SIGTERM only ask the program to stop. A second of the same kind ends it at once.
void catch_stop_signals();
bool asked_to_stop();
/// Whether SIGUSR1 has come since this was last asked. catch_stop_signals() catches it too.
bool take_recording_request();
/// SIGHUP then asks for the keys to be read again.
void catch_renewal_signal();
bool take_renewal_request();

/// A folder or file that is installed with the program, in ../share/fray.
std::filesystem::path shared_file(const char* name);

}  // namespace fray::cli
