#include <stdexcept>
#include <utility>

#include <fray/recording/recording.hpp>

#include "content.hpp"
#include "digest.hpp"

namespace fray::recording {
namespace {

/// What is kept is this many reels, and the one in hand.
constexpr int kReels = 4;

}  // namespace

Recorder::Recorder(const Game& game, Scene& scene, const Settings& settings) : scene_(scene), settings_(settings) {
  if (scene.recorded()) throw std::logic_error("the scene has a recorder already");

  if (settings.keep != Millis{0}) {
    heading_ = {.build = std::string{this_build()},
                .folder = game.folder,
                .scene = scene.definition().key,
                .content = stage_of(scene.definition())};
    begin_reel();
  }
  scene.record([this](const Events& events) { stepped(events); }, [this] { reloaded(); });
}

Recorder::~Recorder() {
  scene_.record({}, {});
  scene_.world().record(nullptr);
}

void Recorder::begin_reel() {
  reels_.push_back({.start = scene_.world().now(), .checkpoint = scene_.checkpoint(), .games = {{0, scene_.game()}}});
  scene_.world().record(&reels_.back().calls);
}

void Recorder::reloaded() {
  if (!reels_.empty()) reels_.back().games.emplace_back(reels_.back().calls.size(), scene_.game());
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

  const Game* latest = nullptr;
  for (const Reel& reel : reels_) {
    for (const auto& [from, game] : reel.games) {
      if (std::exchange(latest, game.get()) == game.get()) continue;
      recording.editions.push_back({recording.calls.size() + from, encode_edition(*game)});
    }
    recording.calls += reel.calls;
    recording.steps.insert(recording.steps.end(), reel.steps.begin(), reel.steps.end());
  }
  return recording;
}

}  // namespace fray::recording
