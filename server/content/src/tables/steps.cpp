#include "tables/steps.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <fray/combat/names.hpp>

#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr std::uint32_t kMaxTargets = 64;
constexpr Millis kLongestHitStop{1000};
constexpr Range kSpeeds{0.1, 1000};

Shape read_shape(const Field& field) {
  using Kind = Shape::Kind;
  const Record row{field, {"kind", "radius", "inner_radius", "angle", "length", "width", "height"}};

  const auto kind = row["kind"].require().word<Kind>(kShapeNames);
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

Projectile read_projectile(const Field& field, const StepSetting& setting, bool on_self) {
  const Record row{field, {"speed", "homing", "range", "width", "pierce"}};

  Projectile projectile;
  projectile.speed = row["speed"].number(kSpeeds).value_or(projectile.speed);
  projectile.homing = !row["homing"] || row["homing"].flag().value_or(false);
  if (projectile.homing) {
    for (const auto* name : {"range", "width", "pierce"}) row[name].forbid("without `homing = false`");
    if (on_self)
      field.error(
          "has nowhere to fly, as the step lands on its own caster or bearer: give it `homing = false`, or a target");
    return projectile;
  }

  if (!setting.range && row["homing"].is_false()) row["range"].require("where there is no skill's `range` to take");
  projectile.range = row["range"].number(kSize).value_or(setting.range.value_or(0));
  projectile.width = row["width"].number(kSize).value_or(projectile.width);
  projectile.pierce = row["pierce"].whole(0, kMaxTargets).value_or(projectile.pierce);
  return projectile;
}

Chain read_chain(const Field& field) {
  const Record row{field, {"jumps", "range", "falloff"}};

  Chain chain;
  chain.jumps = row["jumps"].require().whole(1, kMaxTargets).value_or(chain.jumps);
  chain.range = row["range"].number(kSize).value_or(chain.range);
  chain.falloff = row["falloff"].factor({0, 10}).value_or(chain.falloff);
  return chain;
}

GroundArea read_ground_area(const Field& field) {
  const Record row{field, {"duration", "period"}};

  GroundArea area{.duration = row["duration"].require().time(kShortestPeriod).value_or(kLongest)};
  area.period = row["period"].require().time(kShortestPeriod).value_or(area.duration);
  if (area.period > area.duration) row["period"].error("is longer than `duration`, so nothing would land");
  return area;
}

bool gives_deed(const Record& row, std::vector<Deed> Step::* list) {
  return std::ranges::any_of(deed_fields(), [&](const DeedField& deed) { return deed.list == list && row[deed.name]; });
}

bool flies_straight(const Step& step) {
  return step.projectile && !step.projectile->homing;
}

/// False if it has been told that it needs a shape.
bool read_reach(const Record& row, const StepSetting& setting, Step& step) {
  step.on = row["on"].word<Step::On>({"target", "self"}).value_or(step.on);
  const auto target = step.on == Step::On::self ? StepSetting::Target::self : setting.target;

  if (switched_on(row["projectile"])) {
    step.projectile = read_projectile(options_of(row["projectile"]), setting, target == StepSetting::Target::self);
  }
  if (row["chain"]) step.chain = read_chain(row["chain"]);
  if (row["area"]) step.area = read_ground_area(row["area"]);

  if (row["shape"]) {
    step.shape = read_shape(row["shape"]);
    if (!row["shape"].spoilt()) row["chain"].forbid("beside `shape`: give one of the two");
    return true;
  }

  const bool only_own = !step.amount && !gives_deed(row, &Step::deeds) && gives_deed(row, &Step::own_deeds);
  if (target == StepSetting::Target::point && !flies_straight(step) && !only_own && !row["on"].spoilt()) {
    row["shape"].require(R"(with aim = "point")");
    return false;
  }
  if (row["area"].value() != nullptr) row["shape"].require("with an `area`");
  return !row["area"];
}

void read_selection(const Record& row, const StepSetting& setting, const Rules& rules, Step& step) {
  if (step.amount && step.amount->kind == Amount::Kind::heal) step.affects = Step::Affects::allies;
  if (row["revive"]) step.affects = Step::Affects::corpses;

  if (step.shape || step.chain || flies_straight(step)) {
    step.affects =
        row["affects"].word<Step::Affects>({"enemies", "allies", "party", "all", "corpses"}).value_or(step.affects);
  } else {
    row["affects"].forbid("without a `shape`, a `chain` or a straight `projectile`");
  }
  if (!step.shape) {
    for (const auto* name : {"select", "max_targets"}) row[name].forbid("without a `shape`");
    return;
  }

  step.max_targets = row["max_targets"].whole(1, kMaxTargets).value_or(step.max_targets);
  step.select = row["select"].word<Step::Select>({"server", "client"}).value_or(step.select);
  if (step.select == Step::Select::server) return;

  std::string_view obstacle = setting.no_hit_list;
  if (step.projectile || step.area)
    obstacle = "with a `projectile` or an `area`, as the hit list is sent with the cast";
  if (step.affects == Step::Affects::all)
    obstacle = R"(with affects = "all", as a client could gain by leaving targets out)";
  if (step.affects == Step::Affects::enemies && rules.friendly_fire > 0) {
    obstacle = "in a game with `friendly_fire`, as a client could gain by leaving targets out";
  }
  if (!obstacle.empty()) row["select"].error(fmt::format(R"(cannot be "client" {})", obstacle));
}

}  // namespace

