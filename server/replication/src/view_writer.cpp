#include "view_writer.hpp"

namespace fray {
namespace {

/// 0 for one that is empty.
Tick filled_since(const aoi::Slot& slot) {
  return slot.subject == aoi::kNobody ? 0 : slot.since;
}

}  // namespace

void ViewWriter::write(EntityId observer, KnownView& known, const DueTiers& due_tiers, std::string& frame) {
  const auto slots = scene_.interest().view(observer.index());
  if (known.entries.size() < slots.size()) known.entries.resize(slots.size());
  entering_.clear();
  leaves_.clear();
  moves_.clear();

  for (std::uint32_t alias = 0; alias < known.entries.size(); ++alias) {
    KnownView::Entry& entry = known.entries[alias];
    const aoi::Slot slot = alias < slots.size() ? slots[alias] : aoi::Slot{};
    const Tick since = filled_since(slot);

    if (since != entry.since) {
      if (entry.since != 0) proto::append_varint(leaves_, alias);
      if (since != 0) entering_.push_back(alias);
      entry.since = since;
      continue;
    }
    if (since == 0) continue;

    const Bulletin::Headline& headline = bulletin_.headline(slot.subject);
    if (headline.had_news > known.tick) frame += bulletin_.news_after(slot.subject, known.tick);

    const bool due = due_tiers.whole[slot.tier] || headline.changed_state > known.tick ||
                     (due_tiers.shed[slot.tier] && strayed(entry.pose, headline.pose));
    if (due && !headline.riding && headline.pose != entry.pose) {
      moves_.add(alias, entry.pose, headline.pose);
      entry.pose = headline.pose;
    }
  }

  if (!leaves_.empty()) proto::append_bytes(frame, wire::ServerFrame::kLeavesFieldNumber, leaves_);
  if (!moves_.bytes().empty()) proto::append_bytes(frame, wire::ServerFrame::kMovesFieldNumber, moves_.bytes());
  write_enters(slots, known, false, frame);
  write_enters(slots, known, true, frame);
  if (scene_.world().hidden(observer)) write_followers(observer, known.tick, frame);
  known.tick = scene_.interest().updates();
}

/// A client shows others up to two records late, and a hit list is blamed for a target that is 5 m out. The rules do
/// not know of shedding, so a skipped record may hide at most half of that.
bool ViewWriter::strayed(const proto::PackedPose& known, const proto::PackedPose& pose) const {
  constexpr double kMostHidden = 2.5;
  const double x = (pose.x - known.x) * step_;
  const double z = (pose.z - known.z) * step_;
  return (x * x) + (z * z) > kMostHidden * kMostHidden;
}

void ViewWriter::write_followers(EntityId observer, Tick told, std::string& frame) {
  for (const aoi::Slot& slot : scene_.interest().view(observer.index())) {
    if (slot.subject == aoi::kNobody) continue;

    const bool retold = slot.since > told || bulletin_.headline(slot.subject).had_news > told;
    if (retold) bulletin_.confide(observer, scene_.world().at_index(slot.subject), frame);
  }
}

void ViewWriter::write_enters(std::span<const aoi::Slot> slots, KnownView& known, bool riders, std::string& frame) {
  for (const std::uint32_t alias : entering_) {
    const EntityId entity = scene_.world().at_index(slots[alias].subject);
    const std::string_view introduction = bulletin_.introduction(entity);
    const Bulletin::Headline& headline = bulletin_.headline(entity.index());
    if (headline.riding != riders) continue;

    enter_ = introduction;
    proto::append_number(enter_, wire::Enter::kAliasFieldNumber, alias);
    proto::append_bytes(frame, wire::ServerFrame::kEntersFieldNumber, enter_);
    known.entries[alias].pose = headline.pose;
  }
}

}  // namespace fray
