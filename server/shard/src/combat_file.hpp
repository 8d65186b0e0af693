// Appends every scene's explained combat log to a file.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <stdexcept>

#include <fray/scene/combat_log.hpp>
#include <fray/session/host.hpp>

#include "names.hpp"

namespace fray {

class CombatFile {
 public:
  /// With no path it does nothing.
  explicit CombatFile(const std::optional<std::filesystem::path>& path) {
    if (!path) return;

    file_.open(*path, std::ios::app);
    if (!file_) throw std::runtime_error("the combat log " + path->string() + " cannot be written");
  }

  void stepped(const Host& host, std::size_t number, const Events& events) {
    if (!file_.is_open()) return;

    const Scene& scene = host.scene(number);
    const CombatLog words{scene.rules(), names_with_ids(host, number)};
    for (const std::string& line : words.lines(scene.world().now(), events)) {
      file_ << label_of(host, number) << ' ' << line << '\n';
    }
    file_.flush();
  }

 private:
  std::ofstream file_;
};

}  // namespace fray
