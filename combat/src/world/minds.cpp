#include "world/minds.hpp"

#include <algorithm>
#include <utility>

namespace fray {
namespace {

/// It thinks sooner when a cast or a cooldown ends, but its own skills cannot make it think without pause.
constexpr Millis kThinkEvery{200};
constexpr Millis kQuickestThought{50};
/// How long it bears with a victim that it cannot get at.
constexpr Millis kPatience{5000};
/// Whatever holds it up, it is not untouchable for longer.
constexpr Millis kLongestRetreat{60'000};

}  // namespace

void Minds::add(EntityId entity) {
  entries_.add(entity);
  context_.rouse(entity);
}

void Minds::reload(EntityId entity) {
  if (entries_[entity].state == State::unborn) context_.rouse(entity);
  if (entries_[entity].state == State::resting) s_.senses.watch(entity);
}

void Minds::on_death(const Death& death) {
  const EntityId npc = death.entity;
  if (!context_.archetype(npc).mind) return;

  s_.scripts.tell(mind(npc).script, Moment::die, npc, context_.roster.exists(death.killer) ? death.killer : EntityId{});
  s_.senses.unwatch(npc);
  s_.paths.stop(npc);
  s_.footwork.restart(npc);
  s_.influence.set_untouchable(npc, false);
  s_.threats.set_deaf(npc, false);
  s_.books.edit_cooldowns(npc) = {};
  entries_[npc] = {.token = entries_[npc].token + 1};
}

void Minds::on_think(const Timer& timer) {
  const EntityId npc = timer.entity;
  const bool roused = timer.token == 0;
  if ((!roused && timer.token != entries_[npc].token) || !s_.stats.alive(npc)) return;

  switch (entries_[npc].state) {
    case State::unborn: return wake(npc);
    case State::resting: return rest(npc);
    case State::fighting: return fight(npc);
    case State::retreating: return retreat(npc);
  }
}

void Minds::on_act(const Timer& timer) {
  if (timer.token == entries_[timer.entity].token && s_.stats.alive(timer.entity)) act(timer.entity);
}

EntityId Minds::leader(EntityId npc) const {
  return s_.stats.attribute(npc, kSpeed) > 0 ? s_.summons.owner(npc) : EntityId{};
}

Vec3 Minds::tether(EntityId npc) const {
  return leader(npc) ? s_.bodies.footing(leader(npc)).position : entries_[npc].anchor.position;
}

void Minds::set_timer(EntityId npc, Time at, Timer::Kind kind) {
  context_.timers.set({at, kind, npc, ++entries_[npc].token});
}

void Minds::wake(EntityId npc) {
  if (const EntityId owner = s_.summons.owner(npc)) s_.threats.share_foes(npc, owner);
  entries_[npc].state = State::resting;
  rest(npc);
}

void Minds::rest(EntityId npc) {
  s_.senses.watch(npc);
  if (!s_.threats.list(npc).empty()) return engage(npc);
  entries_[npc].called = false;

  const bool able = s_.bodies[npc].able();
  if (able && leader(npc)) s_.footwork.heel(npc, leader(npc));

  const auto next = able && !s_.summons.owner(npc) ? s_.footwork.stroll(npc) : context_.now + kThinkEvery;
  if (next) set_timer(npc, *next);
}

void Minds::engage(EntityId npc) {
  Entry& entry = entries_[npc];
  const EntityId foe = s_.threats.list(npc).front().foe;
  entry.state = State::fighting;
  entry.anchor = s_.bodies.footing(npc);
  entry.hopeful_at = context_.now;
  s_.senses.unwatch(npc);
  s_.paths.stop(npc);

  if (!std::exchange(entry.called, false)) {
    for (const EntityId helper : s_.senses.helpers(npc)) {
      s_.threats.notice(helper, foe);
      entries_[helper].called = entries_[helper].state != State::fighting && !s_.threats.list(helper).empty();
    }
  }

  s_.scripts.tell(mind(npc).script, Moment::engage, npc, foe);
  set_timer(npc, context_.now);
}

void Minds::fight(EntityId npc) {
  s_.threats.reconsider(npc);
  if (!s_.threats.victim(npc)) s_.senses.look(npc);
  if (gives_up(npc)) return break_off(npc);

  const EntityId victim = s_.threats.victim(npc);
  if (!victim || !mind(npc).script) return act(npc);

  s_.scripts.tell(mind(npc).script, Moment::think, npc, victim);
  set_timer(npc, context_.now, Timer::Kind::act);
}

bool Minds::gives_up(EntityId npc) {
  Entry& entry = entries_[npc];
  const EntityId owner = s_.summons.owner(npc);
  if (s_.threats.list(npc).empty() || (owner && s_.influence.untouchable(owner))) return true;

  // Giving up sheds harmful effects, which must not cut a stun or a fear short.
  const Body& body = s_.bodies[npc];
  if (!body.able()) {
    entry.hopeful_at = context_.now;
    return false;
  }

  // One that cannot walk never reaches the end of its leash, so it goes by where its victim is.
  const auto strayed = [&](EntityId who) {
    const double gap = flat_distance(s_.bodies.pose(who).position, tether(npc));
    return !spans(context_.terrain, tether(npc), s_.bodies.footing(who).position, gap, mind(npc).leash);
  };
  const EntityId victim = s_.threats.victim(npc);
  const bool fixed = body.rooted || body.riding() || s_.stats.attribute(npc, kSpeed) <= 0;
  if (victim && !(fixed && strayed(victim))) entry.hopeful_at = context_.now;

  return strayed(npc) || context_.now - entry.hopeful_at >= kPatience || s_.paths.lost_for(npc) >= kPatience;
}

void Minds::act(EntityId npc) {
  if (s_.threats.victim(npc)) {
    if (auto choice = s_.tactics.choose(npc)) cast(npc, std::move(*choice));
  }

  // Its cast may have ended its victim, or itself.
  const Body& body = s_.bodies[npc];
  const EntityId victim = s_.threats.victim(npc);
  const Skill* running = s_.timelines.running(npc);
  if (!s_.stats.alive(victim) || (running != nullptr && running->moving_ends)) {
    s_.paths.halt(npc);
    if (running != nullptr && context_.roster.exists(body.action.target)) s_.footwork.face(npc, body.action.target);
  } else if (body.able()) {
    s_.footwork.chase(npc, victim);
  }
  set_timer(npc, std::clamp(s_.tactics.next_chance(npc), context_.now + kQuickestThought, context_.now + kThinkEvery));
}

void Minds::cast(EntityId npc, Cast cast) {
  if (cast.target == s_.threats.victim(npc)) {
    entries_[npc].hopeful_at = context_.now;
    s_.paths.forget_failures(npc);
  }
  if (s_.bodies[npc].able()) s_.footwork.face(npc, cast.target);
  s_.casts.request(npc, std::move(cast));
}

void Minds::break_off(EntityId npc) {
  entries_[npc].state = State::retreating;
  entries_[npc].retreated_at = context_.now;
  if (s_.timelines.running(npc) != nullptr) s_.timelines.cut_short(npc);
  s_.paths.stop(npc);
  s_.threats.set_deaf(npc, true);

  if (!s_.summons.owner(npc)) {
    s_.threats.forget(npc);
    s_.influence.set_untouchable(npc, true);
    s_.effects.remove_harmful(npc);
  }
  retreat(npc);
}

void Minds::retreat(EntityId npc) {
  Entry& entry = entries_[npc];
  const EntityId owner = s_.summons.owner(npc);
  const bool overdue = context_.now - entry.retreated_at >= kLongestRetreat;
  if (overdue && !owner && !s_.bodies[npc].riding()) s_.footwork.put(npc, entry.anchor);

  bool back = overdue || (owner && !leader(npc));
  if (!back && s_.bodies[npc].able())
    back = owner ? s_.footwork.heel(npc, owner) : s_.footwork.go_back(npc, entry.anchor);
  if (!back || (owner && s_.influence.untouchable(owner))) return set_timer(npc, context_.now + kThinkEvery);

  if (!owner) reset(npc);
  entry.state = State::resting;
  s_.threats.set_deaf(npc, false);
  s_.scripts.tell(mind(npc).script, Moment::reset, npc, {});

  // Not at once: one that gives up as soon as it engages would never let time move on.
  set_timer(npc, context_.now + kThinkEvery);
}

void Minds::reset(EntityId npc) {
  s_.paths.stop(npc);
  s_.influence.set_untouchable(npc, false);

  // What it gave itself, such as a last phase's frenzy, belongs to the fight too.
  const auto own = [&](const ActiveEffect& active) { return !active.passive && active.source.entity == npc; };
  s_.effects.remove_if(npc, own);
  s_.effects.drop_passives(npc);
  s_.books.rebuild(npc);
  s_.stats.refill(npc);
  s_.books.edit_cooldowns(npc) = {};
  s_.notes.clear(npc);
  for (const EntityId summon : s_.summons.of(npc)) context_.timers.set({context_.now, Timer::Kind::dismissal, summon});
}

}  // namespace fray
