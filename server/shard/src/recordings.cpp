#include "recordings.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

#include "names.hpp"

namespace fray {
namespace {

/// A player may have chosen an instance's name, so little of it gets into the file's. The number keeps those apart.
std::string recording_name(const Host& host, std::size_t scene, Date date) {
  std::string stem = host.scene(scene).definition().key;
  std::ranges::replace(stem, '/', '_');

  if (std::string instance = host.scene(scene).instance().substr(0, 40); !instance.empty()) {
    std::ranges::replace_if(instance, [](unsigned char byte) { return byte > 127 || std::isalnum(byte) == 0; }, '_');
    stem += fmt::format("-{}-{}", scene, instance);
  }

  const std::tm utc = fmt::gmtime(std::chrono::system_clock::to_time_t(date));
  return fmt::format("{}-{:%Y%m%d-%H%M%S}.{:03}.frec", stem, utc, date.time_since_epoch().count() % 1000);
}

}  // namespace

Recordings::Recordings(Host& host, std::filesystem::path folder, Millis keep)
    : host_(host), folder_(std::move(folder)), keep_(keep) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error)
    throw std::runtime_error("the folder for recordings, " + folder_.string() + ", cannot be made: " + error.message());

  for (const std::size_t scene : host.scenes()) began(scene);
  thread_ = std::jthread{[this](const std::stop_token& stop) { work(stop); }};
}

void Recordings::began(std::size_t scene) {
  recorders_.try_emplace(scene, host_.game(), host_.scene(scene), recording::Recorder::Settings{keep_});
}

void Recordings::ended(std::size_t scene, Date date) {
  // A disk that hangs must not turn into memory that grows.
  constexpr std::size_t kMostUnwritten = 256;

  if (unwritten() < kMostUnwritten) {
    take(scene, date);
  } else {
    spdlog::warn("{}: its recording is dropped, as {} wait to be written", label_of(host_, scene), kMostUnwritten);
  }
  recorders_.erase(scene);
}

void Recordings::write(Date date) {
  if (unwritten() > 0) return spdlog::warn("the last recordings are still being written, so no more are");

  for (const auto& [scene, recorder] : recorders_) take(scene, date);
}

void Recordings::wait() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return jobs_.empty(); });
}

std::size_t Recordings::unwritten() {
  const std::scoped_lock lock{mutex_};
  return jobs_.size();
}

void Recordings::take(std::size_t scene, Date date) {
  Job job{folder_ / recording_name(host_, scene, date), recorders_.at(scene).recording()};

  const std::scoped_lock lock{mutex_};
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

/// It writes all that waits before it stops.
void Recordings::work(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (changed_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    const Job job = std::move(jobs_.front());
    lock.unlock();
    try {
      recording::save(job.recording, job.file);
      spdlog::info("recorded {} steps in {}", job.recording.steps.size(), job.file.string());
    } catch (const std::runtime_error& error) {
      spdlog::error("{}", error.what());
    }

    lock.lock();
    jobs_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace fray
