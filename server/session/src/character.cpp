#include "character.hpp"

#include <algorithm>
#include <utility>

#include "record.hpp"

namespace fray {
namespace {

constexpr std::uint32_t kFormatVersion = 3;

/// Nobody if none is alive.
EntityId nearest_of(ArchetypeId archetype, Vec3 place, const World& world) {
  std::vector<EntityId> found = world.entities();
  std::erase_if(found,
                [&](EntityId entity) { return world.archetype(entity) != archetype || world.health(entity) <= 0; });

  const auto away = [&](EntityId entity) { return flat_distance(world.pose(entity).position, place); };
  return found.empty() ? EntityId{} : std::ranges::min(found, {}, away);
}

}  // namespace

Character::Character(std::string id, const Loaded& loaded) : id_(std::move(id)), claim_(loaded.claim) {
  if (!loaded.bytes) return;

  const bool parsed = record_.ParseFromString(*loaded.bytes);
  if (parsed && record_.version() > kFormatVersion) {
    throw StoreError("it was saved in format " + std::to_string(record_.version()) + ", by a later fray than this");
  }
  if (!parsed || !sound(record_)) throw StoreError("its record is damaged");
}

bool Character::returns_to(const SceneDefinition& definition) const {
  return record_.scene() == definition.key || std::ranges::count(definition.formerly, record_.scene()) > 0;
}

Scene::Join Character::join(const Scene& scene, ArchetypeId archetype, Value pass, Date date) {
  const SceneDefinition& definition = scene.definition();

  // The map may have changed since, by any amount.
  std::optional<Pose> at;
  if (const auto ground = definition.terrain->ground({record_.x(), record_.y(), record_.z()});
      ground && returns_to(definition)) {
    at = Pose{{record_.x(), *ground, record_.z()}, record_.yaw()};
  }

  Scene::Join join{archetype, at, {.character = id_, .pass = std::move(pass)}};
  if (record_.version() > 0) join.arrival.saved = read_record(record_, scene.rules(), date);
  unread_ = unread_part(record_, scene.rules());
  return join;
}

void Character::remount(Scene& scene, EntityId player) const {
  if (!record_.has_ride() || !returns_to(scene.definition())) return;

  const auto archetype = scene.rules().archetypes.find(record_.ride().vehicle());
  const World& world = scene.world();
  if (const EntityId vehicle = archetype ? nearest_of(*archetype, world.pose(player).position, world) : EntityId{}) {
    scene.submit(player, Board{.vehicle = vehicle, .seat = record_.ride().seat()});
  }
}

StoredCharacter Character::save(const Scene& scene, const Scene::Likeness& likeness, Date date) {
  const Rules& rules = scene.rules();
  const Pose pose = likeness.footing;

  stored::Character record = write_record(likeness.snapshot, rules, date);
  record.set_version(kFormatVersion);
  record.set_archetype(rules.archetypes[likeness.archetype].key);
  record.set_scene(scene.definition().key);
  record.set_x(pose.position.x);
  record.set_y(pose.position.y);
  record.set_z(pose.position.z);
  record.set_yaw(pose.yaw);
  if (likeness.ride) {
    record.mutable_ride()->set_vehicle(rules.archetypes[likeness.ride->vehicle].key);
    record.mutable_ride()->set_seat(likeness.ride->seat);
  }

  keep_unread(unread_, record);
  return {id_, record.SerializeAsString(), claim_};
}

}  // namespace fray
