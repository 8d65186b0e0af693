// Writes down the calls that change a World, for World::play() to make again.
#pragma once

#include <exception>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fray/combat/world.hpp>

namespace fray {
namespace taped {

struct Step {
  Time now;
};
struct Submit {
  EntityId entity;
  Command command;
};
struct Despawn {
  EntityId entity;
};
struct SetModifiers {
  EntityId entity;
  std::uint32_t source = 0;
  std::vector<Modifier> modifiers;
};
struct Restore {
  EntityId entity;
  Snapshot snapshot;
};
struct Enter {
  EntityId entity;
  World::Arrival arrival;
};
struct Leave {
  EntityId entity;
};
struct SendOff {
  EntityId vehicle;
};
struct Seat {
  EntityId rider;
  EntityId vehicle;
  std::uint32_t seat = 0;
};
struct SwitchSkill {
  SkillId skill{};
  bool enabled = true;
};

using Call = std::variant<Step, Submit, Input, Order, World::Spawn, Despawn, SetModifiers, Restore, Enter, Leave,
                          SwitchSkill, SendOff, Seat>;

}  // namespace taped

class Tape {
 public:
  /// Lasts for one call. The calls that it makes in turn are not written, and one that throws has changed nothing, so
  /// it is taken off again.
  class Entry {
   public:
    Entry(Tape& tape, std::size_t size) : tape_(tape), out_(std::exchange(tape.out_, nullptr)), size_(size) {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      if (out_ != nullptr && std::uncaught_exceptions() > exceptions_) out_->erase(size_);
      tape_.out_ = out_;
    }

   private:
    Tape& tape_;
    std::string* out_;
    std::size_t size_;
    int exceptions_ = std::uncaught_exceptions();
  };

  void start(std::string* out) { out_ = out; }

  /// The arguments are copied only while recording.
  template <class Call>
  [[nodiscard]] Entry note(const auto&... arguments) {
    const std::size_t size = out_ != nullptr ? out_->size() : 0;
    if (out_ != nullptr) write(Call{arguments...});
    return {*this, size};
  }

 private:
  void write(const taped::Call& call);

  std::string* out_ = nullptr;
};

}  // namespace fray
