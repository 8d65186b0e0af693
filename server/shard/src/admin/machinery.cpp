#include "admin/machinery.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "admin/scene_map.hpp"

namespace fray::admin {
namespace {

/// The places of those within two cells that are not among the `known`.
json::array unseen_near(const Scene& scene, Vec3 centre, const std::set<EntityId>& known) {
  constexpr std::size_t kMostUnseen = 500;
  const double reach = 2 * scene.definition().interest.cell;

  json::array places;
  for (const EntityId entity : scene.world().entities()) {
    const Vec3 at = scene.world().pose(entity).position;
    if (std::abs(at.x - centre.x) > reach || std::abs(at.z - centre.z) > reach) continue;
    if (known.contains(entity) || scene.world().hidden(entity)) continue;

    places.push_back(json::array{brief(at.x), brief(at.z)});
    if (places.size() == kMostUnseen) break;
  }
  return places;
}

}  // namespace

json::object describe_machinery(const Host& host, std::size_t number, EntityId player) {
  const Scene& scene = host.scene(number);
  const World& world = scene.world();
  if (!world.exists(player) || host.character(number, player).empty())
    throw Refused(404, "id: there is no such player");

  json::array view;
  std::set<EntityId> known{player};
  for (const aoi::Slot& slot : scene.interest().view(player.index())) {
    if (slot.subject == aoi::kNobody) continue;

    const EntityId subject = world.at_index(slot.subject);
    known.insert(subject);
    if (!world.exists(subject) || !world.hidden(subject)) view.push_back(json::array{subject.value, slot.tier});
  }

  const Pose pose = world.pose(player);
  const aoi::Point corner = scene.interest().cell_corner(player.index());
  const Conduct conduct = world.conduct(player);

  json::object described = describe_interest(scene.definition().interest);
  described.insert({{"time", millis(world.now())},
                    {"x", brief(pose.position.x)},
                    {"y", brief(pose.position.y)},
                    {"z", brief(pose.position.z)},
                    {"yaw", brief(pose.yaw)},
                    {"corner", json::array{corner.x, corner.z}},
                    {"view", std::move(view)},
                    {"unseen", unseen_near(scene, pose.position, known)},
                    {"cast_error", conduct.cast_error.count()},
                    {"move_error", conduct.move_error.count()},
                    {"window", scene.definition().lag.window.count()},
                    {"suspicion", brief(conduct.suspicion)}});
  return described;
}

}  // namespace fray::admin
