#include "ties.hpp"

#include <algorithm>
#include <utility>

namespace fray::aoi {

bool Ties::set_target(Handle target) {
  return std::exchange(target_, target) != target;
}

bool Ties::note_attacker(Handle attacker) {
  undated_ = true;

  const auto known = std::ranges::find(attackers_, attacker, &Attacker::who);
  if (known != attackers_.end()) {
    known->last_attack.reset();
    return false;
  }

  attackers_.push_back({.who = attacker});
  return true;
}

void Ties::date_attacks(std::chrono::milliseconds now) {
  if (!std::exchange(undated_, false)) return;

  for (Attacker& attacker : attackers_) attacker.last_attack = attacker.last_attack.value_or(now);
}

void Ties::forget_attacks_until(std::chrono::milliseconds time) {
  std::erase_if(attackers_, [=](const Attacker& attacker) { return attacker.last_attack <= time; });
}

}  // namespace fray::aoi
