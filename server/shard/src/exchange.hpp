// Where a shard's services meet its tick: other threads leave replies, notices and grants here, and the tick takes
// them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fray/shard/shard.hpp>

namespace fray {

class Exchange {
 public:
  struct AwaitedGrant {
    Grant grant;
    Shard::OnReceipt on_receipt;
  };
  using Item = std::variant<Reply, Notice, AwaitedGrant>;

  explicit Exchange(std::shared_ptr<const Rules> rules) : rules_(std::move(rules)) {}

  /// For any thread. It returns and throws as Shard::grant() does.
  bool put(Item item);

  // ---- For the ticking thread. ----

  void provide(const std::string& name, Shard::Service service);
  /// Gives the host all that waits, and returns the errors among the replies. After `last`, nothing more is taken.
  std::vector<std::string> deliver(Host& host, bool last = false);
  /// These are as in Host::Handler.
  bool call(const ServiceCall& call);
  void receipt(std::uint64_t request, const Receipt& receipt);

 private:
  std::shared_ptr<const Rules> rules_;
  std::map<std::string, Shard::Service> services_;
  /// By request.
  std::map<std::uint64_t, Shard::OnReceipt> awaited_;
  std::uint64_t last_request_ = 0;

  /// Guards what follows.
  std::mutex mutex_;
  std::vector<Item> waiting_;
  /// Grants that have been put and have had no receipt. They count as waiting, so that a failing disk is no leak.
  std::size_t unanswered_ = 0;
  bool closed_ = false;
};

}  // namespace fray
