#include "config/setting.hpp"

#include <algorithm>
#include <cctype>

namespace fray::cli {

std::string Setting::flag() const {
  return name == "game" ? "GAME" : "--" + name;
}

std::string Setting::key() const {
  std::string text = name;
  std::ranges::replace(text, '-', '_');
  return text;
}

std::string Setting::variable() const {
  std::string text = key();
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return "FRAY_" + text;
}

}  // namespace fray::cli
