#include "digest.hpp"

#include <bit>
#include <string_view>

#include <fray/proto/encoding.hpp>

namespace fray::recording {
namespace {

class Mixer {
 public:
  void operator()(const auto&... parts) { (add(parts), ...); }
  std::uint64_t hash = 0;

 private:
  template <class Whole>
    requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
  void add(Whole number) {
    hash = fold(hash, static_cast<std::uint64_t>(number));
  }
  void add(double number) { add(std::bit_cast<std::uint64_t>(number)); }
  void add(EntityId entity) { add(entity.value); }
  void add(const std::string& text) { add(proto::content_hash(text)); }

  void add(const Cause& cause) {
    add(cause.index());
    if (const auto* skill = std::get_if<SkillId>(&cause)) add(*skill);
    if (const auto* effect = std::get_if<EffectId>(&cause)) add(*effect);
  }

  void add(const Value& value) {
    (*this)(value.held.index(), value.boolean(), value.number(), value.text(), value.list().size());
    for (const Value& item : value.list()) add(item);
    for (const auto& [key, item] : value.map()) (*this)(key, item);
  }
};

}  // namespace

std::uint64_t digest(const World& world, const Events& events) {
  Mixer mix;
  mix(world.now().time_since_epoch().count());

  for (const Verdict& verdict : events.verdicts) mix(verdict.entity, verdict.refusal.value_or(Refusal{}));
  for (const Strike& strike : events.strikes) mix(strike.caster, strike.cause, strike.kind, strike.step, strike.target);
  for (const Hit& hit : events.hits) mix(hit.source, hit.target, hit.amount, hit.absorbed, hit.crit);
  for (const Death& death : events.deaths) mix(death.entity, death.killer);
  for (const Suspicion& suspicion : events.suspicions) mix(suspicion.entity, suspicion.reason);
  for (const Question& question : events.questions) mix(question.witness, question.to.x, question.to.z);
  for (const Crossing& crossing : events.crossings) mix(crossing.entity, crossing.region, crossing.entered);
  for (const auto& [entity, send] : events.messages) mix(entity, send.name, send.body);
  for (const ServiceCall& call : events.calls) mix(call.id, call.service, call.body);
  for (const auto& [entity, travel] : events.travels) mix(entity, travel.scene, travel.instance);
  for (const Stay& stay : events.stays) mix(stay.entity, stay.reason);
  if (events.ended) mix(true);

  for (const auto& [entity, property] : events.properties) {
    if (world.exists(entity)) mix(entity, property, world.property(entity, property));
  }
  for (const auto& [entity, parts] : events.changes) {
    if (!world.exists(entity)) continue;

    const auto [position, yaw] = world.pose(entity);
    mix(entity, parts, position.x, position.y, position.z, yaw, world.health(entity));
  }
  return mix.hash;
}

}  // namespace fray::recording
