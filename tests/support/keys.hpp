// Keys and certificates, made for one test by the openssl program.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "support/temp_folder.hpp"

namespace fray::testing {

inline void openssl(const TempFolder& folder, const std::string& arguments) {
  const std::string command = "cd '" + folder.path().string() + "' && openssl " + arguments + " 2>/dev/null";
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);  // NOLINT
}

/// It signs itself, for 127.0.0.1 unless `names` says otherwise.
struct Certificate {
  explicit Certificate(const std::string& names = "IP:127.0.0.1") { make(names); }

  void make(const std::string& names) const {
    openssl(folder,
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test "
            "-keyout key.pem -out cert.pem -addext subjectAltName=" +
                names);
  }

  TempFolder folder;
  std::filesystem::path file = folder.path() / "cert.pem";
  std::filesystem::path key = folder.path() / "key.pem";
};

}  // namespace fray::testing
