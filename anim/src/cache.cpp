#include <algorithm>
#include <bit>
#include <optional>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include <fray/anim/cache.hpp>

#include "loader.hpp"
#include "pool.hpp"

namespace fray::anim {

/// What the index says of one hash.
struct Listing {
  const Entry* entry = nullptr;
  /// The raw id of `entry`, whose descriptor it uses, and whether that is essential.
  DescriptorPool::Part part = 0;
  bool essential_part = true;
  /// Whether any raw id with this action is.
  bool essential = false;
};

namespace {

constexpr std::size_t kMaxWarnings = 16;

/// Those whose variants are all of decorative kinds.
std::set<std::string_view> decorative_raw_ids(const Library& library) {
  std::set<std::string_view> kinds;
  for (const Kind& kind : library.repertoire.kinds) {
    if (kind.decorative) kinds.insert(kind.key);
  }

  std::set<std::string_view> raw_ids;
  for (const Descriptor& each : library.index.descriptors) raw_ids.insert(each.raw_id);
  for (const Descriptor& each : library.index.descriptors) {
    if (!kinds.contains(each.kind)) raw_ids.erase(each.raw_id);
  }
  return raw_ids;
}

std::unordered_map<std::uint64_t, Listing> list_actions(const Library& library) {
  const std::set<std::string_view> decorative = decorative_raw_ids(library);

  std::unordered_map<std::uint64_t, Listing> listings;
  std::map<std::string_view, DescriptorPool::Part> parts;
  for (const Entry& entry : library.index.actions) {
    const auto part = parts.try_emplace(entry.raw_id, parts.size()).first->second;
    const bool essential = !decorative.contains(entry.raw_id);
    Listing& listing = listings.try_emplace(entry.hash, Listing{&entry, part, essential}).first->second;
    listing.essential = listing.essential || essential;
  }
  return listings;
}

bool is_busy(LoadState state) {
  return state == LoadState::loading || state == LoadState::in_use || state == LoadState::pinned;
}

}  // namespace

struct Lease::Claim {
  ~Claim();

  /// Empty unless the cache counts it.
  std::weak_ptr<Cache::State> cache;
  std::uint64_t hash = 0;
  std::uint64_t serial = 0;
  Cache::Wake wake;

  std::shared_ptr<const LoadedAction> action;
  std::string failure;
};

class Cache::State : public std::enable_shared_from_this<State> {
 public:
  State(std::shared_ptr<const Library> library, const Settings& settings, Load load)
      : library_(std::move(library)),
        listings_(list_actions(*library_)),
        pool_(settings.descriptors + resident_parts()),
        stats_{.line = settings.line},
        loader_(std::move(load), settings.own_thread) {
    count(LoadState::unloaded) = listings_.size();
    for (const auto& [hash, resident] : library_->residents) {
      change(hash, [&, &from = resident](Record& record) {
        keep(record, from.action);
        for (const std::string& holder : from.holders) record.pins[++clock_] = holder;
      });
    }
    trim(true);
  }

  /// `who` is none for a plain request.
  std::shared_ptr<Lease::Claim> claim(std::uint64_t hash, std::optional<std::string> who, Wake wake) {
    auto claim = std::make_shared<Lease::Claim>();
    claim->failure = admit(hash);
    if (!claim->failure.empty()) return claim;

    claim->cache = weak_from_this();
    claim->hash = hash;
    claim->serial = ++clock_;
    change(hash, [&](Record& record) {
      if (!record.action && !record.loading) loader_.start(*listings_.at(hash).entry);
      record.loading = !record.action;
      record.failure.clear();
      record.claims[claim->serial] = claim;
      if (who) record.pins[claim->serial] = std::move(*who);
      claim->action = record.action;
    });

    ++(claim->action ? stats_.hits : stats_.misses);
    if (!claim->action) claim->wake = std::move(wake);
    return claim;
  }

  void release(const Lease::Claim& claim) {
    change(claim.hash, [&](Record& record) {
      record.claims.erase(claim.serial);
      record.pins.erase(claim.serial);
    });
    trim(false);
  }

