// Gathers what is wrong with a game, so that loading can go on and report it all at once.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/content/game.hpp>

namespace fray::content {

class Problems {
 public:
  /// While one lasts, values that are read more than once report each of their problems once.
  class Rereading {
   public:
    explicit Rereading(Problems& problems) : problems_(problems) { problems_.rereading_ = this; }
    Rereading(const Rereading&) = delete;
    Rereading& operator=(const Rereading&) = delete;
    ~Rereading() { problems_.rereading_ = nullptr; }

    /// Ends each new problem, to tell which reading found it.
    std::string suffix;

   private:
    friend class Problems;

    Problems& problems_;
    std::set<std::pair<int, std::string>> seen_;
  };

  /// Control characters and invalid UTF-8 are escaped, so that a problem is always one short line of plain text.
  /// Throws ContentError once there are more than anyone could read.
  void add(std::string_view file, int line, std::string_view message);

  /// Whether `subject` is new, for a mistake that many rows repeat. A repeat is not to be added, but counts.
  bool first_about(const std::string& subject);

  /// ` (did you mean "x"?)` or nothing. A search reads every known name, so after a fixed amount of work there are
  /// no more: a large game with every reference wrong is still refused quickly.
  std::string suggest(std::string_view word, std::span<const std::string_view> known) const;

  std::size_t count() const { return found_.size() + repeats_; }
  /// Throws ContentError if there are any.
  void raise() const;

 private:
  std::vector<Problem> found_;
  std::set<std::string> subjects_;
  std::size_t repeats_ = 0;
  Rereading* rereading_ = nullptr;
  mutable std::size_t compared_ = 0;
};

/// One short line of plain text, with control characters and invalid UTF-8 escaped.
std::string printable(std::string_view whole);

/// The start of a text that may be too long for a message.
std::string shortened(std::string_view text);

/// The name that a suggestion for `word` would offer; empty if none is near.
std::string_view meant(std::string_view word, std::span<const std::string_view> known);

}  // namespace fray::content
