#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include <fray/store/store_queue.hpp>

#include "courier.hpp"
#include "holdings.hpp"
#include "lease.hpp"

namespace fray {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

constexpr Clock::duration kFirstRetry = std::chrono::milliseconds(50);
constexpr Clock::duration kSlowestRetry = std::chrono::seconds(5);
constexpr Clock::duration kRenewalRetry = std::chrono::milliseconds(250);
constexpr Clock::duration kTurnForLoads = std::chrono::milliseconds(20);
constexpr Clock::time_point kNoTime = Clock::time_point::max();
constexpr std::size_t kClaimsAtOnce = 128;

struct Load {
  std::uint64_t request = 0;
  std::string id;
};

/// Calls the store with the lock let go, and returns why that failed, or nothing.
template <typename Call>
std::string attempt(Lock& lock, const Call& call) {
  std::string failure;
  lock.unlock();
  try {
    call();
  } catch (const std::exception& error) {
    failure = *error.what() == '\0' ? "the store failed" : error.what();
  }
  lock.lock();
  return failure;
}

std::vector<SharedStore::Sought> claim_one(Store& store, const std::string& id) {
  std::vector<SharedStore::Sought> found(1);
  try {
    found.front().claimed = store.claim(id);
  } catch (const CharacterInUse&) {
    found.front().claimed = {};
  }
  return found;
}

}  // namespace

struct StoreQueue::State {
  /// A finished load, whose Claim is made as it is taken.
  struct Answer {
    Loaded loaded;
    std::string id;
    std::uint64_t holder = 0;
  };

  State(std::unique_ptr<Store> chosen, std::size_t limit)
      : store(std::move(chosen)),
        shared(dynamic_cast<SharedStore*>(store.get())),
        shard(shared != nullptr ? shared->shard() : ShardId{}),
        courier(shared != nullptr ? std::make_unique<Courier>(shared->post(), shard) : nullptr),
        max_waiting(limit) {}

  /// Loads take short turns, so a rush of logins holds up neither the saves nor the lease.
  void run() {
    Lock lock(mutex);
    while (!stopping) {
      if (Clock::now() >= next_renewal) renew(lock);
      if (Clock::now() >= next_write()) write_waiting(lock);
      for (const auto until = Clock::now() + kTurnForLoads; can_load() && Clock::now() < until;) load_some(lock);
      if (stopping || !loads.empty()) continue;

      if (const auto next = std::min(next_renewal, next_write()); next == kNoTime) {
        work_came.wait(lock);
      } else if (next > Clock::now()) {
        work_came.wait_until(lock, next);
      }
    }

    for (bool answered = true; answered && holdings.unsaved_count() > 0;) answered = write_waiting(lock);
  }

  Clock::time_point next_write() const { return holdings.has_work() ? next_try : kNoTime; }

  void renew(Lock& lock) {
    const auto began = Clock::now();
    const Lease::Time asked = Lease::now();
    std::optional<std::chrono::milliseconds> term;
    const bool was_failing = !lease_error.empty();
    lease_error = attempt(lock, [&] { term = store->renew(); });
    watch_lease();

    if (!lease_error.empty()) {
      next_renewal = Clock::now() + std::min(kRenewalRetry, renewal_period);
      return;
    }
    // The store knows best, should this machine's clocks have stood still.
    if (shared != nullptr && std::exchange(lapses, shared->lapses()) != shared->lapses()) lapse();
    if (was_failing) next_try = {};

    lease.extend(asked, term);
    if (term) renewal_period = *term / 10;
    // Renewals are also the sign of life that other shards read.
    if (shared != nullptr) renewal_period = std::min<Clock::duration>(renewal_period, 3 * shared->post().interval());
    next_renewal = term ? began + renewal_period : kNoTime;
  }

  /// Returns whether the lease holds.
  bool watch_lease() {
    if (lease.overdue()) {
      lapse();
      next_renewal = {};
      work_came.notify_one();
    }
    return lease.held();
  }

  void lapse() {
    lease.end();
    holdings.lapse();
    // Their characters may have been played elsewhere since.
    if (courier) courier->take_letters();
  }