  void poll() {
    std::vector<std::weak_ptr<Lease::Claim>> waiters;
    for (const Loader::Outcome& outcome : loader_.take()) {
      change(outcome.hash, [&](Record& record) {
        for (const auto& [serial, claim] : record.claims) waiters.push_back(claim);
        settle(record, outcome);
      });
      trim(outcome.action != nullptr);
    }

    // Only now, since a waiter may ask for more, or let go of its own lease or another's.
    for (const auto& waiter : waiters) {
      const auto claim = waiter.lock();
      if (claim && claim->wake) std::exchange(claim->wake, {})();
    }
  }

 private:
  friend Cache;

  /// An action that is not unloaded.
  struct Record {
    bool loading = false;
    std::shared_ptr<const LoadedAction> action;
    std::uint64_t bytes = 0;
    std::string failure;
    /// Both by serial. The content's pins have no claim.
    std::map<std::uint64_t, std::weak_ptr<Lease::Claim>> claims;
    std::map<std::uint64_t, std::string> pins;
    Rank rank;

    LoadState state() const {
      if (loading) return LoadState::loading;
      if (!action) return failure.empty() ? LoadState::unloaded : LoadState::failed;
      if (!pins.empty()) return LoadState::pinned;
      return claims.empty() ? LoadState::unused : LoadState::in_use;
    }
  };

  std::uint64_t& count(LoadState state) { return stats_.states[static_cast<std::size_t>(state)]; }

  std::size_t resident_parts() const {
    std::set<DescriptorPool::Part> parts;
    for (const auto& [hash, resident] : library_->residents) parts.insert(listings_.at(hash).part);
    return parts.size();
  }

  /// Every edit of a record goes through here, which keeps the counts, the pool and the order of eviction in step.
  template <class Edit>
  void change(std::uint64_t hash, Edit edit) {
    const Listing& listing = listings_.at(hash);
    Record& record = records_[hash];
    const LoadState before = record.state();
    edit(record);
    const LoadState after = record.state();

    --count(before);
    ++count(after);
    if (before == LoadState::unused) unused_.erase(record.rank);
    record.rank = {listing.essential, ++clock_, hash};
    if (after == LoadState::unused) unused_.insert(record.rank);

    pool_.leave(listing.part, is_busy(before));
    pool_.enter(listing.part, listing.essential_part, hash, is_busy(after), clock_);
  }

  void keep(Record& record, std::shared_ptr<const LoadedAction> action) {
    record.action = std::move(action);
    record.bytes = footprint(*record.action);
    stats_.bytes += record.bytes;
  }

  void settle(Record& record, const Loader::Outcome& outcome) {
    record.loading = false;
    record.failure = outcome.failure;
    for (const auto& [serial, waiter] : record.claims) {
      const auto claim = waiter.lock();
      claim->action = outcome.action;
      claim->failure = outcome.failure;
      if (!outcome.action) claim->cache.reset();
    }

    if (outcome.action) {
      ++stats_.loads;
      keep(record, outcome.action);
      return;
    }
    ++stats_.failures;
    record.claims.clear();
    record.pins.clear();
    warn("an animation could not be loaded: " + outcome.failure);
  }

  /// Of one that is unused or has failed.
  void unload(std::uint64_t hash) {
    const Record& record = records_.at(hash);
    --count(record.state());
    ++count(LoadState::unloaded);
    if (record.action) ++stats_.evictions;
    stats_.bytes -= record.bytes;

    unused_.erase(record.rank);
    pool_.remove(listings_.at(hash).part, hash);
    records_.erase(hash);
  }

  /// Makes sure that the action has a descriptor. Returns why it cannot; empty if it has.
  std::string admit(std::uint64_t hash) {
    const auto listing = listings_.find(hash);
    if (listing == listings_.end()) return "no action has the hash " + hash_text(hash);
    if (pool_.has_room_for(listing->second.part)) return {};

    if (const auto* idle = pool_.idlest()) {
      for (const std::uint64_t each : std::vector(idle->begin(), idle->end())) unload(each);
      return {};
    }

    std::string why = fmt::format("all {} of the animation cache's descriptors are busy: raise `animation.descriptors`",
                                  pool_.size());
    if (std::has_single_bit(++stats_.refusals)) warn(why);
    return why;
  }

