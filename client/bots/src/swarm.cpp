#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "bot.hpp"

namespace fray::bots {
namespace {

constexpr Millis kTurn{100};
/// More at once would only wait in the shard's queue of connections.
constexpr std::size_t kMaxConnecting = 200;
/// If this many are refused before any gets in, the rest would be too.
constexpr std::size_t kMaxScouts = 10;

Millis percentile_99(const std::map<Millis, std::uint64_t>& counts) {
  std::uint64_t total = 0;
  for (const auto& [delay, count] : counts) total += count;

  std::uint64_t seen = 0;
  for (const auto& [delay, count] : counts) {
    seen += count;
    if (seen * 100 >= total * 99) return delay;
  }
  return {};
}

void add(client::Traffic& total, const client::Traffic& more) {
  total = {total.frames + more.frames, total.bytes + more.bytes, total.moves + more.moves,
           total.move_bytes + more.move_bytes};
}

double ratio(std::uint64_t amount, double over) {
  return over > 0 ? static_cast<double>(amount) / over : 0;
}

}  // namespace

struct Swarm::State {
  void add_bot(Millis local);
  std::size_t count(client::Status status) const;
  /// Whether more bots can be connected, now or later.
  bool more_to_come() const;
  /// Null until one has joined.
  const Bot* first_in() const;
  client::Traffic traffic() const;

  Settings settings;
  Connect connect;
  Random seeds{settings.seed};
  std::shared_ptr<client::AssetCache> cache = std::make_shared<client::AssetCache>();
  std::vector<std::unique_ptr<Bot>> bots;
  /// By bot.
  std::vector<client::Login> logins;
  std::vector<Millis> turns;
  std::vector<client::Client*> acted;

  Tally tally;
  Millis measured_from{};
  client::Traffic traffic_before;
  /// Of the clients that restart() has replaced.
  client::Traffic traffic_past;
};

void Swarm::State::add_bot(Millis local) {
  const std::size_t number = bots.size();
  client::Login login{.character = settings.name + std::to_string(number + 1), .scene = settings.scene};

  // Until one has fetched the catalog, they take the first of these.
  if (const Bot* scout = first_in()) {
    std::vector<std::string_view> open;
    for (const Archetype& archetype : scout->client().rules().archetypes) {
      if (archetype.player) open.push_back(archetype.key);
    }
    if (!open.empty()) login.archetype = open[number % open.size()];
  }

  if (settings.credential) login.credential = settings.credential(login);
  logins.push_back(login);
  connect(bots.emplace_back(std::make_unique<Bot>(login, cache, settings, seeds.next()))->client());
  turns.push_back(local + Millis{seeds.below(kTurn.count())});
}

std::size_t Swarm::State::count(client::Status status) const {
  return std::ranges::count(bots, status, [](const auto& bot) { return bot->client().status(); });
}

bool Swarm::State::more_to_come() const {
  return bots.size() < settings.count && (first_in() != nullptr || count(client::Status::closed) < kMaxScouts);
}

const Bot* Swarm::State::first_in() const {
  const auto found = std::ranges::find_if(bots, &Bot::joined);
  return found == bots.end() ? nullptr : found->get();
}

client::Traffic Swarm::State::traffic() const {
  client::Traffic total = traffic_past;
  for (const auto& bot : bots) add(total, bot->client().traffic());
  return total;
}

Swarm::Swarm(Settings settings, Connect connect) : state_(new State{std::move(settings), std::move(connect)}) {
  // Its bots may be in every scene at once.
  state_->cache->max_terrains = std::numeric_limits<std::size_t>::max();
}

Swarm::~Swarm() = default;

std::span<client::Client* const> Swarm::update(Millis local, const Clocks& clocks) {
  State& s = *state_;
  if (s.more_to_come()) {
    // They go one at a time until one is in, so that the assets are fetched once.
    const std::size_t at_once = s.first_in() != nullptr ? kMaxConnecting : 1;
    for (auto connecting = s.count(client::Status::connecting); connecting < at_once && s.more_to_come();
         ++connecting) {
      s.add_bot(local);
    }
  }

  s.acted.clear();
  for (std::size_t index = 0; index < s.turns.size(); ++index) {
    if (local < s.turns[index]) continue;

    s.turns[index] += (local - s.turns[index]) / kTurn * kTurn + kTurn;
    if (const auto own = clocks ? clocks(index) : local) {
      s.bots[index]->take_turn(*own, s.tally);
      s.acted.push_back(&s.bots[index]->client());
    }
  }
  return s.acted;
}

client::Client& Swarm::restart(std::size_t bot) {
  State& s = *state_;
  add(s.traffic_past, s.bots.at(bot)->client().traffic());
  if (s.settings.credential) s.logins[bot].credential = s.settings.credential(s.logins[bot]);
  s.bots[bot] = std::make_unique<Bot>(s.logins[bot], s.cache, s.settings, s.seeds.next());
  return s.bots[bot]->client();
}

bool Swarm::gathering() const {
  return state_->more_to_come() || state_->count(client::Status::connecting) > 0;
}

std::size_t Swarm::playing() const {
  return state_->count(client::Status::playing) + state_->count(client::Status::resuming) +
         state_->count(client::Status::travelling);
}

void Swarm::start_measuring(Millis local) {
  state_->tally = {};
  state_->measured_from = local;
  state_->traffic_before = state_->traffic();
}

Report Swarm::report(Millis local) const {
  const State& s = *state_;
  Report report = s.tally.counts;
  for (const auto& each : s.bots) {
    const Bot& bot = *each;
    if (bot.joined()) ++report.connected;
    const client::Status status = bot.client().status();
    if (status != client::Status::closed && status != client::Status::resuming) continue;

    ++(bot.joined() ? report.dropped : report.failed);
    ++report.close_reasons[std::string{status == client::Status::closed
                                           ? bot.client().close_reason()
                                           : "the connection was lost, and had not resumed"}];
  }

  const client::Traffic now = s.traffic();
  const client::Traffic& before = s.traffic_before;
  const double seconds = std::chrono::duration<double>(local - s.measured_from).count();
  const double bot_seconds = static_cast<double>(report.connected) * seconds;

  report.bytes_per_bot_s = ratio(now.bytes - before.bytes, bot_seconds);
  report.frames_per_bot_s = ratio(now.frames - before.frames, bot_seconds);
  report.moves_per_bot_s = ratio(now.moves - before.moves, bot_seconds);
  report.bytes_per_move = ratio(now.move_bytes - before.move_bytes, static_cast<double>(now.moves - before.moves));
  report.visible_mean = ratio(s.tally.visible, static_cast<double>(s.tally.turns));
  report.confirm_p99 = percentile_99(s.tally.confirms);
  return report;
}

}  // namespace fray::bots
