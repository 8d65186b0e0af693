// Works a shard's Post on a thread of its own, so that neither a tick nor a save waits for a letter or a listing.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <fray/store/shared_store.hpp>

namespace fray {

class Courier {
 public:
  Courier(Post& post, ShardId shard) : post_(post), shard_(shard) {}
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  /// Makes one last try at what is unsent.
  ~Courier();

  void advertise(Listing listing);
  std::vector<Listing> listings() const;
  void send(ShardId to, std::string bytes);
  std::vector<Letter> take_letters();
  /// Why the latest round failed; empty once one succeeds.
  std::string error() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void make_round();
  void send_waiting();
  void receive();
  void write_listing();
  void read_listings();
  /// When the listing is next to be written, if it has changed.
  Clock::time_point advert_due() const;

  Post& post_;
  const ShardId shard_;

  /// Guards this group, and is never held while the post works.
  mutable std::mutex mutex_;
  bool stopping_ = false;
  std::optional<Listing> own_;
  bool own_written_ = true;
  std::vector<Listing> listings_;
  std::vector<Letter> outbox_;
  std::vector<Letter> inbox_;
  std::string error_;

  Clock::time_point next_receipt_;
  Clock::time_point next_advert_;
  Clock::time_point next_reading_;

  std::thread worker_{[this] { run(); }};
};

}  // namespace fray
