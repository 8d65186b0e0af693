#include "mail.hpp"

#include <algorithm>

#include <fray/proto/values.hpp>
#include <fray/proto/wire.pb.h>

namespace fray {

void Mail::sort(std::span<const Ordered<deed::Send>> messages) {
  encoded_.clear();
  for_everyone_.clear();
  for_owner_.clear();
  for_observers_.clear();
  for_party_.clear();
  scratch_.clear();

  const World& world = scene_.world();
  for (const auto& [entity, send] : messages) {
    if (entity && !world.exists(entity)) continue;

    auto& message = scratch_.make<wire::Message>();
    message.set_name(send.name);
    message.set_entity(entity.value);
    if (!send.body.nothing()) proto::write(send.body, *message.mutable_body());

    const auto number = static_cast<std::uint32_t>(encoded_.size());
    proto::append_message(encoded_.emplace_back(), wire::ServerFrame::kMessagesFieldNumber, message);
    if (!entity) {
      for_everyone_.push_back(number);
      continue;
    }

    const std::uint32_t party = world.side(entity).party;
    for_owner_[entity.index()].push_back(number);
    if (send.to >= Audience::party && party != 0) for_party_[party].push_back(number);
    if (send.to == Audience::all) for_observers_[entity.index()].push_back(number);
  }
}

bool Mail::deliver(EntityId player, std::string& out) {
  taken_ = for_everyone_;
  take(for_owner_, player.index());
  take(for_party_, scene_.world().side(player).party);
  if (!for_observers_.empty()) {
    for (const aoi::Slot& slot : scene_.interest().view(player.index())) take(for_observers_, slot.subject);
  }

  std::ranges::sort(taken_);
  taken_.erase(std::ranges::unique(taken_).begin(), taken_.end());
  for (const std::uint32_t number : taken_) out += encoded_[number];
  return for_owner_.contains(player.index());
}

void Mail::take(const Piles& piles, std::uint32_t key) {
  const auto pile = piles.find(key);
  if (pile != piles.end()) taken_.insert(taken_.end(), pile->second.begin(), pile->second.end());
}

}  // namespace fray
