#include <stdexcept>

#include <fray/recording/recording.hpp>

#include "content.hpp"
#include "digest.hpp"

namespace fray::recording {
namespace {

/// What is kept is this many reels, and the one in hand.
constexpr int kReels = 4;

}  // namespace

Recorder::Recorder(const Game& game, Scene& scene, const Settings& settings) : scene_(scene), settings_(settings) {
  if (settings.keep != Millis{0}) {
    heading_ = {.build = std::string{this_build()},
                .folder = game.folder,
                .scene = scene.definition().key,
                .content = content_of(game, scene.definition())};
    begin_reel();
  }
  scene.watch([this](const Events& events) { stepped(events); });
}

Recorder::~Recorder() {
  scene_.watch({});
  scene_.world().record(nullptr);
}

void Recorder::begin_reel() {
  scene_.world().record(&reels_.emplace_back(Reel{scene_.world().now(), scene_.checkpoint()}).calls);
}

void Recorder::stepped(const Events& events) {
  const std::uint64_t step = digest(scene_.world(), events);
  hash_ = fold(hash_, step);
  if (reels_.empty()) return;

  const Time now = scene_.world().now();
  Reel& reel = reels_.back();
  reel.steps.push_back(step);

  const bool full = reel.calls.size() > settings_.max_bytes / (settings_.keep ? kReels + 1 : 1);
  if (!full && (!settings_.keep || now - reel.start < *settings_.keep / kReels)) return;

  begin_reel();
  while (reels_.size() > (settings_.keep ? kReels + 1 : 1)) reels_.pop_front();
}

Recording Recorder::recording() const {
  if (reels_.empty()) throw std::logic_error("this recorder keeps nothing but the hash");

  Recording recording = heading_;
  recording.checkpoint = reels_.front().checkpoint;
  for (const Reel& reel : reels_) {
    recording.calls += reel.calls;
    recording.steps.insert(recording.steps.end(), reel.steps.begin(), reel.steps.end());
  }
  return recording;
}

}  // namespace fray::recording
