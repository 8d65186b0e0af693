// The keys that a reference may name.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fray::content {

class Keys {
 public:
  /// `noun` is what a message calls one of them: "effect".
  explicit Keys(std::string noun) : noun_(std::move(noun)) {}
  Keys(const Keys&) = delete;
  Keys& operator=(const Keys&) = delete;

  /// Numbers the keys from 0, as they come. Each must be new.
  void add(const std::string& key);
  void add_former(const std::string& key, std::uint32_t index);

  /// Some keys are unknown because of a problem already reported, so a reference that finds nothing is not another.
  void mark_incomplete() { complete_ = false; }
  /// Where keys that are not found may be. It ends the message about each.
  void set_hint(std::string words) { hint_ = std::move(words); }

  std::optional<std::uint32_t> find(std::string_view key) const {
    const auto found = indexes_.find(key);
    return found == indexes_.end() ? std::nullopt : std::optional{found->second};
  }
  /// The same, or else the one key that differs only in letter case, spaces, hyphens and underscores.
  std::optional<std::uint32_t> find_loosely(std::string_view key) const;

  const std::string& noun() const { return noun_; }
  const std::string& hint() const { return hint_; }
  bool complete() const { return complete_; }
  /// By index, without former keys.
  const std::vector<std::string_view>& current() const { return current_; }

 private:
  std::string noun_;
  std::string hint_;
  std::map<std::string, std::uint32_t, std::less<>> indexes_;
  /// None where two rows share a word.
  std::map<std::string, std::optional<std::uint32_t>> by_bare_word_;
  std::vector<std::string_view> current_;
  bool complete_ = true;
};

/// Keys whose indexes are ids of one type.
template <class Id>
class Names : public Keys {
 public:
  using Keys::Keys;
};

}  // namespace fray::content
