#include "decode_assets.hpp"

#include <algorithm>

#include <fray/anim/codec.hpp>
#include <fray/mapcodec/codec.hpp>
#include <fray/proto/encoding.hpp>

#include "bad_frame.hpp"

namespace fray::client {
namespace {

template <class Message>
Message parse(const std::string& bytes) {
  Message message;
  if (!proto::parse(bytes, message)) throw BadFrame("an asset cannot be read");
  return message;
}

using Positions = google::protobuf::RepeatedField<std::uint32_t>;

Tags read_tags(const Positions& positions) {
  Tags tags;
  for (const std::uint32_t position : positions) tags.set(tag_of(position));
  return tags;
}

template <class Id, class Row>
std::vector<Id> read_ids(const Table<Id, Row>& table, const Positions& positions) {
  std::vector<Id> ids;
  for (const std::uint32_t position : positions) ids.push_back(row_of(table, position));
  return ids;
}

Effect read_effect(const assets::Effect& in) {
  Effect effect{.key = in.key(), .tags = read_tags(in.tags()), .max_stacks = in.max_stacks(), .hidden = in.hidden()};
  if (in.has_duration()) effect.duration = span_of(in.duration());
  for (const auto& entry : in.replace()) effect.replace[entry.action()] = entry.by();
  effect.replace_priority = in.replace_priority();
  for (const auto& rank : in.higher_ranks()) effect.higher_ranks.push_back(read_effect(rank));
  return effect;
}

Step read_step(const assets::Step& in) {
  if (!assets::Step::Affects_IsValid(in.affects())) throw BadFrame("a skill affects a side that this version lacks");

  Step step{.at = span_of(in.at()),
            .every = span_of(in.every()),
            .event = in.event(),
            .on = in.on_self() ? Step::On::self : Step::On::target,
            .affects = static_cast<Step::Affects>(in.affects()),
            .select = in.client_selects() ? Step::Select::client : Step::Select::server,
            .max_targets = in.max_targets()};
  if (in.has_projectile()) {
    const auto& shot = in.projectile();
    step.projectile = Projectile{shot.speed(), shot.homing(), shot.range(), shot.width(), shot.pierce()};
  }
  if (in.has_area()) step.area = GroundArea{span_of(in.area().duration()), span_of(in.area().period())};
  if (in.has_shape()) step.shape = decode_shape(in.shape());
  if (in.has_chain()) step.chain = Chain{.jumps = in.chain().jumps(), .range = in.chain().range()};

  if (in.has_dash()) {
    deed::Dash dash{in.dash()};
    if (in.has_distance()) dash.distance = std::abs(measure_of(in.distance()));
    if (in.has_gap()) dash.gap = measure_of(in.gap());
    step.own_deeds.emplace_back(std::move(dash));
  }
  if (in.has_rush())
    step.own_deeds.emplace_back(deed::Rush{std::max(0.001, measure_of(in.rush())), measure_of(in.gap())});
  if (in.has_blink()) step.own_deeds.emplace_back(deed::Blink{measure_of(in.blink())});
  return step;
}

void read_timing(const assets::Skill& in, const Rules& rules, Skill& skill) {
  skill.cooldown = span_of(in.cooldown());
  skill.charges = std::max(1U, in.charges());
  if (std::abs(in.cooldown()) > kMaxAmount / skill.charges) throw BadFrame("it holds an impossible time");

  skill.global_cooldown = span_of(in.global_cooldown());
  skill.cast_time = span_of(in.cast_time());
  skill.channel_time = span_of(in.channel_time());
  skill.hasted = in.hasted();
  if (in.has_group()) skill.group = Skill::Group{tag_of(in.group().tag()), span_of(in.group().cooldown())};
  if (in.has_combo()) {
    const auto& combo = in.combo();
    skill.combo = Skill::Combo{read_ids(rules.skills, combo.after()), span_of(combo.from()), span_of(combo.until())};
  }
}

Archetype::Seat read_seat(const assets::Archetype::Seat& in, const Rules& rules) {
  return {.offset = point_of(in.offset()),
          .driver = in.driver(),
          .exposed = in.exposed(),
          .yaw = measure_of(in.yaw()),
          .arc = in.has_arc() ? std::optional{std::abs(measure_of(in.arc()))} : std::nullopt,
          .skills = read_ids(rules.skills, in.skills()),
          .own_skills = in.own_skills()};
}

Handling read_handling(const assets::Archetype::Handling& in) {
  Handling handling{.footprint = measure_of(in.footprint())};
  if (in.has_acceleration()) handling.acceleration = measure_of(in.acceleration());
  if (in.has_turn_rate()) handling.turn_rate = measure_of(in.turn_rate());
  return handling;
}

Archetype read_archetype(const assets::Archetype& in, const Rules& rules) {
  Archetype archetype{.key = in.key(),
                      .player = in.player(),
                      .boss = in.boss(),
                      .faction = in.faction(),
                      .party = in.party(),
                      .radius = in.radius(),
                      .height = in.height(),
                      .skills = read_ids(rules.skills, in.skills()),
                      .handling = read_handling(in.handling()),
                      .needs_driver = in.needs_driver()};
  archetype.jump_height = std::clamp(measure_of(in.jump_height()), 0.0, 1000.0);
  archetype.root_scale = measure_of(in.root_scale());
  for (const auto& action : in.actions()) archetype.clips[action.name()] = clip_of(rules, action.clip());
  for (const auto& seat : in.seats()) archetype.seats.push_back(read_seat(seat, rules));
  for (const auto& slot : in.slots()) {
    archetype.slots.push_back({slot.key(), slot.seat(), read_ids(rules.gear, slot.parts())});
  }
  return archetype;
}

void read_repertoire(const std::string& bytes, Catalog& catalog) {
  try {
    catalog.repertoire = anim::decode_repertoire(bytes);
  } catch (const anim::ArchiveError& error) {
    throw BadFrame(std::string{"the catalog's clips: "} + error.what());
  }
  for (const auto& held : catalog.repertoire.clips) catalog.rules.clips.push_back(held.clip);
}

}  // namespace

Shape decode_shape(const assets::Shape& in) {
  if (!assets::Shape::Kind_IsValid(in.kind())) throw BadFrame("it holds a shape that this version lacks");
  return {.kind = static_cast<Shape::Kind>(in.kind()),
          .radius = in.radius(),
          .inner_radius = in.inner_radius(),
          .angle = in.angle(),
          .length = in.length(),
          .width = in.width(),
          .height = in.height()};
}

Skill decode_skill(const assets::Skill& in, const Rules& rules) {
  if (!assets::Skill::Aim_IsValid(in.aim())) throw BadFrame("a skill has an aim that this version lacks");

  Skill skill{.key = in.key(),
              .tags = read_tags(in.tags()),
              .moving_ends = in.moving_ends(),
              .interruptible = in.interruptible(),
              .spell = in.spell(),
              .unstoppable = in.unstoppable(),
              .aim = static_cast<Skill::Aim>(in.aim()),
              .min_range = in.min_range(),
              .range = in.range(),
              .needs_sight = in.needs_sight()};
  read_timing(in, rules, skill);
  skill.action = {in.wind_up(), in.loop(), in.end()};
  if (in.has_school()) skill.school = row_of(rules.schools, in.school());
  if (in.has_arc()) skill.arc = in.arc();
  if (in.has_toggle()) skill.toggle = row_of(rules.effects, in.toggle());

  for (const auto& cost : in.costs()) skill.costs.push_back({row_of(rules.resources, cost.resource()), cost.amount()});
  for (const auto& step : in.steps()) skill.steps.push_back(read_step(step));
  for (const auto& rank : in.higher_ranks()) skill.higher_ranks.push_back(decode_skill(rank, rules));
  return skill;
}

std::shared_ptr<const Catalog> decode_catalog(const std::string& bytes) {
  const auto in = parse<assets::Catalog>(bytes);
  auto catalog = std::make_shared<Catalog>();
  catalog->game = in.game();

  Rules& rules = catalog->rules;
  rules.attributes = {};
  rules.tags.assign(in.tags().begin(), in.tags().end());
  rules.factions.assign(in.factions().begin(), in.factions().end());
  for (const std::string& key : in.attributes()) rules.attributes.add({.key = key});
  for (const std::string& key : in.resources()) rules.resources.add({.key = key});
  for (const std::string& key : in.gear()) rules.gear.add({.key = key});
  for (const std::string& key : in.properties()) rules.properties.add({.key = key});
  for (const auto& school : in.schools()) rules.schools.add({.key = school.key(), .tag = tag_of(school.tag())});
  for (const auto& effect : in.effects()) rules.effects.add(read_effect(effect));

  // A combo may name a skill that comes after it.
  for (const auto& skill : in.skills()) rules.skills.add({.key = skill.key()});
  for (int row = 0; row < in.skills_size(); ++row) {
    rules.skills[row_of(rules.skills, row)] = decode_skill(in.skills(row), rules);
  }
  read_repertoire(in.repertoire(), *catalog);
  for (const auto& archetype : in.archetypes()) rules.archetypes.add(read_archetype(archetype, rules));
  catalog->repertoire.parts.resize(rules.archetypes.size());

  if (in.has_haste()) rules.haste = row_of(rules.attributes, in.haste());
  if (in.has_area()) rules.area = row_of(rules.archetypes, in.area());
  rules.input_queue = span_of(in.input_queue());
  rules.jumping.gravity = std::clamp(measure_of(in.gravity()), 1.0, 1000.0);
  rules.friendly_fire = in.friendly_fire();
  return catalog;
}

std::shared_ptr<const GridTerrain> decode_terrain(const std::string& bytes) {
  try {
    return std::make_shared<GridTerrain>(mapcodec::decode_map(bytes));
  } catch (const std::invalid_argument& error) {
    throw BadFrame(error.what());
  }
}

std::shared_ptr<const GridTerrain> decode_blockers(const GridTerrain& terrain, const std::string& bytes) {
  try {
    return std::make_shared<GridTerrain>(terrain, mapcodec::decode_blockers(bytes));
  } catch (const std::invalid_argument& error) {
    throw BadFrame(error.what());
  }
}

std::shared_ptr<const anim::Index> decode_animations(const std::string& bytes) {
  try {
    return std::make_shared<const anim::Index>(anim::decode_index(bytes));
  } catch (const anim::ArchiveError& error) {
    throw BadFrame(std::string{"the animations: "} + error.what());
  }
}

}  // namespace fray::client
