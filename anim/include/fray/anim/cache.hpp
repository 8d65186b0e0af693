// Loads a library's actions when they are asked for, and keeps them within a budget. Equal actions are one.
//
// One thread uses a cache and its leases. Files are read on another, and what has been read takes effect only in
// poll(). After every call the cache is within its line, or else holds nothing that it may evict. The rules never
// read it, so nothing here can change a result.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <fray/anim/library.hpp>

namespace fray::anim {

enum class LoadState : std::uint8_t { unloaded, loading, in_use, unused, pinned, failed };

/// By LoadState.
inline constexpr auto kLoadStates =
    std::to_array<std::string_view>({"unloaded", "loading", "in_use", "unused", "pinned", "failed"});

/// What an action counts for: its encoded bytes, and its clips with their keys, events, names and delays.
std::uint64_t footprint(const LoadedAction& action);

/// Keeps an action loaded until its last copy is gone. It may outlive its cache.
class Lease {
 public:
  bool waiting() const;
  /// Null while it waits, and if it has failed.
  const LoadedAction* action() const;
  /// Empty unless it has failed. It may name a file. A failed lease holds nothing, and stays failed.
  std::string_view failure() const;

 private:
  friend class Cache;
  struct Claim;

  std::shared_ptr<Claim> claim_;
};

class Cache {
 public:
  struct Settings {
    /// In bytes.
    std::uint64_t line = std::uint64_t{400} << 20;
    /// The pool. A raw id takes a descriptor while any action of it is not unloaded. Those that the content holds are
    /// extra.
    std::uint32_t descriptors = 4096;
    /// False to read files inside poll(), for a simulation that must repeat exactly.
    bool own_thread = true;
  };

  struct Stats {
    std::uint64_t bytes = 0;
    std::uint64_t line = 0;
    /// How many actions are in each LoadState.
    std::array<std::uint64_t, kLoadStates.size()> states{};
    std::uint64_t descriptors = 0;

    /// Requests that found their action loaded, that had to wait, and that found no descriptor free.
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
    std::uint64_t refusals = 0;
    /// Loads that have ended well, and badly.
    std::uint64_t loads = 0;
    std::uint64_t failures = 0;
    std::uint64_t evictions = 0;
  };

  /// An action that is pinned or has failed. Of equal actions, `entry` is the index's first.
  struct Finding {
    const Entry* entry = nullptr;
    LoadState state{};
    std::uint64_t bytes = 0;
    std::vector<std::string> pinned_by;
    std::string failure;
  };

  /// Throws to fail.
  using Load = std::function<std::shared_ptr<const LoadedAction>(const Entry&)>;
  /// Is called in poll(), if its lease had to wait and still exists. It may use the cache, but must not throw.
  using Wake = std::function<void()>;

  /// The library's residents begin pinned. `load` takes the place of Library::load().
  Cache(std::shared_ptr<const Library> library, const Settings& settings, Load load = {});
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;
  ~Cache();

  const Library& library() const;
  /// Null if no action has that hash.
  const Entry* find(std::uint64_t hash) const;

  /// Begins a load unless the action is loaded or loading, and so retries one that failed. The lease has failed
  /// already if there is no such action, or no descriptor can be had.
  [[nodiscard]] Lease request(std::uint64_t hash, Wake wake = {});
  /// The same, for something that means to keep it, and which the audit then lists as `who`.
  [[nodiscard]] Lease pin(std::uint64_t hash, std::string who, Wake wake = {});

  /// Takes in the loads that have ended, and wakes all who wait for them.
  void poll();

  LoadState state(std::uint64_t hash) const;
  Stats stats() const;
  /// In the index's order.
  std::vector<Finding> audit() const;
  /// For a log: failed loads, a full pool and a passed line, since the last call. Only the first few are kept, and
  /// the last two kinds come ever more rarely.
  std::vector<std::string> take_warnings();

 private:
  friend Lease;
  class State;

  std::shared_ptr<State> state_;
};

}  // namespace fray::anim
