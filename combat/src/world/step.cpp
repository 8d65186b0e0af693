// The order in which a step runs the systems.
#include <algorithm>

#include "world/systems.hpp"

namespace fray {

void World::submit(EntityId entity, Command command) {
  systems_->commands.emplace_back(entity, std::move(command));
}

const Events& World::step(Time now) {
  Systems& s = *systems_;
  now = std::max(now, s.context.now);

  while (const auto timer = s.context.timers.take_due(now)) {
    s.set_time(timer->at);
    if (s.context.roster.exists(timer->entity)) s.fire(*timer);
    s.settle();
  }
  s.set_time(now);

  for (auto& [entity, command] : s.commands) {
    if (s.context.roster.exists(entity)) s.carry_out(entity, command);
    s.settle();
  }
  s.commands.clear();

  s.lives.end_step();
  return s.context.journal.publish();
}

void World::Systems::set_time(Time time) {
  if (time <= context.now) return;

  context.now = time;
  bodies.advance_curves();
}

void World::Systems::settle() {
  lives.settle();
  steering.update_controls();
}

void World::Systems::fire(const Timer& timer) {
  switch (timer.kind) {
    case Timer::Kind::effect_tick:
      if (const auto blow = effects.on_tick(timer)) pipeline.deal(*blow);
      break;
    case Timer::Kind::effect_end: effects.on_end(timer); break;
    case Timer::Kind::curve_end: bodies.on_curve_end(timer); break;
    case Timer::Kind::walk_timeout: steering.on_walk_timeout(timer); break;
    case Timer::Kind::cast: casts.on_timer(timer); break;
    case Timer::Kind::respawn: lives.on_respawn(timer); break;
  }
}

void World::Systems::carry_out(EntityId entity, Command& command) {
  auto& verdicts = context.journal.events().verdicts;

  if (const auto* move = std::get_if<Move>(&command)) {
    const auto set_out = steering.move(entity, *move);
    if (set_out) casts.moved(entity, *set_out, move->stamp.value_or(context.now));
  } else if (auto* cast = std::get_if<Cast>(&command)) {
    casts.request(entity, std::move(*cast));
  } else if (const auto* board = std::get_if<Board>(&command)) {
    verdicts.push_back({entity, board->request, vehicles.board(entity, *board)});
  } else {
    verdicts.push_back({entity, std::get<Leave>(command).request, vehicles.leave(entity)});
  }
}

}  // namespace fray
