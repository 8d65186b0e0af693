#include "view_writer.hpp"

#include <fray/prefetch/prefetch.hpp>

namespace fray {
namespace {

/// 0 for one that is empty.
Tick filled_since(const aoi::Slot& slot) {
  return slot.subject == aoi::kNobody ? 0 : slot.since;
}

}  // namespace

void ViewWriter::prefetch(EntityId observer, const KnownView& known) const {
  prefetch_all(scene_.interest().view(observer.index()));
  prefetch_all<KnownView::Entry>(known.entries);
}

void ViewWriter::write(EntityId observer, KnownView& known, const DueTiers& due_tiers, std::string& frame) {
  const auto slots = scene_.interest().view(observer.index());
  compare(slots, known, due_tiers);

  // Each piece of memory is asked for a stage before it is read.
  for (const std::uint32_t alias : with_news_) bulletin_.prefetch_page(slots[alias].subject);
  for (const std::uint32_t alias : entering_) bulletin_.prefetch_page(slots[alias].subject);
  find_moves(slots, known);
  for (const std::uint32_t alias : entering_)
    bulletin_.prepare_introduction(scene_.world().at_index(slots[alias].subject));
  find_news(slots, known.tick);

  if (!leaves_.empty()) proto::append_bytes(frame, wire::ServerFrame::kLeavesFieldNumber, leaves_);
  if (!moves_.bytes().empty()) proto::append_bytes(frame, wire::ServerFrame::kMovesFieldNumber, moves_.bytes());
  write_enters(slots, known, frame);
  for (const std::string_view news : news_) frame += news;
  if (bulletin_.veils_any() && scene_.world().hidden(observer)) write_followers(observer, known.tick, frame);
  known.tick = scene_.interest().updates();
}

void ViewWriter::compare(std::span<const aoi::Slot> slots, KnownView& known, const DueTiers& due_tiers) {
  if (known.entries.size() < slots.size()) known.entries.resize(slots.size());
  entering_.clear();
  leaves_.clear();
  with_news_.resize(slots.size());
  due_.resize(slots.size());

  const Tick told = known.tick;
  const bool shedding = due_tiers.shed.any();
  std::size_t news_count = 0;
  std::size_t due_count = 0;

  for (std::uint32_t alias = 0; KnownView::Entry & entry : known.entries) {
    const aoi::Slot slot = alias < slots.size() ? slots[alias] : aoi::Slot{};
    const Tick since = filled_since(slot);

    if (since != entry.since) {
      if (entry.since != 0) proto::append_varint(leaves_, alias);
      if (since != 0) entering_.push_back(alias);
      entry.since = since;
    } else if (since != 0) {
      const Bulletin::Headline& headline = bulletin_.headline(slot.subject);
      const bool urgent = headline.changed_state > told ||
                          (shedding && due_tiers.shed[slot.tier] && strayed(entry.pose, headline.pose));

      // Each is written first and kept or not after, since there is no predicting which.
      with_news_[news_count] = due_[due_count] = alias;
      news_count += static_cast<std::size_t>(headline.had_news > told);
      due_count += static_cast<std::size_t>(urgent) | static_cast<std::size_t>(due_tiers.whole[slot.tier]);
    }
    ++alias;
  }
  with_news_.resize(news_count);
  due_.resize(due_count);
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

void ViewWriter::find_moves(std::span<const aoi::Slot> slots, KnownView& known) {
  moves_.clear();
  for (const std::uint32_t alias : due_) {
    const Bulletin::Headline& headline = bulletin_.headline(slots[alias].subject);
    proto::PackedPose& told = known.entries[alias].pose;
    if (headline.riding || headline.pose == told) continue;

    moves_.add(alias, told, headline.pose);
    told = headline.pose;
  }
}

void ViewWriter::find_news(std::span<const aoi::Slot> slots, Tick told) {
  news_.clear();
  for (const std::uint32_t alias : with_news_) {
    prefetch_all<char>(news_.emplace_back(bulletin_.news_after(slots[alias].subject, told)));
  }
}

/// Riders go last, so that a client has each one's vehicle first.
void ViewWriter::write_enters(std::span<const aoi::Slot> slots, KnownView& known, std::string& frame) {
  riders_.clear();
  for (const std::uint32_t alias : entering_) {
    const std::uint32_t subject = slots[alias].subject;
    enter_ = bulletin_.introduction(scene_.world().at_index(subject));
    proto::append_number(enter_, wire::Enter::kAliasFieldNumber, alias);

    const Bulletin::Headline& headline = bulletin_.headline(subject);
    proto::append_bytes(headline.riding ? riders_ : frame, wire::ServerFrame::kEntersFieldNumber, enter_);
    known.entries[alias].pose = headline.pose;
  }
  frame += riders_;
}

}  // namespace fray
