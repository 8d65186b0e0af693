// Logs what an operator should hear of. Clients and scripts can cause these at will, so each kind has a limited rate,
// and text that comes from them is quoted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fray/session/host.hpp>

#include "overload.hpp"

namespace fray {

class IncidentLog {
 public:
  void tick(Time now) { now_ = now; }
  void stepped(const Host& host, std::size_t scene, const Events& events);
  void heap_event(const Host& host, std::size_t number, const lua::HeapEvent& event);
  void shedding(const Host& host, const Overload::Change& change);
  void travelled(const Host::Travelled& travelled);
  void dismissed(std::string_view reason);
  void dropped(std::string_view reason);
  void call_failed(std::string_view error);
  /// Nothing of the request itself is logged, since it may hold a secret.
  void admin_refused(std::string_view peer, unsigned status);
  /// Logs when the store begins to fail, and when it recovers.
  void watch(const StoreStatus& store);
  void watch(anim::Cache& animations);

 private:
  class Allowance {
   public:
    /// Whether another line may be logged now.
    bool take(Time now);

   private:
    Time renewed_;
    std::uint64_t asked_ = 0;
  };

  Time now_;
  Allowance suspicions_;
  Allowance script_failures_;
  Allowance messages_;
  Allowance heaps_;
  Allowance sheddings_;
  Allowance travels_;
  Allowance dismissals_;
  Allowance failed_calls_;
  Allowance admin_refusals_;
  Allowance animations_;
  std::string store_error_;
};

}  // namespace fray
