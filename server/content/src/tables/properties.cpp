// properties.toml and messages.toml: the game's own data, on entities and from clients.
#include <cmath>

#include <fmt/core.h>

#include <fray/combat/names.hpp>

#include "tables/archetypes.hpp"
#include "tables/rows.hpp"

namespace fray::content {
namespace {

/// What the game holds, as against the Value that a file says.
using Datum = fray::Value;

std::optional<Datum::Type> read_datum_type(const Field& field) {
  return field.word<Datum::Type>(kValueTypeNames);
}

std::optional<Datum> read_integer_datum(const Field& field) {
  const auto number = field.number({-kLargest, kLargest});
  if (!number) return std::nullopt;
  if (*number == std::floor(*number)) return static_cast<std::int64_t>(*number);

  field.error(fmt::format("must be a whole number, not {}", *number));
  return std::nullopt;
}

std::optional<Datum> read_datum(const Field& field, Datum::Type type);

/// A part of a table, which has no type but what it looks like.
Datum read_loose_datum(const Field& field) {
  Datum::Type type = Datum::Type::text;
  if (field.is(Value::Kind::flag)) {
    type = Datum::Type::boolean;
  } else if (field.is(Value::Kind::number)) {
    const double number = field.value()->number;
    type = number == std::floor(number) ? Datum::Type::integer : Datum::Type::number;
  } else if (field.is(Value::Kind::list) || field.is(Value::Kind::table)) {
    type = Datum::Type::table;
  }
  return read_datum(field, type).value_or(Datum{});
}

Datum read_table_datum(const Field& field) {
  // In a sheet, a cell alone is a list of one.
  if (field.is(Value::Kind::list) || (field.in_sheet() && !field.is(Value::Kind::table))) {
    Datum::List list;
    for (const Field& item : field.list(kMaxItems)) list.push_back(read_loose_datum(item));
    return list;
  }

  Datum::Map map;
  for (const Field& entry : field.entries()) map[entry.key()] = read_loose_datum(entry);
  return map;
}

std::optional<Datum> read_datum(const Field& field, Datum::Type type) {
  if (field.value() == nullptr) return std::nullopt;

  switch (type) {
    case Datum::Type::boolean: return field.flag();
    case Datum::Type::integer: return read_integer_datum(field);
    case Datum::Type::number: return field.fraction({-kLargest, kLargest});
    case Datum::Type::text: return field.is(Value::Kind::text) ? field.value()->text : field.text();
    case Datum::Type::table: break;
  }
  return read_table_datum(field);
}

Datum read_initial(const Field& field, Datum::Type type) {
  Datum datum = read_datum(field, type).value_or(Datum{});
  if (const auto fault = fault_of(datum); !fault.empty()) field.error(fmt::format("will not do: {}", fault));
  return datum;
}

/// A type, which ends in a question mark if the field may be left out.
MessageKind::Field read_message_field(const Field& field) {
  if (field.value() == nullptr) return {};

  Value bare = *field.value();
  const bool optional = bare.text.ends_with('?');
  if (optional) bare.text.pop_back();
  return {read_datum_type(field.holding(&bare)).value_or(Datum::Type::text), optional};
}

}  // namespace

void read_properties(const Field& file, Loading& loading) {
  for (const Field& field : declare_rows(file, loading.properties, kMaxCostlyRows)) {
    const Record row{field, {"formerly", "type", "visible", "saved", "initial"}};
    const auto type = read_datum_type(row["type"].require());

    const PropertyId id =
        loading.rules.properties.add({.key = field.key(),
                                      .formerly = read_formerly(row["formerly"], field.key(), loading.properties),
                                      .type = type.value_or(Datum::Type::text),
                                      .visible = row["visible"].word<Audience>(kAudienceNames).value_or(Audience::none),
                                      .saved = row["saved"].flag().value_or(false),
                                      .initial = type ? read_initial(row["initial"], *type) : Datum{}});
    if (!type) loading.untyped_properties.insert(id);
  }
}

std::map<PropertyId, Datum> read_initial_values(const Field& field, const Loading& loading) {
  std::map<PropertyId, Datum> values;
  for (const auto& [id, entry] : by_reference(field, loading.properties)) {
    if (!loading.untyped_properties.contains(id)) values[id] = read_initial(entry, loading.rules.properties[id].type);
  }
  return values;
}

void read_messages(const Field& file, Loading& loading) {
  for (const auto& [field, formerly] : declare(file, loading.messages)) {
    const Record row{field, {"formerly", "fields"}};

    MessageKind message{.key = field.key(), .formerly = formerly};
    for (const Field& entry : row["fields"].entries()) message.fields[entry.key()] = read_message_field(entry);
    loading.rules.messages.add(std::move(message));
  }
}

}  // namespace fray::content
