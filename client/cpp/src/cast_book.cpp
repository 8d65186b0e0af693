#include "cast_book.hpp"

#include <algorithm>

#include "bad_frame.hpp"

namespace fray::client {

void CastBook::read(const wire::Own& own) {
  for (int index = 0; index < own.pools_size(); ++index) {
    const wire::Pool& pool = own.pools(index);
    const ResourceId resource = row_of(rules_.resources, index);
    pools_[static_cast<std::size_t>(resource)] = {pool.value(), std::max(0.0, pool.max()), pool.regen(),
                                                  time_of(pool.at())};
  }

  if (!own.has_cooldowns()) return;
  confirmed_ = {.global = time_of(own.cooldowns().global())};
  for (const auto& cooldown : own.cooldowns().skills()) {
    confirmed_.skills.push_back({row_of(rules_.skills, cooldown.skill()), time_of(cooldown.ready())});
  }
}

std::optional<Refusal> CastBook::check(SkillId id, Time now) const {
  const Skill& skill = rules_.skills[id];
  const Cooldowns predicted = cooldowns();
  if (now < predicted.own(id)) return Refusal::cooldown;
  if (now < predicted.ready_at(id, skill)) return Refusal::global_cooldown;
  if (casting(now)) return Refusal::busy;

  const auto too_dear = [&](const Skill::Cost& cost) { return resource(cost.resource, now) < cost.amount; };
  return std::ranges::any_of(skill.costs, too_dear) ? std::optional{Refusal::cost} : std::nullopt;
}

bool CastBook::casting(Time now) const {
  if (!latest_) return false;

  const Skill& skill = rules_.skills[latest_->skill];
  return now < latest_->stamp + skill.cast_time + skill.channel_time;
}

double CastBook::resource(ResourceId resource, Time now) const {
  double value = pools_.at(static_cast<std::size_t>(resource)).value_at(now);
  for (const Started& cast : unanswered_) {
    for (const Skill::Cost& cost : rules_.skills[cast.skill].costs) {
      if (cost.resource == resource) value -= cost.amount;
    }
  }
  return std::max(0.0, value);
}

void CastBook::start(const Cast& cast, Millis local) {
  latest_ = unanswered_.emplace_back(Started{cast.request, cast.skill, *cast.stamp, local});
}

void CastBook::note_walking() {
  if (latest_ && rules_.skills[latest_->skill].moving_ends) latest_.reset();
}

void CastBook::note_not_casting() {
  const bool answered = unanswered_.empty() || (latest_ && unanswered_.back().request != latest_->request);
  if (answered) latest_.reset();
}

std::optional<Millis> CastBook::settle(const wire::Verdict& verdict) {
  const auto found = std::ranges::find(unanswered_, verdict.request(), &Started::request);
  if (found == unanswered_.end()) return std::nullopt;

  const Started cast = *found;
  unanswered_.erase(found);
  if (verdict.refusal() == wire::REFUSAL_NONE) {
    confirmed_.start(cast.skill, rules_.skills[cast.skill], cast.stamp);
    return cast.local;
  }

  // The game's own code can cast for a player, which starts cooldowns that the client learns of only here.
  const Millis wait = span_of(verdict.wait());
  if (verdict.refusal() == wire::REFUSAL_COOLDOWN) confirmed_.start(cast.skill, {.cooldown = wait}, cast.stamp);
  if (verdict.refusal() == wire::REFUSAL_GLOBAL_COOLDOWN) confirmed_.global = cast.stamp + wait;

  if (latest_ && latest_->request == cast.request) latest_.reset();
  return cast.local;
}

Cooldowns CastBook::cooldowns() const {
  Cooldowns predicted = confirmed_;
  for (const Started& cast : unanswered_) predicted.start(cast.skill, rules_.skills[cast.skill], cast.stamp);
  return predicted;
}

}  // namespace fray::client
