#include "handshake.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fray/proto/encoding.hpp>

#include "bad_frame.hpp"
#include "decode_assets.hpp"

namespace fray::client {
namespace {

constexpr std::uint64_t kMaxAssetSize = std::uint64_t{1} << 30U;
constexpr std::uint32_t kMaxCap = 65535;

auto row_counts(const Rules& rules) {
  return std::array{rules.attributes.size(), rules.resources.size(),  rules.schools.size(),
                    rules.effects.size(),    rules.skills.size(),     rules.gear.size(),
                    rules.archetypes.size(), rules.properties.size(), rules.clips.size()};
}

Portal portal_of(const wire::Portal& in, std::size_t regions) {
  if (in.region() >= regions) throw BadFrame("it names a region that the scene lacks");
  if (std::min({in.radius(), in.width(), in.depth()}) < 0) throw BadFrame("a portal's size is impossible");

  return {.region = RegionId{in.region()},
          .pose = {point_of(in.at()), measure_of(in.yaw())},
          .radius = measure_of(in.radius()),
          .width = measure_of(in.width()),
          .depth = measure_of(in.depth()),
          .scene = in.scene(),
          .instanced = in.instanced()};
}

/// Makes a terrain the last to be forgotten, and forgets those past the limit.
void keep_longest(AssetCache& cache, std::uint64_t terrain) {
  auto& order = cache.fetched_terrains;
  std::erase(order, terrain);
  order.push_back(terrain);

  for (; order.size() > std::max<std::size_t>(cache.max_terrains, 1); order.erase(order.begin())) {
    cache.terrains.erase(order.front());
    cache.with_blockers.erase(order.front());
  }
}

}  // namespace

wire::Hello hello_of(const Login& login) {
  wire::Hello hello;
  hello.add_versions(proto::kVersion);
  hello.add_codecs(wire::CODEC_PACKED_16);
  hello.set_character(login.character);
  hello.set_archetype(login.archetype);
  hello.set_scene(login.scene);
  hello.set_credential(login.credential);
  if (login.animations) hello.set_animations(*login.animations);
  return hello;
}

void Handshake::begin(const wire::Hello& hello) {
  *outbox_.frame().mutable_hello() = hello;
  if (hello.has_animations()) own_animations_ = hello.animations();
}

void Handshake::receive(const wire::Welcome& welcome) {
  if (welcome_) throw BadFrame("it is a second welcome");
  if (welcome.version() != proto::kVersion || welcome.codec() != wire::CODEC_PACKED_16) {
    throw BadFrame("it picks a version or codec that was not offered");
  }
  if (welcome.cap() > kMaxCap || measure_of(welcome.step()) <= 0) throw BadFrame("its cap or step is impossible");

  welcome_ = welcome;
  go_on();
}

void Handshake::receive(const wire::Chunk& chunk) {
  if (chunk.hash() != fetching_ || chunk.offset() != bytes_.size() || chunk.data().empty()) {
    throw BadFrame("it holds a chunk that was not asked for");
  }
  bytes_ += chunk.data();
  go_on();
}

bool Handshake::replace_catalog(const std::string& bytes) {
  if (!scene_) throw BadFrame("it holds a catalog out of turn");
  const std::uint64_t hash = proto::content_hash(bytes);
  if (hash == welcome_->catalog().hash()) return false;

  const auto cached = cache_->catalogs.find(hash);
  auto catalog = cached != cache_->catalogs.end() ? cached->second : decode_catalog(bytes);
  if (!std::ranges::equal(row_counts(catalog->rules), row_counts(scene_->catalog->rules), std::greater_equal{})) {
    throw BadFrame("its catalog has lost rows");
  }

  cache_->catalogs.erase(welcome_->catalog().hash());
  welcome_->mutable_catalog()->set_hash(hash);
  scene_->catalog = cache_->catalogs[hash] = std::move(catalog);
  return true;
}

Vec3 Handshake::origin() const {
  return point_of(welcome_->origin());
}

template <class Decoded, class Decode>
Decoded Handshake::obtain(const wire::Asset& asset, std::map<std::uint64_t, Decoded>& cached, Decode decode) {
  if (const auto found = cached.find(asset.hash()); found != cached.end()) return found->second;
  if (asset.size() > kMaxAssetSize) throw BadFrame("an asset is over 1 GiB");

  if (fetching_ != asset.hash()) bytes_.clear();
  fetching_ = asset.hash();

  if (bytes_.size() < asset.size()) {
    wire::Fetch& fetch = *outbox_.frame().mutable_fetch();
    fetch.set_hash(asset.hash());
    fetch.set_offset(bytes_.size());
    return nullptr;
  }

  if (proto::content_hash(bytes_) != asset.hash()) throw BadFrame("an asset does not match its hash");
  fetching_.reset();
  return cached[asset.hash()] = decode(std::exchange(bytes_, {}));
}

void Handshake::go_on() {
  const wire::Welcome& welcome = *welcome_;
  SceneInfo scene{.key = welcome.scene(), .tick = Millis{welcome.tick()}, .cap = welcome.cap(), .step = welcome.step()};

  scene.catalog = obtain(welcome.catalog(), cache_->catalogs, decode_catalog);
  if (scene.catalog) scene.animations = obtain(welcome.animations(), cache_->animations, decode_animations);
  if (scene.animations) {
    const std::uint64_t hash = welcome.terrain().hash();
    const bool shipped = cache_->terrains.contains(hash) && std::ranges::count(cache_->fetched_terrains, hash) == 0;
    scene.terrain = obtain(welcome.terrain(), cache_->terrains, decode_terrain);
    if (scene.terrain && !shipped) keep_longest(*cache_, hash);
  }
  if (scene.terrain && welcome.has_blockers()) {
    const auto decode = [&](const std::string& bytes) { return decode_blockers(*scene.terrain, bytes); };
    scene.terrain = obtain(welcome.blockers(), cache_->with_blockers[welcome.terrain().hash()], decode);
  }
  if (!scene.terrain) return;

  scene.regions.assign(welcome.regions().begin(), welcome.regions().end());
  for (const wire::Portal& portal : welcome.portals()) scene.portals.push_back(portal_of(portal, scene.regions.size()));
  scene.animations_out_of_date = own_animations_ && *own_animations_ != welcome.animations().hash();
  scene.bots_chase = welcome.bots().chase();
  scene.bots_jump = welcome.bots().jump();
  if (welcome.bots().has_centre()) {
    scene.bot_area = Area{point_of(welcome.bots().centre()), measure_of(welcome.bots().radius())};
  }
  scene_ = std::make_shared<SceneInfo>(std::move(scene));
  fetching_.reset();
  outbox_.frame().set_join(true);
}

}  // namespace fray::client
