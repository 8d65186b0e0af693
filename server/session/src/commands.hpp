// Gives a scene what a client has sent. It is the rules that judge the values.
#pragma once

#include <fray/proto/wire.pb.h>
#include <fray/scene/scene.hpp>

namespace fray {

/// A kind of command that this build does not know is skipped.
void submit(Scene& scene, EntityId player, const wire::Command& command);

}  // namespace fray
