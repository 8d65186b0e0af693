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

Vec3 read(const wire::Point& in) {
  return {in.x(), in.y(), in.z()};
}

CurveEnd read(const wire::CurveEnd& in) {
  return {read(in.place()), Time{Millis{in.time()}}};
}

Jump read(const wire::Jump& in) {
  return {.velocity = {.x = in.x(), .z = in.z()},
          .lift = in.lift(),
          .yaw = in.yaw(),
          .stamp = Time{Millis{in.stamp()}},
          .epoch = in.epoch(),
          .speed_serial = in.speed_serial(),
          .end = in.has_end() ? std::optional{read(in.end())} : std::nullopt};
}

Lead read(const wire::Lead& in) {
  return {.epoch = in.epoch(),
          .start = Time{Millis{in.start()}},
          .end = read(in.end()),
          .seen = in.has_seen() ? std::optional{read(in.seen())} : std::nullopt};
}

Cast read(const wire::Cast& in) {
  Cast cast{.skill = static_cast<SkillId>(in.skill()),
            .target = {in.target()},
            .point = {in.x(), in.y(), in.z()},
            .stamp = Time{Millis{in.stamp()}},
            .request = in.request(),
            .heard = Time{Millis{in.heard()}}};
  if (in.has_yaw()) cast.yaw = in.yaw();
  if (in.has_lead()) cast.lead = read(in.lead());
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
    case wire::Command::kJump: scene.submit(player, read(command.jump())); break;
    case wire::Command::kCast: scene.submit(player, read(command.cast())); break;
    case wire::Command::kBoard: scene.submit(player, read(command.board())); break;
    case wire::Command::kAlight: scene.submit(player, Alight{command.alight().request()}); break;
    case wire::Command::kAim: scene.submit(player, Aim{command.aim().yaw()}); break;
    case wire::Command::kFit: scene.submit(player, read(command.fit())); break;
    case wire::Command::kMessage: scene.submit(player, read(command.message())); break;
    case wire::Command::kTarget: scene.submit(player, Target{{command.target().entity()}}); break;
    case wire::Command::kVolunteer: scene.submit(player, Volunteer{command.volunteer()}); break;
    case wire::Command::kTestimony:
      scene.submit(player, Testimony{command.testimony().question(), command.testimony().blocked()});
      break;
    case wire::Command::KIND_NOT_SET: break;
  }
}

}  // namespace fray
