// Turns the bytes of each asset into what the client works with. All throw BadFrame.
#pragma once

#include <string>

#include <fray/client/assets.hpp>
#include <fray/proto/assets.pb.h>

namespace fray::client {

std::shared_ptr<const Catalog> decode_catalog(const std::string& bytes);
std::shared_ptr<const GridTerrain> decode_terrain(const std::string& bytes);
/// The same map, with those blockers.
std::shared_ptr<const GridTerrain> decode_blockers(const GridTerrain& terrain, const std::string& bytes);
std::shared_ptr<const anim::Index> decode_animations(const std::string& bytes);

/// Parts of a catalog that frames carry too.
Shape decode_shape(const assets::Shape& in);
Skill decode_skill(const assets::Skill& in, const Rules& rules);

}  // namespace fray::client
