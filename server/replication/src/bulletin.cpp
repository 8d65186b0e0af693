#include "bulletin.hpp"

#include <algorithm>
#include <utility>

#include <fray/prefetch/prefetch.hpp>

namespace fray {
namespace {

/// Whether the state could come to read differently with no Change to its entity: by time, or by another's hiding.
bool fleeting(const wire::Update& state) {
  return state.has_action() || state.has_acting() || state.side().has_master() || state.side().owner() != 0 ||
         std::ranges::any_of(state.effects().active(), &wire::Effects::Active::has_source);
}

}  // namespace

void Bulletin::post(const Events& events) {
  scratch_.clear();
  outdate_introductions(events);

  for (const Change& change : events.changes) {
    if (seen(change.entity)) post_change(change);
  }
  for (const PropertyChange& change : events.properties) {
    if (seen(change.entity)) post_property(change);
  }
  unveil();
  post_blows(events);
  for (const Interruption& cut : events.interruptions) {
    if (seen(cut.caster)) describer_.interruption(cut, *draft(cut.caster).add_interruptions());
  }

  for (const std::uint32_t index : drafted_) file(index);
  drafted_.clear();
}

void Bulletin::outdate_introductions(const Events& events) {
  const auto outdate = [&](EntityId entity) {
    if (entity.index() < pages_.size()) pages_[entity.index()].lasting = 0;
  };
  for (const Change& change : events.changes) {
    if (change.parts != Change::kPose) outdate(change.entity);
  }
  for (const PropertyChange& change : events.properties) outdate(change.entity);

  if (std::exchange(edition_, scene_.game()->edition) == scene_.game()->edition) return;
  for (Page& page : pages_) page.lasting = 0;
}

void Bulletin::post_change(Change change) {
  const EntityId entity = change.entity;
  if (change.has(Change::kPose | Change::kMotion)) update_headline(entity);
  if (change.has(Change::kMotion | Change::kAction | Change::kActing) ||
      (change.has(Change::kPose) && standing(entity))) {
    headlines_[entity.index()].changed_state = tick();
  }
  if (describer_.is_public(change)) describer_.state(change, draft(entity));
  if (change.has(Change::kSide) && describer_.veiled(entity)) veiled_.insert(entity);
}

void Bulletin::post_property(PropertyChange change) {
  if (scene_.rules().properties[change.property].visible != Audience::all) return;

  wire::Update& update = draft(change.entity);
  const auto same = [&](const wire::Property& told) { return PropertyId{told.property()} == change.property; };
  if (std::ranges::none_of(update.properties(), same)) describer_.property(change.entity, change.property, update);
}

void Bulletin::post_blows(const Events& events) {
  const auto post_strike = [&](const Strike& strike, EntityId previous) {
    if (seen(strike.witness)) describer_.strike(strike, previous, *draft(strike.witness).add_strikes());
  };

  plain_.clear();
  EntityId previous;
  for (const Strike& strike : events.strikes) {
    if (describer_.plain(strike)) {
      plain_.push_back({{strike.target, strike.caster, strike.cause, strike.time}, &strike});
    } else {
      post_strike(strike, previous);
    }
    previous = strike.target;
  }
  std::ranges::sort(plain_, {}, &Plain::key);

  for (const Hit& hit : events.hits) {
    if (!seen(hit.target)) continue;

    wire::Hit& out = *draft(hit.target).add_hits();
    describer_.hit(hit, out);
    out.set_strike(claim_strike(hit));
  }
  for (const Plain& plain : plain_) {
    if (!plain.told) post_strike(*plain.strike, {});
  }
}

bool Bulletin::claim_strike(const Hit& hit) {
  const std::tuple key{hit.target, hit.source, hit.cause, hit.time};
  for (Plain& plain : std::ranges::equal_range(plain_, key, {}, &Plain::key)) {
    if (!std::exchange(plain.told, true)) return true;
  }
  return false;
}

void Bulletin::unveil() {
  std::erase_if(veiled_, [&](EntityId entity) {
    if (!seen(entity)) return true;
    if (describer_.veiled(entity)) return false;

    describer_.state({entity, Change::kSide}, draft(entity));
    return true;
  });
}

void Bulletin::confide(EntityId player, EntityId entity, std::string& frame) {
  const World& world = scene_.world();
  if (world.side(entity).master != player && world.owner(entity) != player) return;

  auto& update = scratch_.make<wire::Update>();
  describer_.state({entity, Change::kSide}, update, player);
  proto::append_message(frame, wire::ServerFrame::kUpdatesFieldNumber, update);
}

std::string_view Bulletin::introduction(EntityId entity) {
  Page& page = this->page(entity);
  if (page.introduced == tick()) return page.introduction;

  page.introduction.resize(page.lasting);
  if (page.lasting == 0) {
    auto& enter = scratch_.make<wire::Enter>();
    enter.set_archetype(static_cast<std::uint32_t>(scene_.world().archetype(entity)));
    describer_.whole_state(entity, *enter.mutable_state());
    enter.SerializeToString(&page.introduction);

    if (describer_.veiled(entity)) {
      veiled_.insert(entity);
    } else if (!fleeting(enter.state())) {
      page.lasting = page.introduction.size();
    }
  }

  update_headline(entity);
  proto::append_bytes(page.introduction, wire::Enter::kPoseFieldNumber,
                      proto::write_pose(headlines_[entity.index()].pose));
  page.introduced = tick();
  return page.introduction;
}

std::string_view Bulletin::news_after(std::uint32_t index, Tick tick) const {
  if (headlines_[index].had_news <= tick) return {};

  const Page& page = pages_[index];
  std::size_t size = 0;
  for (auto item = page.items.rbegin(); item != page.items.rend() && item->tick > tick; ++item) size += item->size;
  return std::string_view{page.news}.substr(page.news.size() - size);
}

void Bulletin::prefetch_page(std::uint32_t index) const {
  if (index < pages_.size()) prefetch(pages_[index]);
}

void Bulletin::prepare_introduction(EntityId entity) {
  prefetch_all<char>(page(entity).introduction);
}

Bulletin::Page& Bulletin::page(EntityId entity) {
  if (entity.index() >= pages_.size()) {
    pages_.resize(entity.index() + 1);
    headlines_.resize(entity.index() + 1);
  }
  return pages_[entity.index()];
}

bool Bulletin::seen(EntityId entity) {
  if (!scene_.world().exists(entity)) return false;

  const Page& own = page(entity);
  return scene_.interest().watched(entity.index()) || own.player == entity;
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
  page.items.push_back({tick(), static_cast<std::uint32_t>(page.news.size() - before)});
  page.draft = nullptr;
  headlines_[index].had_news = tick();
}

}  // namespace fray