  void trim(bool grown) {
    const std::uint64_t reached = stats_.bytes;
    while (stats_.bytes > stats_.line && !unused_.empty()) unload(unused_.begin()->key);

    if (!grown || reached <= stats_.line || !std::has_single_bit(++passings_)) return;
    warn(fmt::format(
        "the animation cache reached {} bytes, past its line of {} (times so far: {}), and evicts what is unused: "
        "raise `animation.cache_mb`",
        reached, stats_.line, passings_));
  }

  void warn(std::string warning) {
    if (warnings_.size() < kMaxWarnings) warnings_.push_back(std::move(warning));
  }

  std::shared_ptr<const Library> library_;
  std::unordered_map<std::uint64_t, Listing> listings_;
  std::unordered_map<std::uint64_t, Record> records_;
  std::set<Rank> unused_;
  DescriptorPool pool_;
  /// Counts what happens, which orders uses without a clock.
  std::uint64_t clock_ = 0;
  std::uint64_t passings_ = 0;
  Stats stats_;
  std::vector<std::string> warnings_;
  /// Last, so that its thread stops while the library is still there.
  Loader loader_;
};

std::uint64_t footprint(const LoadedAction& action) {
  std::uint64_t bytes = action.bytes.size();
  for (const Clip& clip : action.directions) {
    bytes += sizeof(Clip) + clip.root.size() * sizeof(RootKey) + clip.delays.size() * sizeof(Millis);
    for (const ClipEvent& event : clip.events) bytes += sizeof(ClipEvent) + event.name.size();
  }
  return bytes;
}

Lease::Claim::~Claim() {
  if (const auto state = cache.lock()) state->release(*this);
}

bool Lease::waiting() const {
  return claim_ && !claim_->action && !claim_->cache.expired();
}

const LoadedAction* Lease::action() const {
  return claim_ ? claim_->action.get() : nullptr;
}

std::string_view Lease::failure() const {
  if (waiting() || action() != nullptr) return {};
  return claim_ && !claim_->failure.empty() ? std::string_view{claim_->failure} : "it has no cache";
}

Cache::Cache(std::shared_ptr<const Library> library, const Settings& settings, Load load) {
  if (!load) load = [from = library.get()](const Entry& entry) { return from->load(entry); };
  state_ = std::make_shared<State>(std::move(library), settings, std::move(load));
}

Cache::~Cache() = default;

const Library& Cache::library() const {
  return *state_->library_;
}

const Entry* Cache::find(std::uint64_t hash) const {
  const auto listing = state_->listings_.find(hash);
  return listing == state_->listings_.end() ? nullptr : listing->second.entry;
}

Lease Cache::request(std::uint64_t hash, Wake wake) {
  Lease lease;
  lease.claim_ = state_->claim(hash, std::nullopt, std::move(wake));
  return lease;
}

Lease Cache::pin(std::uint64_t hash, std::string who, Wake wake) {
  Lease lease;
  lease.claim_ = state_->claim(hash, std::move(who), std::move(wake));
  return lease;
}

void Cache::poll() {
  state_->poll();
}

LoadState Cache::state(std::uint64_t hash) const {
  const auto record = state_->records_.find(hash);
  return record == state_->records_.end() ? LoadState::unloaded : record->second.state();
}

Cache::Stats Cache::stats() const {
  Stats stats = state_->stats_;
  stats.descriptors = state_->pool_.size();
  return stats;
}

std::vector<Cache::Finding> Cache::audit() const {
  std::vector<Finding> findings;
  for (const auto& [hash, record] : state_->records_) {
    if (record.pins.empty() && record.failure.empty()) continue;

    Finding& finding = findings.emplace_back(Finding{find(hash), record.state(), record.bytes, {}, record.failure});
    for (const auto& [serial, who] : record.pins) finding.pinned_by.push_back(who);
  }
  std::ranges::sort(findings, {}, &Finding::entry);
  return findings;
}

std::vector<std::string> Cache::take_warnings() {
  return std::exchange(state_->warnings_, {});
}

}  // namespace fray::anim
