// A World's whole state, and the calls that change it, as bytes and back.
#include <stdexcept>
#include <typeinfo>

#include <fray/checkpoint/reader.hpp>
#include <fray/checkpoint/writer.hpp>

#include "world/systems.hpp"

namespace fray {
namespace {

/// Everything in the rules that a system may point at.
class RuleMarks {
 public:
  explicit RuleMarks(const Rules& rules) {
    for (const Skill& skill : rules.skills) add(skill);
    for (const Effect& effect : rules.effects) add(effect);
  }

  checkpoint::Landmarks marks;

 private:
  template <class Part>
  void mark(const Part& part) {
    marks.push_back({&part, &typeid(Part)});
  }

  void add(const Skill& skill) {
    mark(skill);
    for (const Step& step : skill.steps) mark(step);
    for (const Skill& rank : skill.higher_ranks) add(rank);
  }

  void add(const Effect& effect) {
    mark(effect);
    if (effect.tick) mark(*effect.tick);
    for (const Trigger& trigger : effect.triggers) mark(trigger.step);
    for (const Effect& rank : effect.higher_ranks) add(rank);
  }
};

struct Playback {
  World& world;
  const Events* events = nullptr;

  void operator()(const taped::Step& call) { events = &world.step(call.now); }
  void operator()(const taped::Submit& call) const { world.submit(call.entity, call.command); }
  void operator()(const Input& input) const { world.post(input); }
  void operator()(const Order& order) const { world.perform(order); }
  void operator()(const World::Spawn& spawn) const { world.spawn(spawn); }
  void operator()(const taped::Despawn& call) const { world.despawn(call.entity); }
  void operator()(const taped::SetModifiers& call) const {
    world.set_modifiers(call.entity, call.source, call.modifiers);
  }
  void operator()(const taped::Restore& call) const { world.restore(call.entity, call.snapshot); }
  void operator()(const taped::Enter& call) const { world.enter(call.entity, call.arrival); }
  void operator()(const taped::Leave& call) const { world.leave(call.entity); }
  void operator()(const taped::SwitchSkill& call) const { world.set_skill_enabled(call.skill, call.enabled); }
  void operator()(const taped::SendOff& call) const { world.send_off(call.vehicle); }
  void operator()(const taped::Seat& call) const { world.seat(call.rider, call.vehicle, call.seat); }
};

}  // namespace

void Tape::write(const taped::Call& call) {
  checkpoint::Writer{*out_}.write(call);
}

void World::record(std::string* tape) {
  systems_->tape.start(tape);
}

const Events* World::play(std::string_view& tape) {
  Playback playback{*this};
  while (!tape.empty() && playback.events == nullptr)
    std::visit(playback, checkpoint::Reader{tape}.take<taped::Call>());
  return playback.events;
}

std::string World::checkpoint() const {
  std::string bytes;
  checkpoint::Writer{bytes, RuleMarks{*systems_->context.rules}.marks}.write(*systems_);
  return bytes;
}

void World::resume(std::string_view bytes) {
  checkpoint::Reader{bytes, RuleMarks{*systems_->context.rules}.marks}.read(*systems_);
  if (!bytes.empty()) throw std::invalid_argument("a checkpoint has bytes left over");
}

}  // namespace fray
