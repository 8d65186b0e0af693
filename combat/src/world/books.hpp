// What each entity can cast and when: its skills, from its archetype, gear, talents and seat, and its cooldowns.
#pragma once

#include <map>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "world/effects.hpp"

namespace fray {

class Books {
 public:
  Books(Context& context, Stats& stats, const Bodies& bodies, Effects& effects)
      : context_(context), stats_(stats), bodies_(bodies), effects_(effects) {}

  void add(EntityId entity);

  /// Each of these rebuilds.
  void equip(EntityId entity, const deed::Equip& equip);
  void set_talent(EntityId entity, const deed::SetTalent& set);
  void learn(EntityId entity, const deed::Learn& learn);
  void set_level(EntityId entity, std::uint32_t level);
  void set_build(EntityId entity, const Build& build);
  /// Works out its modifiers, passives and skills again from all that gives them.
  void rebuild(EntityId entity);

  const Build& build(EntityId entity) const { return books_[entity].build; }
  std::uint32_t level(EntityId entity) const { return build(entity).level.value_or(context_.archetype(entity).level); }
  const std::map<std::string, GearId>& gear(EntityId entity) const { return books_[entity].gear; }
  std::span<const KnownSkill> skills(EntityId entity) const { return books_[entity].skills; }
  /// Null if it does not have the skill.
  const KnownSkill* find(EntityId entity, SkillId id) const;
  /// Names one of its attribute sources of Stats::Origin::kit.
  std::string contributor(EntityId entity, std::uint32_t source) const;

  const Cooldowns& cooldowns(EntityId entity) const { return books_[entity].cooldowns; }
  /// Its client will be told.
  Cooldowns& edit_cooldowns(EntityId entity);
  /// A mounted skill's are also its vehicle's, so that a crew shares them.
  void start_cooldowns(EntityId entity, const KnownSkill& known, Time stamp, double haste);
  void recharge(EntityId entity, const deed::Recharge& recharge);

  /// The server has changed what the entity may cast, or when, in a way that its client could not foresee.
  void surprise(EntityId entity) { books_[entity].surprised = context_.now; }
  /// Its client has heard of all that happened before that time, and cannot take that back.
  void acknowledge(EntityId entity, Time heard);
  /// A client's cast is accepted. If it was made in ignorance, the client's books are wrong until it hears of that.
  void note_accepted(EntityId entity);
  /// Whether a client that stamped a cast then may have had wrong books, by a surprise or by a change of haste.
  bool excused(EntityId entity, Time stamp) const { return unheard(entity, books_[entity].surprised, stamp); }
  bool excused_by_haste(EntityId entity, Time stamp) const {
    return unheard(entity, stats_.haste_changed(entity), stamp);
  }

  void visit_state(auto& visit) { visit(books_); }

 private:
  struct Book {
    Build build;
    std::map<std::string, GearId> gear;
    std::vector<TalentId> talents;
    std::vector<KnownSkill> skills;
    Cooldowns cooldowns;
    Time surprised = Time::min();
    Time heard;
    /// When the latest cast that was made in ignorance was accepted.
    Time misjudged = Time::min();
  };

  using Kits = std::pmr::vector<const Kit*>;
  using Ranks = std::pmr::map<SkillId, std::uint32_t>;

  bool unheard(EntityId entity, Time change, Time stamp) const;
  void choose_kits(EntityId entity);
  /// Its gear by slot, and then its talents.
  Kits kits(EntityId entity) const;
  void list_skills(EntityId entity, const Kits& kits);
  /// Takes off what only the skills that it no longer has could have switched off.
  void drop_toggles(EntityId entity, std::span<const KnownSkill> former);
  void add_seat_skills(EntityId rider);
  void know(EntityId entity, const Ranks& ranks, const Kits& kits, bool mounted);

  Context& context_;
  Stats& stats_;
  const Bodies& bodies_;
  Effects& effects_;
  PerEntity<Book> books_;
  /// For what a rebuild needs on the way, since every respawn has one.
  mutable std::pmr::unsynchronized_pool_resource pool_;
};

}  // namespace fray
