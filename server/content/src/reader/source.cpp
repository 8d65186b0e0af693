#include "reader/source.hpp"

#include <fmt/core.h>

namespace fray::content {

void Source::report(Problems& problems, int line, int column, std::string_view message) const {
  std::string place = sheet.empty() ? "" : fmt::format("sheet \"{}\"", shortened(sheet));
  if (column > 0) place += fmt::format("{}cell {}{}", place.empty() ? "" : ", ", column_letters(column), line);
  problems.add(file, line, fmt::format("{}{}{}", place, place.empty() ? "" : ": ", message));
}

std::string Source::described() const {
  return sheet.empty() ? file : fmt::format("sheet \"{}\" of {}", shortened(sheet), file);
}

std::string column_letters(int column) {
  std::string letters;
  for (; column > 0; column = (column - 1) / 26) letters.insert(0, 1, static_cast<char>('A' + (column - 1) % 26));
  return letters;
}

}  // namespace fray::content
