#include <fmt/core.h>

#include <fray/anim/codec.hpp>
#include <fray/proto/animation.pb.h>
#include <fray/proto/encoding.hpp>

#include "checks.hpp"

namespace fray::anim {
namespace {

/// Minus zero equals zero, so it must not give other bytes.
double canonical(double value) {
  return value + 0.0;
}

void write(Vec3 offset, animation::Offset& out) {
  out.set_x(canonical(offset.x));
  out.set_y(canonical(offset.y));
  out.set_z(canonical(offset.z));
}

Vec3 read(const animation::Offset& offset) {
  return {offset.x(), offset.y(), offset.z()};
}

void write(const Clip& clip, animation::Clip& out) {
  out.set_duration(clip.duration.count());
  for (const RootKey& key : clip.root) {
    auto& written = *out.add_root();
    written.set_at(key.at.count());
    write(key.offset, *written.mutable_offset());
    written.set_yaw(canonical(key.yaw));
  }
  for (const ClipEvent& event : clip.events) {
    auto& written = *out.add_events();
    written.set_name(event.name);
    written.set_at(event.at.count());
  }
  for (const Millis delay : clip.delays) out.add_delays(delay.count());
}

Clip read(const animation::Clip& in) {
  Clip clip{.duration = Millis{in.duration()}};
  clip.root.reserve(in.root_size());
  clip.events.reserve(in.events_size());
  clip.delays.reserve(in.delays_size());

  for (const auto& key : in.root()) clip.root.push_back({Millis{key.at()}, read(key.offset()), key.yaw()});
  for (const auto& event : in.events()) clip.events.push_back({event.name(), Millis{event.at()}});
  for (const std::int64_t delay : in.delays()) clip.delays.emplace_back(delay);
  return clip;
}

void write(const Descriptor& descriptor, animation::Index::Descriptor& out) {
  out.set_id(descriptor.id);
  out.set_raw_id(descriptor.raw_id);
  out.set_scale(descriptor.scale);
  out.set_kind(descriptor.kind);
  write(descriptor.stand, *out.mutable_stand());
  out.set_shadow(canonical(descriptor.shadow));
}

void write(const Entry& entry, animation::Index::Entry& out) {
  out.set_raw_id(entry.raw_id);
  out.set_name(entry.name);
  out.set_duration(entry.duration.count());
  out.set_directions(entry.directions);
  out.set_hash(entry.hash);
  out.set_size(entry.size);
}

template <class Message>
std::string serialise(Message& message, std::size_t limit) {
  message.set_version(kVersion);
  if (message.ByteSizeLong() > limit) throw ArchiveError(fmt::format("it takes more than {} MiB", limit >> 20));
  return message.SerializeAsString();
}

template <class Message>
Message parse(std::string_view bytes, std::size_t limit) {
  Message message;
  if (bytes.size() > limit || !proto::parse(bytes, message)) throw ArchiveError("it is damaged: it cannot be parsed");
  check_version(message.version());
  return message;
}

}  // namespace

EncodedAction encode(const Action& action) {
  check_name("a raw id", action.raw_id);
  check_name("an action's name", action.name);

  std::string bytes;
  try {
    check(action.directions);
    animation::Action out;
    for (const Clip& clip : action.directions) write(clip, *out.add_directions());
    bytes = serialise(out, kMaxActionBytes);
  } catch (const ArchiveError& error) {
    throw ArchiveError(fmt::format(R"(action "{}" of "{}": {})", action.name, action.raw_id, error.what()));
  }

  Entry entry{.raw_id = action.raw_id,
              .name = action.name,
              .duration = action.directions.front().duration,
              .directions = static_cast<std::uint32_t>(action.directions.size()),
              .hash = proto::content_hash(bytes),
              .size = bytes.size()};
  return {std::move(entry), std::move(bytes)};
}

Directions decode_action(const Entry& entry, std::string_view bytes) {
  if (bytes.size() != entry.size || proto::content_hash(bytes) != entry.hash) {
    throw ArchiveError("it is damaged: it does not match its hash");
  }

  const auto in = parse<animation::Action>(bytes, kMaxActionBytes);
  Directions directions;
  directions.reserve(in.directions_size());
  for (const auto& clip : in.directions()) directions.push_back(read(clip));
  check(directions);
  return directions;
}

std::string encode(const Index& index) {
  check(index);

  animation::Index out;
  for (const Descriptor& descriptor : index.descriptors) write(descriptor, *out.add_descriptors());
  for (const Entry& entry : index.actions) write(entry, *out.add_actions());
  return serialise(out, kMaxIndexBytes);
}

Index decode_index(std::string_view bytes) {
  const auto in = parse<animation::Index>(bytes, kMaxIndexBytes);

  Index index;
  for (const auto& each : in.descriptors()) {
    index.descriptors.push_back(
        {each.id(), each.raw_id(), each.scale(), each.kind(), read(each.stand()), each.shadow()});
  }
  for (const auto& each : in.actions()) {
    index.actions.push_back(
        {each.raw_id(), each.name(), Millis{each.duration()}, each.directions(), each.hash(), each.size()});
  }
  check(index);
  return index;
}

std::uint64_t hash_of(const Index& index) {
  return proto::content_hash(encode(index));
}

std::string encode(const Repertoire& repertoire) {
  animation::Repertoire out;
  for (const auto& [raw_id, name, clip] : repertoire.clips) {
    auto& written = *out.add_clips();
    written.set_raw_id(raw_id);
    written.set_name(name);
    write(clip, *written.mutable_clip());
  }
  for (const Kind& kind : repertoire.kinds) {
    auto& written = *out.add_kinds();
    written.set_key(kind.key);
    written.set_decorative(kind.decorative);
  }
  for (const auto& ids : repertoire.parts) out.add_archetypes()->mutable_ids()->Add(ids.begin(), ids.end());
  return out.SerializeAsString();
}

Repertoire decode_repertoire(std::string_view bytes) {
  animation::Repertoire in;
  if (!proto::parse(bytes, in)) throw ArchiveError("it is damaged: it cannot be parsed");

  Repertoire repertoire;
  for (const auto& held : in.clips()) {
    repertoire.clips.push_back({held.raw_id(), held.name(), read(held.clip())});
    check(repertoire.clips.back().clip);
  }
  for (const auto& kind : in.kinds()) repertoire.kinds.push_back({kind.key(), kind.decorative()});
  for (const auto& parts : in.archetypes()) repertoire.parts.emplace_back(parts.ids().begin(), parts.ids().end());
  return repertoire;
}

}  // namespace fray::anim
