// Answers the questions of the vector files with the shard's own code. docs/test-vectors.md gives their format.
#pragma once

#include <optional>
#include <sstream>
#include <string>

#include <fray/combat/acting.hpp>
#include <fray/combat/grid_terrain.hpp>

namespace fray::testing {

/// The words of a question, read in order. Throws std::runtime_error when they run out.
class Words {
 public:
  explicit Words(const std::string& line) : stream_(line) {}

  bool done() { return (stream_ >> std::ws).eof(); }
  std::string word();
  double number() { return std::stod(word()); }
  std::optional<double> number_or_none();
  bool flag() { return word() == "1"; }
  Millis time() { return Millis{std::stoll(word())}; }
  Vec3 point() { return {number(), number(), number()}; }
  Pose pose() { return {point(), number()}; }
  std::string bytes();

 private:
  std::istringstream stream_;
};

/// It keeps the map, the clips and the gesture that earlier lines have set.
class Oracle {
 public:
  /// Empty for a line that only sets something.
  std::string answer(const std::string& question);

 private:
  std::string set_up(const std::string& name, Words& in);
  std::string about_terrain(const std::string& name, Words& in) const;
  std::string jump(Words& in) const;
  std::string own_move(const std::string& name, Words& in) const;
  std::string knock(const std::string& name, Words& in) const;
  std::string skill(Words& in);
  std::string cue(Words& in) const;
  std::string trace(const std::optional<Motion>& curve) const;

  std::optional<GridTerrain> terrain_;
  Rules rules_;
  Archetype archetype_;
  std::optional<Gesture> gesture_;
};

}  // namespace fray::testing
