// Records a scene, and plays the recording again. docs/replay.md is the guide.
//
// A recording is a checkpoint, every call that changed the scene after it, and the tables and scripts. Played on the
// same map under the same rules, it gives the same events, bit for bit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fray/scene/scene.hpp>

namespace fray::recording {

struct Recording {
  /// The tables and scripts from a point in the calls on.
  struct Edition {
    std::uint64_t from = 0;
    std::string content;
  };

  std::string build;
  std::filesystem::path folder;
  std::string scene;
  /// A hash of each part of the game that it needs and does not carry, by the part's name.
  std::map<std::string, std::uint64_t> content;
  /// The first is from 0, and each reload brings another.
  std::vector<Edition> editions;

  std::string checkpoint;
  std::string calls;
  /// A hash of what happened in each step.
  std::vector<std::uint64_t> steps;
};

/// Fray's version, and a hash of the source that decides what happens in a scene.
std::string_view this_build();

/// Both throw std::runtime_error, naming the file. It is written whole or not at all, for its owner alone to read.
void save(const Recording& recording, const std::filesystem::path& file);
Recording load(const std::filesystem::path& file);

class Recorder {
 public:
  struct Settings {
    /// It holds at least this much of the past, and at most a quarter more. None for all of it; 0 for only the hash.
    std::optional<Millis> keep;
    /// Past this it holds less than `keep`. With no `keep`, it starts again.
    std::size_t max_bytes = std::size_t{512} * 1024 * 1024;
  };

  /// `game` is what the scene began with. The scene must outlive it. Throws std::logic_error if it has one already.
  Recorder(const Game& game, Scene& scene, const Settings& settings);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Of every step since the recorder was made.
  std::uint64_t hash() const { return hash_; }
  /// What it holds now. Throws std::logic_error if it keeps nothing.
  Recording recording() const;

 private:
  struct Reel {
    Time start;
    std::string checkpoint;
    std::string calls;
    std::vector<std::uint64_t> steps;
    /// What it began with, and each reload, with the size that `calls` then had.
    std::vector<std::pair<std::size_t, std::shared_ptr<const Game>>> games;
  };

  void stepped(const Events& events);
  void reloaded();
  void begin_reel();

  Scene& scene_;
  Settings settings_;
  Recording heading_;
  std::deque<Reel> reels_;
  std::uint64_t hash_ = 0;
};

/// Why the recording is not of this game, a sentence for each difference; empty if it is.
std::vector<std::string> mismatches(const Recording& recording, const Game& game);

struct Replay {
  /// As Recorder::hash(), from the checkpoint on.
  std::uint64_t hash = 0;
  std::uint64_t ticks = 0;
  /// The time of the first step that did not go as recorded. The replay ends there.
  std::optional<Time> diverged;
};

/// `watch` is given each step. Throws std::invalid_argument if the recording cannot be read with this game. Its calls
/// are trusted as the host's own are.
Replay replay(const Recording& recording, const Game& game,
              const std::function<void(const Scene&, const Events&)>& watch = {});

}  // namespace fray::recording
