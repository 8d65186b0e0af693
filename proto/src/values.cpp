#include <fray/proto/values.hpp>

namespace fray::proto {

void write(const Value& value, plain::Value& out) {
  if (const auto* truth = std::get_if<bool>(&value.held)) out.set_boolean(*truth);
  if (const auto* whole = std::get_if<std::int64_t>(&value.held)) out.set_integer(*whole);
  if (const auto* real = std::get_if<double>(&value.held)) out.set_number(*real);
  if (const auto* text = std::get_if<std::string>(&value.held)) out.set_text(*text);
  if (const auto* map = std::get_if<Value::Map>(&value.held)) write(*map, *out.mutable_map());

  if (const auto* list = std::get_if<Value::List>(&value.held)) {
    plain::List& items = *out.mutable_list();
    for (const Value& item : *list) write(item, *items.add_items());
  }
}

void write(const Value::Map& map, plain::Map& out) {
  for (const auto& [key, value] : map) {
    auto& entry = *out.add_entries();
    entry.set_key(key);
    write(value, *entry.mutable_value());
  }
}

Value read(const plain::Value& in) {
  switch (in.kind_case()) {
    case plain::Value::kBoolean: return in.boolean();
    case plain::Value::kInteger: return in.integer();
    case plain::Value::kNumber: return in.number();
    case plain::Value::kText: return in.text();
    case plain::Value::kMap: return read(in.map());
    case plain::Value::kList: break;
    case plain::Value::KIND_NOT_SET: return {};
  }

  Value::List list;
  list.reserve(in.list().items_size());
  for (const plain::Value& item : in.list().items()) list.push_back(read(item));
  return list;
}

Value::Map read(const plain::Map& in) {
  Value::Map map;
  for (const auto& entry : in.entries()) map[entry.key()] = read(entry.value());
  return map;
}

}  // namespace fray::proto
