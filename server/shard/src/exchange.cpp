#include "exchange.hpp"

#include <stdexcept>

namespace fray {
namespace {

constexpr std::size_t kMostWaiting = 65'536;

}  // namespace

bool Exchange::put(Item item) {
  const auto* grant = std::get_if<AwaitedGrant>(&item);
  if (grant != nullptr) check(grant->grant, *rules_);
  if (const auto* notice = std::get_if<Notice>(&item)) check(*notice, *rules_);

  const std::scoped_lock lock{mutex_};
  if (closed_ || (grant != nullptr ? unanswered_ : waiting_.size()) >= kMostWaiting) return false;

  if (grant != nullptr) ++unanswered_;
  waiting_.push_back(std::move(item));
  return true;
}

void Exchange::provide(const std::string& name, Shard::Service service) {
  if (name.empty() || !service) throw std::invalid_argument("a service needs a name, and something to answer it");
  if (!services_.emplace(name, std::move(service)).second) {
    throw std::invalid_argument("the service \"" + name + "\" is provided twice");
  }
}

std::vector<std::string> Exchange::deliver(Host& host, bool last) {
  std::vector<Item> items;
  {
    const std::scoped_lock lock{mutex_};
    items.swap(waiting_);
    closed_ = closed_ || last;
  }

  std::vector<std::string> errors;
  for (Item& item : items) {
    if (auto* reply = std::get_if<Reply>(&item)) {
      if (!reply->error.empty()) errors.push_back(reply->error);
      host.reply(std::move(*reply));
    }
    if (const auto* notice = std::get_if<Notice>(&item)) host.notify(*notice);
    if (auto* grant = std::get_if<AwaitedGrant>(&item)) {
      awaited_.emplace(++last_request_, std::move(grant->on_receipt));
      host.grant(last_request_, std::move(grant->grant));
    }
  }
  return errors;
}

bool Exchange::call(const ServiceCall& call) {
  const auto found = services_.find(call.service);
  if (found == services_.end()) return false;

  try {
    found->second(call);
  } catch (const std::exception& error) {
    put(Reply{.call = call.id, .error = std::string{"the service failed: "} + error.what()});
  }
  return true;
}

void Exchange::receipt(std::uint64_t request, const Receipt& receipt) {
  const auto entry = awaited_.extract(request);
  if (!entry) return;
  {
    const std::scoped_lock lock{mutex_};
    --unanswered_;
  }
  if (entry.mapped()) entry.mapped()(receipt);
}

}  // namespace fray