void Needs::add(const Step& step, const std::string& key) {
  for (const Deed& deed : step.own_deeds) {
    if (const auto* dash = std::get_if<deed::Dash>(&deed)) {
      actions.emplace(dash->action, "for the dash of \"" + key + '"');
    }
    if (std::holds_alternative<deed::Summon>(deed)) summons = key;
  }
}

void Needs::add(const Skill& skill, const std::string& key) {
  for (const Step& step : skill.steps) add(step, key);
  for (const std::string& action : {skill.action.wind_up, skill.action.loop, skill.action.end}) {
    if (!action.empty()) actions.emplace(action, "for the skill \"" + key + '"');
  }
}

void Needs::add(const Needs& other) {
  actions.insert(other.actions.begin(), other.actions.end());
  if (summons.empty()) summons = other.summons;
}

std::span<const std::string_view> step_fields() {
  static const auto fields = [] {
    std::vector<std::string_view> names{"on",    "shape", "affects", "max_targets", "select",  "projectile",
                                        "chain", "area",  "damage",  "heal",        "hit_stop"};
    for (const DeedField& deed : deed_fields()) names.push_back(deed.name);
    return names;
  }();
  return fields;
}

Step read_step(const Record& row, const StepSetting& setting, Loading& loading) {
  static constexpr auto kForced = std::to_array<std::string_view>({"knockback", "knock_up", "pull"});
  static constexpr auto kMoves = std::to_array<std::string_view>({"dash", "rush", "blink"});

  Step step{.amount = read_amount(row, setting, loading)};
  for (const DeedField& deed : deed_fields()) {
    if (row[deed.name]) deed.read(row[deed.name], loading, step.*deed.list);
  }
  step.hit_stop = row["hit_stop"].time(Millis{1}, kLongestHitStop).value_or(Millis{});
  if (setting.target == StepSetting::Target::self && row["dash"].is(Value::Kind::table)) {
    row["dash"].peek("gap").forbid("with nothing to aim at but the caster: give the skill an `aim`");
  }
  at_most_one(row, kForced);
  at_most_one(row, kMoves);
  if (row["damage"].value() != nullptr || row["heal"].value() != nullptr) {
    row["revive"].forbid("beside an amount, which misses the dead: give each a step of its own");
  }

  if (read_reach(row, setting, step)) read_selection(row, setting, loading.rules, step);
  if (step.area) loading.has_ground_areas = true;
  return step;
}

bool gives_outcome(const Record& row) {
  return row["damage"] || row["heal"] || gives_deed(row, &Step::deeds) || gives_deed(row, &Step::own_deeds);
}

void read_terms(const Record& parts, const Schooling& schooling, const Loading& loading, Amount& amount) {
  amount.percent = parts["percent"].factor(kFactor).value_or(0);
  amount.flat = parts["flat"].number({0, kLargest}).value_or(0);

  if (!parts["percent"]) {
    parts["power"].forbid("without a `percent`");
  } else if (parts["power"]) {
    amount.power = parts["power"].reference(loading.attributes);
  } else if (schooling.power) {
    amount.power = schooling.power;
  } else if (!schooling.spoilt && !parts["percent"].spoilt()) {
    parts["power"].require(
        R"(with a `percent`, as game.toml has no `damage.power` and there is no attribute "attack")");
  }
}

double read_flat_amount(const Field& field) {
  if (!field.is_percentage()) return field.number({0, kLargest}).value_or(0);

  const std::string text = shortened(field.value()->text);
  const std::string column = field.in_sheet() ? fmt::format(", or head the column {}.percent", field.key()) : "";
  field.error(fmt::format(R"(must be a number, not "{0}": for a part of the power, write {{ percent = "{0}" }}{1})",
                          text, column));
  return 0;
}

std::optional<Amount> read_amount(const Record& row, const StepSetting& setting, const Loading& loading) {
  static constexpr auto kKinds = std::to_array<std::string_view>({"damage", "heal"});
  at_most_one(row, kKinds);

  const Field& field = row["damage"] ? row["damage"] : row["heal"];
  if (!field) return std::nullopt;

  Amount amount{.kind = row["damage"] ? Amount::Kind::damage : Amount::Kind::heal, .school = setting.schooling.school};
  if (!field.is(Value::Kind::table)) {
    amount.flat = read_flat_amount(field);
    return amount;
  }

  const Record parts{field, {"power", "percent", "flat", "share", "school", "pure", "threat"}};
  const Schooling schooling = read_school(parts["school"], setting.schooling, loading);
  read_terms(parts, schooling, loading, amount);
  if (!parts["flat"] && !parts["percent"] && !parts["share"] && !parts["power"])
    parts.error("needs `flat` or `percent`");
  if (!setting.after_blow) parts["share"].forbid("outside a trigger that a blow fires");

  amount.share = parts["share"].factor(kFactor).value_or(0);
  amount.school = schooling.school;
  amount.pure = parts["pure"].flag().value_or(amount.pure);
  amount.threat = parts["threat"].factor(kFactor).value_or(amount.threat);
  return amount;
}

}  // namespace fray::content
