// Kills `fray serve` at random moments while its clients trade, cuts its power, and audits what is left.
// docs/saves.md has the method. The status is 1 if the audit finds anything.
#include <atomic>
#include <csignal>
#include <deque>
#include <iostream>
#include <thread>

#include <boost/json/parse.hpp>
#include <fmt/core.h>

#include <fray/proto/stored.pb.h>
#include <fray/proto/values.hpp>
#include <fray/store/store.hpp>
#include <fray/transport/transport.hpp>

#include "e2e/outside.hpp"
#include "power_cut.hpp"

namespace fray::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using client::local_time;

constexpr int kTraders = 50;
/// As in the game's logic.
constexpr int kLedgerLines = 1000;
constexpr Millis kLongestPlay = 1500ms;

struct Tally {
  int kills_in_start_up = 0;
  std::int64_t acknowledged = 0;
  std::uintmax_t bytes_dropped = 0;

  /// Characters that lack an acknowledged trade, records that are not whole, and kills after which the gold does not
  /// add up or the store is refused.
  int lost = 0;
  int torn = 0;
  int unbalanced = 0;
  int unopened = 0;
};

std::string trader(std::uint64_t number) {
  return "trader-" + std::to_string(number % kTraders);
}

bool whole(const Value& data) {
  const std::int64_t trades = data["trades"].integer();
  std::string ledger;
  for (int line = 0; trades > 0 && line < kLedgerLines; ++line) ledger += fmt::format("{:08}", trades);
  return data["ledger"].text() == ledger;
}

class Trial {
 public:
  Trial(std::uint64_t seed, bool syncs) : random_(seed), syncs_(syncs) {}

  void kill_once() {
    PowerCut cut{root_};
    std::vector<std::string> words{"LD_PRELOAD=" FRAY_SYNC_LOG, "ASAN_OPTIONS=verify_asan_link_order=0",
                                   "FRAY_SYNC_LOG=" + cut.log_folder().string()};
    if (!syncs_) words.emplace_back("FRAY_NO_SYNC=1");
    words.insert(words.end(), {FRAY_PROGRAM, "serve", FRAY_MARKET, "--data", store_, "--save-every", "0.5", "--json",
                               "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"});

    const Millis began = local_time();
    Process shard{"/usr/bin/env", words};
    // The store recovers from the last cut as the shard starts, so that is a moment to be killed in too.
    if (start_up_ && random_() % 5 == 0) {
      ++tally_.kills_in_start_up;
      std::this_thread::sleep_for(up_to(*start_up_));
      shard.signal(SIGKILL);
    } else {
      const auto address = net::Address::parse(boost::json::parse(shard.first_line()).at("listen").as_string());
      start_up_ = local_time() - began;
      trade_until_killed(shard, address);
    }

    if (const auto end = shard.wait(); end.status != 128 + SIGKILL) throw std::runtime_error("it ended: " + end.err);
    tally_.bytes_dropped += cut.strike(random_);
    audit();
  }

  const Tally& tally() const { return tally_; }

 private:
  Millis up_to(Millis most) { return Millis{random_() % (most.count() + 1)}; }

