// What each thing that a shard asks of PostgreSQL costs the server, in CPU and in WAL. docs/sizing.md has the method.
#include <iostream>
#include <random>
#include <sstream>

#include <fmt/core.h>

#include "store/characters.hpp"
#include "support/postgres.hpp"

namespace fray::testing {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kCharacters = 2000;
/// As many as come between two checkpoints, by the defaults of both programs.
constexpr std::size_t kSavesEach = 10;

class Bench {
 public:
  explicit Bench(std::size_t record_size) : record_size_(record_size) {
    std::vector<std::string> ids;
    ids.reserve(kCharacters);
    for (std::size_t number = 0; number < kCharacters; ++number) ids.push_back(fmt::format("character-{:08}", number));

    const auto found = here_->claim_all(ids);
    for (std::size_t at = 0; at < ids.size(); ++at) held_.push_back({ids[at], found[at].claimed.epoch});
    save(0, kCharacters);
    for (SharedStore* store : {here_.get(), there_.get()}) store->post().receive();
  }

  void run() {
    for (const std::size_t batch : {1, 5, 100, 2000}) {
      server_.execute("VACUUM ANALYZE");
      server_.execute("CHECKPOINT");
      measure(fmt::format("a save, {} to a commit", batch), kCharacters * kSavesEach, batch,
              [&](std::size_t at) { save(at % kCharacters, batch); });
    }

    measure("a logout and a login", 500, 1, [&](std::size_t at) { log_out_and_in(held_[at]); });
    measure("a renewal", 500, 1, [&](std::size_t /*at*/) { here_->renew(); });
    measure("an advert", 500, 1, [&](std::size_t at) { here_->post().advertise(listing(at)); });

    measure("a poll for letters", 500, 1, [&](std::size_t /*at*/) { here_->post().receive(); });
    there_->post().advertise(listing(0));

    std::vector<std::unique_ptr<SharedStore>> others;
    std::size_t next = 0;
    for (const std::size_t shards : {3, 16, 40, 300}) {
      while (others.size() + 2 < shards) others.emplace_back(open())->post().advertise(listing(0));
      // That tells each how many there are.
      for (const auto& other : others) other->post().listings();
      there_->post().listings();

      measure(fmt::format("reading {} listings", shards), 200, 1,
              [&](std::size_t /*at*/) { here_->post().listings(); });
      measure(fmt::format("a handover among {} shards", shards), 400, 1,
              [&](std::size_t /*at*/) { hand_over(held_[next++]); });
    }
  }

 private:
  std::unique_ptr<SharedStore> open() const { return as_shared(open_store(server_.url(), std::chrono::hours{1})); }

  /// Bytes that do not compress.
  std::string noise(std::size_t size) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random_());
    return bytes;
  }

  static Listing listing(std::size_t players) {
    return {.address = "203.0.113.7:7777",
            .url = "wss://shard-107.example/ws",
            .scenes = {"meadow", "harbour", "crypt"},
            .instances = std::vector<std::string>(10, "crypt/party:123456"),
            .players = players,
            .capacity = 5000};
  }

  Store::Write write_of(const Store::Write& held) { return {held.id, held.epoch, serial_, noise(record_size_)}; }

  void save(std::size_t first, std::size_t count) {
    ++serial_;
    std::vector<Store::Write> writes;
    for (std::size_t at = first; at < first + count; ++at) writes.push_back(write_of(held_[at]));
    require_fresh(here_->write(writes));
  }

  void log_out_and_in(Store::Write& held) {
    require_fresh(write(*here_, {write_of(held)}));
    require_fresh(write(*here_, {{.id = held.id, .epoch = held.epoch, .serial = serial_, .release = true}}));
    held.epoch = here_->claim(held.id).epoch;
  }

  /// Alone, so that it shares no statement with another.
  void hand_over(const Store::Write& held) {
    here_->post().send({{Letter{.to = there_->shard(), .bytes = noise(100)}}});
    there_->post().receive();
    there_->post().send({{Letter{.to = here_->shard(), .bytes = noise(100)}}});
    here_->post().receive();

    ++serial_;
    const SharedStore::Handover handover{{held.id}, there_->shard(), noise(200)};
    require_fresh(here_->hand_over({{write_of(held)}}, {&handover, 1}));
    there_->post().receive();
    there_->claim(held.id);
  }

  static void require_fresh(const std::vector<std::string>& stale) {
    if (!stale.empty()) throw std::logic_error("a write was refused");
  }

  /// Each call of `act` does `stride` of the `count`.
  void measure(const std::string& what, std::size_t count, std::size_t stride,
               const std::function<void(std::size_t)>& act) {
    const auto wal = [&] { return std::stod(server_.execute("SELECT pg_current_wal_insert_lsn() - '0/0'")); };
    const std::string pids = server_.execute(
        "SELECT string_agg(pid::text, ' ') FROM pg_stat_activity WHERE application_name = 'fray' OR datname IS NULL");

    const double wal_before = wal();
    const double cpu_before = cpu_seconds(pids);
    const auto began = Clock::now();
    for (std::size_t at = 0; at < count; at += stride) act(at);
    const std::chrono::duration<double> took = Clock::now() - began;
    const double cpu = cpu_seconds(pids) - cpu_before;

    const auto each = static_cast<double>(count);
    fmt::print("{:30} {:7.0f} us of CPU {:7.0f} bytes of WAL {:7.0f} a second\n", what, 1e6 * cpu / each,
               (wal() - wal_before) / each, each / took.count());
  }

  static double cpu_seconds(const std::string& pids) {
    double total = 0;
    std::istringstream words{pids};
    for (pid_t pid = 0; words >> pid;) {
      clockid_t clock{};
      timespec used{};
      if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) {
        throw std::runtime_error("a process of the server has ended");
      }
      total += static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
    }
    return total;
  }

  std::size_t record_size_;
  std::mt19937 random_{1};
  Postgres server_{std::vector<std::string>{"--max_connections=700"}};
  std::unique_ptr<SharedStore> here_ = open();
  std::unique_ptr<SharedStore> there_ = open();
  std::vector<Store::Write> held_;
  std::uint64_t serial_ = 0;
};

}  // namespace
}  // namespace fray::testing

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: store_load RECORD_BYTES\n";
    return 2;
  }
  try {
    fray::testing::Bench{std::stoull(argv[1])}.run();
  } catch (const std::exception& error) {
    std::cerr << "store_load: " << error.what() << '\n';
    return 1;
  }
}
