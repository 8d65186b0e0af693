// What a store offers when many shards share it: they find each other, exchange letters and hand characters over.
// A shard reaches it through a StoreQueue. docs/postgres.md is the guide.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <fray/store/store.hpp>

namespace fray {

/// Names one lease, and so one run of one shard. It is never 0 and never reused.
enum class ShardId : std::uint64_t {};

/// What a shard tells the others about itself.
struct Listing {
  ShardId shard{};
  std::string address;
  std::string url;
  std::vector<std::string> scenes;
  /// The names of its running instances, which mean nothing to the store.
  std::vector<std::string> instances;
  std::size_t players = 0;
  std::size_t capacity = 0;
  bool draining = false;
  /// Since it last advertised or renewed its lease, by the database's clock when the listing was read.
  std::chrono::milliseconds silent{};

  bool operator==(const Listing&) const = default;
};

struct Letter {
  ShardId from{};
  ShardId to{};
  std::string bytes;

  bool operator==(const Letter&) const = default;
};

/// One shard's listing and letters. Calls block, and throw StoreError. They are for one thread at a time, which need
/// not be the store's.
class Post {
 public:
  virtual ~Post() = default;

  /// Ignores `shard` and `silent`. A crash of the database may undo it.
  virtual void advertise(const Listing& listing) = 0;
  /// Of the shards whose leases hold, by rising id.
  virtual std::vector<Listing> listings() = 0;
  /// How often listings are worth reading. Any thread may ask.
  virtual std::chrono::milliseconds interval() const = 0;

  /// Ignores `from`. A letter is lost if its recipient's lease has run out, or does so before it is received.
  virtual void send(std::span<const Letter> letters) = 0;
  /// Each at most once, and those of one sender in the order sent.
  virtual std::vector<Letter> receive() = 0;
  /// Returns true as soon as a letter may have come, or false by wake() or `longest`. It may miss one.
  virtual bool wait(std::chrono::milliseconds longest) = 0;
  /// Ends the present or the next wait(). Any thread may call it.
  virtual void wake() = 0;
};

class SharedStore : public Store {
 public:
  struct Sought {
    /// Whose it is now. `claimed` is empty if that is another shard.
    ShardId holder{};
    Claimed claimed;
  };

  struct Handover {
    std::vector<std::string> ids;
    ShardId to{};
    std::string letter;
  };

  /// Any thread may call these two.
  virtual ShardId shard() const = 0;
  virtual Post& post() = 0;

  /// How many renewals have found that the lease had run out. The shard goes on under the same id.
  virtual std::uint64_t lapses() const = 0;

  /// As claim() for each, in one commit and with an answer in each one's place. No id may come twice.
  virtual std::vector<Sought> claim_all(std::span<const std::string> ids) = 0;

  /// As write(), and in the same commit each handover's characters, which must be among the writes, become its
  /// recipient's in a new epoch and its letter is sent. If the recipient's lease has run out they are released.
  ///
  /// The writes share a serial, greater than in any earlier call. After an exception the same call must be the next
  /// one made: it succeeds and changes nothing if the first was made, whatever has become of the characters since.
  [[nodiscard]] virtual std::vector<std::string> hand_over(std::span<const Write> writes,
                                                           std::span<const Handover> handovers) = 0;
};

}  // namespace fray
