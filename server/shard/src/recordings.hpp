// Keeps the last minutes of every scene, and writes them to a folder off the tick. It logs each file's name, or why it
// could not be written.
#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>

#include <fray/recording/recording.hpp>
#include <fray/session/host.hpp>

namespace fray {

class Recordings {
 public:
  /// Makes the folder, or throws std::runtime_error. The Host must outlive it.
  Recordings(Host& host, std::filesystem::path folder, Millis keep);

  void began(std::size_t scene);
  /// Writes what it has of the scene, which must still exist.
  void ended(std::size_t scene, Date date);

  /// Writes every scene, or does nothing while earlier ones are still being written.
  void write(Date date);
  void wait();

 private:
  struct Job {
    std::filesystem::path file;
    recording::Recording recording;
  };

  std::size_t unwritten();
  void take(std::size_t scene, Date date);
  void work(const std::stop_token& stop);

  Host& host_;
  std::filesystem::path folder_;
  Millis keep_;
  /// By scene.
  std::map<std::size_t, recording::Recorder> recorders_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  /// The first stays here while it is being written.
  std::deque<Job> jobs_;
  std::jthread thread_;
};

}  // namespace fray