  void trade_until_killed(const Process& shard, const net::Address& address) {
    std::deque<client::Client> clients;
    client::Transport transport;
    for (int number = 0; number < kTraders; ++number) {
      transport.connect(clients.emplace_back(client::Login{.character = trader(number)}), address);
    }

    std::vector<bool> paying(kTraders);
    const auto turn = [&] {
      std::this_thread::sleep_for(1ms);
      transport.poll();
      for (int number = 0; number < kTraders; ++number) paying[number] = play(clients[number], paying[number]);
      transport.flush();
    };

    const std::int64_t before = tally_.acknowledged;
    wait_until([&] { return tally_.acknowledged > before; }, turn);
    for (const Millis end = local_time() + up_to(kLongestPlay); local_time() < end;) turn();

    // On a thread, and a little later, so that the moment owes nothing to the clients' own rhythm.
    std::atomic<bool> killed = false;
    const std::jthread killer{[&, delay = std::chrono::microseconds{random_() % 20'000}] {
      std::this_thread::sleep_for(delay);
      shard.signal(SIGKILL);
      killed = true;
    }};
    wait_until([&] { return killed.load(); }, turn);
    turn();
  }

  /// Each client has one payment under way at a time. Returns whether it has.
  bool play(client::Client& client, bool paying) {
    const client::Events& events = client.update(local_time());
    for (const auto& message : events.messages) {
      paying = false;
      if (!message.body.map().empty()) ++tally_.acknowledged;
      for (const auto& [id, trades] : message.body.map()) promised_[id] = std::max(promised_[id], trades.integer());
    }
    if (std::ranges::any_of(events.verdicts, [](const auto& answer) { return answer.refusal.has_value(); }))
      paying = false;
    if (paying || client.status() != client::Status::playing) return paying;

    client.send("pay", Value::Map{{"to", trader(random_())}, {"gold", 1 + random_() % 1'000'000}});
    return true;
  }

  void audit() {
    std::map<std::string, std::int64_t> found;
    std::int64_t gold = 0;
    try {
      read_store(store_)->scan([&](std::string_view id, std::string_view bytes) {
        stored::Character record;
        const bool parsed = record.ParseFromString(std::string{bytes});
        const Value data = proto::read(record.data());

        if (!parsed || !whole(data)) ++tally_.torn;
        found[std::string{id}] = data["trades"].integer();
        gold += data["gold"].integer();
      });
    } catch (const StoreError& error) {
      std::cerr << error.what() << '\n';
      ++tally_.unopened;
      return begin_afresh();
    }

    for (const auto& [id, trades] : promised_) tally_.lost += found[id] < trades ? 1 : 0;
    promised_ = found;
    if (gold == 0) return;

    ++tally_.unbalanced;
    begin_afresh();
  }

  void begin_afresh() {
    fs::remove_all(store_);
    promised_.clear();
    start_up_.reset();
  }

  std::mt19937_64 random_;
  bool syncs_;
  TempFolder temp_;
  fs::path root_ = fs::canonical(temp_.path());
  fs::path store_ = root_ / "store";

  /// How long the latest start took; none until there is a store.
  std::optional<Millis> start_up_;
  /// The trades that each character is known to have on disk.
  std::map<std::string, std::int64_t> promised_;
  Tally tally_;
};

int power_cuts(const std::vector<std::string>& words) {
  int kills = 200;
  std::uint64_t seed = 1;
  bool syncs = true;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == "--kills" && at + 1 < words.size()) {
      kills = std::stoi(words[++at]);
    } else if (words[at] == "--seed" && at + 1 < words.size()) {
      seed = std::stoull(words[++at]);
    } else if (words[at] == "--no-sync") {
      syncs = false;
    } else {
      std::cerr << "usage: power_cuts [--kills 200] [--seed 1] [--no-sync]\n";
      return 2;
    }
  }

  Trial trial{seed, syncs};
  for (int kill = 0; kill < kills; ++kill) trial.kill_once();

  const Tally& tally = trial.tally();
  fmt::print("kills {}, in start-up {}, trades acknowledged {}, unsynced bytes dropped {}\n", kills,
             tally.kills_in_start_up, tally.acknowledged, tally.bytes_dropped);
  fmt::print("lost {}, torn {}, unbalanced {}, unopened {}\n", tally.lost, tally.torn, tally.unbalanced,
             tally.unopened);
  return tally.lost + tally.torn + tally.unbalanced + tally.unopened == 0 ? 0 : 1;
}

}  // namespace
}  // namespace fray::testing

int main(int argc, char** argv) try {
  return fray::testing::power_cuts({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "power_cuts: " << error.what() << '\n';
  return 1;
}
