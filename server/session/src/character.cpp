#include "character.hpp"

#include <algorithm>
#include <utility>

#include "record.hpp"

namespace fray {
namespace {

constexpr std::uint32_t kFormatVersion = 2;

}  // namespace

Character::Character(std::string id, const std::optional<std::string>& bytes) : id_(std::move(id)) {
  if (!bytes) return;

  const bool parsed = record_.ParseFromString(*bytes);
  if (parsed && record_.version() > kFormatVersion) {
    throw StoreError("it was saved in format " + std::to_string(record_.version()) + ", by a later fray than this");
  }
  if (!parsed || !sound(record_)) throw StoreError("its record is damaged");
}

Scene::Join Character::join(const Scene& scene, ArchetypeId archetype, Value pass, Date date) const {
  const SceneDefinition& definition = scene.definition();
  const bool returning =
      record_.scene() == definition.key || std::ranges::count(definition.formerly, record_.scene()) > 0;

  // The map may have changed since, by any amount.
  std::optional<Pose> at;
  if (const auto ground = definition.terrain->ground({record_.x(), record_.y(), record_.z()}); returning && ground) {
    at = Pose{{record_.x(), *ground, record_.z()}, record_.yaw()};
  }

  Scene::Join join{archetype, at, {.character = id_, .pass = std::move(pass)}};
  if (record_.version() > 0) join.arrival.saved = read_record(record_, scene.rules(), date);
  return join;
}

StoredCharacter Character::save(const Scene& scene, const Scene::Likeness& likeness, Date date) {
  const Rules& rules = scene.rules();
  const Pose pose = likeness.footing;

  record_.set_version(kFormatVersion);
  record_.set_archetype(rules.archetypes[likeness.archetype].key);
  record_.set_scene(scene.definition().key);
  record_.set_x(pose.position.x);
  record_.set_y(pose.position.y);
  record_.set_z(pose.position.z);
  record_.set_yaw(pose.yaw);
  write_record(likeness.snapshot, rules, date, record_);
  return {id_, record_.SerializeAsString()};
}

}  // namespace fray
