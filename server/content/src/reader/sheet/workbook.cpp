#include "reader/sheet/workbook.hpp"

#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "reader/spelling.hpp"
#include "reader/unicode.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxSheets = 256;

template <class Number, class... Base>
std::optional<Number> parsed(std::string_view text, Base... base) {
  Number number{};
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return fault == std::errc{} && end == text.data() + text.size() ? std::optional{number} : std::nullopt;
}

/// A control character, or the underscore that would start such an escape, is written like _x000D_.
std::string unescaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool escape = text.starts_with("_x00") && text.size() >= 7 && text[6] == '_';
    const unsigned code = escape ? parsed<unsigned>(text.substr(4, 2), 16).value_or(0) : 0;
    const bool ascii = code > 0 && code < 0x80;
    result += ascii ? static_cast<char>(code) : text.front();
    text.remove_prefix(ascii ? 7 : 1);
  }
  return result;
}

std::string clean(std::string_view text) {
  if (utf8_length(text) < text.size()) throw damaged("it has text that is not UTF-8");
  return std::string{trimmed(unescaped(text))};
}

/// A plain or a rich string, without its phonetic guide.
std::string read_string(pugi::xml_node node) {
  std::string text = child(node, "t").text().get();
  for (const auto run : children(node, "r")) text += child(run, "t").text().get();
  return clean(text);
}

std::vector<NumberFormat> read_formats(pugi::xml_node styles) {
  std::map<unsigned, NumberFormat> custom;
  for (const auto node : children(child(styles, "numFmts"), "numFmt")) {
    custom[node.attribute("numFmtId").as_uint()] = custom_format(node.attribute("formatCode").value());
  }

  std::vector<NumberFormat> formats;
  for (const auto node : children(child(styles, "cellXfs"), "xf")) {
    const unsigned id = node.attribute("numFmtId").as_uint();
    formats.push_back(custom.contains(id) ? custom.at(id) : built_in_format(id));
  }
  return formats;
}

struct Address {
  int row = 0;
  int column = 0;
};

Address checked(Address address) {
  if (address.row < 1 || address.row > kMaxSheetRows || address.column < 1 || address.column > kMaxSheetColumns) {
    throw damaged("it has a cell outside the sheet");
  }
  return address;
}

/// "D7".
Address read_address(std::string_view text) {
  Address address;
  for (; !text.empty() && text[0] >= 'A' && text[0] <= 'Z' && address.column <= kMaxSheetColumns;
       text.remove_prefix(1)) {
    address.column = address.column * 26 + (text[0] - 'A' + 1);
  }
  address.row = parsed<int>(text).value_or(0);
  return checked(address);
}

void fill_merged(std::string_view range, Grid& grid, Allowance& allowance) {
  const Address first = read_address(range.substr(0, range.find(':')));
  const Address last = read_address(range.substr(range.find(':') + 1));
  if (last.row < first.row || last.column < first.column) throw damaged("it has a merged range that runs backwards");

  const auto top = grid.rows.find(first.row);
  Cell shown =
      top != grid.rows.end() && top->second.cells.contains(first.column) ? top->second.cells.at(first.column) : Cell{};
  shown.spans_columns = last.column > first.column;
  const auto height = static_cast<std::uint64_t>(last.row - first.row) + 1;
  allowance.spend_cells(height * (last.column - first.column + 1), shown.text.size());

  // The covered cells may still hold what they did before the merge, which nobody sees.
  for (int row = first.row; row <= last.row; ++row) {
    auto& cells = grid.rows[row].cells;
    cells.erase(cells.lower_bound(first.column), cells.upper_bound(last.column));
    for (int column = first.column; column <= last.column && !shown.text.empty(); ++column) cells[column] = shown;
    if (cells.empty()) grid.rows.erase(row);
  }
}

std::string part_of_type(const std::vector<Package::Link>& links, std::string_view type) {
  for (const auto& link : links) {
    if (link.type == type) return link.part;
  }
  return {};
}

