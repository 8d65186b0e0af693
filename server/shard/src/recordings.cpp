#include "recordings.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>
#include <vector>

#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

namespace fray {
namespace {

std::string recording_name(std::string scene, Date date) {
  std::ranges::replace(scene, '/', '_');
  const std::tm utc = fmt::gmtime(std::chrono::system_clock::to_time_t(date));
  return fmt::format("{}-{:%Y%m%d-%H%M%S}.{:03}.frec", scene, utc, date.time_since_epoch().count() % 1000);
}

}  // namespace

Recordings::Recordings(const Game& game, Host& host, std::filesystem::path folder, Millis keep)
    : folder_(std::move(folder)) {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error)
    throw std::runtime_error("the folder for recordings, " + folder_.string() + ", cannot be made: " + error.message());

  for (std::size_t scene = 0; scene < host.scenes().size(); ++scene) {
    recorders_.emplace_back(game, host.scene(scene), recording::Recorder::Settings{keep});
  }
}

void Recordings::write(Date date) {
  if (writing_.valid() && writing_.wait_for(Millis{0}) != std::future_status::ready) {
    return spdlog::warn("the last recordings are still being written, so no more are");
  }

  std::vector<recording::Recording> taken;
  taken.reserve(recorders_.size());
  for (const recording::Recorder& recorder : recorders_) taken.push_back(recorder.recording());

  writing_ = std::async(std::launch::async, [folder = folder_, date, all = std::move(taken)] {
    for (const recording::Recording& each : all) {
      const std::filesystem::path file = folder / recording_name(each.scene, date);
      try {
        recording::save(each, file);
        spdlog::info("recorded {} steps in {}", each.steps.size(), file.string());
      } catch (const std::runtime_error& error) {
        spdlog::error("{}", error.what());
      }
    }
  });
}

void Recordings::wait() {
  if (writing_.valid()) writing_.get();
}

}  // namespace fray
