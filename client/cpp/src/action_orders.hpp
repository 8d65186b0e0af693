// Fetches animation actions during play, never more at once than the shard allows.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include <fray/client/assets.hpp>

#include "outbox.hpp"

namespace fray::client {

class ActionOrders {
 public:
  ActionOrders(std::shared_ptr<AssetCache> cache, Outbox& outbox) : cache_(std::move(cache)), outbox_(outbox) {}

  FetchedAction get(const anim::Entry& entry, Millis local);
  /// Throws BadFrame.
  void receive(const wire::ActionChunk& chunk, Millis local);
  /// The session has resumed, and the shard has forgotten what the old connection asked for.
  void ask_again();
  /// For another scene, whose shard may have other animations.
  void forget();

 private:
  enum class Stage : std::uint8_t { queued, sent, failed };

  struct Order {
    anim::Entry entry;
    Stage stage = Stage::queued;
    std::string bytes;
    /// Of the last try, and when another may follow.
    std::string failure;
    Millis retry_at{};
  };

  void send_queued();

  std::shared_ptr<AssetCache> cache_;
  Outbox& outbox_;
  /// By hash.
  std::map<std::uint64_t, Order> orders_;
  std::deque<std::uint64_t> queue_;
  std::size_t unanswered_ = 0;
};

}  // namespace fray::client
