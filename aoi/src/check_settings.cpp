#include "check_settings.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

namespace fray::aoi {
namespace {

// A slot's index fits 16 bits, and a tier 8.
constexpr std::uint32_t kMaxCap = 65'535;
constexpr std::size_t kMaxTierEdges = 255;

// Callers state what must be true, so that NaN, which fails every comparison, is refused too.
void require(bool holds, const char* setting, const char* rule) {
  if (!holds) throw std::invalid_argument(std::string{"`interest."} + setting + "` must " + rule);
}

void check_share(float share, const char* setting) {
  require(share >= 0 && share <= 1, setting, "be from 0 to 1");
}

void check_tier_edges(const std::vector<float>& edges) {
  require(edges.size() <= kMaxTierEdges, "tier_edges", "hold at most 255 distances");

  float previous = 0;
  for (const float edge : edges) {
    require(edge > previous, "tier_edges", "be above 0 and rising");
    previous = edge;
  }
}

}  // namespace

Settings checked(const Settings& settings) {
  require(std::isfinite(settings.cell) && settings.cell > 0, "cell", "be a length above 0");
  require(settings.cap >= 1 && settings.cap <= kMaxCap, "cap", "be from 1 to 65535");
  check_radius(settings.radius);

  // With any more, two subjects on one spot could count as two cells apart.
  require(settings.margin >= 0 && settings.margin < settings.cell / 2, "margin",
          "be 0 or more, and less than half of `interest.cell`");
  require(settings.player_quota != 0U || settings.npc_quota != 0U, "player_quota",
          "be above 0 when `interest.npc_quota` is 0");

  check_share(settings.shares.target, "shares.target");
  check_share(settings.shares.attackers, "shares.attackers");
  check_share(settings.shares.party, "shares.party");
  check_share(settings.shares.bosses, "shares.bosses");
  check_tier_edges(settings.tier_edges);

  require(settings.refresh.count() >= 0, "refresh", "be 0 or more");
  require(settings.attacker_memory.count() >= 0, "attacker_memory", "be 0 or more");
  return settings;
}

void check_radius(std::optional<float> radius) {
  require(radius.value_or(0) >= 0, "radius", "be 0 or more");
}

}  // namespace fray::aoi
