#include "arrivals.hpp"

#include <algorithm>
#include <vector>

#include "passage.hpp"

namespace fray {
namespace {

/// How long places are kept, and then how long loads are tried. It outlasts any outage that a lease does.
constexpr Millis kPatience{30'000};
constexpr Millis kBetweenLoads{250};

}  // namespace

void Arrivals::receive(ShardId from, const letter::Letter& letter, Time now) {
  const Request request{from, letter.request()};
  if (letter.has_ask()) answer(request, letter.ask(), now);
  if (letter.has_passage()) take(request, letter.passage(), now);
  if (letter.cancel()) remove(request);
}

bool Arrivals::landing(const std::string& character) const {
  const auto found = requests_.find(character);
  return found != requests_.end() && parties_.at(found->second).passage;
}

std::optional<Venue> Arrivals::venue_of(const std::string& scene, const std::string& instance) const {
  if (!rooms_.hosted().contains(scene) || game_.scene(scene).instanced.has_value() == instance.empty()) return {};
  return Venue{scene, instance};
}

// ---- Promises ----

std::optional<Stay::Reason> Arrivals::refusal_of(const letter::Ask& ask) {
  const auto venue = venue_of(ask.scene(), ask.instance());
  if (!venue) return Stay::Reason::down;

  if (!ask.vehicle().empty()) {
    const auto vehicle = game_.rules->archetypes.find(ask.vehicle());
    if (!vehicle || !fits(game_, game_.scene(ask.scene()), *vehicle)) return Stay::Reason::unfit;
  }

  const auto count = static_cast<std::size_t>(ask.characters_size());
  if (!rooms_.shard_holds(count) || !rooms_.scene_holds(*venue, count)) return Stay::Reason::full;
  return std::nullopt;
}

void Arrivals::answer(const Request& request, const letter::Ask& ask, Time now) {
  letter::Letter reply;
  reply.set_request(request.second);
  letter::Answer& word = *reply.mutable_answer();

  if (const auto refusal = refusal_of(ask)) {
    word.set_refusal(static_cast<std::uint32_t>(*refusal));
  } else {
    Party party{.booking = rooms_.book(rooms_.open({ask.scene(), ask.instance()}), ask.characters_size()),
                .until = now + kPatience};
    for (const std::string& character : ask.characters()) party.travellers[character];
    add(request, std::move(party));
  }
  directory_.send(request.first, std::move(reply));
}

void Arrivals::add(const Request& request, Party party) {
  for (const auto& [character, traveller] : party.travellers) requests_[character] = request;
  parties_[request] = std::move(party);
}

std::optional<Arrivals::Party> Arrivals::remove(const Request& request) {
  const auto found = parties_.extract(request);
  if (!found) return std::nullopt;

  for (const auto& [character, traveller] : found.mapped().travellers) {
    const auto latest = requests_.find(character);
    if (latest != requests_.end() && latest->second == request) requests_.erase(latest);
  }
  return std::move(found.mapped());
}

// ---- Landings ----

void Arrivals::take(const Request& request, const letter::Passage& passage, Time now) {
  // They are this shard's now, even if their places were given up for late.
  Party party{.booking = remove(request).value_or(Party{}).booking, .until = now + kPatience, .passage = passage};
  for (const auto& traveller : passage.travellers()) {
    // One that has logged in here meanwhile has a claim, which a load would end.
    if (rooms_.of(traveller.character()) == nullptr) party.travellers[traveller.character()];
  }
  add(request, std::move(party));
}

void Arrivals::step(Time now) {
  for (auto next = parties_.begin(); next != parties_.end();) {
    const Request request = next->first;
    Party& party = (next++)->second;

    const auto settled = [](const auto& entry) { return entry.second.stage == Traveller::Stage::settled; };
    if (party.passage && std::ranges::all_of(party.travellers, settled)) {
      land(remove(request).value_or(Party{}));
    } else if (now >= party.until) {
      remove(request);
    } else if (party.passage && now >= party.next_try) {
      load(request, party, now);
    }
  }
}

void Arrivals::load(const Request& request, Party& party, Time now) {
  party.next_try = now + kBetweenLoads;
  for (auto& [character, traveller] : party.travellers) {
    if (traveller.stage != Traveller::Stage::unloaded) continue;

    const auto on_loaded = [this, request, id = character](const Loaded& result) { loaded(request, id, result); };
    if (loads_.load(character, on_loaded)) traveller.stage = Traveller::Stage::loading;
  }
}

void Arrivals::loaded(const Request& request, const std::string& character, const Loaded& result) {
  const auto party = parties_.find(request);
  if (party == parties_.end()) return;

  Traveller& traveller = party->second.travellers.at(character);
  const bool failed = !result.error.empty() && !result.in_use;
  traveller.stage = failed ? Traveller::Stage::unloaded : Traveller::Stage::settled;
  try {
    if (result.bytes) traveller.character.emplace(character, result);
  } catch (const StoreError& /*unreadable*/) {
    // Its login will say why.
    traveller.character.reset();
  }
}

void Arrivals::give_up(const std::string& character) {
  if (const auto found = requests_.find(character); found != requests_.end()) {
    parties_.at(found->second).travellers.at(character).character.reset();
  }
}

void Arrivals::land(Party party) {
  const letter::Passage passage = std::move(party.passage).value_or(letter::Passage{});
  const auto venue = venue_of(passage.scene(), passage.instance());

  std::vector<Character> characters;
  for (auto& [id, traveller] : party.travellers) {
    // A letter can be older than its characters' records, if this shard was paused.
    if (traveller.character && traveller.character->saved_date() == Date{Millis{passage.saved_date()}}) {
      characters.push_back(std::move(*traveller.character));
    }
  }
  if (venue && !characters.empty()) disembark(rooms_.open(*venue), passage, std::move(characters));
}

}  // namespace fray
