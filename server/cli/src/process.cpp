#include "process.hpp"

#include <array>
#include <atomic>
#include <csignal>

#include <google/protobuf/stubs/logging.h>
#include <unistd.h>

namespace fray::cli {
namespace {

std::atomic<bool> stop_asked = false;
std::atomic<bool> recording_asked = false;
std::atomic<bool> renewal_asked = false;

void on_stop_signal(int signal) {
  stop_asked = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

void silence_protobuf() {
  google::protobuf::SetLogHandler(nullptr);
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

void catch_stop_signals() {
  std::signal(SIGINT, on_stop_signal);
  std::signal(SIGTERM, on_stop_signal);
  std::signal(SIGUSR1, [](int /*signal*/) { recording_asked = true; });
  // Otherwise, once whatever reads the log has gone, the next line would end the program with nothing saved.
  std::signal(SIGPIPE, SIG_IGN);
}

bool asked_to_stop() {
  return stop_asked;
}

bool take_recording_request() {
  return recording_asked.exchange(false);
}

void catch_renewal_signal() {
  std::signal(SIGHUP, [](int /*signal*/) { renewal_asked = true; });
}

bool take_renewal_request() {
  return renewal_asked.exchange(false);
}

std::filesystem::path shared_file(const char* name) {
  std::error_code unknown;
  const auto program = std::filesystem::read_symlink("/proc/self/exe", unknown);
  return program.parent_path().parent_path() / "share" / "fray" / name;
}

}  // namespace fray::cli
