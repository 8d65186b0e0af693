#include "postgres_post.hpp"

#include <algorithm>

#include <sys/eventfd.h>
#include <unistd.h>

#include <fray/store/sql.hpp>

namespace fray {
namespace {

constexpr std::chrono::milliseconds kLetterLife = std::chrono::seconds{30};

/// The server wakes every listener for each notification, whatever its channel. So with more shards than this, it is
/// less work for it if they poll.
constexpr std::size_t kMostListeners = 16;
constexpr std::chrono::milliseconds kBetweenPolls{25};

std::string array_of(const std::vector<std::string>& names) {
  pg::Array array{pg::Array::Of::byteas};
  for (const std::string& name : names) array.add(name);
  return array.bytes();
}

}  // namespace

PostgresPost::PostgresPost(const std::string& url, ShardId shard)
    : shard_(shard),
      link_(url, {{sql::listener, {parameter_of(shard)}}, {sql::listen}}),
      wake_event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (wake_event_ < 0) link_.fail("cannot be opened: this process has too many open files");
}

PostgresPost::~PostgresPost() {
  close(wake_event_);
}

// ---- Listings ----

void PostgresPost::advertise(const Listing& listing) {
  link_.run(sql::advertise,
            {parameter_of(shard_), listing.address, listing.url, array_of(listing.scenes), array_of(listing.instances),
             pg::bigint(listing.players), pg::bigint(listing.capacity), pg::boolean(listing.draining)});
}

std::vector<Listing> PostgresPost::listings() {
  std::vector<Listing> all;
  link_.run(sql::listings, {}, [&](const PostgresLink::Row& row) {
    all.push_back({.shard = ShardId{pg::read_bigint(row[0])},
                   .address = std::string{row[1].value()},
                   .url = std::string{row[2].value()},
                   .scenes = pg::read_array(row[3]),
                   .instances = pg::read_array(row[4]),
                   .players = pg::read_bigint(row[5]),
                   .capacity = pg::read_bigint(row[6]),
                   .draining = pg::read_bigint(row[7]) != 0,
                   .silent = std::chrono::milliseconds{pg::read_bigint(row[8])}});
  });

  // A new connection listens, so a crowded shard says each time that it does not.
  const bool crowded = all.size() > kMostListeners;
  if (crowded || crowded_) link_.run(crowded ? sql::unlisten : sql::listen);
  crowded_ = crowded;
  return all;
}

// ---- Letters ----

void PostgresPost::enclose(LetterColumns& columns, ShardId to, std::string_view bytes) {
  columns.recipients.add(parameter_of(to));
  columns.numbers.add(pg::bigint(++last_number_));
  columns.bodies.add(bytes);
}

void PostgresPost::send(std::span<const Letter> letters) {
  LetterColumns columns;
  for (const Letter& letter : letters) enclose(columns, letter.to, letter.bytes);

  link_.run(sql::send,
            {parameter_of(shard_), columns.recipients.bytes(), columns.numbers.bytes(), columns.bodies.bytes()});
}

std::vector<Letter> PostgresPost::receive() {
  if (std::chrono::steady_clock::now() >= next_sweep_) sweep();

  std::vector<Letter> letters;
  link_.run(sql::receive, {parameter_of(shard_), pg::bigint(kLetterLife.count())}, [&](const PostgresLink::Row& row) {
    const Postmark mark{ShardId{pg::read_bigint(row[0])}, pg::read_bigint(row[1])};
    if (received_earlier_.contains(mark) || !received_.insert(mark).second) return;

    letters.push_back({mark.first, shard_, std::string{row[2].value()}});
  });
  return letters;
}

void PostgresPost::sweep() {
  link_.run(sql::sweep, {pg::bigint(kLetterLife.count())});
  received_earlier_ = std::exchange(received_, {});
  next_sweep_ = std::chrono::steady_clock::now() + kLetterLife;
}

bool PostgresPost::wait(std::chrono::milliseconds longest) {
  const auto now = std::chrono::steady_clock::now();
  if (crowded_ && now >= next_poll_) {
    next_poll_ = now + kBetweenPolls;
    return true;
  }
  if (crowded_) longest = std::min(longest, std::chrono::ceil<std::chrono::milliseconds>(next_poll_ - now));

  const bool notified = link_.await_notification(longest, wake_event_);

  eventfd_t ignored = 0;
  eventfd_read(wake_event_, &ignored);
  return notified;
}

void PostgresPost::wake() {
  eventfd_write(wake_event_, 1);
}

}  // namespace fray
