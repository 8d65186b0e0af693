#include "world/books.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace fray {
namespace {

/// A script that makes up slots' names cannot grow a character without bound.
constexpr std::size_t kMaxSlots = 256;
/// How long a client may go without news. Its clock runs on meanwhile, so what it then casts is not even stale.
constexpr Millis kLongestStall{60'000};

void grant(std::pmr::map<SkillId, std::uint32_t>& ranks, const Kit& kit) {
  for (const auto& [skill, rank] : kit.skills) ranks[skill] = std::max(ranks[skill], rank);
}

}  // namespace

void Books::add(EntityId entity) {
  books_.add(entity);
  rebuild(entity);
  books_[entity].surprised = Time::min();
}

void Books::equip(EntityId entity, const deed::Equip& equip) {
  auto& gear = books_[entity].build.gear;
  if (!equip.gear && !context_.archetype(entity).gear.contains(equip.slot)) {
    gear.erase(equip.slot);
  } else if (gear.size() < kMaxSlots || gear.contains(equip.slot)) {
    gear[equip.slot] = equip.gear;
  }
  rebuild(entity);
}

void Books::set_talent(EntityId entity, const deed::SetTalent& set) {
  books_[entity].build.talents[set.talent] = set.taken;
  rebuild(entity);
}

void Books::learn(EntityId entity, const deed::Learn& learn) {
  books_[entity].build.skills[learn.skill] = learn.rank;
  rebuild(entity);
}

void Books::set_level(EntityId entity, std::uint32_t level) {
  if (level != this->level(entity)) context_.journal.changed(entity, Change::kLevel);
  books_[entity].build.level = level;
  rebuild(entity);
}

void Books::set_build(EntityId entity, const Build& build) {
  if (build.level != books_[entity].build.level) context_.journal.changed(entity, Change::kLevel);
  books_[entity].build = build;
  rebuild(entity);
  books_[entity].surprised = Time::min();
}

void Books::rebuild(EntityId entity) {
  choose_kits(entity);
  const Kits kits = this->kits(entity);

  const auto& innate = context_.archetype(entity).passives;
  std::pmr::vector<EffectId> passives{innate.begin(), innate.end(), &pool_};
  std::pmr::vector<Stats::Contribution> contributions{&pool_};
  for (const Kit* kit : kits) {
    contributions.push_back({kit->modifiers});
    passives.insert(passives.end(), kit->passives.begin(), kit->passives.end());
  }
  const auto& growth = context_.archetype(entity).growth;
  if (level(entity) > 1 && !growth.empty()) contributions.push_back({growth, level(entity) - 1.0});

  stats_.together(entity, [&] {
    stats_.set_sources(entity, Stats::Origin::kit, contributions);
    if (bodies_[entity].motion.state != MotionState::dead) effects_.set_passives(entity, passives);
  });

  const std::pmr::vector<KnownSkill> former{skills(entity).begin(), skills(entity).end(), &pool_};
  books_[entity].skills.clear();
  list_skills(entity, kits);
  drop_toggles(entity, former);

  // Otherwise every respawn would excuse a cheat for a while. A tweaked skill is made anew, so it counts as changed.
  if (!std::ranges::equal(former, skills(entity), {}, &KnownSkill::skill, &KnownSkill::skill)) surprise(entity);
  context_.journal.changed(entity, Change::kBuild);
}

void Books::choose_kits(EntityId entity) {
  Book& book = books_[entity];
  const Archetype& archetype = context_.archetype(entity);

  book.gear = archetype.gear;
  for (const auto& [slot, gear] : book.build.gear) {
    book.gear.erase(slot);
    if (gear) book.gear.emplace(slot, *gear);
  }

  std::pmr::map<TalentId, bool> talents{book.build.talents.begin(), book.build.talents.end(), &pool_};
  for (const TalentId talent : archetype.talents) talents.emplace(talent, true);
  book.talents.clear();
  for (const auto& [talent, taken] : talents) {
    if (taken) book.talents.push_back(talent);
  }
}

Books::Kits Books::kits(EntityId entity) const {
  Kits kits{&pool_};
  for (const auto& [slot, gear] : gear(entity)) kits.push_back(&context_.rules->gear[gear]);
  for (const TalentId talent : books_[entity].talents) kits.push_back(&context_.rules->talents[talent]);
  return kits;
}

std::string Books::contributor(EntityId entity, std::uint32_t source) const {
  const auto& worn = gear(entity);
  if (source == kits(entity).size()) return "level " + std::to_string(level(entity));
  if (source >= worn.size()) return "talent " + kits(entity)[source]->key;
  return "gear " + kits(entity)[source]->key + " (" + std::next(worn.begin(), source)->first + ")";
}

void Books::list_skills(EntityId entity, const Kits& kits) {
  const Archetype& archetype = context_.archetype(entity);
  const Motion& motion = bodies_[entity].motion;

  if (bodies_[entity].riding()) {
    add_seat_skills(entity);
    if (!context_.archetype(motion.vehicle).seats[motion.seat].own_skills) return;
  }

  Ranks ranks{build(entity).skills.begin(), build(entity).skills.end(), &pool_};
  ranks.insert(archetype.ranks.begin(), archetype.ranks.end());
  for (const SkillId skill : archetype.skills) ranks.emplace(skill, 1);
  for (const Kit* kit : kits) grant(ranks, *kit);

  know(entity, ranks, kits, false);
  std::ranges::sort(books_[entity].skills, {}, &KnownSkill::id);
}

void Books::drop_toggles(EntityId entity, std::span<const KnownSkill> former) {
  const auto toggle_of = [](const KnownSkill& known) { return known.skill->toggle; };
  for (const KnownSkill& known : former) {
    const auto toggle = toggle_of(known);
    if (toggle && std::ranges::count(skills(entity), toggle, toggle_of) == 0) effects_.remove(entity, *toggle);
  }
}

void Books::add_seat_skills(EntityId rider) {
  const EntityId vehicle = bodies_[rider].motion.vehicle;
  const std::uint32_t seat = bodies_[rider].motion.seat;
  const Archetype& archetype = context_.archetype(vehicle);

  Ranks ranks{&pool_};
  for (const SkillId skill : archetype.seats[seat].skills) ranks[skill] = 1;
  for (const Archetype::Slot& slot : archetype.slots) {
    const auto part = gear(vehicle).find(slot.key);
    if (slot.seat == seat && part != gear(vehicle).end()) grant(ranks, context_.rules->gear[part->second]);
  }

  know(rider, ranks, kits(vehicle), true);
  for (const KnownSkill& known : skills(rider)) edit_cooldowns(rider).adopt(cooldowns(vehicle), known.id, *known.skill);
}

void Books::know(EntityId entity, const Ranks& ranks, const Kits& kits, bool mounted) {
  std::vector<Tweak> tweaks;
  for (const Kit* kit : kits) tweaks.insert(tweaks.end(), kit->tweaks.begin(), kit->tweaks.end());

  for (const auto& [id, wanted] : ranks) {
    if (wanted == 0 || context_.rules->skills.retired(id) || find(entity, id) != nullptr) continue;

    const Skill& first = context_.rules->skills[id];
    const std::uint32_t rank = std::min(wanted, static_cast<std::uint32_t>(first.higher_ranks.size()) + 1);
    std::optional<Skill> own = tweaked(id, at_rank(first, rank), tweaks);
    const bool is_tweaked = own.has_value();
    books_[entity].skills.push_back(
        {id, rank, own ? std::make_shared<const Skill>(std::move(*own)) : unowned(at_rank(first, rank)), is_tweaked,
         mounted});
  }
}

const KnownSkill* Books::find(EntityId entity, SkillId id) const {
  const auto found = std::ranges::find(skills(entity), id, &KnownSkill::id);
  return found == skills(entity).end() ? nullptr : &*found;
}

Cooldowns& Books::edit_cooldowns(EntityId entity) {
  // No stamp older than the window will ever be judged.
  books_[entity].cooldowns.prune(context_.now - context_.lag.window);
  context_.journal.changed(entity, Change::kCooldowns);
  return books_[entity].cooldowns;
}

void Books::start_cooldowns(EntityId entity, const KnownSkill& known, Time stamp, double haste) {
  Cooldowns& own = edit_cooldowns(entity);
  if (!known.mounted) return own.start(known.id, *known.skill, stamp, haste);

  // Its client does not know which charges the rest of the crew has used, nor does that of a vehicle that is played.
  const EntityId vehicle = bodies_[entity].motion.vehicle;
  Cooldowns& shared = edit_cooldowns(vehicle);
  surprise(entity);
  surprise(vehicle);
  own.adopt(shared, known.id, *known.skill);
  own.start(known.id, *known.skill, stamp, haste);
  shared.adopt(own, known.id, *known.skill);
}

void Books::recharge(EntityId entity, const deed::Recharge& recharge) {
  const auto shorten = [&](EntityId holder) {
    for (Cooldowns::Entry& entry : edit_cooldowns(holder).skills) {
      if (entry.skill == recharge.skill) entry.ready = recharge.by ? entry.ready - *recharge.by : Time{};
    }
  };
  shorten(entity);

  const KnownSkill* known = find(entity, recharge.skill);
  if (known != nullptr && known->mounted) shorten(bodies_[entity].motion.vehicle);
}

void Books::acknowledge(EntityId entity, Time heard) {
  books_[entity].heard = std::max(books_[entity].heard, std::min(heard, context_.now));
}

void Books::note_accepted(EntityId entity) {
  Book& book = books_[entity];
  if (book.heard <= std::max(book.surprised, stats_.haste_changed(entity))) book.misjudged = context_.now;
}

bool Books::unheard(EntityId entity, Time change, Time stamp) const {
  // A change between two steps has the time of the first, and is sent with the second.
  const Book& book = books_[entity];
  return book.heard <= std::max(change, book.misjudged) && stamp <= change + context_.lag.window + kLongestStall;
}

}  // namespace fray
