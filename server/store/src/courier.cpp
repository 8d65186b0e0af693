#include "courier.hpp"

#include <algorithm>
#include <utility>

namespace fray {
namespace {

/// Letters beyond these, in either box, are dropped.
constexpr std::size_t kMostLetters = 65536;
constexpr int kAdvertsPerReading = 4;

}  // namespace

Courier::~Courier() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  post_.wake();
  worker_.join();
}

// ---- The shard's thread ----

void Courier::advertise(Listing listing) {
  listing.shard = shard_;
  listing.silent = {};

  const std::scoped_lock lock{mutex_};
  if (own_ == listing) return;

  own_ = std::move(listing);
  if (std::exchange(own_written_, false)) post_.wake();
}

std::vector<Listing> Courier::listings() const {
  const std::scoped_lock lock{mutex_};
  return listings_;
}

void Courier::send(ShardId to, std::string bytes) {
  const std::scoped_lock lock{mutex_};
  if (!error_.empty() || outbox_.size() >= kMostLetters) return;

  if (outbox_.empty()) post_.wake();
  outbox_.push_back({shard_, to, std::move(bytes)});
}

std::vector<Letter> Courier::take_letters() {
  const std::scoped_lock lock{mutex_};
  return std::exchange(inbox_, {});
}

std::string Courier::error() const {
  const std::scoped_lock lock{mutex_};
  return error_;
}

// ---- The courier's thread ----

void Courier::run() {
  for (bool last = false; !last;) {
    {
      const std::scoped_lock lock{mutex_};
      last = stopping_;
    }

    try {
      last ? send_waiting() : make_round();
    } catch (const std::exception& failure) {
      std::unique_lock lock{mutex_};
      error_ = failure.what();
      // A late letter is worse than none, and nobody listed can be reached now.
      outbox_.clear();
      listings_.clear();
      next_reading_ = next_receipt_ = {};
      if (stopping_) return;

      lock.unlock();
      std::this_thread::sleep_for(post_.interval() / 10);
    }
  }
}

void Courier::make_round() {
  send_waiting();
  if (Clock::now() >= next_receipt_) receive();
  if (Clock::now() >= advert_due()) write_listing();
  if (Clock::now() >= next_reading_) read_listings();

  const Clock::duration idle = std::min({next_receipt_, advert_due(), next_reading_}) - Clock::now();
  if (post_.wait(std::chrono::ceil<std::chrono::milliseconds>(std::max(idle, {})))) next_receipt_ = {};
}

void Courier::send_waiting() {
  std::unique_lock lock{mutex_};
  const std::vector<Letter> letters = std::exchange(outbox_, {});
  lock.unlock();

  if (!letters.empty()) post_.send(letters);
}

void Courier::receive() {
  std::vector<Letter> letters = post_.receive();
  next_receipt_ = Clock::now() + post_.interval();

  const std::scoped_lock lock{mutex_};
  letters.resize(std::min(letters.size(), kMostLetters - inbox_.size()));
  std::ranges::move(letters, std::back_inserter(inbox_));
}

Courier::Clock::time_point Courier::advert_due() const {
  const std::scoped_lock lock{mutex_};
  return own_written_ ? Clock::time_point::max() : next_advert_;
}

void Courier::write_listing() {
  std::unique_lock lock{mutex_};
  const Listing listing = own_.value();
  own_written_ = true;
  lock.unlock();

  // A shard sees itself as soon as it is first listed.
  if (next_advert_ == Clock::time_point{}) next_reading_ = {};
  next_advert_ = Clock::now() + post_.interval() / kAdvertsPerReading;
  post_.advertise(listing);
}

void Courier::read_listings() {
  std::vector<Listing> all = post_.listings();
  next_reading_ = Clock::now() + post_.interval();

  std::optional<Listing> as_listed;
  if (const auto found = std::ranges::find(all, shard_, &Listing::shard); found != all.end()) {
    as_listed = *found;
    as_listed->silent = {};
  }

  const std::scoped_lock lock{mutex_};
  // This makes up for a write that failed, or that a crash of the database undid.
  if (own_ && own_ != as_listed) own_written_ = false;
  listings_ = std::move(all);
  error_.clear();
}

}  // namespace fray