std::vector<Workbook::Sheet> read_sheets(pugi::xml_node book, const std::vector<Package::Link>& links) {
  const auto nodes = children(child(book, "sheets"), "sheet");
  if (nodes.empty()) throw damaged("it has no sheets");
  if (nodes.size() > kMaxSheets) throw SheetFault(fmt::format("has more sheets than the limit of {}", kMaxSheets));

  std::map<std::string_view, const Package::Link*> by_id;
  for (const auto& link : links) by_id[link.id] = &link;

  std::vector<Workbook::Sheet> sheets;
  for (const auto node : nodes) {
    const auto id = node.find_attribute([](pugi::xml_attribute each) { return local_name(each.name()) == "id"; });
    const auto link = by_id.find(id.value());
    if (link == by_id.end() || link->second->type != "worksheet") continue;

    sheets.push_back({.name = clean(node.attribute("name").value()), .part = link->second->part});
    by_id.erase(link);
  }
  return sheets;
}

}  // namespace

Workbook::Workbook(const std::filesystem::path& file, Allowance& allowance)
    : package_(file, allowance), allowance_(&allowance) {
  const std::string main = part_of_type(package_.links(""), "officeDocument");
  if (main.empty()) throw damaged("it has no workbook part");

  const auto links = package_.links(main);
  const auto book = package_.read(main);
  sheets_ = read_sheets(book.document_element(), links);
  awaits_calculation_ = child(book.document_element(), "calcPr").attribute("fullCalcOnLoad").as_bool();

  if (const auto part = part_of_type(links, "sharedStrings"); !part.empty()) {
    const auto document = package_.read(part);
    for (const auto node : children(document.document_element(), "si")) strings_.push_back(read_string(node));
  }
  if (const auto part = part_of_type(links, "styles"); !part.empty()) {
    formats_ = read_formats(package_.read(part).document_element());
  }
}

Cell Workbook::read_cell(pugi::xml_node node) const {
  const std::string_view type = node.attribute("t").value();
  if (type == "inlineStr") return {read_string(child(node, "is"))};

  const std::string_view value = trimmed(child(node, "v").text().get());
  const bool no_result =
      value.empty() ? type != "str" || child(node, "v").empty() : value == "0" && awaits_calculation_;
  if (no_result && !child(node, "f").empty()) return {"=", Cell::Kind::uncomputed};
  if (value.empty()) return {};

  if (type == "str") return {clean(value)};
  if (type == "b") return {value == "1" || value == "true" ? "TRUE" : "FALSE"};
  if (type == "e") return {std::string{value}, Cell::Kind::error};
  if (type == "d") return {std::string{value}, Cell::Kind::date};
  if (type == "s") {
    const auto index = parsed<std::size_t>(value);
    if (!index || *index >= strings_.size()) throw damaged("a cell names a shared string that it does not have");
    return {strings_[*index]};
  }

  const auto number = parsed<double>(value);
  if (!number || !std::isfinite(*number)) return {std::string{value}, Cell::Kind::error};
  const unsigned style = node.attribute("s").as_uint();
  return (style < formats_.size() ? formats_[style] : NumberFormat{}).show(*number);
}

Grid Workbook::read(const Sheet& sheet) const {
  const auto document = package_.read(sheet.part);
  const auto top = document.document_element();

  // A row or a cell that gives no address follows the one before it.
  Grid grid;
  Address at;
  for (const auto row : children(child(top, "sheetData"), "row")) {
    at.row = checked({row.attribute("r").as_int(at.row + 1), 1}).row;
    at.column = 0;

    for (const auto node : children(row, "c")) {
      const auto address = node.attribute("r");
      at = address.empty() ? checked({at.row, at.column + 1}) : read_address(address.value());

      Cell cell = read_cell(node);
      if (cell.text.empty()) continue;
      allowance_->spend_cells(1, cell.text.size());
      grid.rows[at.row].cells[at.column] = std::move(cell);
    }
  }

  for (const auto merge : children(child(top, "mergeCells"), "mergeCell")) {
    fill_merged(merge.attribute("ref").value(), grid, *allowance_);
  }
  return grid;
}

}  // namespace fray::content
