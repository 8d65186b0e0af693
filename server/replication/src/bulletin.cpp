#include "bulletin.hpp"

namespace fray {

void Bulletin::post(const Events& events) {
  scratch_.clear();

  for (const Change& change : events.changes) {
    if (!seen(change.entity)) continue;

    if (change.has(Change::kPose | Change::kMotion)) update_headline(change.entity);
    if (change.has(Change::kMotion | Change::kAction) || (change.has(Change::kPose) && standing(change.entity))) {
      headlines_[change.entity.index()].changed_state = tick();
    }
    if (change.has(Describer::kPublicParts)) describer_.state(change, draft(change.entity));
  }
  for (const Strike& strike : events.strikes) {
    if (seen(strike.caster)) describer_.strike(strike, *draft(strike.caster).add_strikes());
  }
  for (const Hit& hit : events.hits) {
    if (seen(hit.target)) describer_.hit(hit, *draft(hit.target).add_hits());
  }

  for (const std::uint32_t index : drafted_) file(index);
  drafted_.clear();
}

std::string_view Bulletin::introduction(EntityId entity) {
  Page& page = this->page(entity);
  if (page.introduced == tick()) return page.introduction;

  update_headline(entity);
  auto& enter = scratch_.make<wire::Enter>();
  enter.set_archetype(static_cast<std::uint32_t>(scene_.world().archetype(entity)));
  enter.set_pose(proto::write_pose(headlines_[entity.index()].pose));
  describer_.state({entity, Describer::kPublicParts}, *enter.mutable_state());

  enter.SerializeToString(&page.introduction);
  page.introduced = tick();
  return page.introduction;
}

std::string_view Bulletin::news_after(std::uint32_t index, Tick tick) const {
  const Page& page = pages_[index];
  std::size_t size = 0;
  for (auto item = page.items.rbegin(); item != page.items.rend() && item->tick > tick; ++item) size += item->size;
  return std::string_view{page.news}.substr(page.news.size() - size);
}

Bulletin::Page& Bulletin::page(EntityId entity) {
  if (entity.index() >= pages_.size()) {
    pages_.resize(entity.index() + 1);
    headlines_.resize(entity.index() + 1);
  }
  return pages_[entity.index()];
}

bool Bulletin::seen(EntityId entity) {
  return scene_.world().exists(entity) && (page(entity).player == entity || scene_.interest().watched(entity.index()));
}

/// A short walk can begin and stop in one report, with no change of state to show for it.
bool Bulletin::standing(EntityId entity) const {
  return scene_.world().motion(entity).state == MotionState::idle;
}

wire::Update& Bulletin::draft(EntityId entity) {
  Page& page = this->page(entity);
  if (page.draft == nullptr) {
    page.draft = &scratch_.make<wire::Update>();
    page.draft->set_entity(entity.value);
    drafted_.push_back(entity.index());
  }
  return *page.draft;
}

void Bulletin::update_headline(EntityId entity) {
  Headline& headline = headlines_[entity.index()];
  headline.pose = describer_.pose(entity);
  headline.riding = scene_.world().motion(entity).state == MotionState::ride;
}

void Bulletin::file(std::uint32_t index) {
  Page& page = pages_[index];
  while (!page.items.empty() && tick() - page.items.front().tick >= memory_) {
    page.news.erase(0, page.items.front().size);
    page.items.erase(page.items.begin());
  }

  const std::size_t before = page.news.size();
  proto::append_message(page.news, wire::ServerFrame::kUpdatesFieldNumber, *page.draft);
  page.items.push_back({tick(), page.news.size() - before});
  page.draft = nullptr;
  headlines_[index].had_news = tick();
}

}  // namespace fray
