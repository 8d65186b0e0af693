// Keeps the last minutes of every scene, and writes them to a folder off the tick.
#pragma once

#include <deque>
#include <filesystem>
#include <future>

#include <fray/recording/recording.hpp>
#include <fray/session/host.hpp>

namespace fray {

class Recordings {
 public:
  /// Makes the folder, or throws std::runtime_error. The Host must outlive it.
  Recordings(const Game& game, Host& host, std::filesystem::path folder, Millis keep);

  /// Logs each file's name, or why it could not be written. Does nothing while the last ones are still being written.
  void write(Date date);
  void wait();

 private:
  std::filesystem::path folder_;
  std::deque<recording::Recorder> recorders_;
  std::future<void> writing_;
};

}  // namespace fray
