#include "reader/field.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <fmt/core.h>

#include "reader/problems.hpp"
#include "reader/source.hpp"
#include "reader/spelling.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxNameBytes = 128;
constexpr std::string_view kNameRule = "a name of 1 to 128 bytes, with no control character and no space at either end";

constexpr std::string_view kSheetTable = "a table (a column for each part, headed like.this, or { part = 1 })";

bool is_name(std::string_view text) {
  if (text.empty() || text.size() > kMaxNameBytes || text.front() == ' ' || text.back() == ' ') return false;
  return std::ranges::none_of(text, [](unsigned char byte) { return byte < 0x20 || byte == 0x7f; });
}

std::string shown(const Value& value) {
  if (value.in_sheet() && !value.text.empty()) return fmt::format("\"{}\"", shortened(value.text));

  switch (value.kind) {
    case Value::Kind::flag: return value.flag ? "true" : "false";
    case Value::Kind::number: return value.text.empty() ? fmt::format("{}", value.number) : value.text;
    case Value::Kind::text: return fmt::format("\"{}\"", shortened(value.text));
    case Value::Kind::date: return "a date or a time of day";
    case Value::Kind::list: return fmt::format("a list of {}", value.items.size());
    case Value::Kind::table:
    case Value::Kind::spoilt: break;
  }
  return "a table";
}

std::string joined(std::span<const std::string_view> words) {
  std::string text;
  for (const auto word : words) text += fmt::format("{}{}", text.empty() ? "" : ", ", word);
  return text;
}

/// In a sheet, letter case and spaces do not matter.
std::optional<std::uint32_t> position(std::string_view word, std::span<const std::string_view> words, bool in_sheet) {
  auto found = std::ranges::find(words, word);
  if (found == words.end() && in_sheet) found = std::ranges::find(words, bare_word(word), bare_word);
  return found == words.end() ? std::nullopt : std::optional{static_cast<std::uint32_t>(found - words.begin())};
}

/// What to say of a field whose name is near none of the `known`. `column` is whether it has one of a sheet to itself.
std::string far_from_all(std::string_view key, std::span<const std::string_view> known, bool column) {
  static constexpr auto kHealth = std::to_array<std::string_view>({"max_health"});
  if (std::ranges::count(known, std::string_view{"attributes"}) > 0 && !meant(key, kHealth).empty()) {
    return R"(unknown field (did you mean "attributes.max_health"?))";
  }
  return fmt::format("unknown field (the fields are {}){}", joined(known),
                     column ? ": if the column is for comments, start its header with #" : "");
}

}  // namespace

Field::Field(Problems& problems, const Source& source, const Value* root)
    : problems_(&problems), source_(&source), value_(root) {}

Field Field::unreadable(Problems& problems, const Source& source) {
  Field field{problems, source, nullptr};
  field.spoilt_ = true;
  return field;
}

Field Field::member(std::string_view key, const Value* value) const {
  const bool spoilt = value != nullptr && value->kind == Value::Kind::spoilt;
  Field field{*problems_, *source_, spoilt ? nullptr : value};
  field.spoilt_ = spoilt;
  field.path_ = path_.empty() ? shortened(key) : path_ + '.' + shortened(key);
  field.key_ = key;
  field.line_ = value != nullptr ? value->line : line_;
  field.column_ = value != nullptr ? value->column : 0;
  return field;
}

Field Field::item(std::size_t number, const Value& value) const {
  Field field = member({}, &value);
  field.path_ = fmt::format("{}[{}]", path_, number);
  return field;
}

bool Field::is(Value::Kind kind) const {
  if (value_ == nullptr) return false;
  return value_->kind == kind || (kind == Value::Kind::list && !value_->text.empty() && !value_->items.empty());
}

bool Field::is_percentage() const {
  return has_text() && trimmed(value_->text).ends_with('%');
}

Field Field::peek(std::string_view name) const {
  if (!is(Value::Kind::table)) return member(name, nullptr);

  const auto named = [&](const Value& each) { return position(each.key, {&name, 1}, in_sheet()).has_value(); };
  const auto found = std::ranges::find_if(value_->items, named);
  return member(name, found == value_->items.end() ? nullptr : &*found);
}

Field Field::holding(const Value* value) const {
  Field field = *this;
  field.value_ = value;
  return field;
}

bool Field::has_text() const {
  return is(Value::Kind::text) || (in_sheet() && !value_->text.empty());
}

bool Field::has_members() const {
  if (!in_sheet() || !is(Value::Kind::list)) return is(Value::Kind::table);
  return !value_->items.empty() && !value_->items.front().key.empty();
}

void Field::error(std::string_view message) const {
  if (spoilt_) return;
  source_->report(*problems_, line_, column_, fmt::format("{}{}{}", path_, path_.empty() ? "" : ": ", message));
}

void Field::forbid(std::string_view when) const {
  if (*this) error(fmt::format("has no effect {}", when));
}

const Field& Field::require(std::string_view when) const {
  if (!*this) error(fmt::format("is required{}{}", when.empty() ? "" : " ", when));
  return *this;
}

std::nullopt_t Field::refuse(std::string_view what) const {
  if (value_ != nullptr) error(fmt::format("must be {}, not {}", what, shown(*value_)));
  return std::nullopt;
}

bool Field::expect(Value::Kind kind, std::string_view what) const {
  if (!is(kind)) refuse(what);
  return is(kind);
}

