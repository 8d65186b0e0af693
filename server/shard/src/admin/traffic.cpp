#include "admin/traffic.hpp"

#include <utility>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <fray/proto/wire.pb.h>

namespace fray::admin {

Traffic::Kind Traffic::kind_of(int field) {
  using Frame = wire::ServerFrame;
  switch (field) {
    case Frame::kMovesFieldNumber: return kMoves;
    case Frame::kEntersFieldNumber:
    case Frame::kLeavesFieldNumber: return kViews;
    case Frame::kUpdatesFieldNumber: return kUpdates;
    case Frame::kSelfFieldNumber:
    case Frame::kOwnFieldNumber: return kOwn;
    case Frame::kMessagesFieldNumber: return kMessages;
    case Frame::kChunkFieldNumber:
    case Frame::kActionsFieldNumber: return kAssets;
    default: return kOther;
  }
}

void Traffic::sort(std::string_view frame) {
  using google::protobuf::internal::WireFormatLite;
  google::protobuf::io::CodedInputStream input{reinterpret_cast<const std::uint8_t*>(frame.data()),
                                               static_cast<int>(frame.size())};
  ++counts_.sent_frames;
  for (int start = 0;; start = input.CurrentPosition()) {
    const std::uint32_t tag = input.ReadTag();
    if (tag == 0 || !WireFormatLite::SkipField(&input, tag)) return;
    counts_.sent_bytes.at(kind_of(WireFormatLite::GetTagFieldNumber(tag))) += input.CurrentPosition() - start;
  }
}

void Traffic::tick(Time now) {
  if (!counting_ || now - counts_.from < Millis{1000}) return;

  counts_.to = now;
  last_ = std::exchange(counts_, {.from = now});
  counting_ = now < wanted_until_;
}

json::value Traffic::look(Time now) {
  wanted_until_ = now + Millis{5000};
  if (!std::exchange(counting_, true)) {
    counts_ = {.from = now};
    last_.reset();
  }
  if (!last_) return nullptr;

  const std::chrono::duration<double> span = last_->to - last_->from;
  const auto rate = [&](std::uint64_t count) { return brief(static_cast<double>(count) / span.count()); };

  json::object bytes;
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind) bytes[kKinds.at(kind)] = rate(last_->sent_bytes.at(kind));
  return json::object{{"sent_frames", rate(last_->sent_frames)},
                      {"sent_bytes", std::move(bytes)},
                      {"received_frames", rate(last_->received_frames)},
                      {"received_bytes", rate(last_->received_bytes)}};
}

}  // namespace fray::admin
