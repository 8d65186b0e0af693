// The orders of the running hook, held back until it has succeeded, and what they would change of what it reads.
#pragma once

#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fray/combat/hooks.hpp>

namespace fray::lua {

class HeldOrders {
 public:
  /// What an order sets: a property, a skill's rank, the gear in a slot, or else the level.
  using Subject = std::variant<std::monostate, PropertyId, SkillId, std::string>;

  /// Well within what the rules let one event set off.
  static constexpr std::size_t kMost = 16'384;

  void add(const Order& order) {
    if (orders_.size() == kMost) throw std::length_error("a hook may give at most 16,384 orders");

    const auto note = [&](Subject subject) { last_[{order.target, std::move(subject)}] = orders_.size(); };
    if (const auto* set = std::get_if<deed::SetProperty>(&order.deed)) note(set->property);
    if (const auto* learn = std::get_if<deed::Learn>(&order.deed)) note(learn->skill);
    if (const auto* equip = std::get_if<deed::Equip>(&order.deed)) note(equip->slot);
    if (std::holds_alternative<deed::SetLevel>(order.deed)) note({});
    orders_.push_back(order);
  }

  /// Null if no order sets it.
  template <class Kind>
  const Kind* last(EntityId entity, Subject subject) const {
    const auto found = last_.find({entity, std::move(subject)});
    return found == last_.end() ? nullptr : std::get_if<Kind>(&orders_[found->second].deed);
  }

  /// Appends them to `orders`, and holds them no longer.
  void release(std::vector<Order>& orders) {
    for (Order& order : orders_) orders.push_back(std::move(order));
    drop();
  }

  void drop() {
    if (orders_.empty()) return;
    orders_.clear();
    last_.clear();
  }

 private:
  std::vector<Order> orders_;
  std::map<std::pair<EntityId, Subject>, std::size_t> last_;
};

}  // namespace fray::lua
