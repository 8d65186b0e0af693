#include "catalog.hpp"

#include <string>

namespace fray {
namespace {

using Positions = google::protobuf::RepeatedField<std::uint32_t>;

// The rules' enumerations go on the wire by number.
static_assert(static_cast<int>(Shape::Kind::ring) == assets::Shape::RING);
static_assert(static_cast<int>(Step::Affects::corpses) == assets::Step::CORPSES);
static_assert(static_cast<int>(Skill::Aim::corpse) == assets::Skill::CORPSE);

void write_tags(const Tags& tags, Positions& out) {
  for (Tag tag = 0; tag < tags.size(); ++tag) {
    if (tags[tag]) out.Add(position(tag));
  }
}

template <class Id>
void write_ids(const std::vector<Id>& ids, Positions& out) {
  for (const Id id : ids) out.Add(position(id));
}

void write_effect(const Effect& effect, assets::Effect& out) {
  out.set_key(effect.key);
  if (effect.duration) out.set_duration(effect.duration->count());
  out.set_max_stacks(effect.max_stacks);
  write_tags(effect.tags, *out.mutable_tags());
  out.set_hidden(effect.hidden);
  for (const auto& [action, by] : effect.replace) {
    auto& entry = *out.add_replace();
    entry.set_action(action);
    entry.set_by(by);
  }
  out.set_replace_priority(effect.replace_priority);
  for (const Effect& rank : effect.higher_ranks) write_effect(rank, *out.add_higher_ranks());
}

void write_delivery(const Step& step, assets::Step& out) {
  if (step.projectile) {
    auto& projectile = *out.mutable_projectile();
    projectile.set_speed(step.projectile->speed);
    projectile.set_homing(step.projectile->homing);
    projectile.set_range(step.projectile->range);
    projectile.set_width(step.projectile->width);
    projectile.set_pierce(step.projectile->pierce);
  }
  if (step.area) {
    out.mutable_area()->set_duration(step.area->duration.count());
    out.mutable_area()->set_period(step.area->period.count());
  }
  if (step.chain) {
    out.mutable_chain()->set_jumps(step.chain->jumps);
    out.mutable_chain()->set_range(step.chain->range);
  }
}

void write_step(const Step& step, assets::Step& out) {
  out.set_at(step.at.count());
  out.set_every(step.every.count());
  out.set_event(step.event);
  out.set_on_self(step.on == Step::On::self);
  write_delivery(step, out);
  if (step.shape) write(*step.shape, *out.mutable_shape());
  out.set_affects(static_cast<assets::Step::Affects>(step.affects));
  out.set_client_selects(step.select == Step::Select::client);
  out.set_max_targets(step.max_targets);

  for (const Deed& own : step.own_deeds) {
    if (const auto* dash = std::get_if<deed::Dash>(&own)) {
      out.set_dash(dash->action);
      if (dash->distance) out.set_distance(*dash->distance);
      if (dash->gap) out.set_gap(*dash->gap);
    }
    if (const auto* rush = std::get_if<deed::Rush>(&own)) {
      out.set_rush(rush->speed);
      out.set_gap(rush->gap);
    }
    if (const auto* blink = std::get_if<deed::Blink>(&own)) out.set_blink(blink->metres);
  }
}

void write_timing(const Skill& skill, assets::Skill& out) {
  out.set_cooldown(skill.cooldown.count());
  out.set_charges(skill.charges);
  out.set_global_cooldown(skill.global_cooldown.count());
  out.set_cast_time(skill.cast_time.count());
  out.set_channel_time(skill.channel_time.count());
  out.set_hasted(skill.hasted);
  if (skill.group) {
    out.mutable_group()->set_tag(position(skill.group->tag));
    out.mutable_group()->set_cooldown(skill.group->cooldown.count());
  }
  if (skill.combo) {
    write_ids(skill.combo->after, *out.mutable_combo()->mutable_after());
    out.mutable_combo()->set_from(skill.combo->from.count());
    out.mutable_combo()->set_until(skill.combo->until.count());
  }
}

void write_vehicle(const Archetype& archetype, assets::Archetype& out) {
  for (const Archetype::Seat& seat : archetype.seats) {
    auto& entry = *out.add_seats();
    write(seat.offset, *entry.mutable_offset());
    entry.set_driver(seat.driver);
    entry.set_exposed(seat.exposed);
    entry.set_yaw(seat.yaw);
    if (seat.arc) entry.set_arc(*seat.arc);
    write_ids(seat.skills, *entry.mutable_skills());
    entry.set_own_skills(seat.own_skills);
  }
  for (const Archetype::Slot& slot : archetype.slots) {
    auto& entry = *out.add_slots();
    entry.set_key(slot.key);
    entry.set_seat(slot.seat);
    write_ids(slot.parts, *entry.mutable_parts());
  }

  const Handling& handling = archetype.handling;
  out.mutable_handling()->set_footprint(handling.footprint);
  if (handling.acceleration) out.mutable_handling()->set_acceleration(*handling.acceleration);
  if (handling.turn_rate) out.mutable_handling()->set_turn_rate(*handling.turn_rate);
  out.set_needs_driver(archetype.needs_driver);
}

void write_movement(const Archetype& archetype, assets::Archetype& out) {
  out.set_jump_height(archetype.jump_height);
  out.set_root_scale(archetype.root_scale);
  for (const auto& [action, clip] : archetype.clips) {
    auto& entry = *out.add_actions();
    entry.set_name(action);
    entry.set_clip(position(clip));
  }
}

void write_archetype(const Archetype& archetype, assets::Archetype& out) {
  out.set_key(archetype.key);
  out.set_player(archetype.player);
  out.set_boss(archetype.boss);
  out.set_faction(archetype.faction);
  out.set_party(archetype.party);
  out.set_radius(archetype.radius);
  out.set_height(archetype.height);
  write_ids(archetype.skills, *out.mutable_skills());
  write_movement(archetype, out);
  write_vehicle(archetype, out);
}

}  // namespace

void write(const Shape& shape, assets::Shape& out) {
  out.set_kind(static_cast<assets::Shape::Kind>(shape.kind));
  out.set_radius(shape.radius);
  out.set_inner_radius(shape.inner_radius);
  out.set_angle(shape.angle);
  out.set_length(shape.length);
  out.set_width(shape.width);
  out.set_height(shape.height);
}

void write(const Skill& skill, assets::Skill& out) {
  out.set_key(skill.key);
  write_tags(skill.tags, *out.mutable_tags());
  if (skill.school) out.set_school(position(*skill.school));
  write_timing(skill, out);
  for (const Cost& cost : skill.costs) {
    auto& entry = *out.add_costs();
    entry.set_resource(position(cost.resource));
    entry.set_amount(cost.amount);
  }

  out.set_moving_ends(skill.moving_ends);
  out.set_interruptible(skill.interruptible);
  out.set_spell(skill.spell);
  out.set_unstoppable(skill.unstoppable);

  out.set_aim(static_cast<assets::Skill::Aim>(skill.aim));
  out.set_min_range(skill.min_range);
  out.set_range(skill.range);
  if (skill.arc) out.set_arc(*skill.arc);
  out.set_needs_sight(skill.needs_sight);

  out.set_wind_up(skill.action.wind_up);
  out.set_loop(skill.action.loop);
  out.set_end(skill.action.end);
  for (const Step& step : skill.steps) write_step(step, *out.add_steps());
  if (skill.toggle) out.set_toggle(position(*skill.toggle));
  for (const Skill& rank : skill.higher_ranks) write(rank, *out.add_higher_ranks());
}

void write(const Rules& rules, assets::Catalog& out) {
  for (const Attribute& attribute : rules.attributes) out.add_attributes(attribute.key);
  for (const Resource& resource : rules.resources) out.add_resources(resource.key);
  for (const Effect& effect : rules.effects) write_effect(effect, *out.add_effects());
  for (const Skill& skill : rules.skills) write(skill, *out.add_skills());
  for (const Archetype& archetype : rules.archetypes) write_archetype(archetype, *out.add_archetypes());
  for (const std::string& tag : rules.tags) out.add_tags(tag);
  for (const std::string& faction : rules.factions) out.add_factions(faction);
  for (const Kit& gear : rules.gear) out.add_gear(gear.key);
  for (const Property& row : rules.properties) out.add_properties(row.visible == Audience::none ? "" : row.key);
  for (const School& school : rules.schools) {
    auto& entry = *out.add_schools();
    entry.set_key(school.key);
    entry.set_tag(position(school.tag));
  }

  if (rules.haste) out.set_haste(position(*rules.haste));
  out.set_input_queue(rules.input_queue.count());
  out.set_gravity(rules.jumping.gravity);
  out.set_friendly_fire(rules.friendly_fire);
  if (rules.area) out.set_area(position(*rules.area));
}

}  // namespace fray
