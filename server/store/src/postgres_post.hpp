// Listings and letters in PostgreSQL, on a connection of their own.
#pragma once

#include <atomic>
#include <set>
#include <utility>

#include <fray/store/shared_store.hpp>

#include "postgres_link.hpp"
#include "postgres_values.hpp"

namespace fray {

/// Letters as a statement's parameters.
struct LetterColumns {
  pg::Array recipients{pg::Array::Of::bigints};
  pg::Array numbers{pg::Array::Of::bigints};
  pg::Array bodies{pg::Array::Of::byteas};
};

class PostgresPost final : public Post {
 public:
  /// It connects when first used.
  PostgresPost(const std::string& url, ShardId shard);
  PostgresPost(const PostgresPost&) = delete;
  PostgresPost& operator=(const PostgresPost&) = delete;
  ~PostgresPost() override;

  void advertise(const Listing& listing) override;
  std::vector<Listing> listings() override;
  std::chrono::milliseconds interval() const override { return std::chrono::seconds{1}; }

  void send(std::span<const Letter> letters) override;
  std::vector<Letter> receive() override;
  bool wait(std::chrono::milliseconds longest) override;
  void wake() override;

  /// Numbers a letter and adds it. Any thread may call it.
  void enclose(LetterColumns& columns, ShardId to, std::string_view bytes);

 private:
  /// A letter's sender and number.
  using Postmark = std::pair<ShardId, std::uint64_t>;

  void sweep();

  ShardId shard_;
  PostgresLink link_;
  int wake_event_;
  /// Whether there are so many shards that it polls, and does not listen.
  bool crowded_ = false;
  std::chrono::steady_clock::time_point next_poll_;
  std::atomic<std::uint64_t> last_number_ = 0;

  /// A letter comes twice if its sending is repeated, or a crash undoes its deletion. These are the letters received
  /// since the last sweep and before it, which is for at least a letter's life.
  std::set<Postmark> received_;
  std::set<Postmark> received_earlier_;
  std::chrono::steady_clock::time_point next_sweep_;
};

inline std::string parameter_of(ShardId shard) {
  return pg::bigint(static_cast<std::uint64_t>(shard));
}

}  // namespace fray