  /// All that waits goes in one batch, and so shares one sync. Returns whether the store answered.
  bool write_waiting(Lock& lock) {
    const auto this_try = ++tries;
    const Holdings::Batch& batch = holdings.begin_write();
    std::vector<std::string> stale;
    write_error = attempt(lock, [&] {
      stale = batch.handovers.empty() ? store->write(batch.writes) : shared->hand_over(batch.writes, batch.handovers);
    });

    if (write_error.empty()) {
      holdings.end_write(stale);
      retry_delay = kFirstRetry;
    } else {
      last_failed_try = this_try;
      next_try = Clock::now() + retry_delay;
      retry_delay = std::min(2 * retry_delay, kSlowestRetry);
    }
    try_ended.notify_all();
    return write_error.empty();
  }

  /// A load waits for its character's handover, unless that is failing.
  bool can_load() const { return !loads.empty() && (!holdings.unsettled(loads.front().id) || !write_error.empty()); }

  /// Answers the first load, and as many after it as can share its commit.
  void load_some(Lock& lock) {
    if (!watch_lease()) return refuse_load("the store's lease has run out: " + lease_error);

    std::vector<std::string> ids;
    for (const Load& load : loads) {
      if (ids.size() == (shared != nullptr ? kClaimsAtOnce : 1) || std::ranges::count(ids, load.id) > 0) break;
      if (holdings.unsettled(load.id) || holdings.unsaved(load.id) != nullptr) break;
      ids.push_back(load.id);
    }
    if (!ids.empty()) return claim(lock, ids);

    const std::string& id = loads.front().id;
    if (holdings.unsettled(id) || holdings.lost(id)) {
      return refuse_load("its last save has yet to be written: " + write_error);
    }
    answer_load({.bytes = *holdings.unsaved(id)}, holdings.hold_again(id));
  }

  void claim(Lock& lock, const std::vector<std::string>& ids) {
    for (const std::string& id : ids) holdings.let_go(id, 0);

    std::vector<SharedStore::Sought> found;
    const std::string error =
        attempt(lock, [&] { found = shared != nullptr ? shared->claim_all(ids) : claim_one(*store, ids.front()); });

    for (std::size_t index = 0; index < ids.size(); ++index) {
      if (!error.empty()) {
        refuse_load(error);
      } else if (auto& [holder, claimed] = found.at(index); claimed.epoch != 0) {
        answer_load({.bytes = std::move(claimed.bytes)}, holdings.hold(ids[index], claimed.epoch));
      } else {
        answer_load({.error = "the character is in use on another shard",
                     .in_use = true,
                     .holder = shared != nullptr ? std::optional{holder} : std::nullopt});
      }
    }
    if (!watch_lease()) holdings.lapse();
  }

  void refuse_load(std::string why) { answer_load({.error = std::move(why)}); }

  void answer_load(Loaded loaded, std::uint64_t holder = 0) {
    loaded.request = loads.front().request;
    answers.push_back({std::move(loaded), std::move(loads.front().id), holder});
    loads.pop_front();
  }

  std::unique_ptr<Store> store;
  /// Null, 0 and null unless the store is shared.
  SharedStore* const shared;
  const ShardId shard;
  std::unique_ptr<Courier> courier;
  const std::size_t max_waiting;

  /// Guards all that follows, and is never held while the store works.
  std::mutex mutex;
  std::condition_variable work_came;
  std::condition_variable try_ended;
  bool stopping = false;

  Holdings holdings;
  std::deque<Load> loads;
  std::vector<Answer> answers;

  std::string write_error;
  std::uint64_t tries = 0;
  std::uint64_t last_failed_try = 0;
  Clock::time_point next_try;
  Clock::duration retry_delay = kFirstRetry;

  std::string lease_error;
  Clock::time_point next_renewal;
  Clock::duration renewal_period = kRenewalRetry;
  Lease lease;
  std::uint64_t lapses = 0;

  std::thread worker{[this] { run(); }};
};

StoreQueue::StoreQueue(std::unique_ptr<Store> store, std::size_t max_waiting)
    : state_(std::make_shared<State>(std::move(store), max_waiting)) {}

StoreQueue::~StoreQueue() {
  {
    const Lock lock(state_->mutex);
    state_->stopping = true;
  }
  state_->work_came.notify_one();
  state_->worker.join();
  // A Claim may keep the state for longer.
  state_->courier.reset();
  state_->store.reset();
}

bool StoreQueue::load(std::uint64_t request, std::string id) {
  const Lock lock(state_->mutex);
  if (state_->loads.size() + state_->holdings.unsaved_count() >= state_->max_waiting) return false;

  state_->loads.push_back({request, std::move(id)});
  state_->work_came.notify_one();
  return true;
}

