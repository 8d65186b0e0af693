#include "reloader.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <spdlog/spdlog.h>

#include <fray/logging/fields.hpp>

namespace fray {
namespace {

/// Runs `work`, and returns how long it took. Whatever it throws becomes the `problems`.
auto attempt(std::vector<Problem>& problems, const auto& work) {
  const auto began = std::chrono::steady_clock::now();
  try {
    work();
  } catch (const ContentError& error) {
    problems = error.problems();
  } catch (const std::exception& error) {
    problems = {{.message = error.what()}};
  }
  return std::chrono::steady_clock::now() - began;
}

void log_outcome(const Reloader::Outcome& outcome) {
  constexpr std::size_t kMostLogged = 20;
  const std::span problems{outcome.problems};

  if (problems.empty()) {
    return spdlog::info("reloaded: it took {:.0f} ms to load, and paused play for {:.1f} ms", outcome.load.count(),
                        outcome.swap.count());
  }
  spdlog::error("the reload was refused, and nothing has changed; errors: {}", problems.size());
  for (const auto& [file, line, message] : problems.first(std::min(problems.size(), kMostLogged))) {
    std::string text = fmt::format("{}:{}: {}", file, line, message);
    std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
    const logging::Fields where{{"file", file}, {"line", line}};
    spdlog::error("{}", text);
  }
}

}  // namespace

Reloader::Reloader(Host& host, std::function<Game()> load, const std::optional<std::filesystem::path>& watched)
    : host_(host), load_(std::move(load)) {
  if (!load_) load_ = [folder = host.game().folder] { return load_game(folder); };
  if (watched) watch_.emplace(*watched);
}

std::uint64_t Reloader::request() {
  wanted_ = true;
  return begun_ + 1;
}

bool Reloader::tick(Time now) {
  const bool ended = loading_.valid() && loading_.wait_for(Millis{0}) == std::future_status::ready;
  if (ended) finish(now);

  if (watch_ && watch_->take_change()) request();
  if (wanted_ && !loading_.valid()) begin();
  return ended;
}

void Reloader::begin() {
  wanted_ = false;
  auto load = [this, running = host_.scene(0).game(), scenes = host_.scenes().size(), number = ++begun_,
               freeing = std::move(freeing_)]() mutable {
    // So there are never more than two of each VM.
    if (freeing.valid()) freeing.get();

    const std::shared_ptr<const Game> own = std::move(running);
    Loaded loaded{.outcome = {.number = number}};
    loaded.outcome.load = attempt(loaded.outcome.problems,
                                  [&] { loaded.content = std::make_unique<Host::Reload>(*own, load_(), scenes); });
    return loaded;
  };
  loading_ = std::async(std::launch::async, std::move(load));
}

void Reloader::finish(Time now) {
  Loaded loaded = loading_.get();
  if (loaded.content) {
    loaded.outcome.swap = attempt(loaded.outcome.problems, [&] { host_.reload(*loaded.content); });
    freeing_ = std::async(std::launch::async, [spent = std::move(loaded.content)]() mutable { spent.reset(); });
  }

  loaded.outcome.time = now;
  last_ = std::move(loaded.outcome);
  log_outcome(*last_);
}

}  // namespace fray
