#include "services.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace fray {
namespace {

/// A call's id is its room's number, above the scene's own id for it.
constexpr unsigned kSceneIdBits = 32;
/// The one service that a host provides itself.
constexpr std::string_view kSaveService = "fray.save";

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
  Room* room = rooms_.find(reply.call >> kSceneIdBits);
  if (room == nullptr) return;

  if (const std::string_view fault =
          fault_of(Value{reply.error}).empty() ? fault_of(reply.body) : "its error is no text";
      !fault.empty()) {
    reply = {.call = reply.call, .error = "the service's answer will not do: " + std::string{fault}};
  }
  reply.call -= std::uint64_t{room->number()} << kSceneIdBits;
  room->scene().post(std::move(reply));
}

bool Services::notify(const Notice& notice) {
  check(notice, rooms_.first().scene().rules());
  if (notice.character.empty()) {
    for (Room& room : rooms_.all()) room.scene().post(notice);
    return true;
  }

  Room* room = rooms_.of(notice.character);
  if (room != nullptr) room->scene().post(notice);
  return room != nullptr;
}

void Services::grant(std::uint64_t request, Grant grant) {
  check(grant, rooms_.first().scene().rules());

  if (Room* room = rooms_.of(grant.character)) {
    posted_.emplace(std::tuple{room->number(), grant.character, grant.key}, request);
    room->scene().post(std::move(grant));
  } else {
    owe_now(request, {grant.character, grant.key, Receipt::Outcome::absent});
  }
}

bool Services::save(const std::vector<std::string>& characters, OnSaved on_saved) {
  if (!std::ranges::all_of(characters, [&](const std::string& character) { return present(character); })) return false;

  submit({{characters.begin(), characters.end()}, {std::move(on_saved)}});
  return true;
}

void Services::save_all(OnSaved on_saved) {
  Batch batch{.waiting = {std::move(on_saved)}};
  for (Room& room : rooms_.all()) {
    for (const EntityId entity : room.scene().world().entities()) {
      if (const std::string_view character = room.character(entity); !character.empty()) {
        batch.characters.emplace(character);
      }
    }
  }
  submit(std::move(batch));
}

void Services::hear(std::span<Room* const> stepped) {
  // One batch for them all: written apart, one save could hold half of a trade that the same step made.
  Batch batch;
  for (const Room* room : stepped) {
    for (const ServiceCall& call : room->events().calls) add_call(*room, call, batch);
    for (const Receipt& receipt : room->events().receipts) add_receipt(*room, receipt, batch);
  }
  submit(std::move(batch));
}

void Services::add_call(const Room& room, ServiceCall call, Batch& batch) {
  call.id += std::uint64_t{room.number()} << kSceneIdBits;
  if (call.service == kSaveService) {
    add_save_call(call, batch);
  } else if (!handler_.call(call)) {
    reply({.call = call.id, .error = "there is no service \"" + call.service + '"'});
  }
}

void Services::step() {
  while (!owed_.empty()) {
    const auto fate = store_ != nullptr ? store_->fate(owed_.begin()->first) : StoreQueue::Fate::written;
    if (fate == StoreQueue::Fate::waiting) return;

    owed_.extract(owed_.begin()).mapped()(fate == StoreQueue::Fate::written);
  }
}

// ---- Saves ----

bool Services::present(const std::string& character) const {
  Room* room = rooms_.of(character);
  return room != nullptr && room->scene().world().exists(room->named(character));
}

void Services::add_save_call(const ServiceCall& call, Batch& batch) {
  const auto fail = [&](const std::string& error) { reply({.call = call.id, .error = error}); };

  Value::List named = call.body.list();
  if (!call.character.empty()) named.emplace_back(call.character);

  const bool listed = call.body.nothing() || (call.body.is(Value::Type::table) && call.body.map().empty());
  if (!listed || named.empty() ||
      !std::ranges::all_of(named, [](const Value& id) { return id.is(Value::Type::text); })) {
    return fail("fray.save takes a player, a list of characters' ids, or both");
  }
  for (const Value& id : named) {
    if (!present(id.text())) return fail("the character \"" + id.text() + "\" is in no scene");
  }

  for (const Value& id : named) batch.characters.insert(id.text());
  batch.waiting.emplace_back([this, id = call.id](bool written) {
    reply({.call = id, .error = written ? "" : "another shard has taken one of the characters"});
  });
}

void Services::add_receipt(const Room& room, const Receipt& receipt, Batch& batch) {
  const std::tuple name{room.number(), receipt.character, receipt.key};
  const auto asked = posted_.lower_bound(name);
  const bool awaited = asked != posted_.end() && asked->first == name;

  // The logic's own grants are saved as promptly. A repeated key may have been in no written save yet.
  const bool saves =
      receipt.outcome == Receipt::Outcome::given || (awaited && receipt.outcome == Receipt::Outcome::repeated);
  if (saves && present(receipt.character)) batch.characters.insert(receipt.character);
  if (!awaited) return;

  const std::uint64_t request = posted_.extract(asked).mapped();
  if (!saves) return owe_now(request, receipt);

  batch.waiting.emplace_back([this, request, receipt](bool written) {
    handler_.receipt(request, written ? receipt : Receipt{receipt.character, receipt.key, Receipt::Outcome::absent});
  });
}

void Services::owe_now(std::uint64_t request, Receipt receipt) {
  owed_.emplace(0, [this, request, owed = std::move(receipt)](bool /*written*/) { handler_.receipt(request, owed); });
}

void Services::submit(Batch batch) {
  std::uint64_t save = 0;
  if (store_ != nullptr && !batch.characters.empty()) {
    std::vector<Save> records;
    for (const std::string& character : batch.characters) {
      Room& room = *rooms_.of(character);
      records.push_back(room.record(room.named(character)));
    }
    save = store_->save_together(std::move(records));
  }

  for (OnSaved& on_saved : batch.waiting) {
    if (on_saved) owed_.emplace(save, std::move(on_saved));
  }
}

}  // namespace fray
