// What scripts keep about an entity: its phase, and numbers by name. The host holds it, so the Lua VM holds nothing.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "world/context.hpp"

namespace fray {

class Notes {
 public:
  explicit Notes(Context& context) : context_(context) {}

  void add(EntityId entity) { notes_.add(entity); }

  void clear(EntityId entity) {
    set_phase(entity, 1);
    notes_[entity].numbers.clear();
  }

  std::uint32_t phase(EntityId entity) const { return notes_[entity].phase; }
  void set_phase(EntityId entity, std::uint32_t phase) {
    if (phase != notes_[entity].phase) context_.journal.changed(entity, Change::kPhase);
    notes_[entity].phase = phase;
  }

  std::optional<double> recall(EntityId entity, std::string_view key) const {
    const auto found = notes_[entity].numbers.find(key);
    return found == notes_[entity].numbers.end() ? std::nullopt : std::optional{found->second};
  }
  void remember(EntityId entity, const deed::Remember& remember) {
    auto& numbers = notes_[entity].numbers;
    numbers.erase(remember.key);
    if (remember.value && numbers.size() < kMaxNumbers) numbers.emplace(remember.key, *remember.value);
  }

  void visit_state(auto& visit) { visit(notes_); }

 private:
  static constexpr std::size_t kMaxNumbers = 256;

  struct Entry {
    std::uint32_t phase = 1;
    std::map<std::string, double, std::less<>> numbers;
  };

  Context& context_;
  PerEntity<Entry> notes_;
};

}  // namespace fray
