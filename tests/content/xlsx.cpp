#include "xlsx.hpp"

#include <map>
#include <stdexcept>

#include <zip.h>

namespace fray::testing {
namespace {

constexpr const char* kStyles = R"(<styleSheet><numFmts>
  <numFmt numFmtId="164" formatCode="d\-mmm"/>
  <numFmt numFmtId="165" formatCode="0.0&quot;s&quot;"/>
  <numFmt numFmtId="166" formatCode="[Red]0.0%_);\-0.0%"/>
</numFmts><cellXfs>
  <xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/>
</cellXfs></styleSheet>)";

std::string link(const std::string& id, const std::string& type, const std::string& target) {
  return "<Relationship Id='" + id + "' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/" +
         type + "' Target='" + target + "'/>";
}

void write_zip(const std::filesystem::path& file, const std::map<std::string, std::string>& parts) {
  zip_t* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  if (archive == nullptr) throw std::runtime_error("cannot create " + file.string());

  for (const auto& [name, bytes] : parts) {
    const auto index =
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 1);
  }
  if (zip_close(archive) != 0) throw std::runtime_error("cannot write " + file.string());
}

}  // namespace

void Xlsx::save(const std::filesystem::path& file) const {
  std::map<std::string, std::string> parts;
  std::string links = link("st", "styles", "styles.xml") + link("ss", "sharedStrings", "/xl/sharedStrings.xml");
  std::string listed;
  for (const auto& [name, xml] : sheets) {
    const std::string id = std::to_string(parts.size());
    parts["xl/worksheets/" + id] = "<worksheet>" + xml + "</worksheet>";
    links += link(id, "worksheet", "worksheets/" + id);
    listed += "<x:sheet name='" + name + "' r:id='" + id + "'/>";
  }

  std::string shared;
  for (const auto& each : strings) shared += "<si>" + each + "</si>";

  parts["_rels/.rels"] = "<Relationships>" + link("a", "officeDocument", "xl/workbook.xml") + "</Relationships>";
  parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";
  parts["xl/workbook.xml"] = "<x:workbook><x:sheets>" + listed + "</x:sheets>" + settings + "</x:workbook>";
  parts["xl/sharedStrings.xml"] = "<sst>" + shared + "</sst>";
  parts["xl/styles.xml"] = kStyles;
  write_zip(file, parts);
}

std::string sheet_data(const std::vector<std::vector<std::string>>& rows) {
  std::string xml = "<sheetData>";
  for (const auto& row : rows) {
    xml += "<row>";
    for (const auto& cell : row)
      xml += cell.starts_with("<c") ? cell : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>";
    xml += "</row>";
  }
  return xml + "</sheetData>";
}

std::string number_cell(const std::string& digits, XlsxStyle style) {
  return std::string{"<c s='"} + static_cast<char>(style) + "'><v>" + digits + "</v></c>";
}

}  // namespace fray::testing
