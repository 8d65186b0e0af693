// skills.toml
#include <numbers>

#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr std::uint32_t kMaxTargets = 64;
constexpr Range kOpening{std::numbers::pi / 180, 2 * std::numbers::pi};
constexpr Millis kLongestKnock{60'000};

/// None if the time is given wrongly.
std::optional<Millis> time_or(const Field& field, Millis absent) {
  return field ? field.time() : absent;
}

void read_timing(const Record& row, const Loading& loading, Skill& skill) {
  // A wrong time stands in as the longest, which trips none of the checks below.
  skill.cooldown = time_or(row["cooldown"], {}).value_or(kLongest);
  skill.global_cooldown = time_or(row["global_cooldown"], loading.global_cooldown).value_or(kLongest);
  skill.cast_time = time_or(row["cast_time"], {}).value_or(kLongest);
  const auto channel_time = time_or(row["channel_time"], {});
  skill.channel_time = channel_time.value_or(kLongest);

  if (channel_time == Millis{}) {
    row["channel_period"].forbid("without a `channel_time`");
  } else {
    const Field& period = row["channel_period"];
    if (channel_time) period.require("with a `channel_time`");
    skill.channel_period = period.time(kShortestPeriod).value_or(skill.channel_time);
    if (skill.channel_period > skill.channel_time) period.error("is longer than `channel_time`, so nothing would land");
  }

  if (skill.cast_time + skill.channel_time > Millis{}) {
    skill.moving_ends = row["moving_ends"].flag().value_or(skill.moving_ends);
    return;
  }
  row["moving_ends"].forbid("without a `cast_time` or a `channel_time`");
  if (skill.cooldown + skill.global_cooldown == Millis{}) {
    row.error("could be cast without limit: give it a `cooldown`, `global_cooldown`, `cast_time` or `channel_time`");
  }
}

Shape read_shape(const Field& field) {
  using Kind = Shape::Kind;
  const Record row{field, {"kind", "radius", "inner_radius", "angle", "length", "width", "height"}};

  const auto kind = row["kind"].require().word<Kind>({"sphere", "rectangle", "sector", "ring"});
  if (!kind) return {};

  const std::string for_kind = "for a " + row["kind"].text().value_or("");
  const auto size = [&](std::string_view name, bool needed) {
    if (needed) return row[name].require(for_kind).number(kSize).value_or(0);
    row[name].forbid(for_kind);
    return 0.0;
  };

  Shape shape{.kind = *kind,
              .radius = size("radius", kind != Kind::rectangle),
              .inner_radius = size("inner_radius", kind == Kind::ring),
              .length = size("length", kind == Kind::rectangle),
              .width = size("width", kind == Kind::rectangle)};
  if (shape.radius > 0 && shape.inner_radius >= shape.radius) row["inner_radius"].error("must be less than `radius`");

  if (kind == Kind::sector) {
    shape.angle = row["angle"].require(for_kind).angle(kOpening).value_or(0);
  } else {
    row["angle"].forbid(for_kind);
  }

  if (kind == Kind::sphere) {
    row["height"].forbid(for_kind);
  } else {
    shape.height = row["height"].number(kSize).value_or(shape.height);
  }
  return shape;
}

void read_aim(const Record& row, Skill& skill) {
  const auto aim = row["aim"] ? row["aim"].word<Skill::Aim>({"self", "enemy", "ally", "point"}) : Skill::Aim::self;
  skill.aim = aim.value_or(skill.aim);

  if (aim == Skill::Aim::self) {
    row["range"].forbid(row["aim"] ? R"(with aim = "self")" : R"(without an `aim`, which is "self" by default)");
    return;
  }
  if (aim) row["range"].require(R"(unless aim = "self")");
  skill.range = row["range"].number(kSize).value_or(0);
  if (aim == Skill::Aim::point) row["shape"].require(R"(with aim = "point")");
}

void read_area(const Record& row, Skill& skill) {
  if (skill.amount && skill.amount->kind == Amount::Kind::heal) skill.affects = Skill::Affects::allies;

  if (!row["shape"]) {
    // Aimed at a point, it has been told already that it needs one.
    if (skill.aim == Skill::Aim::point) return;
    for (const auto* name : {"affects", "select", "max_targets"}) row[name].forbid("without a `shape`");
    return;
  }

  skill.shape = read_shape(row["shape"]);
  skill.affects = row["affects"].word<Skill::Affects>({"enemies", "allies", "all"}).value_or(skill.affects);
  skill.select = row["select"].word<Skill::Select>({"server", "client"}).value_or(skill.select);
  skill.max_targets = row["max_targets"].whole(1, kMaxTargets).value_or(skill.max_targets);
  if (skill.select == Skill::Select::server) return;

  const auto takes_time = [](Millis time) { return time > Millis{} && time < kLongest; };
  if (takes_time(skill.cast_time) || takes_time(skill.channel_time)) {
    row["select"].error(R"(cannot be "client" with a cast or channel time, as the hit list is sent with the cast)");
  }
  if (skill.affects == Skill::Affects::all) {
    row["select"].error(R"(cannot be "client" with affects = "all", as a client could gain by leaving targets out)");
  }
}

std::optional<Skill::Knock> read_knock(const Field& field, std::string_view metres) {
  if (!field) return std::nullopt;

  const Record row{field, {metres, "time"}};
  return Skill::Knock{.metres = row[metres].require().number(kSize).value_or(0),
                      .duration = row["time"].require().time(Millis{1}, kLongestKnock).value_or(Millis{})};
}

void read_outcome(const Record& row, Loading& loading, Skill& skill) {
  skill.amount = read_amount(row, loading);
  skill.script = read_stage_script(row, loading);

  for (const Field& item : row["effects"].list(kMaxItems)) {
    if (const auto effect = item.reference(loading.effects)) skill.effects.push_back(*effect);
  }

  skill.knockback = read_knock(row["knockback"], "distance");
  skill.knock_up = read_knock(row["knock_up"], "height");
  if (row["knockback"].is(Value::Kind::table)) row["knock_up"].forbid("beside `knockback`: give one of the two");

  skill.dash = row["dash"].name().value_or("");
}

Skill read_skill(const Field& field, Loading& loading) {
  const Record row{
      field, {"formerly", "cooldown", "global_cooldown", "cast_time", "channel_time", "channel_period", "moving_ends",
              "cost",     "aim",      "range",           "shape",     "affects",      "select",         "max_targets",
              "damage",   "heal",     "effects",         "knockback", "knock_up",     "dash",           "script"}};

  Skill skill{.key = field.key(), .formerly = read_formerly(row["formerly"], field.key(), loading.skills)};
  for (const auto& [resource, cost] : by_reference(row["cost"], loading.resources)) {
    skill.costs.push_back({resource, cost.number({0, kLargest}).value_or(0)});
  }
  read_timing(row, loading, skill);
  read_outcome(row, loading, skill);
  read_aim(row, skill);
  read_area(row, skill);
  return skill;
}

}  // namespace

void read_skills(const Field& file, Loading& loading) {
  for (const Field& field : declare_rows(file, loading.skills)) loading.rules.skills.add(read_skill(field, loading));
}

}  // namespace fray::content
