#include "trial.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

#include <fmt/core.h>

#include <fray/proto/stored.pb.h>
#include <fray/proto/values.hpp>
#include <fray/store/store.hpp>

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using client::local_time;

constexpr auto kLease = 2s;
constexpr std::size_t kLogTail = 3000;

void print_spread(const char* what, std::vector<Millis> times) {
  if (times.empty()) return;

  std::ranges::sort(times);
  const auto at = [&](std::size_t percent) { return times[(times.size() * percent + 99) / 100 - 1].count(); };
  fmt::print("{} ({}): p50 {} ms, p99 {} ms, most {} ms\n", what, times.size(), at(50), at(99), at(100));
}

}  // namespace

Trial::Trial(Plan plan)
    : plan_(std::move(plan)),
      database_{std::vector<std::string>{plan_.fsync ? "--fsync=on" : "--fsync=off"}},
      road_{stations_, tally_, std::mt19937_64{plan_.seed}, plan_.rest} {
  // Sabotage takes characters from a shard that has every reason to think them its own.
  const std::string lease = std::to_string((plan_.sabotage ? 50 * kLease : kLease).count());
  for (const char* scene : {"east", "north", "west"}) {
    stations_.emplace_back(plan_.program, scene,
                           std::vector<std::string>{"--data", database_.url(), "--lease", lease, "--threads", "1"},
                           tally_);
  }
}

void Trial::run() {
  const auto wal_position = [&] { return std::stoull(database_.execute("SELECT pg_current_wal_lsn() - '0/0'")); };

  play_until_shards_answer();
  const Millis began = local_time();
  const std::uint64_t wal_before = wal_position();
  // The hasty leave a paused shard as soon as its lease is over, and the rest give the SDK time to resume.
  for (std::size_t number = 0; number < plan_.bots; ++number) {
    pilgrims_.emplace_back(fmt::format("pilgrim {}", number), number % 4 == 0 ? 4 * kLease : kLease + 500ms, road_);
  }

  for (std::size_t stage = 0; stage <= plan_.faults; ++stage) {
    if (stage > 0) strike(stage - 1);

    const std::size_t goal = plan_.handovers * (stage + 1) / (plan_.faults + 1);
    for (std::size_t done = 0; (done = tally_.handovers.size()) < goal;) {
      play_until([&] { return tally_.handovers.size() > done; });
    }
  }

  road_.rest.reset();
  play_until([&] { return std::ranges::all_of(pilgrims_, &Pilgrim::resting); });
  duration_ = local_time() - began;
  wal_bytes_ = wal_position() - wal_before;
  audit();
}

// ---- Play ----

void Trial::turn() {
  std::this_thread::sleep_for(2ms);
  for (Station& station : stations_) station.watch();

  road_.transport.poll();
  const Millis now = local_time();
  for (Pilgrim& pilgrim : pilgrims_) pilgrim.act(now);
  road_.transport.flush();
}

void Trial::play_until(const std::function<bool()>& done) {
  wait_until(done, [&] { turn(); });
}

void Trial::play_for(Millis time) {
  play_until([end = local_time() + time] { return local_time() >= end; });
}

void Trial::play_until_shards_answer() {
  const Millis since = local_time();
  play_until([&] { return std::ranges::all_of(stations_, [&](auto& each) { return each.last_roll() > since; }); });
}

// ---- Faults ----

void Trial::strike(std::size_t number) {
  const Millis began = local_time();
  Station& victim = stations_[road_.random() % stations_.size()];

  switch (number % 4) {
    case 0: pause(victim); break;
    case 1: restart_database(0ms); break;
    case 2: kill(victim); break;
    default: restart_database(kLease);
  }
  play_until_shards_answer();
  troubles_.emplace_back(began, local_time());
}

void Trial::kill(Station& station) {
  if (const auto end = station.end(SIGKILL); end.status != 128 + SIGKILL)
    throw std::runtime_error("it ended: " + end.err);

  play_for(Millis{road_.random() % 1000});
  station.start();
}

/// It lasts until most of the characters that the shard had are being played on others.
void Trial::pause(Station& station) {
  play_until([&] { return station.present().size() > 1 + plan_.bots / 4 && local_time() - station.last_roll() < 1s; });
  station.pause();
  if (plan_.sabotage) {
    database_.execute("UPDATE fray_characters SET owner = NULL, record = NULL");
  }

  const Millis free_by = local_time() + kLease;
  const auto taken = [&] {
    return std::ranges::count_if(station.present(), [&](const std::string& character) {
      return std::ranges::any_of(stations_, [&](const Station& other) {
        return other.last_roll() > free_by && other.present().contains(character);
      });
    });
  };
  play_until([&] { return static_cast<std::size_t>(taken()) > station.present().size() / 2; });

  tally_.taken_from_paused += static_cast<int>(taken());
  station.resume();
}

void Trial::restart_database(Millis outage) {
  database_.crash();
  play_for(outage);
  database_.start([&] { turn(); });
}

// ---- The verdict ----

void Trial::audit() {
  for (Station& station : stations_) {
    if (const auto end = station.end(SIGTERM); end.status != 0)
      throw std::runtime_error("it stopped badly: " + end.err);
  }

  const auto store = read_store(database_.url());
  for (Pilgrim& pilgrim : pilgrims_) {
    stored::Character record;
    if (!record.ParseFromString(store->read(pilgrim.name()).value_or(""))) throw std::runtime_error("a torn record");

    const Value data = proto::read(record.data());
    pilgrim.check("the database", data["count"].integer(), data["digest"].integer());
  }
}

bool Trial::report() const {
  std::vector<Millis> all;
  std::vector<Millis> calm;
  std::vector<Millis> gaps;
  for (const Handover& handover : tally_.handovers) {
    const auto met = [&](const auto& trouble) {
      return handover.arrived >= trouble.first && handover.asked <= trouble.second;
    };
    all.push_back(handover.arrived - handover.asked);
    if (std::ranges::any_of(troubles_, met)) continue;

    calm.push_back(all.back());
    gaps.push_back(handover.arrived - handover.departed);
  }

  fmt::print("{} bots, {} faults, {} s, {} bytes of WAL\n", plan_.bots, troubles_.size(), duration_ / 1s, wal_bytes_);
  print_spread("handovers, from asking to playing", all);
  print_spread("those between faults", calm);
  print_spread("the same, from leaving to playing", gaps);
  for (const auto& [what, count] : tally_.setbacks) fmt::print("{:7} {}\n", count, what);

  std::size_t acknowledged = 0;
  for (const Pilgrim& pilgrim : pilgrims_) acknowledged += pilgrim.acknowledged();
  const std::vector<std::string> overlaps = tally_.whereabouts.overlaps();
  for (const std::string& overlap : overlaps) fmt::print("{}\n", overlap);

  fmt::print("{} steps acknowledged, {} stays on the rolls, {} characters taken from paused shards\n", acknowledged,
             tally_.whereabouts.stay_count(), tally_.taken_from_paused);
  fmt::print("lost {}, doubled {}, in two places {}\n", tally_.lost, tally_.doubled, overlaps.size());
  return tally_.lost == 0 && tally_.doubled == 0 && overlaps.empty();
}

void Trial::show_logs() {
  for (Station& station : stations_) {
    const auto [status, out, log] = station.end(SIGKILL);
    fmt::print("---- {}, status {} ----\n{}", station.scene(), status,
               log.substr(log.size() - std::min(log.size(), kLogTail)));
  }
}

}  // namespace fray::testing
