#include "action_orders.hpp"

#include <fray/anim/codec.hpp>

#include "bad_frame.hpp"
#include "state.hpp"

namespace fray::client {
namespace {

constexpr std::size_t kMaxUnansweredActions = 16;
constexpr Millis kActionRetry{1000};

}  // namespace

FetchedAction Client::action(const anim::Entry& entry) {
  state_->play();
  return state_->actions.get(entry, state_->local);
}

FetchedAction ActionOrders::get(const anim::Entry& entry, Millis local) {
  if (const auto found = cache_->actions.find(entry.hash); found != cache_->actions.end()) return {found->second};

  const auto [found, fresh] = orders_.try_emplace(entry.hash);
  Order& order = found->second;
  if (fresh || (order.stage == Stage::failed && local >= order.retry_at)) {
    order.entry = entry;
    order.stage = Stage::queued;
    queue_.push_back(entry.hash);
    send_queued();
  }
  return {.failure = order.failure};
}

void ActionOrders::receive(const wire::ActionChunk& chunk, Millis local) {
  const auto found = orders_.find(chunk.hash());
  if (found == orders_.end() || found->second.stage != Stage::sent) {
    throw BadFrame("it holds an action that was not asked for");
  }

  Order& order = found->second;
  if (!chunk.failure().empty()) {
    order = {.stage = Stage::failed, .failure = chunk.failure(), .retry_at = local + kActionRetry};
  } else {
    if (chunk.offset() != order.bytes.size()) throw BadFrame("the parts of an action are out of order");
    order.bytes += chunk.data();
    if (order.bytes.size() < order.entry.size) return;

    try {
      cache_->actions[chunk.hash()] =
          std::make_shared<const anim::Directions>(anim::decode_action(order.entry, order.bytes));
    } catch (const anim::ArchiveError& error) {
      throw BadFrame("action \"" + order.entry.name + "\": " + error.what());
    }
    orders_.erase(found);
  }

  --unanswered_;
  send_queued();
}

void ActionOrders::ask_again() {
  if (unanswered_ == 0) return;

  outbox_.frame().clear_actions();
  unanswered_ = 0;
  for (auto& [hash, order] : orders_) {
    if (order.stage != Stage::sent) continue;

    order.stage = Stage::queued;
    order.bytes.clear();
    queue_.push_front(hash);
  }
  send_queued();
}

void ActionOrders::forget() {
  orders_.clear();
  queue_.clear();
  unanswered_ = 0;
}

void ActionOrders::send_queued() {
  for (; !queue_.empty() && unanswered_ < kMaxUnansweredActions; queue_.pop_front()) {
    outbox_.frame().add_actions(queue_.front());
    orders_.at(queue_.front()).stage = Stage::sent;
    ++unanswered_;
  }
}

}  // namespace fray::client
