#include "character_json.hpp"

#include <chrono>
#include <cmath>
#include <ctime>

#include <boost/json/value.hpp>
#include <fmt/chrono.h>

namespace fray::cli {
namespace {

namespace json = boost::json;
using Stored = stored::Character;

/// JSON has no NaN, which a damaged record may hold.
json::value number(double value) {
  if (!std::isfinite(value)) return nullptr;

  const bool whole = value == std::trunc(value) && std::abs(value) < 1e15;
  return whole ? json::value(static_cast<std::int64_t>(value)) : json::value(value);
}

template <class Entries, class Convert>
json::array each(const Entries& entries, Convert convert) {
  json::array items;
  for (const auto& entry : entries) items.emplace_back(convert(entry));
  return items;
}

json::object plain_map(const plain::Map& map);

json::value plain_value(const plain::Value& value) {
  switch (value.kind_case()) {
    case plain::Value::kBoolean: return value.boolean();
    case plain::Value::kInteger: return value.integer();
    case plain::Value::kNumber: return number(value.number());
    case plain::Value::kText: return json::string(value.text());
    case plain::Value::kList: return each(value.list().items(), plain_value);
    case plain::Value::kMap: return plain_map(value.map());
    case plain::Value::KIND_NOT_SET: break;
  }
  return nullptr;
}

json::object plain_map(const plain::Map& map) {
  json::object fields;
  for (const auto& entry : map.entries()) fields[entry.key()] = plain_value(entry.value());
  return fields;
}

template <class Entries, class Convert>
json::object by_key(const Entries& entries, Convert convert) {
  json::object fields;
  for (const auto& entry : entries) fields[entry.key()] = convert(entry);
  return fields;
}

json::value value_of(const Stored::Number& entry) {
  return number(entry.value());
}

json::object effect_json(const Stored::Effect& effect) {
  return {{"key", effect.key()},
          {"rank", effect.rank()},
          {"stacks", effect.stacks()},
          {"ends_in", effect.has_ends_in() ? json::value(effect.ends_in()) : json::value()},
          {"ticks_in", effect.ticks_in()},
          {"absorb", number(effect.absorb())},
          {"charges", effect.charges()},
          {"harmful", effect.harmful()},
          {"attributes", by_key(effect.attributes(), value_of)}};
}

json::object proc_json(const Stored::Cooldown& proc) {
  return {{"key", proc.key()}, {"trigger", proc.trigger()}, {"ready_date", date_text(proc.ready_date())}};
}

void add_state(const Stored& record, json::object& out) {
  const auto ready = [](const Stored::Cooldown& entry) { return date_text(entry.ready_date()); };
  const auto rank = [](const Stored::Ranked& entry) { return entry.rank(); };

  out["x"] = number(record.x());
  out["y"] = number(record.y());
  out["z"] = number(record.z());
  out["yaw"] = number(record.yaw());
  out["level"] = record.level() > 0 ? json::value(record.level()) : json::value();
  out["health"] = record.health();
  out["resources"] = by_key(record.resources(), value_of);
  out["effects"] = each(record.effects(), effect_json);

  out["global_ready_date"] = date_text(record.global_ready_date());
  out["cooldowns"] = by_key(record.cooldowns(), ready);
  out["groups"] = by_key(record.groups(), ready);
  out["lockouts"] = by_key(record.lockouts(), ready);
  out["procs"] = each(record.procs(), proc_json);

  json::object tickets;
  for (const Stored::Ticket& used : record.tickets()) tickets[used.id()] = date_text(used.expires_date());
  out["tickets"] = std::move(tickets);

  json::object gear;
  for (const Stored::Gear& piece : record.gear()) gear[piece.slot()] = piece.key();
  out["gear"] = std::move(gear);
  out["talents"] = by_key(record.talents(), rank);
  out["skills"] = by_key(record.skills(), rank);
}

}  // namespace

json::object character_json(std::string_view id, const Stored& record) {
  json::object out{{"id", id},
                   {"version", record.version()},
                   {"saved_date", date_text(record.saved_date())},
                   {"archetype", record.archetype()},
                   {"scene", record.scene()},
                   {"instance", record.instance()},
                   {"unplaced", record.unplaced()}};
  add_state(record, out);

  out["ride"] = nullptr;
  if (record.has_ride()) out["ride"] = {{"vehicle", record.ride().vehicle()}, {"seat", record.ride().seat()}};
  out["properties"] = plain_map(record.data());
  out["data_version"] = record.data_version();
  out["grants"] = each(record.grants(), [](const std::string& key) { return json::string(key); });
  out["suspicion"] = number(record.suspicion());
  out["reputation"] = number(record.reputation());
  out["cast_error"] = record.cast_error();
  out["move_error"] = record.move_error();
  return out;
}

std::string date_text(std::int64_t milliseconds) {
  const std::int64_t rest = (milliseconds % 1000 + 1000) % 1000;
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(std::chrono::milliseconds{milliseconds}).count();
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(seconds), rest);
}

}  // namespace fray::cli
