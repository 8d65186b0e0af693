#include "world/strikes.hpp"

namespace fray {

void Strikes::arrive(const Release& release, const Cast* listed) {
  const Step& step = *release.step;
  const bool worth_showing =
      std::holds_alternative<SkillId>(release.cause) || step.shape || step.projectile || step.chain;
  if (worth_showing && (!release.periodic || step.projectile)) {
    Strike& strike = context_.journal.events().strikes.emplace_back(event(release, Strike::Kind::land));
    if (step.projectile && release.target) strike.witness = release.target;
  }

  if (step.area) {
    context_.agenda.post(NewArea{release});
  } else {
    land(release, listed);
  }
}

void Strikes::land(const Release& release, const Cast* listed) {
  const Step& step = *release.step;
  if (!step.shape) {
    if (!context_.roster.exists(release.target)) return;

    affect(release, release.target, 1);
    if (step.chain) follow_chain(release);
    return;
  }

  const Targeting::Query query{release.source, step.affects, *step.shape, release.at, step.max_targets};
  for (const EntityId target : listed != nullptr ? targeting_.verify(query, *listed) : targeting_.search(query)) {
    const bool friendly_fire =
        step.affects == Step::Affects::enemies && sides_.stance(release.source.side, target) == Stance::friendly;
    affect(release, target, friendly_fire ? context_.rules->friendly_fire : 1);
  }
}

Strike Strikes::event(const Release& release, Strike::Kind kind) const {
  return {.time = context_.now,
          .caster = release.source.entity,
          .cause = release.cause,
          .target = release.target == release.self ? EntityId{} : release.target,
          .at = release.at,
          .kind = kind,
          .step = release.step_number,
          .shape = release.step->shape,
          .witness = release.self};
}

void Strikes::post(const Release& release, const std::vector<Deed>& deeds, EntityId target) {
  for (const Deed& deed : deeds) {
    Errand errand{release.source, target, deed, release.at, release.cause, release.rank, release.silent};

    // A table cannot name an entity, so its casts go where its step went.
    if (auto* use = std::get_if<deed::Cast>(&errand.deed); use != nullptr && !use->aim) use->aim = release.target;
    if (auto* dash = std::get_if<deed::Dash>(&errand.deed)) dash->pace *= release.pace;
    context_.agenda.post(std::move(errand));
  }
}

void Strikes::affect(const Release& release, EntityId target, double scale) {
  const Step& step = *release.step;
  if (step.amount && !pipeline_.deal(release, *step.amount, target, scale)) return;

  if (step.hit_stop > Millis{0}) {
    actors_.hit_stop(target, step.hit_stop);
    if (!step.projectile && !step.area) actors_.hit_stop(release.source.entity, step.hit_stop);
  }
  post(release, step.deeds, target);
  scripts_.tell(release.script, Moment::land, release.source.entity, target, release);
}

void Strikes::follow_chain(const Release& release) {
  const Step& step = *release.step;
  const Shape around{.kind = Shape::Kind::sphere, .radius = step.chain->range};
  reached_.assign(1, release.target);

  for (double scale = step.chain->falloff; reached_.size() <= step.chain->jumps; scale *= step.chain->falloff) {
    const Pose from = bodies_.footing(reached_.back());
    const auto next = targeting_.search({release.source, step.affects, around, from, 1, reached_, false, false});
    if (next.empty()) return;

    Strike jump = event(release, Strike::Kind::chain);
    jump.witness = jump.target = reached_.emplace_back(next.front());
    jump.from = from.position;
    jump.at = bodies_.footing(jump.target);
    context_.journal.events().strikes.push_back(jump);
    affect(release, jump.target, scale);
  }
}

}  // namespace fray
