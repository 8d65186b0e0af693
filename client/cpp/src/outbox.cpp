#include "outbox.hpp"

#include <utility>

#include <fray/proto/encoding.hpp>
#include <fray/proto/values.hpp>

namespace fray::client {
namespace {

/// A shard takes frames of 16 KiB. This leaves room for the tag and length of the last command.
constexpr std::size_t kFullFrame = std::size_t{15} * 1024;
constexpr std::size_t kLongestMessage = std::size_t{12} * 1024;

template <class Message>
void write(Vec3 point, std::optional<Time> stamp, Message& out) {
  out.set_stamp(stamp.value_or(Time{}).time_since_epoch().count());
  out.set_x(static_cast<float>(point.x));
  out.set_y(static_cast<float>(point.y));
  out.set_z(static_cast<float>(point.z));
}

}  // namespace

void Outbox::add(const Move& move) {
  wire::Move& out = *frame().add_commands()->mutable_move();
  write(move.to.position, move.stamp, out);
  out.set_yaw(static_cast<float>(move.to.yaw));
  out.set_stop(move.stop);
  out.set_epoch(move.epoch);
  out.set_speed_serial(move.speed_serial);
}

void Outbox::add(const Cast& cast) {
  wire::Cast& out = *frame().add_commands()->mutable_cast();
  write(cast.point, cast.stamp, out);
  out.set_request(cast.request);
  out.set_skill(static_cast<std::uint32_t>(cast.skill));
  out.set_target(cast.target.value);
  if (cast.yaw) out.set_yaw(static_cast<float>(*cast.yaw));
  for (const EntityId hit : cast.hits) out.add_hits(hit.value);
}

void Outbox::add(const Board& board) {
  wire::Board& out = *frame().add_commands()->mutable_board();
  out.set_request(board.request);
  out.set_vehicle(board.vehicle.value);
  if (board.seat) out.set_seat(*board.seat);
}

void Outbox::add(const Leave& leave) {
  frame().add_commands()->mutable_leave()->set_request(leave.request);
}

void Outbox::add(const Aim& aim) {
  frame().add_commands()->mutable_aim()->set_yaw(static_cast<float>(aim.yaw));
}

void Outbox::add(const Fit& fit) {
  wire::Fit& out = *frame().add_commands()->mutable_fit();
  out.set_request(fit.request);
  out.set_slot(fit.slot);
  if (fit.part) out.set_part(static_cast<std::uint32_t>(*fit.part));
}

bool Outbox::add(const Message& message) {
  wire::Message out;
  out.set_name(message.name);
  out.set_request(message.request);
  if (!message.body.nothing()) proto::write(message.body, *out.mutable_body());
  if (out.ByteSizeLong() > kLongestMessage) return false;

  *frame().add_commands()->mutable_message() = std::move(out);
  return true;
}

std::string_view Outbox::take() {
  if (!used_) return {};

  if (frame_.commands().empty()) {
    frame_.SerializeToString(&bytes_);
    frame_.Clear();
  } else {
    take_commands();
  }
  used_ = !frame_.commands().empty();
  return bytes_;
}

void Outbox::take_commands() {
  bytes_.clear();
  int taken = 0;
  for (; taken < frame_.commands_size(); ++taken) {
    if (taken > 0 && bytes_.size() + frame_.commands(taken).ByteSizeLong() > kFullFrame) break;
    proto::append_message(bytes_, wire::ClientFrame::kCommandsFieldNumber, frame_.commands(taken));
  }

  // Clearing keeps the commands' memory for the next ones.
  if (taken == frame_.commands_size()) return frame_.Clear();
  frame_.mutable_commands()->DeleteSubrange(0, taken);
}

}  // namespace fray::client
