// Each call changes the population at once and marks the views it disturbs. Only update() changes what a view holds.
#include <algorithm>
#include <stdexcept>
#include <string>

#include <fray/aoi/interest.hpp>
#include <fray/checkpoint/reader.hpp>
#include <fray/checkpoint/writer.hpp>
#include <fray/prefetch/prefetch.hpp>

#include "arrivals.hpp"
#include "check_settings.hpp"
#include "population.hpp"
#include "selector.hpp"
#include "turns.hpp"
#include "views.hpp"

namespace fray::aoi {
namespace {

[[noreturn]] void refuse(Id id, const std::string& why) {
  throw std::invalid_argument("subject " + std::to_string(id) + " " + why);
}

void check_boarding(Id rider, Id vehicle, const Population& population, const Settings& settings) {
  if (!population.contains(rider)) refuse(rider, "cannot board: it has not been added");
  if (!population.contains(vehicle)) refuse(vehicle, "cannot be boarded: it has not been added");
  if (rider == vehicle) refuse(rider, "cannot board itself");
  if (!population[rider].riders.empty()) refuse(rider, "cannot board: it has riders of its own");
  if (!population.leads(vehicle)) refuse(vehicle, "cannot be boarded: it is a rider");

  const std::uint32_t size = population.group_of(vehicle).heads.total() + 1;
  const std::uint32_t limit = Room::of_empty_view(settings).total;
  if (size > limit) {
    throw std::invalid_argument(
        "a group of " + std::to_string(size) + " cannot fit a view of " + std::to_string(limit) + ": raise " +
        (limit == settings.cap ? "`interest.cap`" : "`interest.player_quota` or `interest.npc_quota`"));
  }
}

}  // namespace

struct Interest::State {
  State(const Settings& wanted, Point min, Point max)
      : settings{checked(wanted)},
        population{settings, min, max},
        selector{settings, population},
        turns{settings.refresh} {}

  /// Disturbs the views that a group's members have, and those that hold them.
  void disturb_group(Id member) {
    population.for_each_member(population.group_of(member), [&](Id id) {
      views.disturb(id);
      views.disturb_watchers(id);
    });
  }

  void prefetch_for(const View& view) const {
    prefetch_all<Slot>(view.slots);
    prefetch_all(view.ties.attackers());

    // A cell with more is a crowd's, which others have just read.
    constexpr std::size_t kFewGroups = 16;
    const Grid& grid = population.grid();
    grid.for_each_cell(grid.around(population.cell_of(view.observer)), [](std::span<const Group> groups) {
      if (groups.size() <= kFewGroups) prefetch_all(groups);
    });
  }

  void refresh(View& view, std::chrono::milliseconds now) {
    const auto first_leave = std::ssize(changes);
    view.ties.forget_attacks_until(now - settings.attacker_memory);
    Views::drop_removed(view, changes);

    const Selection& selection = selector.choose(view);
    views.drop_unchosen(view, selection, changes);
    std::partition(changes.begin() + first_leave, changes.end(),
                   [&](const Change& leave) { return population.leads(leave.subject); });
    views.seat_newcomers(view, selection, updates, changes);
  }

  void visit_state(auto& visit) { visit(population, turns, views, arrivals, updates); }

