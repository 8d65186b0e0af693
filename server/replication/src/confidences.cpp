#include "confidences.hpp"

namespace fray {

Confidences::Confidences(const Scene& scene, const Describer& describer) : scene_(scene), describer_(describer) {}

/// A reload may add rows, but never changes who sees one.
void Confidences::list_new_rows() {
  for (const auto& rows = scene_.rules().properties; listed_ < rows.size(); ++listed_) {
    const auto id = static_cast<PropertyId>(listed_);
    if (rows[id].visible == Audience::owner || rows[id].visible == Audience::party) for_owner_.push_back(id);
    if (rows[id].visible == Audience::party) for_party_.push_back(id);
  }
}

void Confidences::post(const Events& events) {
  list_new_rows();
  if (for_owner_.empty()) return;

  scratch_.clear();
  for (const auto& [entity, property] : events.properties) {
    if (entity.index() >= changed_.size()) changed_.resize(entity.index() + 1);
    changed_[entity.index()][property] = scene_.interest().updates();
  }
}

void Confidences::write(EntityId player, Confided& told, std::string& frame) {
  if (for_owner_.empty()) return;

  tell(player, for_owner_, told.tick, frame);
  if (!for_party_.empty()) write_party(player, told, frame);
  told.tick = scene_.interest().updates();
}

void Confidences::write_party(EntityId player, Confided& told, std::string& frame) {
  const World& world = scene_.world();
  const std::uint32_t party = world.side(player).party;
  if (party == 0 && told.since.empty()) return;

  const auto slots = scene_.interest().view(player.index());
  told.since.resize(slots.size());

  for (std::size_t alias = 0; alias < slots.size(); ++alias) {
    const aoi::Slot& slot = slots[alias];
    const EntityId entity = slot.subject == aoi::kNobody ? EntityId{} : world.at_index(slot.subject);
    const bool member = entity && party != 0 && world.side(entity).party == party;
    const bool knows = entity && told.since[alias] == slot.since;

    if (member) tell(entity, for_party_, knows ? told.tick : 0, frame);
    if (!member && knows) retract(entity, frame);
    told.since[alias] = member ? slot.since : 0;
  }
  if (party == 0) told.since.clear();
}

void Confidences::tell(EntityId entity, const std::vector<PropertyId>& properties, Tick after, std::string& frame) {
  const auto is_news = [&](PropertyId property) {
    if (after == 0) return !scene_.world().property(entity, property).nothing();
    if (entity.index() >= changed_.size()) return false;

    const auto found = changed_[entity.index()].find(property);
    return found != changed_[entity.index()].end() && found->second > after;
  };

  wire::Update* update = nullptr;
  for (const PropertyId property : properties) {
    if (!is_news(property)) continue;

    if (update == nullptr) update = &scratch_.make<wire::Update>();
    describer_.property(entity, property, *update);
  }
  if (update == nullptr) return;

  update->set_entity(entity.value);
  proto::append_message(frame, wire::ServerFrame::kUpdatesFieldNumber, *update);
}

void Confidences::retract(EntityId entity, std::string& frame) {
  auto& update = scratch_.make<wire::Update>();
  update.set_entity(entity.value);
  for (const PropertyId property : for_party_)
    update.add_properties()->set_property(static_cast<std::uint32_t>(property));
  proto::append_message(frame, wire::ServerFrame::kUpdatesFieldNumber, update);
}

}  // namespace fray
