#include "faults.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <fmt/core.h>

namespace fray::sim {
namespace {

using namespace std::chrono_literals;

/// The most that the SDK allows for.
constexpr double kMostDrift = 200e-6;
/// A player starts again if a login has got nowhere for this long.
constexpr Millis kLoginPatience = 10s;

/// What a client may be closed with when links fail. A late login of its own can displace a newer one.
constexpr auto kFairEnds = std::to_array<std::string_view>({Network::kLost, "log in again", "has logged in again"});

bool fair_end(std::string_view reason) {
  return std::ranges::any_of(kFairEnds, [&](auto words) { return reason.find(words) != std::string_view::npos; });
}

/// Bursts of deliveries, with gaps like those of a moving phone.
std::shared_ptr<const link::Trace> patchy_trace(Random& random) {
  std::string text;
  for (std::uint64_t time = 0; time < 10'000;) {
    time += 1 + random.below(random.chance(0.03) ? 3000 : 80);
    text += std::to_string(time) + '\n';
  }
  return std::make_shared<const link::Trace>(text, "a made-up trace");
}

template <class Id, class Row>
Id any_row(const Table<Id, Row>& table, Random& random) {
  return static_cast<Id>(random.below(table.size()));
}

}  // namespace

Faults::Faults(Network& network, bots::Swarm& swarm, std::uint64_t seed)
    : network_(network), swarm_(swarm), random_(~seed) {
  for (Network::Line& line : network_.lines()) {
    line.rate = 1 + random_.between(-kMostDrift, kMostDrift);
    // The rate applies from now on, not to the time already gone.
    line.offset = network_.now() - std::chrono::floor<Millis>(network_.now() * line.rate);
    victims_.push_back({.next = network_.now() + up_to(2s)});
  }
  next_stall_ = network_.now() + up_to(30s);
}

Violations Faults::act() {
  const Millis now = network_.now();
  Violations found;
  for (std::size_t line = 0; line < victims_.size(); ++line) {
    if (!relented_ && now >= victims_[line].next) strike(line);
    if (network_.lines()[line].asleep) continue;

    const client::Client& client = *network_.lines()[line].client;
    const bool closed = client.status() == client::Status::closed;
    if (closed && !fair_end(client.close_reason())) {
      found.push_back(fmt::format("bot {} was closed: {}", line + 1, client.close_reason()));
    }
    if (closed && client.traffic().frames > 0) ++counts_["sessions_lost"];

    const bool stuck = client.status() == client::Status::connecting && now - victims_[line].logged_in > kLoginPatience;
    if (closed || stuck) log_in_again(line);
  }

  if (!relented_ && now >= next_stall_) {
    ++counts_["server_stalls"];
    network_.stall(up_to(4s));
    next_stall_ = now + 4s + up_to(30s);
  }
  return found;
}

void Faults::relent() {
  relented_ = true;
  for (std::size_t line = 0; line < victims_.size(); ++line) {
    wake(line);
    network_.lines()[line].link = link::Link{};
  }
}

void Faults::strike(std::size_t line) {
  wake(line);
  client::Client& client = *network_.lines()[line].client;
  Millis lasts = up_to(3s);

  if (const std::uint64_t draw = random_.below(100); draw < 40) {
    lasts = change_link(line);
  } else if (draw < 52) {
    ++counts_["drops"];
    network_.cut(line, static_cast<Network::Told>(random_.below(3)));
  } else if (draw < 56) {
    lasts = sleep(line);
  } else if (draw < 60) {
    // A logout, or a crash of the game.
    ++counts_["relogs"];
    if (random_.chance(0.5)) client.close("logged out");
    log_in_again(line);
  } else if (client.traffic().frames > 0 && network_.scene().world().exists(client.self().id)) {
    upset(client.self().id);
  }
  victims_[line].next = network_.now() + lasts;
}

Millis Faults::change_link(std::size_t line) {
  link::Conditions conditions{.rtt = up_to(400ms), .jitter = up_to(150ms)};
  const char* kind = "delays";

  if (const std::uint64_t draw = random_.below(100); draw < 25) {
    kind = "calms";
    conditions = {};
  } else if (draw < 50) {
    kind = "stalls";
    conditions.stall = up_to(4s);
    conditions.stall_every = conditions.stall + 1s + up_to(6s);
  } else if (draw < 65) {
    kind = "traces";
    conditions.trace = patchy_trace(random_);
  } else if (draw < 72) {
    kind = "outages";
    conditions.outage_at = {};
    conditions.outage = up_to(kSilence + 2 * kGrace);
  }

  ++counts_[kind];
  network_.lines()[line].link = link::Link{conditions, random_.next(), network_.now()};
  return conditions.outage + up_to(3s);
}

Millis Faults::sleep(std::size_t line) {
  ++counts_["sleeps"];
  const Millis lasts = 3s + up_to(kSilence + 2 * kGrace);
  network_.lines()[line].asleep = true;
  // Its clock stops, or is put on by a coarse reckoning of the sleep.
  victims_[line].slip = random_.chance(0.5) ? -lasts : up_to(1s);
  return lasts;
}

void Faults::wake(std::size_t line) {
  Network::Line& machine = network_.lines()[line];
  if (!std::exchange(machine.asleep, false)) return;

  // One that is woken early has lost only what it has slept.
  const Millis unslept = std::max(Millis{0}, victims_[line].next - network_.now());
  const Millis slip = victims_[line].slip;
  machine.offset += slip < Millis{0} ? slip + unslept : (unslept > Millis{0} ? Millis{0} : slip);
}

void Faults::log_in_again(std::size_t line) {
  network_.hang_up(line);
  network_.connect(line, swarm_.restart(line));
  victims_[line].logged_in = network_.now();
}

void Faults::upset(EntityId player) {
  World& world = network_.scene().world();
  const Rules& rules = network_.scene().rules();
  const std::vector<EntityId> everyone = world.entities();
  const EntityId other = everyone[random_.below(everyone.size())];
  const auto known = world.skills(player);

  std::vector<Deed> deeds{deed::Teleport{world.footing(other)},
                          deed::Knockback{random_.between(1, 8), 100ms + up_to(1s)}};
  if (rules.effects.size() > 0) deeds.insert(deeds.end(), 2, deed::Apply{any_row(rules.effects, random_)});
  if (rules.gear.size() > 0) deeds.emplace_back(deed::Equip{"upset", any_row(rules.gear, random_)});
  if (rules.talents.size() > 0)
    deeds.emplace_back(deed::SetTalent{any_row(rules.talents, random_), random_.chance(0.5)});
  if (!known.empty()) deeds.emplace_back(deed::Cast{known[random_.below(known.size())].id, other});

  ++counts_["upsets"];
  world.perform({other, player, deeds[random_.below(deeds.size())]});
}

}  // namespace fray::sim
