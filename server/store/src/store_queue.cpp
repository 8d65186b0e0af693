#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include <fray/store/store_queue.hpp>

#include "holdings.hpp"

namespace fray {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

constexpr Clock::duration kFirstRetry = std::chrono::milliseconds(50);
constexpr Clock::duration kSlowestRetry = std::chrono::seconds(5);
constexpr Clock::duration kRenewalRetry = std::chrono::milliseconds(250);
constexpr Clock::duration kTurnForLoads = std::chrono::milliseconds(20);
constexpr Clock::time_point kNoTime = Clock::time_point::max();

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

}  // namespace

struct StoreQueue::State {
  /// A finished load, whose Claim is made as it is taken.
  struct Answer {
    Loaded loaded;
    std::string id;
    std::uint64_t holder = 0;
  };

  State(std::unique_ptr<Store> chosen, std::size_t limit) : store(std::move(chosen)), max_waiting(limit) {}

  /// Loads take short turns, so a rush of logins holds up neither the saves nor the lease.
  void run() {
    Lock lock(mutex);
    while (!stopping) {
      if (Clock::now() >= next_renewal) renew(lock);
      if (Clock::now() >= next_write()) write_waiting(lock);
      for (const auto until = Clock::now() + kTurnForLoads; !loads.empty() && Clock::now() < until;) load_next(lock);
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
    const auto asked = Clock::now();
    std::optional<std::chrono::milliseconds> term;
    lease_error = attempt(lock, [&] { term = store->renew(); });
    watch_lease();

    if (!lease_error.empty()) {
      next_renewal = Clock::now() + kRenewalRetry;
      return;
    }
    next_renewal = term ? asked + *term / 10 : kNoTime;
    // The rest of the term is for the characters to be taken out of play.
    sure_until = term ? asked + *term * 4 / 5 : kNoTime;
  }

  /// Returns whether the lease holds.
  bool watch_lease() {
    if (sure_until && Clock::now() >= *sure_until) {
      sure_until.reset();
      holdings.lapse();
    }
    return sure_until.has_value();
  }

  /// All that waits goes in one batch, and so shares one sync. Returns whether the store answered.
  bool write_waiting(Lock& lock) {
    const auto this_try = ++tries;
    const std::vector<Store::Write> writes = holdings.begin_write();
    std::vector<std::string> stale;
    write_error = attempt(lock, [&] { stale = store->write(writes); });

    if (write_error.empty()) {
      holdings.end_write(writes, stale);
      retry_delay = kFirstRetry;
    } else {
      last_failed_try = this_try;
      next_try = Clock::now() + retry_delay;
      retry_delay = std::min(2 * retry_delay, kSlowestRetry);
    }
    try_ended.notify_all();
    return write_error.empty();
  }

  void load_next(Lock& lock) {
    Answer answer{.loaded = {.request = loads.front().request}, .id = loads.front().id};
    const std::string* unsaved = holdings.unsaved(answer.id);

    if (!watch_lease()) {
      answer.loaded.error = "the store's lease has run out: " + lease_error;
    } else if (unsaved == nullptr) {
      claim(lock, answer);
    } else if (holdings.lapsed(answer.id)) {
      answer.loaded.error = "its last save has yet to be written: " + write_error;
    } else {
      answer.loaded.bytes = *unsaved;
      answer.holder = holdings.hold_again(answer.id);
    }

    loads.pop_front();
    answers.push_back(std::move(answer));
  }

  void claim(Lock& lock, Answer& answer) {
    holdings.let_go(answer.id, 0);

    Store::Claimed claimed;
    answer.loaded.error = attempt(lock, [&] {
      try {
        claimed = store->claim(answer.id);
      } catch (const CharacterInUse&) {
        answer.loaded.in_use = true;
        throw;
      }
    });
    if (!answer.loaded.error.empty()) return;

    answer.loaded.bytes = std::move(claimed.bytes);
    answer.holder = holdings.hold(answer.id, claimed.epoch);
    if (!watch_lease()) holdings.lapse();
  }

  std::unique_ptr<Store> store;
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
  /// None while there is no lease.
  std::optional<Clock::time_point> sure_until;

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
  state_->store.reset();
}

bool StoreQueue::load(std::uint64_t request, std::string id) {
  const Lock lock(state_->mutex);
  if (state_->loads.size() + state_->holdings.unsaved_count() >= state_->max_waiting) return false;

  state_->loads.push_back({request, std::move(id)});
  state_->work_came.notify_one();
  return true;
}

std::uint64_t StoreQueue::save(StoredCharacter character) {
  std::vector<StoredCharacter> alone;
  alone.push_back(std::move(character));
  return save_together(std::move(alone));
}

std::uint64_t StoreQueue::save_together(std::vector<StoredCharacter> characters) {
  const Lock lock(state_->mutex);
  state_->work_came.notify_one();
  return state_->holdings.save(characters);
}

StoreQueue::Fate StoreQueue::fate(std::uint64_t save) const {
  const Lock lock(state_->mutex);
  return state_->holdings.fate(save);
}

std::vector<Loaded> StoreQueue::take_loaded() {
  Lock lock(state_->mutex);
  std::vector<State::Answer> answers = std::exchange(state_->answers, {});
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
  return {.saved = state_->holdings.saved_count(),
          .unsaved = state_->holdings.unsaved_count(),
          .error = state_->write_error.empty() ? state_->lease_error : state_->write_error};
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

}  // namespace fray
