// The ways from one scene to another: portals, and the exit of an instance.
#include <algorithm>

#include <fmt/core.h>

#include "tables/rows.hpp"
#include "tables/scenes.hpp"

namespace fray::content {
namespace {

constexpr std::uint32_t kMostInstances = 10'000;

class Linker {
 public:
  Linker(const std::vector<Links>& links, const Names<std::size_t>& keys, std::vector<SceneDefinition>& scenes)
      : links_(links), keys_(keys), scenes_(scenes) {}

  void link(std::size_t index) {
    read_portals(links_[index].portals, index);
    if (instanced(index)) scenes_[index].instanced = read_instanced(links_[index].instanced);
  }

 private:
  bool instanced(std::size_t index) const { return static_cast<bool>(links_[index].instanced); }

  std::optional<std::size_t> read_scene_key(const Field& field) const {
    const auto index = field.require().reference(keys_);
    return index && *index < scenes_.size() ? index : std::nullopt;
  }

  /// In the scene `there`, unless a problem has left that unknown.
  std::optional<Pose> read_arrival(const Field& at, const Field& yaw, std::optional<std::size_t> there) const {
    if (!at) {
      yaw.forbid(fmt::format("without `{}`", at.key()));
      return std::nullopt;
    }

    const auto place = read_place(at, there ? scenes_[*there].terrain.get() : nullptr);
    return Pose{place.value_or(Vec3{}), yaw.angle(kYaw).value_or(0)};
  }

  Portal read_portal(const Record& row, std::size_t here) const {
    const auto there = read_scene_key(row["to"]);
    Portal portal{.scene = there ? scenes_[*there].key : "", .at = read_arrival(row["to_at"], row["to_yaw"], there)};

    if (there && !instanced(*there)) {
      row["instance"].forbid(fmt::format(R"(as "{}" is not `instanced`)", portal.scene));
      if (there == here) row["to"].error("is the portal's own scene: use a region, and `fray.teleport` in the logic");
    } else {
      portal.sharing = row["instance"].word<Portal::Sharing>({"party", "player", "all"}).value_or(portal.sharing);
    }
    return portal;
  }

  void read_portals(const Field& field, std::size_t here) {
    SceneDefinition& scene = scenes_[here];
    Keys portals{"portal"};

    for (const Field& entry : declare_rows(field, portals, kMaxCostlyRows)) {
      const Record row{entry, {"at", "size", "radius", "yaw", "heights", "to", "to_at", "to_yaw", "instance"}};
      if (std::ranges::count(scene.regions, entry.key(), &Region::key) > 0) {
        row.error("has the key of a region, and a portal is a region too: rename one of them");
      }
      scene.regions.push_back(read_region(entry.key(), row, scene.terrain.get()));
      scene.regions.back().portal = read_portal(row, here);
    }
  }

  SceneDefinition::Instanced read_instanced(const Field& field) const {
    const Record row{field, {"exit", "exit_at", "exit_yaw", "linger", "max_instances"}};

    SceneDefinition::Instanced rules;
    const auto there = read_scene_key(row["exit"]);
    if (there) rules.exit = scenes_[*there].key;
    if (there && instanced(*there)) {
      row["exit"].error(fmt::format(R"("{}" is `instanced`, and an exit must be a plain scene)", rules.exit));
    }

    rules.exit_at = read_arrival(row["exit_at"], row["exit_yaw"], there);
    rules.linger = row["linger"].time({}, std::chrono::days{7}).value_or(rules.linger);
    rules.max_instances = row["max_instances"].whole(1, kMostInstances).value_or(rules.max_instances);
    return rules;
  }

  const std::vector<Links>& links_;
  const Names<std::size_t>& keys_;
  std::vector<SceneDefinition>& scenes_;
};

}  // namespace

void read_links(const std::vector<Links>& links, const Names<std::size_t>& keys, Loading& loading) {
  Linker linker{links, keys, loading.game.scenes};
  for (std::size_t index = 0; index < links.size(); ++index) linker.link(index);

  for (const SceneDefinition& scene : loading.game.scenes) {
    loading.rules.destinations.push_back({scene.key, scene.instanced.has_value()});
  }
}

}  // namespace fray::content
