// Where the admin token comes from. No flag takes the token itself, since any user can read a command line.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace fray::cli {

/// From the file if there is one, or else from FRAY_ADMIN_TOKEN, without the white space around it.
/// Throws std::runtime_error for a file that cannot be read.
std::optional<std::string> read_admin_token(const std::optional<std::filesystem::path>& file);

/// 128 random bits, in hexadecimal.
std::string make_admin_token();

}  // namespace fray::cli
