#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <utility>

#include <fray/store/store_queue.hpp>

namespace fray {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;
/// Bytes by character.
using Saves = std::unordered_map<std::string, std::string>;

constexpr Clock::duration kFirstRetry = std::chrono::milliseconds(50);
constexpr Clock::duration kSlowestRetry = std::chrono::seconds(5);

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
  State(std::unique_ptr<Store> chosen, std::size_t limit) : store(std::move(chosen)), max_waiting(limit) {}

  /// Writes and loads take turns, so that neither can starve the other.
  void run() {
    Lock lock(mutex);
    while (!stopping) {
      if (!waiting.empty() && Clock::now() >= next_try) write_waiting(lock);
      for (auto left = loads.size(); left > 0 && !stopping; --left) load_next(lock);
      if (stopping || !loads.empty()) continue;

      if (waiting.empty()) {
        work_came.wait(lock);
      } else {
        work_came.wait_until(lock, next_try);
      }
    }
    if (!waiting.empty()) write_waiting(lock);
  }

  /// All that waits goes in one batch, and so shares one sync.
  void write_waiting(Lock& lock) {
    writing.swap(waiting);
    const auto this_try = ++tries;
    const auto newest = last_save;

    error = attempt(lock, [&] {
      std::vector<StoredCharacter> batch;
      batch.reserve(writing.size());
      for (const auto& [id, bytes] : writing) batch.push_back({id, bytes});
      store->save(batch);
    });

    if (error.empty()) {
      saved += writing.size();
      durable = newest;
      retry_delay = kFirstRetry;
    } else {
      waiting.merge(writing);  // Keeps the newer save, where one came meanwhile.
      last_failed_try = this_try;
      next_try = Clock::now() + retry_delay;
      retry_delay = std::min(2 * retry_delay, kSlowestRetry);
    }
    writing.clear();
    try_ended.notify_one();
  }

  void load_next(Lock& lock) {
    const auto& load = loads.front();
    Loaded result{.request = load.request};
    result.error = attempt(lock, [&] { result.bytes = store->load(load.id); });

    loads.pop_front();
    loaded.push_back(std::move(result));
  }

  const std::string* find_unsaved(const std::string& id) const {
    for (const auto* saves : {&waiting, &writing}) {
      if (const auto found = saves->find(id); found != saves->end()) return &found->second;
    }
    return nullptr;
  }

  std::size_t unsaved() const { return waiting.size() + writing.size(); }

  const std::unique_ptr<Store> store;
  const std::size_t max_waiting;

  /// Guards all that follows, and is never held while the store works.
  std::mutex mutex;
  std::condition_variable work_came;
  std::condition_variable try_ended;
  bool stopping = false;

  Saves waiting;
  /// Only the worker changes this, so it may read it without the lock.
  Saves writing;
  std::deque<Load> loads;
  std::vector<Loaded> loaded;

  std::uint64_t last_save = 0;
  std::uint64_t durable = 0;
  std::uint64_t saved = 0;
  std::string error;
  std::uint64_t tries = 0;
  std::uint64_t last_failed_try = 0;
  Clock::time_point next_try;
  Clock::duration retry_delay = kFirstRetry;

  std::thread worker{[this] { run(); }};
};

StoreQueue::StoreQueue(std::unique_ptr<Store> store, std::size_t max_waiting)
    : state_(std::make_unique<State>(std::move(store), max_waiting)) {}

StoreQueue::~StoreQueue() {
  {
    const Lock lock(state_->mutex);
    state_->stopping = true;
  }
  state_->work_came.notify_one();
  state_->worker.join();
}

bool StoreQueue::load(std::uint64_t request, std::string id) {
  const Lock lock(state_->mutex);
  if (state_->loads.size() + state_->unsaved() >= state_->max_waiting) return false;

  if (const auto* bytes = state_->find_unsaved(id)) {
    state_->loaded.push_back({.request = request, .bytes = *bytes});
  } else {
    state_->loads.push_back({request, std::move(id)});
    state_->work_came.notify_one();
  }
  return true;
}

std::uint64_t StoreQueue::save(StoredCharacter character) {
  const Lock lock(state_->mutex);
  state_->waiting.insert_or_assign(std::move(character.id), std::move(character.bytes));
  state_->work_came.notify_one();
  return ++state_->last_save;
}

std::uint64_t StoreQueue::durable() const {
  const Lock lock(state_->mutex);
  return state_->durable;
}

std::vector<Loaded> StoreQueue::take_loaded() {
  const Lock lock(state_->mutex);
  return std::exchange(state_->loaded, {});
}

StoreStatus StoreQueue::status() const {
  const Lock lock(state_->mutex);
  return {.saved = state_->saved, .unsaved = state_->unsaved(), .error = state_->error};
}

void StoreQueue::flush() {
  Lock lock(state_->mutex);

  // A try that is already under way may lack the newest saves, so only the failure of a later one counts.
  const auto earlier_tries = state_->tries;
  while (state_->unsaved() > 0) {
    if (state_->last_failed_try > earlier_tries) throw StoreError(state_->error);

    state_->next_try = {};
    state_->work_came.notify_one();
    state_->try_ended.wait(lock);
  }
}

}  // namespace fray
