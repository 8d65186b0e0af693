#include <algorithm>

#include <fray/combat/clip.hpp>

namespace fray {

Vec3 root_offset(const Clip& clip, Millis at) {
  if (clip.root.empty()) return {};

  const auto next = std::ranges::upper_bound(clip.root, at, {}, &RootKey::at);
  if (next == clip.root.begin()) return clip.root.front().offset;
  if (next == clip.root.end()) return clip.root.back().offset;

  const RootKey& last = *(next - 1);
  const double part = static_cast<double>((at - last.at).count()) / static_cast<double>((next->at - last.at).count());
  return last.offset + (next->offset - last.offset) * part;
}

}  // namespace fray
