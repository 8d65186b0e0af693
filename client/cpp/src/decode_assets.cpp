#include "decode_assets.hpp"

#include <algorithm>

#include <fray/proto/assets.pb.h>

#include "bad_frame.hpp"

namespace fray::client {
namespace {

/// More than any map that a shard loads.
constexpr std::uint64_t kMaxCells = std::uint64_t{1} << 28U;

template <class Message>
Message parse(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) throw BadFrame("an asset cannot be read");
  return message;
}

Shape read(const assets::Shape& shape) {
  return {.kind = static_cast<Shape::Kind>(shape.kind()),
          .radius = shape.radius(),
          .inner_radius = shape.inner_radius(),
          .angle = shape.angle(),
          .length = shape.length(),
          .width = shape.width(),
          .height = shape.height()};
}

Effect read(const assets::Effect& effect) {
  return {.key = effect.key(),
          .duration = span_of(effect.duration()),
          .max_stacks = effect.max_stacks(),
          .stun = effect.stun(),
          .hidden = effect.hidden()};
}

Skill read(const assets::Skill& in, const Rules& rules) {
  if (!assets::Skill::Aim_IsValid(in.aim()) || !assets::Skill::Affects_IsValid(in.affects()) ||
      !assets::Shape::Kind_IsValid(in.shape().kind())) {
    throw BadFrame("a skill has an aim or a shape that this version lacks");
  }

  Skill skill{.key = in.key(),
              .cooldown = span_of(in.cooldown()),
              .global_cooldown = span_of(in.global_cooldown()),
              .cast_time = span_of(in.cast_time()),
              .channel_time = span_of(in.channel_time()),
              .channel_period = span_of(in.channel_period()),
              .moving_ends = in.moving_ends(),
              .aim = static_cast<Skill::Aim>(in.aim()),
              .range = in.range(),
              .affects = static_cast<Skill::Affects>(in.affects()),
              .select = in.client_selects() ? Skill::Select::client : Skill::Select::server,
              .max_targets = in.max_targets(),
              .dash = in.dash()};
  if (in.has_shape()) skill.shape = read(in.shape());
  for (const auto& cost : in.costs()) skill.costs.push_back({row_of(rules.resources, cost.resource()), cost.amount()});
  return skill;
}

Archetype read(const assets::Archetype& in, const Rules& rules) {
  Archetype archetype{.key = in.key(),
                      .player = in.player(),
                      .boss = in.boss(),
                      .faction = in.faction(),
                      .party = in.party(),
                      .radius = in.radius(),
                      .height = in.height()};
  for (const std::uint32_t skill : in.skills()) archetype.skills.push_back(row_of(rules.skills, skill));
  for (const auto& seat : in.seats()) archetype.seats.push_back({point_of(seat.offset()), seat.driver()});
  return archetype;
}

}  // namespace

std::shared_ptr<const Catalog> decode_catalog(const std::string& bytes) {
  const auto in = parse<assets::Catalog>(bytes);
  auto catalog = std::make_shared<Catalog>();
  catalog->game = in.game();

  Rules& rules = catalog->rules;
  rules.attributes = {};
  for (const std::string& key : in.attributes()) rules.attributes.add({.key = key});
  for (const std::string& key : in.resources()) rules.resources.add({.key = key});
  for (const auto& effect : in.effects()) rules.effects.add(read(effect));
  for (const auto& skill : in.skills()) rules.skills.add(read(skill, rules));
  for (const auto& archetype : in.archetypes()) rules.archetypes.add(read(archetype, rules));
  return catalog;
}

std::shared_ptr<const GridTerrain> decode_terrain(const std::string& bytes) {
  const auto in = parse<assets::Terrain>(bytes);
  GridMap map{.width = static_cast<int>(in.width()),
              .height = static_cast<int>(in.height()),
              .cell = in.cell(),
              .origin = point_of(in.origin()),
              .max_step = in.max_step(),
              .heights{in.heights().begin(), in.heights().end()}};

  const std::uint64_t cells = std::uint64_t{in.width()} * in.height();
  if (cells > kMaxCells) throw BadFrame("the terrain is too large");

  std::uint8_t blocked = 0;
  for (const std::uint32_t run : in.runs()) {
    if (map.blocked.size() + run > cells) throw BadFrame("the terrain's runs are longer than its cells");
    map.blocked.insert(map.blocked.end(), run, blocked);
    blocked ^= 1U;
  }

  try {
    return std::make_shared<GridTerrain>(std::move(map));
  } catch (const std::invalid_argument& error) {
    throw BadFrame(error.what());
  }
}

std::shared_ptr<const Animations> decode_animations(const std::string& bytes) {
  const auto in = parse<assets::Animations>(bytes);
  auto animations = std::make_shared<Animations>();

  for (const auto& descriptor : in.descriptors()) {
    animations->descriptors.push_back({descriptor.id(), descriptor.raw_id(), descriptor.scale()});
  }
  for (const auto& action : in.actions()) {
    auto& events = animations->actions.emplace_back(Animations::Action{action.raw_id(), action.name()}).events;
    for (const auto& event : action.events()) events.push_back({event.name(), span_of(event.at())});

    auto& root = animations->clips.emplace_back(Clip{span_of(action.duration())}).root;
    for (const auto& key : action.root()) root.push_back({span_of(key.at()), point_of(key.offset())});
    if (!std::ranges::is_sorted(root, {}, &RootKey::at)) throw BadFrame("a clip's root keys are out of order");
  }
  return animations;
}

}  // namespace fray::client
