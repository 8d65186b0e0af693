#include "directory.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include <fray/proto/encoding.hpp>

namespace fray {
namespace {

constexpr std::uint32_t kLetterVersion = 1;
constexpr Millis kLookEvery{250};
constexpr std::size_t kMostTried = 3;
/// A shard that has missed a renewal or two of its lease may be dead, so the rest are tried first.
constexpr Millis kSuspectAfter{7000};

/// A scene's key has no slash.
std::string listed_name(const Venue& venue) {
  return venue.scene + '/' + venue.instance;
}

/// For rendezvous hashing. It is FNV-1a and SplitMix64's finaliser, since std::hash may differ between builds.
std::uint64_t affinity(ShardId shard, const Venue& venue) {
  std::uint64_t hash = proto::content_hash(listed_name(venue)) ^ static_cast<std::uint64_t>(shard);
  hash = (hash ^ (hash >> 30U)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27U)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31U);
}

}  // namespace

Directory::Directory(Rooms& rooms, const Host::Settings& settings)
    : rooms_(rooms),
      store_(settings.store != nullptr && settings.store->shared() ? settings.store : nullptr),
      own_{.shard = shared() ? store_->shard() : ShardId{},
           .scenes = {rooms.hosted().begin(), rooms.hosted().end()},
           .capacity = std::min<std::size_t>(settings.limits.players, std::numeric_limits<std::int32_t>::max())} {}

// ---- Listings ----

void Directory::advertise(std::string address, std::string url) {
  own_.address = std::move(address);
  own_.url = std::move(url);
  advertised_ = true;
  tell();
}

void Directory::set_draining(bool draining) {
  own_.draining = draining;
  tell();
}

void Directory::withdraw() {
  if (shared() && advertised_) store_->advertise({.address = own_.address, .url = own_.url, .draining = true});
}

void Directory::tell() {
  if (!shared() || !advertised_) return;

  own_.players = rooms_.population();
  own_.instances.clear();
  for (const Room& room : rooms_.all()) {
    if (room.definition().instanced && !rooms_.ending(room)) own_.instances.push_back(listed_name(room.venue()));
  }
  store_->advertise(own_);
}

void Directory::look() {
  if (!shared()) return;

  others_ = store_->listings();
  std::erase_if(others_, [&](const Listing& listing) { return listing.shard == self(); });
}

void Directory::step(Time now) {
  if (now < next_look_) return;

  next_look_ = now + kLookEvery;
  tell();
  look();
}

std::optional<ShardId> Directory::runner_of(const Venue& venue) const {
  const std::string name = listed_name(venue);
  for (const Listing& other : others_) {
    if (std::ranges::count(other.instances, name) > 0) return other.shard;
  }
  return std::nullopt;
}

std::vector<ShardId> Directory::hosts_of(const Venue& venue) const {
  const bool instanced = !venue.instance.empty();
  if (instanced && rooms_.find(venue) != nullptr) return {self()};
  if (const auto runner = instanced ? runner_of(venue) : std::nullopt) return {*runner};

  std::vector<const Listing*> hosts;
  if (rooms_.hosted().contains(venue.scene)) hosts.push_back(&own_);
  for (const Listing& other : others_) {
    if (std::ranges::count(other.scenes, venue.scene) > 0) hosts.push_back(&other);
  }

  // A plain scene is entered here if it can be, and otherwise where the fewest are.
  std::ranges::sort(hosts, {}, [&](const Listing* host) {
    const std::uint64_t load = host == &own_ ? 0 : host->players + 1;
    return std::tuple{host->silent > kSuspectAfter, host->draining, instanced ? affinity(host->shard, venue) : load,
                      host->shard};
  });

  std::vector<ShardId> best;
  for (const Listing* host : hosts | std::views::take(kMostTried)) best.push_back(host->shard);
  return best;
}

std::optional<wire::Onward> Directory::way_to(ShardId shard) const {
  const auto found = std::ranges::find(others_, shard, &Listing::shard);
  if (found == others_.end()) return std::nullopt;

  wire::Onward onward;
  onward.set_address(found->address);
  onward.set_url(found->url);
  return onward;
}

// ---- Letters ----

std::string Directory::seal(letter::Letter letter) {
  letter.set_version(kLetterVersion);
  return letter.SerializeAsString();
}

void Directory::send(ShardId to, letter::Letter letter) {
  store_->send(to, seal(std::move(letter)));
}

std::vector<Directory::Received> Directory::take_letters() {
  if (!shared()) return {};

  std::vector<Received> all;
  for (const Letter& taken : store_->take_letters()) {
    Received received{.from = taken.from};
    if (proto::parse(taken.bytes, received.letter) && received.letter.version() <= kLetterVersion) {
      all.push_back(std::move(received));
    }
  }
  return all;
}

}  // namespace fray
