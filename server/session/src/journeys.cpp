#include "journeys.hpp"

#include <algorithm>
#include <utility>

namespace fray {
namespace {

/// A shard that takes longer counts as down.
constexpr Millis kAnswerWithin{2000};
constexpr int kMostChanges = 2;

/// Whether the places that were promised for one will do for the other.
bool covers(const letter::Ask& promised, const letter::Ask& wanted) {
  return promised.vehicle() == wanted.vehicle() &&
         std::ranges::all_of(wanted.characters(), [&](const std::string& character) {
           return std::ranges::count(promised.characters(), character) > 0;
         });
}

}  // namespace

void Journeys::hear(const Room& room, const Events& events) {
  for (const auto& [entity, travel] : events.travels) {
    wanted_.push_back({room.number(), entity, {{travel.scene, travel.instance}, travel.at}});
  }
  if (events.ended) rooms_.end(room);
}

void Journeys::step(Time now) {
  // Requests are numbered in the order made, and all wait equally long.
  while (!asking_.empty() && now >= asking_.begin()->second.until) {
    if (auto late = stop_asking(asking_.begin()->first)) try_hosts(std::move(late->journey), now);
  }

  for (const Room& room : rooms_.all()) evict(room);
  for (Journey& journey : std::exchange(wanted_, {})) begin(std::move(journey), now);
}

void Journeys::evict(const Room& room) {
  const auto& instanced = room.definition().instanced;
  if (!instanced || !rooms_.ending(room)) return;

  for (const auto& [character, player] : room.players()) {
    wanted_.push_back({room.number(), player, exit_of(*instanced), true});
  }
}

Journeys::Group Journeys::group_of(const Journey& journey) {
  Group group{.room = rooms_.find(journey.room)};
  if (group.room == nullptr || !group.room->scene().world().exists(journey.entity)) return group;

  const Scene& scene = group.room->scene();
  group.company = scene.company(journey.entity);
  if (group.company.carrier) group.vehicle = scene.world().archetype(group.company.carrier);

  if (journey.evicted && group.vehicle && !fits(game_, game_.scene(journey.bound_for.venue.scene), *group.vehicle)) {
    group.company = {.players = {{journey.entity}}};
    group.vehicle.reset();
  }

  std::erase_if(group.company.players, [&](const auto& member) { return !group.room->staying(member.player); });
  for (const auto& member : group.company.players) group.characters.emplace_back(group.room->character(member.player));
  return group;
}

// ---- Finding a host ----

void Journeys::begin(Journey journey, Time now) {
  const std::vector<ShardId> hosts = directory_.hosts_of(journey.bound_for.venue);
  journey.hosts.assign(hosts.begin(), hosts.end());
  try_hosts(std::move(journey), now);
}

void Journeys::try_hosts(Journey journey, Time now) {
  const Group group = group_of(journey);
  const auto waits = [&](const std::string& character) { return waiting_.contains(character); };
  if (group.characters.empty() || std::ranges::any_of(group.characters, waits)) return;

  while (!journey.hosts.empty()) {
    const ShardId host = journey.hosts.front();
    journey.hosts.pop_front();

    if (host == directory_.self()) {
      const auto refusal = refusal_here(journey, group);
      if (!refusal) return move(journey, group);
      journey.refusal = *refusal;
    } else if (const auto onward = directory_.way_to(host)) {
      return ask({journey, host, *onward, ask_for(journey, group), now + kAnswerWithin});
    }
  }
  refuse(journey, group);
}

std::optional<Stay::Reason> Journeys::refusal_here(const Journey& journey, const Group& group) {
  const Venue& venue = journey.bound_for.venue;
  if (group.vehicle && !fits(game_, game_.scene(venue.scene), *group.vehicle)) return Stay::Reason::unfit;

  const bool has_place = journey.evicted || rooms_.find(venue) == group.room;
  if (!has_place && !rooms_.scene_holds(venue, group.characters.size())) return Stay::Reason::full;
  return std::nullopt;
}

letter::Ask Journeys::ask_for(const Journey& journey, const Group& group) const {
  letter::Ask places;
  places.set_scene(journey.bound_for.venue.scene);
  places.set_instance(journey.bound_for.venue.instance);
  places.mutable_characters()->Assign(group.characters.begin(), group.characters.end());
  if (group.vehicle) places.set_vehicle(game_.rules->archetypes[*group.vehicle].key);
  return places;
}

void Journeys::ask(Asking asking) {
  letter::Letter question;
  question.set_request(++requests_);
  *question.mutable_ask() = asking.ask;
  directory_.send(asking.host, std::move(question));

  waiting_.insert(asking.ask.characters().begin(), asking.ask.characters().end());
  asking_.emplace(requests_, std::move(asking));
}

std::optional<Journeys::Asking> Journeys::stop_asking(std::uint64_t request) {
  const auto found = asking_.extract(request);
  if (!found) return std::nullopt;

  for (const std::string& character : found.mapped().ask.characters()) waiting_.erase(character);
  return std::move(found.mapped());
}

void Journeys::cancel(ShardId host, std::uint64_t request) {
  letter::Letter word;
  word.set_request(request);
  word.set_cancel(true);
  directory_.send(host, std::move(word));
}

void Journeys::receive(ShardId from, std::uint64_t request, const letter::Answer& answer, Time now) {
  std::optional<Asking> asking = stop_asking(request);
  if (!asking) {
    if (!answer.has_refusal()) cancel(from, request);
    return;
  }

  Journey& journey = asking->journey;
  if (answer.has_refusal()) {
    for (const Stay::Reason reason : {Stay::Reason::full, Stay::Reason::unfit}) {
      if (answer.refusal() == static_cast<std::uint32_t>(reason)) journey.refusal = reason;
    }
    return try_hosts(std::move(journey), now);
  }

  const Group group = group_of(journey);
  if (!group.characters.empty() && covers(asking->ask, ask_for(journey, group))) {
    return hand_over(*asking, request, group);
  }

  // Somebody has boarded meanwhile, or all have gone.
  cancel(from, request);
  if (++journey.changes <= kMostChanges) journey.hosts.push_front(from);
  journey.refusal = Stay::Reason::full;
  try_hosts(std::move(journey), now);
}

// ---- Outcomes ----

void Journeys::move(const Journey& journey, const Group& group) {
  Room& destination = rooms_.open(journey.bound_for.venue);
  const Embarked embarked = embark(*group.room, group.company, journey.bound_for);
  if (store_ != nullptr) store_->save_together(embarked.characters);

  std::vector<Character> characters;
  characters.reserve(embarked.characters.size());
  for (const auto& [id, bytes, claim] : embarked.characters) {
    characters.emplace_back(id, Loaded{.bytes = bytes, .claim = claim});
  }
  disembark(destination, embarked.passage, std::move(characters));

  send_onward(embarked, {});
  handler_.travelled({.scene = journey.bound_for.venue.scene, .players = embarked.characters.size()});
}

void Journeys::hand_over(const Asking& asking, std::uint64_t request, const Group& group) {
  const Whereabouts& bound_for = asking.journey.bound_for;
  const Embarked embarked = embark(*group.room, group.company, bound_for);

  letter::Letter word;
  word.set_request(request);
  *word.mutable_passage() = embarked.passage;
  store_->hand_over(embarked.characters, asking.host, Directory::seal(std::move(word)));

  // Their clients connect while the store writes, and the other shard has them wait.
  send_onward(embarked, asking.onward);
  handler_.travelled({.scene = bound_for.venue.scene, .players = embarked.characters.size(), .handed_over = true});
}

void Journeys::send_onward(const Embarked& embarked, wire::Onward onward) {
  onward.set_scene(embarked.passage.scene());
  auto secrets = embarked.secrets.begin();
  for (const auto& traveller : embarked.passage.travellers()) {
    onward.set_ticket(traveller.ticket());
    sessions_.send_onward(traveller.character(), *secrets++, onward);
  }
}

void Journeys::refuse(const Journey& journey, const Group& group) {
  const std::string& scene = journey.bound_for.venue.scene;
  for (const auto& member : group.company.players) {
    if (journey.evicted) {
      sessions_.expel(std::string{group.room->character(member.player)},
                      {wire::Goodbye::REASON_EXPIRED,
                       "the instance has ended, and \"" + scene + "\" cannot be entered now: log in again"});
    } else {
      group.room->scene().post(Stay{member.player, scene, journey.refusal});
    }
  }
  handler_.travelled({.scene = scene, .players = group.characters.size(), .refusal = journey.refusal});
}

}  // namespace fray
