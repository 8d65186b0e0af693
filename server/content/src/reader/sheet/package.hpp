// The zip archive of XML parts that a workbook is. No other file includes libzip.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "reader/sheet/allowance.hpp"

struct zip;

namespace fray::content {

/// Everything here throws SheetFault.
class Package {
 public:
  struct Link {
    std::string id;
    /// The last word of its type: "worksheet".
    std::string type;
    std::string part;
  };

  Package(const std::filesystem::path& file, Allowance& allowance);

  pugi::xml_document read(const std::string& part) const;
  /// The parts that `part` refers to; for "", those of the package itself.
  std::vector<Link> links(const std::string& part) const;

 private:
  std::string unpack(const std::string& part) const;

  std::unique_ptr<zip, void (*)(zip*)> archive_;
  Allowance* allowance_;
};

SheetFault damaged(std::string_view why);

/// Writers choose their own namespace prefixes, so these go by the name after any prefix.
std::string_view local_name(std::string_view name);
pugi::xml_node child(pugi::xml_node parent, std::string_view name);
std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name);

}  // namespace fray::content
