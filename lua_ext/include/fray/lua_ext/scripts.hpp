// A game's Lua scripts, as the hooks of the combat rules and the game's logic. docs/lua.md is the scripts' side of it.
//
// Scripts see ids and copies, never pointers. Each call has an instruction budget and the VM a memory limit; a call
// that passes either fails alone, and the next runs as usual. All that they keep is in GameState, so the VM can
// be replaced between any two ticks without changing a result.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/hooks.hpp>
#include <fray/combat/logic.hpp>
#include <fray/lua_ext/heap.hpp>

namespace fray::lua {

struct Script {
  /// From the game's folder, as errors show it: "scripts/fireball.lua".
  std::string file;
  std::string text;
  // What the content uses it for. One that is only required has none of these.
  /// By a skill, an effect or the damage rules: for the stages of a blow, and `land`.
  bool stages = false;
  /// By an attribute: for `derive`.
  bool derives = false;
  /// By a mind: for `engage`, `think`, `reset` and `die`.
  bool minds = false;
  /// As the game's logic. At most one script is, and it has no other use.
  bool logic = false;
};

struct Budget {
  /// For each call, and for loading each script.
  std::uint32_t instructions = 100'000;
  /// Bytes, for the whole VM.
  std::size_t memory = std::size_t{64} * 1024 * 1024;
  HeapSettings heap;
};

struct SavedState {
  /// Equal states give equal bytes.
  std::string bytes;
  /// Names the first value that is not plain data, by its path. The bytes lack all such. Empty if there is none.
  std::string fault;
};

/// For the host's log and metrics. When these happen differs from run to run, so nothing in a scene may depend on them.
struct HeapEvent {
  enum class Kind : std::uint8_t { warning, trimmed, swap_started, swap_completed, swap_refused };

  Kind kind = Kind::warning;
  /// Why a swap was refused; or what the logic's `swap_start` or `swap_complete` returned, or its error.
  std::string text;
  std::size_t held_before = 0;
  std::size_t held_after = 0;
};

/// One Lua function.
struct ProfileRow {
  /// Its hook, or what it was first called as. It may be empty.
  std::string name;
  std::string file;
  int line = 0;
  std::uint64_t calls = 0;
  /// In itself and the libraries, but not in the Lua functions that it calls.
  std::chrono::nanoseconds time{};
};

/// One VM, for one World: give it as World::Definition::hooks, and its `logic()` as World::Definition::logic.
/// Its own methods are for between two steps of that World.
class Runtime : public Hooks {
 public:
  /// Null if no script is the game's logic. It lasts as long as the Runtime.
  virtual Logic* logic() = 0;

  // ---- GameState ----

  virtual SavedState save_state() = 0;
  /// Throws std::runtime_error, and changes nothing, if the bytes are damaged or need too much memory.
  virtual void restore_state(std::string_view bytes) = 0;
  /// The same for a reload: a key of GameState itself that these scripts set in loading stays if the bytes lack it.
  virtual void inherit_state(std::string_view bytes) = 0;

  // ---- The heap. None of this changes a result. ----

  /// For after each step. It collects some garbage, samples the heap when that is due, acts on `Budget::heap`, and
  /// finishes a swap whose VM is ready. Returns what has happened since the last tick.
  virtual std::span<const HeapEvent> tick(Time now) = 0;
  /// What the last tick returned.
  virtual std::span<const HeapEvent> events() const = 0;

  /// The light mode, at once: collects all garbage, and hands empty pages back.
  virtual void trim() = 0;
  /// The full mode: builds a new VM on a thread of its own, to which a later tick moves GameState.
  virtual void begin_swap() = 0;
  /// The full mode, at once, with the VM of `begin_swap` if there is one. Returns why the old VM stays, or nothing.
  virtual std::string swap_vm() = 0;

  virtual HeapFigures heap() const = 0;
  virtual HeapMap heap_map() const = 0;

  // ---- The profile. It is off at first, and then costs nothing. ----

  virtual void set_profiling(bool on) = 0;
  virtual bool profiling() const = 0;
  /// Slowest first. It outlasts a swap.
  virtual std::vector<ProfileRow> profile() const = 0;
  virtual void reset_profile() = 0;
};

/// Loads the scripts into a scratch VM and returns everything that is wrong with them.
std::vector<ScriptError> check(std::span<const Script> scripts, const Rules& rules, const Budget& budget);

/// A new VM. A ScriptId is a position in `scripts`, and `rules` must outlive the result.
/// Throws std::runtime_error if check() would find anything.
std::unique_ptr<Runtime> load(std::span<const Script> scripts, const Rules& rules, const Budget& budget);

}  // namespace fray::lua