std::optional<bool> Field::flag() const {
  if (in_sheet() && (value_->text == "0" || value_->text == "1")) return value_->text == "1";
  if (!is(Value::Kind::flag)) return refuse("true or false");
  return value_->flag;
}

std::optional<std::string> Field::text() const {
  if (!has_text() || value_->text.empty()) return refuse(in_sheet() ? "some text" : "some text in quotes");
  return value_->text;
}

std::optional<std::string> Field::name() const {
  if (value_ == nullptr || !is_name(value_->text)) return refuse(has_text() ? kNameRule : "a name");
  return value_->text;
}

std::optional<std::uint32_t> Field::position_in(std::span<const std::string_view> words) const {
  if (!has_text()) return refuse("one of " + joined(words));
  if (const auto found = position(value_->text, words, in_sheet())) return found;

  error(fmt::format("must be one of {}, not {}{}", joined(words), shown(*value_),
                    problems_->suggest(value_->text, words)));
  return std::nullopt;
}

std::optional<std::uint32_t> Field::look_up(const std::optional<std::string>& key, const Keys& keys) const {
  if (!key) return std::nullopt;

  const auto index = keys.find(*key);
  if (!index && keys.complete()) {
    error(fmt::format("there is no {} \"{}\"{}{}", keys.noun(), *key, problems_->suggest(*key, keys.current()),
                      keys.hint()));
  }
  return index;
}

std::optional<std::uint32_t> Field::look_up_key(const Keys& keys) const {
  const auto index = in_sheet() ? keys.find_loosely(key_) : std::nullopt;
  return index ? index : look_up(key_, keys);
}

/// What a sheet did not take for a list: one item alone, or numbered columns with a gap.
std::vector<Field> Field::sheet_list() const {
  const auto& members = value_->items;
  if (members.empty() || !std::ranges::all_of(members, all_digits, &Value::key)) return {item(1, *value_)};

  std::size_t next = 0;
  while (next + 1 < members.size() && members[next].key == std::to_string(next + 1)) ++next;
  member(members[next].key, &members[next])
      .error(fmt::format("stands where item {} should: a list's items are numbered from 1, with no gap", next + 1));
  return {};
}

std::vector<Field> Field::list(std::size_t max_items) const {
  if (in_sheet() && !is(Value::Kind::list)) return sheet_list();
  if (!expect(Value::Kind::list, "a list")) return {};
  if (value_->items.size() > max_items) {
    refuse(fmt::format("a list of at most {}", max_items));
    return {};
  }

  std::vector<Field> items;
  items.reserve(value_->items.size());
  for (const Value& value : value_->items) items.push_back(item(items.size() + 1, value));
  return items;
}

std::vector<Field> Field::entries() const {
  return entries(false);
}

std::vector<Field> Field::sorted_entries() const {
  return entries(true);
}

std::vector<Field> Field::entries(bool sorted) const {
  if (!has_members()) {
    refuse(in_sheet() ? kSheetTable : "a table");
    return {};
  }

  std::vector<const Value*> values;
  values.reserve(value_->items.size());
  for (const Value& value : value_->items) values.push_back(&value);
  if (sorted) std::ranges::sort(values, {}, &Value::key);

  std::vector<Field> fields;
  for (const Value* value : values) {
    Field field = member(value->key, value);
    if (is_name(value->key) || field.spoilt_) {
      fields.push_back(std::move(field));
    } else {
      field.error(fmt::format("a key must be {}", kNameRule));
    }
  }
  return fields;
}

Record::Record(Field table, std::initializer_list<std::string_view> own, std::span<const std::string_view> shared)
    : table_(std::move(table)) {
  std::vector<std::string_view> known{own};
  known.insert(known.end(), shared.begin(), shared.end());
  fields_.reserve(known.size());

  if (table_ && !table_.expect(Value::Kind::table, table_.in_sheet() ? kSheetTable : "a table")) table_.spoilt_ = true;

  for (const auto name : known) {
    fields_.push_back(table_.member(name, nullptr));
    fields_.back().spoilt_ = table_.spoilt_;
  }
  if (!table_.is(Value::Kind::table)) return;

  for (const Value& value : table_.value_->items) {
    const Field field = table_.member(value.key, &value);
    const auto index = position(value.key, known, table_.in_sheet());
    if (!index) {
      refuse_unknown(field, known);
    } else if (Field& slot = fields_[*index]; slot.value_ != nullptr) {
      field.error("is given twice");
    } else {
      slot = table_.member(slot.key(), &value);
    }
  }
}

void Record::refuse_unknown(const Field& field, std::span<const std::string_view> known) {
  const auto slot = std::ranges::find(fields_, meant(field.key(), known), &Field::key);
  if (slot != fields_.end()) slot->spoilt_ = slot->value_ == nullptr;

  const bool own_column = field.column_ > 0 && table_.column_ == 0;
  const std::string message = slot == fields_.end() ? far_from_all(field.key(), known, own_column)
                                                    : fmt::format("unknown field (did you mean \"{}\"?)", slot->key());
  // A misspelt header is one mistake, however many rows are under it.
  const auto column = [&] {
    return fmt::format("{} {} {} {}", field.source_->described(), field.column_, field.key(), message);
  };
  if (!field.in_sheet() || field.problems_->first_about(column())) field.error(message);
}

const Field& Record::operator[](std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &Field::key);
  if (found == fields_.end()) throw std::logic_error(fmt::format("the field {} was not declared", name));
  return *found;
}

}  // namespace fray::content
