// effects.toml
#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr std::uint32_t kMaxStacks = 10'000;

Effect read_effect(const Field& field, Loading& loading) {
  const Record row{field,
                   {"formerly", "duration", "max_stacks", "modifiers", "damage", "heal", "period", "absorb", "stun",
                    "hidden", "script"}};

  Effect effect{.key = field.key(), .formerly = read_formerly(row["formerly"], field.key(), loading.effects)};
  effect.duration = row["duration"].require().time(Millis{1}).value_or(kLongest);
  effect.max_stacks = row["max_stacks"].whole(1, kMaxStacks).value_or(effect.max_stacks);
  effect.modifiers = read_modifiers(row["modifiers"], loading);
  effect.absorb = row["absorb"].number({0, kLargest}).value_or(effect.absorb);
  effect.stun = row["stun"].flag().value_or(effect.stun);
  effect.hidden = row["hidden"].flag().value_or(effect.hidden);

  effect.amount = read_amount(row, loading);
  effect.script = read_stage_script(row, loading);
  if (effect.amount) {
    effect.period = row["period"].require("with `damage` or `heal`").time(kShortestPeriod).value_or(effect.duration);
    if (effect.period > effect.duration) row["period"].error("is longer than `duration`, so nothing would be dealt");
  } else {
    row["period"].forbid("without `damage` or `heal`");
  }
  return effect;
}

}  // namespace

void read_effects(const Field& file, Loading& loading) {
  for (const Field& field : declare_rows(file, loading.effects)) loading.rules.effects.add(read_effect(field, loading));
}

}  // namespace fray::content
