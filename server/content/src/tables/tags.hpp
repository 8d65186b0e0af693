// Tags are numbered as they are first met, which goes by key. A typo is caught by game.toml's list if it has one, or
// else where a tag is picked that no row has.
#pragma once

#include "loading.hpp"

namespace fray::content {

/// Enters the built-in tags, and then those of game.toml's list.
void declare_tags(const Field& list, Loading& loading);
Tag declare_school_tag(const Field& row, const std::vector<std::string>& formerly, Loading& loading);

/// A row's `tags`.
Tags read_own_tags(const Field& field, Loading& loading);
/// A row's `group`, which is also added to its `tags`.
std::optional<Tag> read_group(const Field& field, Loading& loading, Tags& tags);

/// A list of tags by which something picks.
Tags read_picked_tags(const Field& field, Loading& loading);

}  // namespace fray::content
