#include <algorithm>

#include "record.hpp"

namespace fray {
namespace {

template <class Entries, class Predicate>
void drop_if(Entries& entries, Predicate unwanted) {
  entries.erase(std::ranges::remove_if(entries, unwanted).begin(), entries.end());
}

template <class Entries, class Find>
void drop_known(Entries* entries, Find find) {
  drop_if(*entries, [&](const auto& entry) { return entry.key().empty() || find(entry.key()).has_value(); });
}

/// Lite messages have no other way to keep only the fields that this build does not know.
void clear_single_fields(stored::Character& record) {
  record.clear_version();
  record.clear_archetype();
  record.clear_scene();
  record.clear_x();
  record.clear_y();
  record.clear_z();
  record.clear_yaw();
  record.clear_health();
  record.clear_global_ready_date();
  record.clear_saved_date();
  record.clear_level();
  record.clear_data();
  record.clear_data_version();
  record.clear_grants();
  record.clear_suspicion();
  record.clear_reputation();
  record.clear_ride();
  record.clear_instance();
  record.clear_unplaced();
  record.clear_cast_error();
  record.clear_move_error();
  record.clear_tickets();
}

template <class Entries>
void drop_replaced(Entries* unread, const Entries& written) {
  drop_if(*unread, [&](const auto& old) {
    return std::ranges::any_of(written, [&](const auto& entry) { return entry.key() == old.key(); });
  });
}

/// Gear that the game lacked left its slot empty, and stays in the record until the slot is filled.
void keep_gear(stored::Character& unread, stored::Character& record) {
  drop_if(*unread.mutable_gear(), [&](const auto& old) {
    return std::ranges::any_of(record.gear(),
                               [&](const auto& entry) { return entry.slot() == old.slot() && !entry.key().empty(); });
  });
  drop_if(*record.mutable_gear(), [&](const auto& entry) {
    return std::ranges::any_of(unread.gear(), [&](const auto& old) { return old.slot() == entry.slot(); });
  });
}

}  // namespace

stored::Character unread_part(const stored::Character& record, const Rules& rules) {
  const auto row_in = [](const auto& table) { return [&table](const std::string& key) { return table.find(key); }; };
  const auto tag = [&](const std::string& key) { return tag_named(key, rules); };

  stored::Character unread = record;
  clear_single_fields(unread);
  drop_known(unread.mutable_resources(), row_in(rules.resources));
  drop_known(unread.mutable_effects(), row_in(rules.effects));
  drop_known(unread.mutable_cooldowns(), row_in(rules.skills));
  drop_known(unread.mutable_groups(), tag);
  drop_known(unread.mutable_lockouts(), tag);
  drop_known(unread.mutable_procs(), row_in(rules.effects));
  drop_known(unread.mutable_gear(), row_in(rules.gear));
  drop_known(unread.mutable_talents(), row_in(rules.talents));
  drop_known(unread.mutable_skills(), row_in(rules.skills));
  return unread;
}

void keep_unread(stored::Character& unread, stored::Character& record) {
  drop_replaced(unread.mutable_resources(), record.resources());
  drop_replaced(unread.mutable_effects(), record.effects());
  drop_replaced(unread.mutable_cooldowns(), record.cooldowns());
  drop_replaced(unread.mutable_groups(), record.groups());
  drop_replaced(unread.mutable_lockouts(), record.lockouts());
  drop_replaced(unread.mutable_procs(), record.procs());
  drop_replaced(unread.mutable_talents(), record.talents());
  drop_replaced(unread.mutable_skills(), record.skills());
  keep_gear(unread, record);

  record.MergeFrom(unread);
}

}  // namespace fray
