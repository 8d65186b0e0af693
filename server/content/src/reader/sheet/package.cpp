#include "reader/sheet/package.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>
#include <zip.h>

namespace fray::content {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMaxFileMebibytes = 32;
constexpr std::uint64_t kMaxPartMebibytes = 32;
constexpr std::ptrdiff_t kMaxTags = 4'000'000;

zip* open_archive(const fs::path& file) {
  std::error_code error;
  const auto size = fs::file_size(file, error);
  if (error) throw SheetFault("cannot be read: " + error.message());
  if (size > kMaxFileMebibytes << 20) {
    throw SheetFault(fmt::format("is larger than the limit of {} MiB", kMaxFileMebibytes));
  }
  if (zip* archive = zip_open(file.c_str(), ZIP_RDONLY, nullptr)) return archive;

  std::string start(4, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw SheetFault("cannot be read");
  stream.read(start.data(), std::ssize(start));
  if (start == "\xd0\xcf\x11\xe0") {
    throw SheetFault("has a password, or is in the old .xls format: save it as .xlsx with no password");
  }
  throw damaged("it is not a whole zip archive");
}

}  // namespace

SheetFault damaged(std::string_view why) {
  return SheetFault(fmt::format("is damaged, or is not an xlsx workbook: {}", why));
}

Package::Package(const fs::path& file, Allowance& allowance)
    : archive_(open_archive(file), zip_discard), allowance_(&allowance) {}

std::string Package::unpack(const std::string& part) const {
  zip_stat_t entry;
  if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &entry) != 0) throw damaged("it has no " + shortened(part));
  if (entry.size > kMaxPartMebibytes << 20) {
    throw SheetFault(fmt::format("unpacks to more than the limit of {} MiB for one part", kMaxPartMebibytes));
  }
  allowance_->spend_xml(entry.size);

  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file{zip_fopen_index(archive_.get(), entry.index, 0),
                                                               zip_fclose};
  if (!file) throw damaged(zip_strerror(archive_.get()));

  // The stated size may be a lie. Reading on at the end finds that out, and has libzip compare the checksum.
  std::string bytes(entry.size, '\0');
  char beyond = 0;
  if (zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) ||
      zip_fread(file.get(), &beyond, 1) != 0) {
    throw damaged(shortened(part) + " does not unpack to what the archive says");
  }
  return bytes;
}

pugi::xml_document Package::read(const std::string& part) const {
  const std::string bytes = unpack(part);
  if (std::ranges::count(bytes, '<') > kMaxTags) {
    throw SheetFault(fmt::format("has more XML tags than the limit of {} for one part", kMaxTags));
  }

  pugi::xml_document document;
  const auto result =
      document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (!result) throw damaged(fmt::format("{}: {}", shortened(part), result.description()));
  return document;
}

std::vector<Package::Link> Package::links(const std::string& part) const {
  const fs::path folder = fs::path{part}.parent_path();
  const auto document = read((folder / "_rels" / fs::path{part}.filename()).generic_string() + ".rels");

  std::vector<Link> result;
  for (const auto node : children(document.document_element(), "Relationship")) {
    const std::string_view type = node.attribute("Type").value();
    const fs::path target = (folder / node.attribute("Target").value()).lexically_normal();
    result.push_back({.id = node.attribute("Id").value(),
                      .type = std::string{type.substr(type.rfind('/') + 1)},
                      .part = target.relative_path().generic_string()});
  }
  return result;
}

std::string_view local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return local_name(node.name()) == name; });
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> result;
  for (const auto node : parent) {
    if (local_name(node.name()) == name) result.push_back(node);
  }
  return result;
}

}  // namespace fray::content
