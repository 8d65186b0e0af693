#include <fray/proto/assets.pb.h>
#include <fray/proto/encoding.hpp>
#include <fray/proto/wire.pb.h>
#include <fray/replication/assets.hpp>

#include "pose_packer.hpp"

namespace fray {
namespace {

template <class Message>
void write(Vec3 point, Message& out) {
  out.set_x(point.x);
  out.set_y(point.y);
  out.set_z(point.z);
}

void write(const Shape& shape, assets::Shape& out) {
  out.set_kind(static_cast<assets::Shape::Kind>(shape.kind));
  out.set_radius(shape.radius);
  out.set_inner_radius(shape.inner_radius);
  out.set_angle(shape.angle);
  out.set_length(shape.length);
  out.set_width(shape.width);
  out.set_height(shape.height);
}

void write(const Effect& effect, assets::Effect& out) {
  out.set_key(effect.key);
  out.set_duration(effect.duration.count());
  out.set_max_stacks(effect.max_stacks);
  out.set_stun(effect.stun);
  out.set_hidden(effect.hidden);
}

void write(const Skill& skill, assets::Skill& out) {
  out.set_key(skill.key);
  out.set_cooldown(skill.cooldown.count());
  out.set_global_cooldown(skill.global_cooldown.count());
  out.set_cast_time(skill.cast_time.count());
  out.set_channel_time(skill.channel_time.count());
  out.set_channel_period(skill.channel_period.count());
  out.set_moving_ends(skill.moving_ends);
  for (const Skill::Cost& cost : skill.costs) {
    auto& entry = *out.add_costs();
    entry.set_resource(static_cast<std::uint32_t>(cost.resource));
    entry.set_amount(cost.amount);
  }

  out.set_aim(static_cast<assets::Skill::Aim>(skill.aim));
  out.set_range(skill.range);
  if (skill.shape) write(*skill.shape, *out.mutable_shape());
  out.set_affects(static_cast<assets::Skill::Affects>(skill.affects));
  out.set_client_selects(skill.select == Skill::Select::client);
  out.set_max_targets(skill.max_targets);
  out.set_dash(skill.dash);
}

void write(const Archetype& archetype, assets::Archetype& out) {
  out.set_key(archetype.key);
  out.set_player(archetype.player);
  out.set_boss(archetype.boss);
  out.set_faction(archetype.faction);
  out.set_party(archetype.party);
  out.set_radius(archetype.radius);
  out.set_height(archetype.height);
  for (const SkillId skill : archetype.skills) out.add_skills(static_cast<std::uint32_t>(skill));
  for (const Archetype::Seat& seat : archetype.seats) {
    auto& entry = *out.add_seats();
    write(seat.offset, *entry.mutable_offset());
    entry.set_driver(seat.driver);
  }
}

void write(const anim::Action& action, assets::Animations::Action& out) {
  out.set_raw_id(action.raw_id);
  out.set_name(action.name);
  out.set_duration(action.clip.duration.count());
  for (const RootKey& key : action.clip.root) {
    auto& entry = *out.add_root();
    entry.set_at(key.at.count());
    write(key.offset, *entry.mutable_offset());
  }
  for (const anim::Event& event : action.events) {
    auto& entry = *out.add_events();
    entry.set_name(event.name);
    entry.set_at(event.at.count());
  }
}

std::string encode(const Game& game) {
  const Rules& rules = *game.rules;
  assets::Catalog out;
  out.set_game(game.name);
  for (const Attribute& attribute : rules.attributes) out.add_attributes(attribute.key);
  for (const Resource& resource : rules.resources) out.add_resources(resource.key);
  for (const Effect& effect : rules.effects) write(effect, *out.add_effects());
  for (const Skill& skill : rules.skills) write(skill, *out.add_skills());
  for (const Archetype& archetype : rules.archetypes) write(archetype, *out.add_archetypes());
  return out.SerializeAsString();
}

std::string encode(const anim::Archive& archive) {
  assets::Animations out;
  for (const anim::Descriptor& descriptor : archive.descriptors) {
    auto& entry = *out.add_descriptors();
    entry.set_id(descriptor.id);
    entry.set_raw_id(descriptor.raw_id);
    entry.set_scale(descriptor.scale);
  }
  for (const anim::Action& action : archive.actions) write(action, *out.add_actions());
  return out.SerializeAsString();
}

std::string encode(const GridMap& map) {
  assets::Terrain out;
  out.set_width(map.width);
  out.set_height(map.height);
  out.set_cell(map.cell);
  write(map.origin, *out.mutable_origin());
  out.set_max_step(map.max_step);
  for (const std::uint32_t run : wall_runs(map)) out.add_runs(run);
  out.mutable_heights()->Add(map.heights.begin(), map.heights.end());
  return out.SerializeAsString();
}

wire::Welcome describe(const SceneDefinition& scene) {
  const PosePacker packer{*scene.terrain};

  wire::Welcome out;
  out.set_version(proto::kVersion);
  out.set_codec(wire::CODEC_PACKED_16);
  out.set_scene(scene.key);
  out.set_tick(static_cast<std::uint32_t>(scene.tick.count()));
  out.set_cap(scene.interest.cap);
  write(packer.origin(), *out.mutable_origin());
  out.set_step(packer.step());

  auto& bots = *out.mutable_bots();
  bots.set_chase(scene.bots.chase);
  if (scene.bots.area) {
    write(scene.bots.area->centre, *bots.mutable_centre());
    bots.set_radius(scene.bots.area->radius);
  }
  return out;
}

}  // namespace

std::vector<std::uint32_t> wall_runs(const GridMap& map) {
  std::vector<std::uint32_t> runs{0};
  for (const std::uint8_t blocked : map.blocked) {
    const bool in_wall = runs.size() % 2 == 0;
    if ((blocked != 0) != in_wall) runs.push_back(0);
    ++runs.back();
  }
  return runs;
}

Assets::Assets(const Game& game) {
  const auto keep = [&](std::string bytes) {
    wire::Asset asset;
    asset.set_hash(proto::content_hash(bytes));
    asset.set_size(bytes.size());
    assets_.emplace(asset.hash(), std::move(bytes));
    return asset;
  };
  const wire::Asset catalog = keep(encode(game));
  const wire::Asset animations = keep(encode(game.animations));

  for (const SceneDefinition& scene : game.scenes) {
    wire::Welcome welcome = describe(scene);
    *welcome.mutable_catalog() = catalog;
    *welcome.mutable_animations() = animations;
    *welcome.mutable_terrain() = keep(encode(scene.terrain->map()));
    proto::append_message(welcomes_[scene.key], wire::ServerFrame::kWelcomeFieldNumber, welcome);
  }
}

const std::string* Assets::find(std::uint64_t hash) const {
  const auto found = assets_.find(hash);
  return found == assets_.end() ? nullptr : &found->second;
}

}  // namespace fray
