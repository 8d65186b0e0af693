#include "reader/field.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "reader/problems.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxNameBytes = 128;
constexpr std::string_view kNameRule = "a name of 1 to 128 bytes, with no control character and no space at either end";

bool is_name(std::string_view text) {
  if (text.empty() || text.size() > kMaxNameBytes || text.front() == ' ' || text.back() == ' ') return false;
  return std::ranges::none_of(text, [](unsigned char byte) { return byte < 0x20 || byte == 0x7f; });
}

std::string shown(const Value& value) {
  switch (value.kind) {
    case Value::Kind::flag: return value.flag ? "true" : "false";
    case Value::Kind::number: return value.text.empty() ? fmt::format("{}", value.number) : value.text;
    case Value::Kind::text: return fmt::format("\"{}\"", shortened(value.text));
    case Value::Kind::date: return "a date or a time of day";
    case Value::Kind::list: return fmt::format("a list of {}", value.items.size());
    case Value::Kind::table: break;
  }
  return "a table";
}

std::string joined(std::span<const std::string_view> words) {
  std::string text;
  for (const auto word : words) text += fmt::format("{}{}", text.empty() ? "" : ", ", word);
  return text;
}

}  // namespace

Field::Field(Problems& problems, std::string_view file, const Value* root)
    : problems_(&problems), file_(file), value_(root) {}

Field Field::unreadable(Problems& problems, std::string_view file) {
  Field field{problems, file, nullptr};
  field.spoilt_ = true;
  return field;
}

Field Field::member(std::string_view key, const Value* value) const {
  Field field{*problems_, file_, value};
  field.path_ = path_.empty() ? shortened(key) : path_ + '.' + shortened(key);
  field.key_ = key;
  field.line_ = value != nullptr ? value->line : line_;
  return field;
}

void Field::error(std::string_view message) const {
  if (spoilt_) return;
  problems_->add(file_, line_, fmt::format("{}{}{}", path_, path_.empty() ? "" : ": ", message));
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
  if (!is(Value::Kind::flag)) return refuse("true or false");
  return value_->flag;
}

std::optional<std::string> Field::text() const {
  if (!is(Value::Kind::text) || value_->text.empty()) return refuse("some text in quotes");
  return value_->text;
}

std::optional<std::string> Field::name() const {
  if (value_ == nullptr || !is_name(value_->text)) return refuse(is(Value::Kind::text) ? kNameRule : "a name");
  return value_->text;
}

std::optional<std::uint32_t> Field::position_in(std::span<const std::string_view> words) const {
  if (!is(Value::Kind::text)) return refuse("one of " + joined(words));

  const auto found = std::ranges::find(words, value_->text);
  if (found != words.end()) return static_cast<std::uint32_t>(found - words.begin());

  error(fmt::format("must be one of {}, not {}{}", joined(words), shown(*value_),
                    problems_->suggest(value_->text, words)));
  return std::nullopt;
}

std::optional<std::uint32_t> Field::look_up(const std::optional<std::string>& key, const Keys& keys) const {
  if (!key) return std::nullopt;

  const auto index = keys.find(*key);
  if (!index && keys.complete()) {
    error(fmt::format("there is no {} \"{}\"{}", keys.noun(), *key, problems_->suggest(*key, keys.current())));
  }
  return index;
}

std::vector<Field> Field::list(std::size_t max_items) const {
  if (!expect(Value::Kind::list, "a list")) return {};
  if (value_->items.size() > max_items) {
    refuse(fmt::format("a list of at most {}", max_items));
    return {};
  }

  std::vector<Field> items;
  for (const Value& value : value_->items) {
    items.push_back(member({}, &value));
    items.back().path_ = fmt::format("{}[{}]", path_, items.size());
  }
  return items;
}

std::vector<Field> Field::entries() const {
  return entries(false);
}

std::vector<Field> Field::sorted_entries() const {
  return entries(true);
}

std::vector<Field> Field::entries(bool sorted) const {
  if (!expect(Value::Kind::table, "a table")) return {};

  std::vector<const Value*> values;
  for (const Value& value : value_->items) values.push_back(&value);
  if (sorted) std::ranges::sort(values, {}, &Value::key);

  std::vector<Field> fields;
  for (const Value* value : values) {
    Field field = member(value->key, value);
    if (is_name(value->key)) {
      fields.push_back(std::move(field));
    } else {
      field.error(fmt::format("a key must be {}", kNameRule));
    }
  }
  return fields;
}

Record::Record(Field table, std::initializer_list<std::string_view> known) : table_(std::move(table)) {
  if (table_ && !table_.expect(Value::Kind::table, "a table")) table_.spoilt_ = true;

  for (const auto name : known) {
    fields_.push_back(table_.member(name, nullptr));
    fields_.back().spoilt_ = table_.spoilt_;
  }
  if (!table_.is(Value::Kind::table)) return;

  for (const Value& value : table_.value_->items) {
    Field field = table_.member(value.key, &value);
    if (const auto slot = std::ranges::find(fields_, value.key, &Field::key); slot != fields_.end()) {
      *slot = std::move(field);
      continue;
    }

    const auto slot = std::ranges::find(fields_, meant(value.key, known), &Field::key);
    if (slot == fields_.end()) {
      field.error(fmt::format("unknown field (the fields are {})", joined(known)));
    } else {
      field.error(fmt::format("unknown field (did you mean \"{}\"?)", slot->key()));
      slot->spoilt_ = slot->value_ == nullptr;
    }
  }
}

const Field& Record::operator[](std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &Field::key);
  if (found == fields_.end()) throw std::logic_error(fmt::format("the field {} was not declared", name));
  return *found;
}

}  // namespace fray::content
