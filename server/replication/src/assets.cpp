#include <cmath>

#include <fray/anim/codec.hpp>
#include <fray/mapcodec/codec.hpp>
#include <fray/proto/encoding.hpp>
#include <fray/proto/wire.pb.h>
#include <fray/replication/assets.hpp>

#include "catalog.hpp"
#include "pose_packer.hpp"

namespace fray {
namespace {

std::string encode(const Game& game) {
  assets::Catalog out;
  out.set_game(game.name);
  write(*game.rules, out);
  out.set_repertoire(anim::encode(game.animations->repertoire));
  return out.SerializeAsString();
}

void describe_portal(const Game& game, const Terrain& terrain, const Region& region, wire::Portal& out) {
  Vec3 at = region.at;
  if (std::isfinite(region.bottom + region.top)) at.y = (region.bottom + region.top) / 2;
  at.y = terrain.ground(at).value_or(at.y);

  write(at, *out.mutable_at());
  out.set_radius(region.radius.value_or(0));
  out.set_width(region.width);
  out.set_depth(region.depth);
  out.set_yaw(region.yaw);
  out.set_scene(region.portal->scene);

  const Destination* destination = find_destination(*game.rules, region.portal->scene);
  out.set_instanced(destination != nullptr && destination->instanced);
}

wire::Welcome describe(const Game& game, const SceneDefinition& scene) {
  const PosePacker packer{*scene.terrain};

  wire::Welcome out;
  out.set_version(proto::kVersion);
  out.set_codec(wire::CODEC_PACKED_16);
  out.set_scene(scene.key);
  out.set_tick(static_cast<std::uint32_t>(scene.tick.count()));
  out.set_cap(scene.interest.cap);
  write(packer.origin(), *out.mutable_origin());
  out.set_step(packer.step());

  for (const Region& region : scene.regions) {
    if (region.portal) {
      wire::Portal& portal = *out.add_portals();
      portal.set_region(static_cast<std::uint32_t>(out.regions_size()));
      describe_portal(game, *scene.terrain, region, portal);
    }
    out.add_regions(region.key);
  }

  auto& bots = *out.mutable_bots();
  bots.set_chase(scene.bots.chase);
  bots.set_jump(scene.bots.jump);
  if (scene.bots.area) {
    write(scene.bots.area->centre, *bots.mutable_centre());
    bots.set_radius(scene.bots.area->radius);
  }
  return out;
}

}  // namespace

Assets::Assets(const Game& game) {
  const auto keep = [&](std::string bytes) {
    wire::Asset asset;
    asset.set_hash(proto::content_hash(bytes));
    asset.set_size(bytes.size());
    assets_.emplace(asset.hash(), std::move(bytes));
    return asset;
  };
  const wire::Asset catalog = keep(encode(game));
  catalog_ = catalog.hash();
  proto::append_bytes(catalog_field_, wire::ServerFrame::kCatalogFieldNumber, assets_.at(catalog_));

  const wire::Asset animations = keep(anim::encode(game.animations->index));

  std::map<const GridMap*, wire::Asset> maps;
  for (const SceneDefinition& scene : game.scenes) {
    const auto [map, is_new] = maps.try_emplace(&scene.terrain->map());
    if (is_new) map->second = keep(mapcodec::encode_map(*map->first));

    wire::Welcome welcome = describe(game, scene);
    *welcome.mutable_catalog() = catalog;
    *welcome.mutable_animations() = animations;
    *welcome.mutable_terrain() = map->second;
    if (const auto blockers = scene.terrain->blockers(); !blockers.empty()) {
      *welcome.mutable_blockers() = keep(mapcodec::encode_blockers(blockers));
    }
    proto::append_message(welcomes_[scene.key], wire::ServerFrame::kWelcomeFieldNumber, welcome);
  }
}

const std::string* Assets::find(std::uint64_t hash) const {
  if (const auto found = assets_.find(hash); found != assets_.end()) return &found->second;

  const auto found = earlier_.find(hash);
  return found == earlier_.end() ? nullptr : &found->second.bytes;
}

void Assets::succeed(Assets& next, Time now) {
  if (next.catalog_ != catalog_) earlier_[catalog_] = {assets_.at(catalog_), now};
  std::swap(*this, next);
  earlier_.swap(next.earlier_);
}

void Assets::forget_before(Time time) {
  std::erase_if(earlier_, [&](const auto& entry) { return entry.second.replaced < time; });
}

}  // namespace fray