  Settings settings;
  Population population;
  Selector selector;
  Turns turns;
  Views views;
  Arrivals arrivals;
  std::vector<View*> due;
  std::vector<Change> changes;
  std::uint32_t updates = 0;
};

Interest::Interest(const Settings& settings, Point min, Point max)
    : state_{std::make_unique<State>(settings, min, max)} {}
Interest::Interest(Interest&& other) noexcept = default;
Interest& Interest::operator=(Interest&& other) noexcept = default;
Interest::~Interest() = default;

void Interest::add(Id id, const Subject& subject) {
  if (id > kMaxId) refuse(id, "cannot be added: the largest id is " + std::to_string(kMaxId));
  if (state_->population.contains(id)) refuse(id, "has been added already");

  state_->population.add(id, subject);
  state_->views.grow(state_->population.id_limit());
  state_->arrivals.note(id);
}

void Interest::remove(Id id) {
  Population& population = state_->population;
  if (!population.contains(id)) return;

  const Point at = population.group_of(id).at;
  alight(id, at);
  while (!population[id].riders.empty()) alight(population[id].riders.back(), at);

  state_->views.close(id);
  state_->views.forget(id);
  population.remove(id);
}

void Interest::move(Id id, Point to) {
  if (state_->population.leads(id)) state_->population.move(id, to);
}

void Interest::teleport(Id id, Point to) {
  Population& population = state_->population;
  if (!population.leads(id)) return;

  population.teleport(id, to);
  population.for_each_member(population.group_of(id), [&](Id member) { state_->views.disturb(member); });
  state_->arrivals.note(id);
}

void Interest::set_hidden(Id id, bool hidden) {
  Population& population = state_->population;
  if (!population.leads(id) || population.group_of(id).hidden == hidden) return;

  population.set_hidden(id, hidden);
  if (hidden) {
    state_->views.disturb_watchers(id);
  } else {
    state_->arrivals.note(id);
  }
}

void Interest::set_party(Id id, std::uint32_t party) {
  if (state_->population.contains(id)) state_->population.set_party(id, party);
}

void Interest::board(Id rider, Id vehicle) {
  Population& population = state_->population;
  if (population.contains(rider) && !population.leads(rider) && population[rider].vehicle == vehicle) return;
  check_boarding(rider, vehicle, population, state_->settings);

  alight(rider, population.group_of(rider).at);
  population.board(rider, vehicle);
  state_->disturb_group(vehicle);
  // Views that had no place for it in its own quota may have room for a group.
  state_->arrivals.note(vehicle);
}

void Interest::alight(Id rider, Point at) {
  Population& population = state_->population;
  if (!population.contains(rider) || population.leads(rider)) return;

  state_->disturb_group(rider);
  state_->arrivals.note(population.leader_of(rider));
  state_->arrivals.note(rider);
  population.leave(rider, at);
}

void Interest::observe(Id observer) {
  if (!state_->population.contains(observer) || state_->views.find(observer) != nullptr) return;

  state_->views.open(observer, state_->turns.next_phase(), state_->settings.cap);
}

void Interest::set_radius(Id observer, std::optional<float> radius) {
  check_radius(radius);
  if (!state_->population.contains(observer) || state_->population[observer].radius == radius) return;

  state_->population.set_radius(observer, radius);
  state_->views.disturb(observer);
}

void Interest::set_target(Id observer, Id target) {
  View* view = state_->views.find(observer);
  if (view == nullptr) return;

  if (!state_->population.contains(target)) {
    view->ties.set_target({});
  } else if (view->ties.set_target(state_->population.handle_of(target)) && !sees(observer, target)) {
    view->disturbed = true;
  }
}

void Interest::note_attacker(Id observer, Id attacker) {
  View* view = state_->views.find(observer);
  if (view == nullptr || !state_->population.contains(attacker)) return;

  const bool is_new = view->ties.note_attacker(state_->population.handle_of(attacker));
  if (is_new && !sees(observer, attacker)) view->disturbed = true;
}

std::span<const Change> Interest::update(std::chrono::milliseconds now) {
  State& state = *state_;
  ++state.updates;
  state.changes.clear();
  state.turns.advance(now);
  state.arrivals.disturb(state.views, state.population, state.selector);

  state.due.clear();
  for (View& view : state.views.all()) {
    view.ties.date_attacks(now);
    if (view.disturbed || state.turns.came(view.phase)) state.due.push_back(&view);
  }

  state.selector.begin_update();
  for_each_prefetched(
      std::span{state.due}, [&](const View* view) { state.prefetch_for(*view); },
      [&](View* view) { state.refresh(*view, now); });
  return state.changes;
}

std::uint32_t Interest::updates() const {
  return state_->updates;
}

std::span<const Slot> Interest::view(Id observer) const {
  const View* found = state_->views.find(observer);
  if (found == nullptr) return {};
  return found->slots;
}

bool Interest::sees(Id observer, Id subject) const {
  return state_->views.holds(observer, subject);
}

bool Interest::watched(Id subject) const {
  return !state_->views.watchers(subject).empty();
}

Point Interest::cell_corner(Id observer) const {
  const Population& population = state_->population;
  return population.grid().corner(population.contains(observer) ? population.cell_of(observer) : Cell{});
}

void Interest::near(Point centre, float radius, std::vector<Id>& found) const {
  if (radius < 0) return;

  const Population& population = state_->population;
  population.grid().for_each_cell(population.grid().covering(centre, radius), [&](std::span<const Group> groups) {
    for (const Group& group : groups) {
      if (squared_distance(group.at, centre) <= radius * radius) {
        population.for_each_member(group, [&](Id id) { found.push_back(id); });
      }
    }
  });
}

std::string Interest::checkpoint() const {
  std::string bytes;
  checkpoint::Writer{bytes}.write(*state_);
  return bytes;
}

void Interest::resume(std::string_view bytes) {
  checkpoint::Reader{bytes}.read(*state_);
}

}  // namespace fray::aoi
