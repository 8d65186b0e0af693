#include "cast_book.hpp"

#include <algorithm>

#include "bad_frame.hpp"
#include "decode_assets.hpp"

namespace fray::client {

Time CastBook::Started::ends() const {
  const Skill& skill = *known.skill;
  return switches_off ? stamp
                      : stamp + hasted(skill, skill.cast_time, haste) + hasted(skill, schedule.channel_time, haste);
}

void CastBook::read(const wire::Own& own) {
  for (int index = 0; index < own.pools_size(); ++index) {
    const wire::Pool& pool = own.pools(index);
    const ResourceId resource = row_of(rules().resources, index);
    pools_[static_cast<std::size_t>(resource)] = {pool.value(), std::max(0.0, pool.max()), pool.regen(),
                                                  time_of(pool.at())};
  }
  if (own.has_build()) read_build(own.build());
  if (own.has_cooldowns()) read_cooldowns(own.cooldowns());
}

void CastBook::read_build(const wire::Build& build) {
  skills_.clear();
  for (const auto& known : build.skills()) {
    const SkillId id = row_of(rules().skills, known.skill());

    std::shared_ptr<const Skill> skill{catalog_, &at_rank(rules().skills[id], known.rank())};
    if (known.has_tweaked()) skill = std::make_shared<const Skill>(decode_skill(known.tweaked(), rules()));
    skills_.push_back({id, known.rank(), std::move(skill), known.has_tweaked(), known.mounted()});
  }

  gear_.clear();
  for (const auto& worn : build.gear()) gear_[worn.slot()] = row_of(rules().gear, worn.gear());
}

void CastBook::read_cooldowns(const wire::Cooldowns& in) {
  confirmed_ = {.global = time_of(in.global())};
  for (const auto& entry : in.skills()) {
    confirmed_.skills.push_back({row_of(rules().skills, entry.skill()), time_of(entry.ready())});
  }
  for (const auto& lock : in.groups()) confirmed_.groups.push_back({tag_of(lock.tag()), time_of(lock.until())});
  for (const auto& lock : in.lockouts()) confirmed_.lockouts.push_back({tag_of(lock.tag()), time_of(lock.until())});
  if (in.has_latest()) {
    confirmed_.latest = Cooldowns::Latest{row_of(rules().skills, in.latest().skill()), time_of(in.latest().stamp())};
  }
  predict();
}

const KnownSkill* CastBook::find(SkillId id) const {
  const auto found = std::ranges::find(skills_, id, &KnownSkill::id);
  return found == skills_.end() ? nullptr : &*found;
}

double CastBook::resource(ResourceId resource, Time time) const {
  double value = pools_.at(static_cast<std::size_t>(resource)).value_at(time);
  for (const Started& cast : unanswered_) {
    for (const Cost& cost : cast.known.skill->costs) {
      if (cost.resource == resource && !cast.switches_off) value -= cost.amount;
    }
  }
  return std::max(0.0, value);
}

bool CastBook::affords(const Skill& skill, Time time) const {
  return std::ranges::none_of(skill.costs,
                              [&](const Cost& cost) { return resource(cost.resource, time) < cost.amount; });
}

bool CastBook::toggled(EffectId toggle, bool on) const {
  for (const Started& cast : unanswered_) {
    if (cast.known.skill->toggle == toggle) on = !cast.switches_off;
  }
  return on;
}

std::optional<Refusal> CastBook::check_timing(const KnownSkill& known, Time time) const {
  const Skill& skill = *known.skill;
  if (time < predicted_.own(known.id, skill)) return Refusal::cooldown;
  if (time < predicted_.ready_at(known.id, skill)) return Refusal::global_cooldown;
  if (casting(time)) return Refusal::busy;
  if (time < predicted_.locked_out_until(skill)) return Refusal::locked_out;
  return predicted_.combo_open(skill, time) ? std::nullopt : std::optional{Refusal::combo};
}

Time CastBook::earliest(const KnownSkill& known) const {
  const Skill& skill = *known.skill;
  Time time = std::max(predicted_.ready_at(known.id, skill), predicted_.locked_out_until(skill));
  if (latest_) time = std::max(time, latest_->ends());
  if (skill.combo && predicted_.latest) time = std::max(time, predicted_.latest->stamp + skill.combo->from);
  return time;
}

Action CastBook::action(const Action& shards, Time time) const {
  if (!casting(time)) return shards.casting() && shards.skill == last_skill_ ? Action{} : shards;

  const Skill& skill = *latest_->known.skill;
  const Time released = latest_->stamp + hasted(skill, skill.cast_time, latest_->haste);
  if (time < released) return {ActionState::cast, latest_->stamp, released - latest_->stamp, latest_->known.id};
  return {ActionState::channel, released, latest_->ends() - released, latest_->known.id};
}

void CastBook::start(const Started& cast) {
  latest_ = unanswered_.emplace_back(cast);
  predict();
  if (cast.switches_off) return;

  const Skill& skill = *cast.known.skill;
  const auto gesture = gesture_of(skill, cast.schedule, cast.stamp, cast.haste);
  if (!skill.instant()) last_skill_ = cast.known.id;
  if (!gesture && skill.instant()) return;

  gesture_ = gesture;
  gesture_request_ = cast.request;
}

void CastBook::end_latest(Time now) {
  if (casting(now)) gesture_.reset();
  latest_.reset();
}

void CastBook::note_walking(Time now) {
  if (latest_ && latest_->known.skill->moving_ends) end_latest(now);
}

void CastBook::note_states(const Motion& motion, const Action& action, Time now) {
  if (action.casting()) return;

  const bool answered = unanswered_.empty() || (latest_ && unanswered_.back().request != latest_->request);
  if (!answered) return;

  end_latest(now);
  const bool thrown = motion.state == MotionState::knockback || motion.state == MotionState::knock_up;
  const bool struck = gesture_ && ((thrown && motion.start >= gesture_->start) ||
                                   (action.state != ActionState::none && action.start >= gesture_->start));
  if (struck || motion.state == MotionState::dead) gesture_.reset();
}

std::optional<Millis> CastBook::settle(const wire::Verdict& verdict) {
  const auto found = std::ranges::find(unanswered_, verdict.request(), &Started::request);
  if (found == unanswered_.end()) return std::nullopt;

  const Millis sent = found->local;
  unanswered_.erase(found);
  predict();
  if (verdict.refusal() != wire::REFUSAL_NONE && gesture_request_ == verdict.request()) gesture_.reset();
  if (verdict.refusal() != wire::REFUSAL_NONE && latest_ && latest_->request == verdict.request()) latest_.reset();
  return sent;
}

void CastBook::predict() {
  predicted_ = confirmed_;
  for (const Started& cast : unanswered_) predicted_.start(cast.known.id, *cast.known.skill, cast.stamp, cast.haste);
}

}  // namespace fray::client
