#include "reader/names.hpp"

#include "reader/spelling.hpp"

namespace fray::content {

void Keys::add(const std::string& key) {
  const auto index = static_cast<std::uint32_t>(current_.size());
  add_former(key, index);
  current_.emplace_back(indexes_.find(key)->first);
}

void Keys::add_former(const std::string& key, std::uint32_t index) {
  indexes_.emplace(key, index);

  auto& owner = by_bare_word_.emplace(bare_word(key), index).first->second;
  if (owner != index) owner.reset();
}

std::optional<std::uint32_t> Keys::find_loosely(std::string_view key) const {
  if (const auto exact = find(key)) return exact;

  const auto found = by_bare_word_.find(bare_word(key));
  return found == by_bare_word_.end() ? std::nullopt : found->second;
}

}  // namespace fray::content
