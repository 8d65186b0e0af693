#include "action_feed.hpp"

#include <string>

#include "login.hpp"

namespace fray {
namespace {

constexpr std::size_t kMaxUnanswered = 16;
constexpr std::size_t kBytesPerPlayer = std::size_t{16} * 1024;
constexpr std::size_t kBytesPerStep = std::size_t{1024} * 1024;

}  // namespace

void ActionFeed::ask(PeerId peer, std::span<const std::uint64_t> hashes) {
  if (hashes.empty()) return;

  std::vector<Order>& orders = orders_[peer];
  if (orders.size() + hashes.size() > kMaxUnanswered) {
    throw Dismissal(wire::Goodbye::REASON_BAD_FRAME,
                    "more than " + std::to_string(kMaxUnanswered) + " actions are asked for at once");
  }
  for (const std::uint64_t hash : hashes) orders.push_back({.hash = hash, .lease = cache_.request(hash)});
}

void ActionFeed::step() {
  cache_.poll();

  std::size_t sent = 0;
  for (std::size_t turns = orders_.size(); turns > 0 && sent < kBytesPerStep; --turns) {
    auto next = orders_.upper_bound(served_);
    if (next == orders_.end()) next = orders_.begin();

    served_ = next->first;
    sent += serve(next->first, next->second);
    if (next->second.empty()) orders_.erase(next);
  }
}

std::size_t ActionFeed::serve(PeerId peer, std::vector<Order>& orders) {
  wire::ServerFrame frame;
  std::size_t room = kBytesPerPlayer;
  for (Order& order : orders) {
    if (order.lease.waiting() || room == 0) continue;

    wire::ActionChunk& chunk = *frame.add_actions();
    chunk.set_hash(order.hash);
    const anim::LoadedAction* action = order.lease.action();
    if (action == nullptr) {
      // The lease's own reason names the shard's files.
      chunk.set_failure(cache_.find(order.hash) == nullptr ? "the game has no such action"
                                                           : "the shard cannot load it now");
      order.answered = true;
      continue;
    }

    chunk.set_offset(order.offset);
    chunk.set_data(action->bytes.substr(order.offset, room));
    room -= chunk.data().size();
    order.offset += chunk.data().size();
    order.answered = order.offset == action->bytes.size();
  }
  if (frame.actions().empty()) return 0;

  std::erase_if(orders, [](const Order& order) { return order.answered; });
  const std::string bytes = frame.SerializeAsString();
  handler_.send(peer, bytes);
  return bytes.size();
}

}  // namespace fray
