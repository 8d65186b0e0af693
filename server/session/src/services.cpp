#include "services.hpp"

#include <stdexcept>
#include <utility>

namespace fray {
namespace {

/// A call's id is its room's number, above the scene's own id for it.
constexpr unsigned kSceneIdBits = 32;

void require_sound(std::string_view field, std::string_view fault) {
  if (!fault.empty()) throw std::invalid_argument(std::string{field}.append(": ").append(fault));
}

}  // namespace

void check(const Notice& notice, const Rules& rules) {
  require_sound("name", fault_of(deed::Send{notice.name}, rules));
  require_sound("body", fault_of(notice.body));
}

void check(const Grant& grant, const Rules& rules) {
  require_sound("character", grant.character.empty() ? "it is empty" : "");
  require_sound("key", fault_of(deed::Grant{grant.key}, rules));
  require_sound("body", fault_of(grant.body));
}

void Services::reply(Reply reply) {
  const std::uint64_t room = reply.call >> kSceneIdBits;
  if (room >= rooms_.size()) return;

  if (const std::string_view fault =
          fault_of(Value{reply.error}).empty() ? fault_of(reply.body) : "its error is no text";
      !fault.empty()) {
    reply = {.call = reply.call, .error = "the service's answer will not do: " + std::string{fault}};
  }
  reply.call -= room << kSceneIdBits;
  rooms_[room].scene().post(std::move(reply));
}

bool Services::notify(const Notice& notice) {
  check(notice, rooms_.front().scene().rules());
  if (notice.character.empty()) {
    for (Room& room : rooms_) room.scene().post(notice);
    return true;
  }

  Room* room = room_of(notice.character, rooms_);
  if (room != nullptr) room->scene().post(notice);
  return room != nullptr;
}

void Services::grant(std::uint64_t ticket, Grant grant) {
  check(grant, rooms_.front().scene().rules());

  if (Room* room = room_of(grant.character, rooms_)) {
    posted_.emplace(std::tuple{room->number(), grant.character, grant.key}, ticket);
    room->scene().post(std::move(grant));
  } else {
    owed_.emplace(0, Owed{ticket, {grant.character, grant.key, Receipt::Outcome::absent}});
  }
}

void Services::hear(Room& room, const Events& events) {
  for (ServiceCall call : events.calls) {
    call.id += std::uint64_t{room.number()} << kSceneIdBits;
    if (!handler_.call(call)) reply({.call = call.id, .error = "there is no service \"" + call.service + '"'});
  }

  for (const Receipt& receipt : events.receipts) {
    const std::tuple name{room.number(), receipt.character, receipt.key};
    const auto asked = posted_.lower_bound(name);
    const bool awaited = asked != posted_.end() && asked->first == name;

    // The logic's own grants are saved as promptly. A repeated key may have been in no written save yet.
    const bool saves =
        receipt.outcome == Receipt::Outcome::given || (awaited && receipt.outcome == Receipt::Outcome::repeated);
    const std::uint64_t save = saves ? room.save(room.named(receipt.character)) : 0;
    if (awaited) owed_.emplace(save, Owed{posted_.extract(asked).mapped(), receipt});
  }
}

void Services::step() {
  if (owed_.empty()) return;

  const std::uint64_t durable = store_ != nullptr ? store_->durable() : 0;
  while (!owed_.empty() && owed_.begin()->first <= durable) {
    const auto next = owed_.extract(owed_.begin());
    handler_.receipt(next.mapped().ticket, next.mapped().receipt);
  }
}

}  // namespace fray
