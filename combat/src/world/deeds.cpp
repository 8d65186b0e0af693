// Which system does each deed, and how those that move a body are laid out.
#include <algorithm>

#include "world/curves.hpp"
#include "world/sanity.hpp"
#include "world/systems.hpp"

namespace fray {
namespace {

template <class Kind>
deed::Scope scope_of(const Kind& /*kind*/) {
  if constexpr (requires { Kind::kScope; }) return Kind::kScope;
  return deed::Scope::target;
}

/// The target exists, if the deed needs one.
struct Performer {
  Systems& s;
  const Errand& errand;
  EntityId source = errand.source.entity;
  EntityId target = errand.target;

  // ---- Health, resources and effects ----

  void operator()(const deed::Deal& deal) const {
    const Release release{.source = errand.source, .cause = errand.cause, .rank = errand.rank, .silent = errand.silent};
    s.pipeline.deal(release, {.kind = deal.kind, .flat = deal.amount, .school = deal.school, .pure = deal.pure},
                    target);
  }
  void operator()(const deed::Revive& revive) const { s.lives.revive(target, revive.health); }
  void operator()(const deed::Restore& restore) const {
    if (s.stats.alive(target))
      s.stats.set_pool(target, restore.resource, s.stats.level(target, restore.resource) + restore.amount);
  }
  void operator()(const deed::Apply& apply) const {
    s.effects.apply(errand.source, target, apply.effect, apply.rank.value_or(errand.rank), errand.silent);
    provoke();
  }
  void operator()(const deed::Remove& remove) const { s.effects.remove(target, remove.effect); }
  void operator()(const deed::Dispel& dispel) const {
    s.effects.dispel(errand.source, target, dispel);
    provoke();
  }

  // ---- Casting ----

  void operator()(const deed::Interrupt& interrupt) const {
    s.casts.interrupt(source, target, interrupt.lockout);
    provoke();
  }
  void operator()(const deed::Recharge& recharge) const { s.books.recharge(target, recharge); }
  void operator()(const deed::Cast& use) const {
    Cast cast{.skill = use.skill, .target = use.aim, .point = errand.at.position};
    if (s.context.roster.exists(use.aim)) {
      cast.point = s.bodies.footing(use.aim).position;
      if (use.aim != target) cast.yaw = yaw_toward(place(), cast.point);
    }

    if (std::holds_alternative<std::monostate>(errand.cause)) {
      s.casts.request(target, std::move(cast));
    } else if (!errand.silent) {
      s.casts.order(target, std::move(cast));
    }
  }

  // ---- Movement ----

  void operator()(const deed::Knockback& knock) const {
    const double yaw = on_the_place() ? errand.at.yaw : yaw_toward(errand.at.position, place());
    force(knockback_curve(s.context, s.bodies, target, yaw, knock.metres, knock.duration));
  }
  void operator()(const deed::KnockUp& knock) const {
    force(knock_up_curve(s.context, s.bodies, target, knock.metres, knock.duration));
  }
  void operator()(const deed::Pull& pull) const {
    const bool to_source = on_the_place() && s.context.roster.exists(source);
    const Vec3 goal = to_source ? s.bodies.footing(source).position : errand.at.position;
    const double metres = flat_distance(place(), goal) - pull.gap;
    if (metres > 0)
      force(knockback_curve(s.context, s.bodies, target, yaw_toward(place(), goal), metres, pull.duration));
  }
  void operator()(const deed::Dash& /*dash*/) const { move_itself(); }
  void operator()(const deed::Rush& /*rush*/) const { move_itself(); }
  void operator()(const deed::Blink& /*blink*/) const { move_itself(); }
  void operator()(const deed::Teleport& teleport) const {
    const Vec3 to = teleport.to.position;
    if (!sane(to, s.context.terrain) || !s.context.terrain.ground(to) || fixed()) return;

    if (s.bodies[target].riding()) s.vehicles.separate(target);
    s.bodies.teleport(target, {s.context.blockers.beside(s.grounded(to)), teleport.to.yaw});
  }

