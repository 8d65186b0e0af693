// The order in which a step runs the systems.
#include <algorithm>
#include <stdexcept>
#include <string>

#include "world/sanity.hpp"
#include "world/systems.hpp"

namespace fray {

void World::submit(EntityId entity, Command command) {
  const auto noted = systems_->tape.note<taped::Submit>(entity, command);
  systems_->commands.emplace_back(entity, std::move(command));
}

void World::post(Input input) {
  const auto noted = systems_->tape.note<Input>(input);
  std::string_view fault;
  if (const auto* reply = std::get_if<Reply>(&input)) fault = fault_of(reply->body);
  if (const auto* notice = std::get_if<Notice>(&input))
    fault = fault_of(deed::Send{notice->name, notice->body}, *systems_->context.rules);
  if (const auto* grant = std::get_if<Grant>(&input))
    fault = fault_of(deed::Grant{grant->key, grant->body}, *systems_->context.rules);
  if (const auto* stay = std::get_if<Stay>(&input)) fault = fault_of(Value{stay->scene});
  if (!fault.empty()) throw std::invalid_argument(std::string{fault});

  systems_->inputs.push_back(std::move(input));
}

const Events& World::step(Time now) {
  const auto noted = systems_->tape.note<taped::Step>(now);
  Systems& s = *systems_;
  now = std::max(now, s.context.now);

  const auto fire_timers = [&] {
    while (const auto timer = s.context.timers.take_due(now)) {
      s.set_time(timer->at);
      if (!timer->entity || s.context.roster.exists(timer->entity)) s.fire(*timer);
      s.settle();
    }
  };

  fire_timers();
  s.set_time(now);
  // Curves may have crossed borders.
  s.settle();

  for (const Input& input : s.inputs) {
    std::visit([&](const auto& each) { s.dispatch.take(each); }, input);
    s.settle();
  }
  s.inputs.clear();

  for_each_prefetched(
      std::span{s.commands}, [&](const auto& submitted) { s.prefetch(submitted.first); },
      [&](auto& submitted) {
        auto& [entity, command] = submitted;
        if (s.context.roster.exists(entity) && !s.leads.keep_back(entity, command)) s.carry_out(entity, command);
        s.settle();
        fire_timers();
      });
  s.commands.clear();

  s.lives.end_step();
  s.dispatch.end_step();
  return s.context.journal.publish();
}

void Systems::set_time(Time time) {
  if (time <= context.now) return;

  context.now = time;
  bodies.advance_curves();
}

void Systems::settle() {
  for (bool busy = true; busy;) {
    while (auto item = context.agenda.take()) {
      if (!brakes.allows(*item)) continue;
      if (const auto* errand = std::get_if<Errand>(&*item)) perform(*errand);
      if (const auto* happening = std::get_if<Happening>(&*item)) triggers.handle(*happening);
      if (auto* area = std::get_if<NewArea>(&*item)) open_area(std::move(area->release));
    }

    // The dead keep their effects until their triggers have fired.
    const auto death = lives.next_death();
    if (death) bury(*death);
    busy = death.has_value() || dispatch.run_next() || travels.run_next();
  }
  brakes.release();
  steering.update_controls();
  leads.review();
}

void Systems::fire(const Timer& timer) {
  switch (timer.kind) {
    case Timer::Kind::effect_tick:
      if (auto tick = effects.on_tick(timer)) steps.run_aimed(std::move(*tick));
      break;
    case Timer::Kind::effect_end: effects.on_end(timer); break;
    case Timer::Kind::curve_end: bodies.on_curve_end(timer); break;
    case Timer::Kind::stride: legs.on_stride(timer); break;
    case Timer::Kind::panic: influence.on_panic(timer); break;
    case Timer::Kind::walk_timeout: steering.on_walk_timeout(timer); break;
    case Timer::Kind::projectile: projectiles.on_timer(timer); break;
    case Timer::Kind::area: areas.on_timer(timer); break;
    case Timer::Kind::cast:
      timelines.on_timer(timer);
      casts.call_next(timer.entity);
      break;
    case Timer::Kind::next_cast: casts.on_next(timer); break;
    case Timer::Kind::backlog:
      if (auto command = leads.next(timer.entity)) carry_out(timer.entity, *command);
      break;
    case Timer::Kind::respawn: lives.on_respawn(timer); break;
    case Timer::Kind::dismissal: despawn(timer.entity); break;
    case Timer::Kind::senses: senses.on_timer(); break;
    case Timer::Kind::paths: paths.on_timer(); break;
    case Timer::Kind::act: minds.on_act(timer); break;
    case Timer::Kind::think: minds.on_think(timer); break;
    case Timer::Kind::inquiry: witnesses.on_timer(timer); break;
    case Timer::Kind::logic: dispatch.on_timer(timer); break;
    case Timer::Kind::replacement: spawn(visits.take_replacement(timer)); break;
    case Timer::Kind::desertion:
      if (visits.deserted(timer)) despawn(timer.entity);
      break;
  }
}

void Systems::walk(EntityId entity, const Move& move) {
  if (context.blockers.kept_by(entity) || turn_back(entity, move)) return;

  const EntityId body = steering.control(entity).body;
  const Vec3 from = bodies[body ? body : entity].pose.position;
  const auto set_out = steering.move(entity, move);
  if (!set_out) return;

  // A refused move begins an epoch, and may have slid round a corner.
  if (move.stamp && steering.control(entity).epoch == move.epoch)
    witnesses.sample(entity, {from, bodies[body].pose.position});
  casts.moved(entity, *set_out, move.stamp.value_or(context.now));
}

void Systems::halt(EntityId entity) {
  if (!casts.idle(entity)) books.surprise(entity);
  steering.halt(entity);
  witnesses.take(entity, Volunteer{false});
}

void Systems::prefetch(EntityId entity) const {
  if (!context.roster.exists(entity)) return;

  stats.prefetch(entity);
  bodies.prefetch(entity);
  steering.prefetch(entity);
  casts.prefetch(entity);
}

void Systems::carry_out(EntityId entity, Command& command) {
  const auto answer = [&](std::uint32_t request, std::optional<Refusal> refusal) {
    context.journal.events().verdicts.push_back({entity, request, refusal});
  };

  // The client's own curve is over by its stamp, though the server's copy began later. Landing may be its death.
  const auto stamp = std::holds_alternative<Board>(command) ? context.now : stamp_of(command);
  if (stamp && bodies.catch_up(entity, *stamp)) settle();
  if (!context.roster.exists(entity)) return;
  leads.hear(entity, command);

  if (const auto* move = std::get_if<Move>(&command)) {
    walk(entity, *move);
  } else if (const auto* jump = std::get_if<Jump>(&command)) {
    const auto lands = steering.jump(entity, *jump);
    if (lands) casts.moved(entity, jump->stamp.value_or(context.now), *lands);
  } else if (auto* cast = std::get_if<Cast>(&command)) {
    casts.request(entity, std::move(*cast));
  } else if (const auto* board = std::get_if<Board>(&command)) {
    answer(board->request, vehicles.board(entity, *board));
  } else if (const auto* alight = std::get_if<Alight>(&command)) {
    answer(alight->request, vehicles.alight(entity));
  } else if (const auto* fit = std::get_if<Fit>(&command)) {
    answer(fit->request, vehicles.fit(entity, *fit));
  } else if (const auto* message = std::get_if<Message>(&command)) {
    context.journal.events().verdicts.push_back(dispatch.take(entity, *message));
  } else if (const auto* target = std::get_if<Target>(&command)) {
    context.space.set_target(entity, target->entity);
  } else if (std::holds_alternative<Halt>(command)) {
    halt(entity);
  } else if (const auto* volunteer = std::get_if<Volunteer>(&command)) {
    witnesses.take(entity, *volunteer);
  } else if (const auto* testimony = std::get_if<Testimony>(&command)) {
    witnesses.take(entity, *testimony);
  } else if (const double yaw = std::get<Aim>(command).yaw; !sane_yaw(yaw)) {
    answer(0, Refusal::bad_value);
    suspects.blame(entity, Refusal::bad_value);
  } else if (bodies[entity].riding() && bodies[entity].able()) {
    bodies.turn(entity, yaw);
  }
}

}  // namespace fray
