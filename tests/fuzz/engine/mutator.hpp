// Changes an input in ways that keep its shape, which changing bytes at random seldom does.
#pragma once

#include <cstddef>
#include <random>
#include <string>

#include "fields.hpp"
#include "target.hpp"

namespace fray::fuzz {

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  std::string mutate(std::string input, Form form);

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  const auto& any_of(const auto& choices) { return choices[below(choices.size())]; }

  /// Gives one of the text's numbers an awkward value.
  std::string with_odd_number(std::string text);
  /// Drops, repeats or moves one line.
  std::string with_odd_line(std::string text);

  /// Looks inside messages and zlib streams.
  std::string mutate_message(std::string bytes);
  void mutate_value(Field& field);
  Field new_field(int depth);

  std::minstd_rand random_;
};

}  // namespace fray::fuzz
