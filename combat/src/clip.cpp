#include <algorithm>

#include <fray/combat/clip.hpp>

namespace fray {
namespace {

RootKey root_at(const Clip& clip, Millis at) {
  if (clip.root.empty()) return {};

  const auto next = std::ranges::upper_bound(clip.root, at, {}, &RootKey::at);
  if (next == clip.root.begin()) return clip.root.front();
  if (next == clip.root.end()) return clip.root.back();

  const RootKey& last = *(next - 1);
  const double part = static_cast<double>((at - last.at).count()) / static_cast<double>((next->at - last.at).count());
  return {at, last.offset + (next->offset - last.offset) * part, last.yaw + (next->yaw - last.yaw) * part};
}

}  // namespace

Vec3 root_offset(const Clip& clip, Millis at) {
  return root_at(clip, at).offset;
}

double root_yaw(const Clip& clip, Millis at) {
  return root_at(clip, at).yaw;
}

bool scalable(const Clip& clip) {
  return flat_distance({}, root_offset(clip, clip.duration)) >= 0.01;
}

std::uint32_t frame_at(const Clip& clip, Millis at) {
  std::uint32_t frame = 0;
  for (; frame + 1 < clip.delays.size() && at >= clip.delays[frame]; ++frame) at -= clip.delays[frame];
  return frame;
}

}  // namespace fray
