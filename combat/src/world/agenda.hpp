// Work that a system has set off but may not do itself. It is all done before the next timer or command.
//
// So no system calls upward or back into itself, and no list changes while it is being walked. Each item posted from
// outside begins a chain, and whatever is posted while a chain is worked through belongs to it.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include <fray/combat/world.hpp>

namespace fray {

/// A step on its way from its source to its targets.
struct Release {
  Source source;
  Cause cause;
  std::uint32_t rank = 1;
  std::optional<ScriptId> script;
  /// Of its skill or effect.
  Tags tags;
  std::shared_ptr<const Step> step;
  std::uint32_t step_number = 0;

  EntityId self;
  /// Nobody, for a step aimed at a place.
  EntityId target;
  /// Where it is aimed, and which way it faces.
  Pose at;

  /// How many times as fast its cast runs.
  double pace = 1;
  /// Multiplies its amount.
  double scale = 1;
  /// The amount of the hit that fired its trigger.
  double cause_amount = 0;
  bool periodic = false;
  /// A trigger's step that lands later is outside its chain, so it becomes `silent`.
  bool triggered = false;
  /// It fires only the triggers that end an effect or wait for a death or a shield's end.
  bool silent = false;
};

/// A pointer to what outlives every Release. Copying it counts nothing.
template <class Part>
std::shared_ptr<const Part> unowned(const Part& part) {
  return {std::shared_ptr<const Part>{}, &part};
}

struct Errand {
  Source source;
  EntityId target;
  Deed deed;
  Pose at;
  Cause cause;
  std::uint32_t rank = 1;
  bool silent = false;
};

/// Something that triggers may wait for.
struct Happening {
  Trigger::On on = Trigger::On::cast;
  EntityId bearer;
  EntityId other;
  Tags tags;
  double amount = 0;
  bool periodic = false;
  /// For `start`, `expire` and `deplete`, which concern only the effect's own triggers.
  std::optional<ActiveEffect> effect;
  /// Effects with a later serial came after it, and do not hear of it.
  std::uint32_t newest = UINT32_MAX;
  /// It comes of a silent Release.
  bool silent = false;
};

struct NewArea {
  Release release;
};

class Agenda {
 public:
  using Item = std::variant<Errand, Happening, NewArea>;

  template <class Kind>
  void post(Kind item) {
    (in_chain_ ? chain_ : roots_).items.emplace_back(std::move(item));
  }

  /// None when all is done.
  std::optional<Item> take() {
    if (auto item = chain_.take()) return item;

    auto root = roots_.take();
    in_chain_ = root.has_value();
    ++chain_number_;
    return root;
  }

  /// Tells the chain in hand from every other.
  std::uint64_t chain() const { return chain_number_; }

  void visit_state(auto& visit) { visit(chain_number_); }

 private:
  /// First in, first out, and its memory is used again.
  struct Queue {
    std::optional<Item> take() {
      if (next < items.size()) return std::move(items[next++]);
      items.clear();
      next = 0;
      return std::nullopt;
    }

    std::vector<Item> items;
    std::size_t next = 0;
  };

  Queue roots_;
  Queue chain_;
  bool in_chain_ = false;
  std::uint64_t chain_number_ = 0;
};

}  // namespace fray
