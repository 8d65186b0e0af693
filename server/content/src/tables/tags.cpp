#include "tables/tags.hpp"

#include <fmt/core.h>

namespace fray::content {
namespace {

bool is_built_in(Tag tag) {
  return tag <= kDamage;
}

std::optional<Tag> enter(const std::string& name, const Field& field, Loading& loading) {
  if (const auto known = loading.tags.find(name)) return *known;

  if (loading.rules.tags.size() == kMaxTags) {
    if (loading.problems.first_about("too many tags")) {
      field.error(fmt::format("takes the game past the limit of {} tags, schools and groups", kMaxTags));
    }
    loading.tags.mark_incomplete();
    return std::nullopt;
  }
  loading.tags.add(name);
  loading.rules.tags.push_back(name);
  return loading.rules.tags.size() - 1;
}

std::optional<Tag> read_tag(const Field& field, Loading& loading) {
  if (loading.tags_listed) return field.reference(loading.tags);

  const auto name = field.name();
  return name ? enter(*name, field, loading) : std::nullopt;
}

std::optional<Tag> read_own_tag(const Field& field, Loading& loading) {
  const auto tag = read_tag(field, loading);
  if (tag) loading.tags_had.set(*tag);
  if (field && !tag && !loading.tags_listed) loading.tags.mark_incomplete();
  return tag;
}

/// The items of a list of tags. If some cannot be read, any tag might be among them.
std::vector<Field> declaring_items(const Field& list, Loading& loading) {
  const std::size_t problems = loading.problems.count();
  auto items = list.list(kMaxItems);
  if (!loading.tags_listed && (list.spoilt() || loading.problems.count() > problems)) loading.tags.mark_incomplete();
  return items;
}

void check_had(Tag tag, const Field& field, const Loading& loading) {
  const bool all_known = loading.tags.complete() && loading.skills.complete() && loading.effects.complete();
  if (loading.tags_had[tag] || !all_known) return;

  std::vector<std::string_view> had;
  for (Tag each = 0; each < loading.rules.tags.size(); ++each) {
    if (loading.tags_had[each]) had.emplace_back(loading.rules.tags[each]);
  }
  const std::string& name = loading.rules.tags[tag];
  field.error(fmt::format(R"(no skill or effect has the tag "{}"{})", name, loading.problems.suggest(name, had)));
}

}  // namespace

void declare_tags(const Field& list, Loading& loading) {
  for (const auto& built_in : loading.rules.tags) {
    loading.tags_had.set(loading.tags.current().size());
    loading.tags.add(built_in);
  }

  for (const Field& item : declaring_items(list, loading)) {
    if (!read_tag(item, loading)) loading.tags.mark_incomplete();
  }
  loading.tags_listed = static_cast<bool>(list);
}

Tag declare_school_tag(const Field& row, const std::vector<std::string>& formerly, Loading& loading) {
  const auto tag = enter(row.key(), row, loading);
  if (!tag) return kDamage;
  if (is_built_in(*tag)) row.error("is a built-in tag, so a school cannot have that key");

  loading.tags_had.set(*tag);
  for (const auto& key : formerly) {
    if (!loading.tags.find(key)) loading.tags.add_former(key, static_cast<std::uint32_t>(*tag));
  }
  return *tag;
}

std::optional<Tag> read_group(const Field& field, Loading& loading, Tags& tags) {
  // A group that is merely called "stun" must not stun.
  const auto group = read_own_tag(field, loading);
  if (group && !is_built_in(*group)) tags.set(*group);
  return group;
}

Tags read_own_tags(const Field& field, Loading& loading) {
  Tags tags;
  for (const Field& item : declaring_items(field, loading)) {
    if (const auto tag = read_own_tag(item, loading)) tags.set(*tag);
  }
  return tags;
}

Tags read_picked_tags(const Field& field, Loading& loading) {
  Tags tags;
  for (const Field& item : field.list(kMaxItems)) {
    const auto tag = read_tag(item, loading);
    if (!tag) continue;

    tags.set(*tag);
    if (loading.tags_listed || loading.tags_had[*tag]) continue;
    loading.last_checks.emplace_back(
        [tag, place = item.holding(nullptr), &loading] { check_had(*tag, place, loading); });
  }
  return tags;
}

}  // namespace fray::content
