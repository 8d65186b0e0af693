#include "commands.hpp"

#include <fray/proto/values.hpp>

namespace fray {
namespace {

Move read(const wire::Move& in) {
  return {.to = {{in.x(), in.y(), in.z()}, in.yaw()},
          .stop = in.stop(),
          .stamp = Time{Millis{in.stamp()}},
          .epoch = in.epoch(),
          .speed_serial = in.speed_serial()};
}

Cast read(const wire::Cast& in) {
  Cast cast{.skill = static_cast<SkillId>(in.skill()),
            .target = {in.target()},
            .point = {in.x(), in.y(), in.z()},
            .stamp = Time{Millis{in.stamp()}},
            .request = in.request()};
  if (in.has_yaw()) cast.yaw = in.yaw();
  for (const std::uint64_t hit : in.hits()) cast.hits.push_back({hit});
  return cast;
}

Board read(const wire::Board& in) {
  return {{in.vehicle()}, in.has_seat() ? std::optional{in.seat()} : std::nullopt, in.request()};
}

Fit read(const wire::Fit& in) {
  return {in.slot(), in.has_part() ? std::optional{static_cast<GearId>(in.part())} : std::nullopt, in.request()};
}

Message read(const wire::Message& in) {
  return {in.name(), proto::read(in.body()), in.request()};
}

}  // namespace

void submit(Scene& scene, EntityId player, const wire::Command& command) {
  switch (command.kind_case()) {
    case wire::Command::kMove: scene.submit(player, read(command.move())); break;
    case wire::Command::kCast: scene.submit(player, read(command.cast())); break;
    case wire::Command::kBoard: scene.submit(player, read(command.board())); break;
    case wire::Command::kLeave: scene.submit(player, Leave{command.leave().request()}); break;
    case wire::Command::kAim: scene.submit(player, Aim{command.aim().yaw()}); break;
    case wire::Command::kFit: scene.submit(player, read(command.fit())); break;
    case wire::Command::kMessage: scene.submit(player, read(command.message())); break;
    case wire::Command::kTarget: scene.submit(player, Target{{command.target().entity()}}); break;
    case wire::Command::KIND_NOT_SET: break;
  }
}

}  // namespace fray
