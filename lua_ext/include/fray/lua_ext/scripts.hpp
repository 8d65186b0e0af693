// A game's Lua scripts, as the hooks of the combat rules and the game's logic. docs/lua.md is the scripts' side of it.
//
// Scripts see ids and copies, never pointers. Each call has an instruction budget and the VM a memory limit; a call
// that passes either fails alone, and the next runs as usual.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <fray/combat/hooks.hpp>
#include <fray/combat/logic.hpp>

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
};

/// One VM, for one World: give it as World::Definition::hooks, and its `logic()` as World::Definition::logic.
class Runtime : public Hooks {
 public:
  /// Null if no script is the game's logic. It lasts as long as the Runtime.
  virtual Logic* logic() = 0;
};

/// Loads the scripts into a scratch VM and returns everything that is wrong with them.
std::vector<ScriptError> check(std::span<const Script> scripts, const Rules& rules, const Budget& budget);

/// A new VM. A ScriptId is a position in `scripts`, and `rules` must outlive the result.
/// Throws std::runtime_error if check() would find anything.
std::unique_ptr<Runtime> load(std::span<const Script> scripts, const Rules& rules, const Budget& budget);

}  // namespace fray::lua