  // ---- The level ----

  void operator()(const deed::SetBlocker& set) const {
    if (const auto blocker = s.context.blockers.find(set.key)) s.switch_blocker(*blocker, set.closed);
  }

  // ---- NPCs ----

  void operator()(const deed::Summon& summon) const { s.summon(errand, summon); }
  void operator()(const deed::Threaten& threat) const {
    s.threats.threaten(target, source, threat.flat, threat.percent);
  }
  void operator()(const deed::Taunt& taunt) const { s.threats.taunt(target, source, taunt.duration); }
  void operator()(const deed::SetPhase& set) const { s.notes.set_phase(target, set.phase); }
  void operator()(const deed::Remember& remember) const { s.notes.remember(target, remember); }

  // ---- A character's build ----

  void operator()(const deed::Equip& equip) const {
    s.books.equip(target, equip);
    s.vehicles.refit(target);
  }
  void operator()(const deed::SetTalent& set) const {
    s.books.set_talent(target, set);
    s.vehicles.refit(target);
  }
  void operator()(const deed::Learn& learn) const { s.books.learn(target, learn); }
  void operator()(const deed::SetLevel& set) const { s.books.set_level(target, set.level); }

  // ---- Sides ----

  void operator()(const deed::SetSide& side) const { s.sides.set_side(target, side); }
  void operator()(const deed::Duel& duel) const {
    if (!duel.opponent || s.stats.alive(duel.opponent)) s.sides.duel(target, duel.opponent);
  }
  void operator()(const deed::SetWar& war) const { s.sides.set_war(war); }
  void operator()(const deed::SetStance& stance) const { s.sides.set_stance(stance); }

  // ---- The game's own logic ----

  void operator()(const deed::SetProperty& set) const { s.properties.set(target, set.property, set.value); }
  void operator()(const deed::Send& send) const { s.context.journal.events().messages.push_back({target, send}); }
  void operator()(const deed::Call& call) const { s.dispatch.call(target, call); }
  void operator()(const deed::Grant& grant) const { s.dispatch.grant(target, grant); }
  void operator()(const deed::After& after) const { s.dispatch.after(target, after); }
  void operator()(const deed::Kick& kick) const { s.context.journal.events().kicks.push_back({target, kick}); }

  // ---- Other scenes ----

  void operator()(const deed::Travel& travel) const { s.travels.ask(target, travel); }
  void operator()(const deed::EndInstance& /*end*/) const {
    s.context.journal.events().ended = !s.context.instance.empty();
  }

 private:
  Vec3 place() const { return s.bodies.footing(target).position; }
  bool on_the_place() const { return flat_distance(place(), errand.at.position) < 1e-6; }
  bool fixed() const { return s.context.blockers.kept_by(target).has_value(); }

  void move_itself() const {
    const Body& body = s.bodies[target];
    if (!fixed() && s.stats.alive(target) && body.on_foot() && body.able() && !body.rooted) s.leads.move(errand);
  }

  /// What does an NPC no damage still draws it into the fight.
  void provoke() const { s.threats.threaten(target, source, 0); }

  void force(const std::optional<Knock>& knock) const {
    if (knock && !fixed() && s.stats.alive(target) && !s.influence.immune(target, tags_of({kKnock})))
      s.bodies.force(target, *knock, errand.source);
    provoke();
  }
};

}  // namespace

void Systems::perform(const Errand& errand) {
  const deed::Scope scope = std::visit([](const auto& kind) { return scope_of(kind); }, errand.deed);
  const bool for_the_scene = scope == deed::Scope::scene || (scope == deed::Scope::either && !errand.target);
  const bool has_target = context.roster.exists(errand.target) && areas.zone(errand.target) == nullptr;
  if (has_target || for_the_scene) std::visit(Performer{*this, errand}, errand.deed);
}

}  // namespace fray