std::uint64_t StoreQueue::save(Save character) {
  std::vector<Save> alone;
  alone.push_back(std::move(character));
  return save_together(std::move(alone));
}

std::uint64_t StoreQueue::save_together(std::vector<Save> characters) {
  const Lock lock(state_->mutex);
  state_->work_came.notify_one();
  return state_->holdings.save(characters);
}

std::uint64_t StoreQueue::release(const std::string& id, const Claim& claim) {
  const Lock lock(state_->mutex);
  state_->work_came.notify_one();
  return state_->holdings.release(id, claim);
}

StoreQueue::Fate StoreQueue::fate(std::uint64_t save) const {
  const Lock lock(state_->mutex);
  return state_->holdings.fate(save);
}

std::vector<Loaded> StoreQueue::take_loaded() {
  Lock lock(state_->mutex);
  std::vector<State::Answer> answers = std::exchange(state_->answers, {});
  // take_lost() may have named these already, to a caller that did not have them yet.
  state_->watch_lease();
  for (State::Answer& answer : answers) {
    if (answer.holder == 0 || !state_->holdings.lost(answer.id)) continue;

    state_->holdings.let_go(answer.id, std::exchange(answer.holder, 0));
    state_->work_came.notify_one();
    answer.loaded = {.request = answer.loaded.request, .error = "it was lost as soon as it was claimed"};
  }
  lock.unlock();

  std::vector<Loaded> all;
  for (State::Answer& answer : answers) {
    Loaded& loaded = all.emplace_back(std::move(answer.loaded));
    if (answer.holder == 0) continue;

    const auto let_go = [state = state_, id = answer.id](const std::uint64_t* holder) {
      const std::unique_ptr<const std::uint64_t> owned{holder};
      const Lock held(state->mutex);
      state->holdings.let_go(id, *holder);
      state->work_came.notify_one();
    };
    loaded.claim = Claim{new std::uint64_t{answer.holder}, let_go};
  }
  return all;
}

std::vector<std::string> StoreQueue::take_lost() {
  const Lock lock(state_->mutex);
  state_->watch_lease();
  return state_->holdings.take_lost();
}

StoreStatus StoreQueue::status() const {
  const Lock lock(state_->mutex);
  std::string error = state_->write_error.empty() ? state_->lease_error : state_->write_error;
  if (error.empty() && shared()) error = state_->courier->error();

  return {.saved = state_->holdings.saved_count(), .unsaved = state_->holdings.unsaved_count(), .error = error};
}

void StoreQueue::flush(std::chrono::milliseconds patience) {
  Lock lock(state_->mutex);
  const auto give_up = Clock::now() + patience;

  // A try that is already under way may lack the newest saves, so only the failure of a later one counts.
  const auto earlier_tries = state_->tries;
  state_->retry_delay = kFirstRetry;
  while (state_->holdings.unsaved_count() > 0) {
    if (state_->last_failed_try <= earlier_tries) {
      state_->next_try = {};
    } else if (Clock::now() >= give_up) {
      throw StoreError(state_->write_error);
    }
    state_->work_came.notify_one();
    state_->try_ended.wait(lock);
  }
}

// ---- Among shards ----

bool StoreQueue::shared() const {
  return state_->shared != nullptr;
}

ShardId StoreQueue::shard() const {
  return state_->shard;
}

void StoreQueue::advertise(Listing listing) {
  if (shared()) state_->courier->advertise(std::move(listing));
}

std::vector<Listing> StoreQueue::listings() const {
  return shared() ? state_->courier->listings() : std::vector<Listing>{};
}

void StoreQueue::send(ShardId to, std::string bytes) {
  if (shared()) state_->courier->send(to, std::move(bytes));
}

std::vector<Letter> StoreQueue::take_letters() {
  const Lock lock(state_->mutex);
  state_->watch_lease();
  return shared() ? state_->courier->take_letters() : std::vector<Letter>{};
}

std::uint64_t StoreQueue::hand_over(std::vector<Save> characters, ShardId to, std::string letter) {
  if (!shared()) throw std::logic_error("only a shared store can hand characters over");

  const Lock lock(state_->mutex);
  state_->work_came.notify_one();
  return state_->holdings.hand_over(characters, to, std::move(letter));
}

}  // namespace fray
