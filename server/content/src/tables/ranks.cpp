#include "tables/ranks.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "reader/spelling.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxParts = 250'000;
constexpr std::size_t kMaxRankValues = 2'000'000;

using enum Value::Kind;

bool is_table(const Value& value) {
  return value.kind == table;
}

bool holds_tables(const Value& value) {
  return value.kind == list && !value.items.empty() && std::ranges::all_of(value.items, is_table);
}

/// A table keyed by positions, or a sheet's numbered columns.
bool is_numbered(const Value& value) {
  return !value.items.empty() && std::ranges::all_of(value.items, all_digits, &Value::key);
}

/// Whether `false` would be another value for it, rather than its removal. A sheet writes a flag as 0 or 1 too.
bool is_switch(const Value& value) {
  return value.kind == flag || (value.in_sheet() && (value.text == "0" || value.text == "1"));
}

/// A sheet may give a list's only item without its number.
Value as_list(Value item) {
  Value result{.kind = list, .line = item.line, .notation = item.notation, .key = std::exchange(item.key, {})};
  result.items.push_back(std::move(item));
  return result;
}

void number_items(Value& value) {
  if (value.kind != list) return;
  for (std::size_t index = 0; index < value.items.size(); ++index) value.items[index].key = std::to_string(index + 1);
}

void overlay(Value& under, Value over);

/// Members go by key, and a list's items by their number. `in_row` is false for what lies within a row's fields.
void overlay_members(Value& under, Value over, bool in_row) {
  number_items(under);
  number_items(over);

  const bool loosely = under.in_sheet() || over.in_sheet();
  const auto spelling = [&](const Value& value) { return loosely ? bare_word(value.key) : value.key; };
  std::map<std::string, std::size_t> positions;
  for (const Value& member : under.items) positions.emplace(spelling(member), positions.size());

  std::vector<Value> added;
  std::set<std::string> removed;
  for (Value& member : over.items) {
    const auto found = positions.find(spelling(member));
    const bool has_meaning = in_row && spelling(member) == "duration";
    if (found == positions.end()) {
      added.push_back(std::move(member));
    } else if (Value& old = under.items[found->second];
               member.kind == flag && !member.flag && !is_switch(old) && !has_meaning) {
      removed.insert(old.key);
    } else {
      overlay(old, std::move(member));
    }
  }

  // A number past a list's end leaves a gap, so the result is no list, and is refused as such.
  for (Value& member : added) {
    if (member.key != std::to_string(under.items.size() + 1)) under.kind = table;
    under.items.push_back(std::move(member));
  }
  std::erase_if(under.items, [&](const Value& member) { return removed.contains(member.key); });
}

void overlay(Value& under, Value over) {
  const auto lone_item = [](const Value& value) { return value.in_sheet() && is_table(value) && !is_numbered(value); };
  if (lone_item(under) && (holds_tables(over) || (is_numbered(over) && is_table(over.items.front())))) {
    under = as_list(std::move(under));
  }
  if (lone_item(over) && holds_tables(under)) over = as_list(std::move(over));

  const bool tables = is_table(under) && (is_table(over) || is_numbered(over));
  const bool lists =
      under.kind == list && ((holds_tables(under) && holds_tables(over)) || (is_table(over) && is_numbered(over)));
  if (tables || lists) {
    under.text.clear();
    overlay_members(under, std::move(over), false);
  } else {
    over.key = under.key;
    under = std::move(over);
  }
}

Value without_own_fields(Value row) {
  std::erase_if(row.items, [&](const Value& member) {
    const std::string name = row.in_sheet() ? bare_word(member.key) : member.key;
    return name == "formerly" || name == "ranks";
  });
  return row;
}

/// False if the rank cannot be read.
bool raise_rank(const Field& rank, Value& row, Loading& loading) {
  if (!rank.is(table)) {
    rank.error("must be a table of the fields that change at this rank");
    return false;
  }
  for (const auto* name : {"formerly", "ranks"}) rank.peek(name).forbid("inside a rank");

  if (loading.rank_values > kMaxRankValues || !admit_part(rank, loading)) return false;
  overlay_members(row, without_own_fields(*rank.value()), true);
  loading.rank_values += count_values(row);
  if (loading.rank_values <= kMaxRankValues) return true;

  rank.error(fmt::format("takes the game past the limit of {} values in all ranks", kMaxRankValues));
  return false;
}

}  // namespace

void for_each_rank(const Field& row, Loading& loading, const std::function<void(const Field&)>& read) {
  const auto ranks = row.peek("ranks").list(kMaxRanks - 1);
  if (ranks.empty()) {
    read(row);
    return;
  }

  Problems::Rereading rereading{loading.problems};
  read(row);

  Value whole = without_own_fields(*row.value());
  for (std::size_t index = 0; index < ranks.size(); ++index) {
    rereading.suffix.clear();
    if (!raise_rank(ranks[index], whole, loading)) return;

    rereading.suffix = fmt::format(" (at rank {})", index + 2);
    read(row.holding(&whole));
  }
}

void check_rank(const Field& field, std::uint32_t rank, std::string_view key, std::size_t ranks) {
  if (rank > ranks) field.error(fmt::format(R"("{}" has no rank {}: its last is {})", key, rank, ranks));
}

bool admit_part(const Field& field, Loading& loading) {
  if (++loading.parts == kMaxParts + 1) {
    field.error(fmt::format("takes the game past the limit of {} ranks, steps and triggers", kMaxParts));
  }
  return loading.parts <= kMaxParts;
}

}  // namespace fray::content
