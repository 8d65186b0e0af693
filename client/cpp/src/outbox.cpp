#include "outbox.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fray/proto/encoding.hpp>
#include <fray/proto/requests.hpp>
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

void write(Vec3 point, wire::Point& out) {
  out.set_x(point.x);
  out.set_y(point.y);
  out.set_z(point.z);
}

void write(const CurveEnd& end, wire::CurveEnd& out) {
  write(end.place, *out.mutable_place());
  out.set_time(end.time.time_since_epoch().count());
}

void write(const Lead& lead, wire::Lead& out) {
  out.set_epoch(lead.epoch);
  out.set_start(lead.start.time_since_epoch().count());
  write(lead.end, *out.mutable_end());
  if (lead.seen) write(*lead.seen, *out.mutable_seen());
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

void Outbox::add(const Jump& jump) {
  wire::Jump& out = *frame().add_commands()->mutable_jump();
  out.set_stamp(jump.stamp.value_or(Time{}).time_since_epoch().count());
  out.set_x(static_cast<float>(jump.velocity.x));
  out.set_z(static_cast<float>(jump.velocity.z));
  out.set_yaw(static_cast<float>(jump.yaw));
  out.set_lift(jump.lift);
  out.set_epoch(jump.epoch);
  out.set_speed_serial(jump.speed_serial);
  if (jump.end) write(*jump.end, *out.mutable_end());
}

void Outbox::add(const Cast& cast) {
  wire::Cast& out = *frame().add_commands()->mutable_cast();
  write(cast.point, cast.stamp, out);
  out.set_request(cast.request);
  out.set_skill(static_cast<std::uint32_t>(cast.skill));
  out.set_target(cast.target.value);
  out.set_heard(cast.heard.time_since_epoch().count());
  if (cast.yaw) out.set_yaw(static_cast<float>(*cast.yaw));
  for (const EntityId hit : cast.hits) out.add_hits(hit.value);
  if (cast.lead) write(*cast.lead, *out.mutable_lead());
}

void Outbox::add(const Board& board) {
  wire::Board& out = *frame().add_commands()->mutable_board();
  out.set_request(board.request);
  out.set_vehicle(board.vehicle.value);
  if (board.seat) out.set_seat(*board.seat);
}

void Outbox::add(const Alight& alight) {
  frame().add_commands()->mutable_alight()->set_request(alight.request);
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
  if (frame_.actions_size() > 0) {
    wire::ClientFrame asking;
    asking.mutable_actions()->Add(frame_.actions().begin(), frame_.actions().end());
    asking.SerializeToString(&bytes_);
    frame_.clear_actions();
  }

  int taken = 0;
  for (; taken < frame_.commands_size(); ++taken) {
    if (taken > 0 && bytes_.size() + frame_.commands(taken).ByteSizeLong() > kFullFrame) break;
    proto::append_message(bytes_, wire::ClientFrame::kCommandsFieldNumber, frame_.commands(taken));
    note(frame_.commands(taken), ++sent_);
  }

  // Clearing keeps the commands' memory for the next ones.
  if (taken == frame_.commands_size()) return frame_.Clear();
  frame_.mutable_commands()->DeleteSubrange(0, taken);
}

void Outbox::note(const wire::Command& command, std::uint64_t number) {
  if (const std::uint32_t request = proto::request_of(command)) unanswered_.push_back({number, request});
  if (!command.has_target()) return;

  target_ = command.target().entity();
  target_number_ = number;
}

void Outbox::answered(std::uint32_t request) {
  const auto found = std::ranges::find(unanswered_, request, &Sent::request);
  if (found != unanswered_.end()) unanswered_.erase(found);
}

std::vector<std::uint32_t> Outbox::abandon() {
  std::vector<std::uint32_t> requests;
  for (const wire::Command& command : frame_.commands()) {
    if (command.has_target()) note(command, std::numeric_limits<std::uint64_t>::max());
    if (const std::uint32_t request = proto::request_of(command)) requests.push_back(request);
  }
  frame_.Clear();
  used_ = false;
  return requests;
}

std::vector<std::uint32_t> Outbox::resume(std::uint64_t received) {
  std::vector<std::uint32_t> requests;
  for (const Sent& sent : unanswered_) {
    if (sent.number > received) requests.push_back(sent.request);
  }
  std::erase_if(unanswered_, [&](const Sent& sent) { return sent.number > received; });

  sent_ = received;
  if (target_number_ > received) frame().add_commands()->mutable_target()->set_entity(target_);
  return requests;
}

std::vector<std::uint32_t> Outbox::take_unanswered() {
  std::vector<std::uint32_t> requests;
  for (const Sent& sent : std::exchange(unanswered_, {})) requests.push_back(sent.request);
  for (const wire::Command& command : frame_.commands()) {
    if (const std::uint32_t request = proto::request_of(command)) requests.push_back(request);
  }
  return requests;
}

}  // namespace fray::client
