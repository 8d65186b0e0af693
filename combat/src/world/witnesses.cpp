#include "world/witnesses.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace fray {
namespace {

constexpr std::uint32_t kQuestionsASecond = 10;
/// A shorter walk is sampled less often in proportion, so that many small reports neither hide one nor crowd it out.
constexpr double kWholeWalk = 0.5;
constexpr double kShareOfChecks = 0.25;
constexpr double kReputationGain = 0.1;
constexpr double kReputationLoss = 0.3;
/// A reputation is at most 1, so it takes three witnesses to weigh more than this.
constexpr double kWeightToAccuse = 2;
constexpr std::uint32_t kHeadsToClear = 3;
constexpr std::size_t kClearedKept = 64;
/// How far from a sampled walk a wall is looked for.
constexpr double kWallSearch = 200;

}  // namespace

void Witnesses::remove(EntityId entity) {
  if (entries_.erase(entity) > 0) std::erase(volunteers_, entity);
}

double Witnesses::reputation(EntityId entity) const {
  const auto found = entries_.find(entity);
  return found == entries_.end() ? 0 : found->second.reputation;
}

void Witnesses::set_reputation(EntityId entity, double reputation) {
  if (reputation > 0) entries_[entity].reputation = std::min(reputation, 1.0);
}

void Witnesses::take(EntityId entity, const Volunteer& volunteer) {
  if (context_.witnessing.sample <= 0) return;

  std::erase(volunteers_, entity);
  if (!volunteer.willing) return;
  entries_.try_emplace(entity);
  volunteers_.push_back(entity);
}

// ---- Asking ----

void Witnesses::sample(EntityId subject, Walk walk) {
  const WitnessRules& settings = context_.witnessing;
  if (volunteers_.empty() || !random_.chance(chance_of(walk))) return;
  if (targeting_.hidden(subject) || near_blocker(walk)) return;
  entries_[subject].own_walk = walk;

  // A shuffle that stops early, so that a sample costs the same in any crowd.
  Inquiry inquiry{.subject = subject, .walk = walk};
  const std::size_t draws = std::min(volunteers_.size(), std::size_t{4} * settings.panel);
  for (std::size_t drawn = 0; drawn < draws && inquiry.panel.size() < settings.panel; ++drawn) {
    std::swap(volunteers_[drawn], volunteers_[drawn + random_.below(volunteers_.size() - drawn)]);
    const EntityId witness = volunteers_[drawn];
    if (!impartial(witness, subject) || !spend(entries_[witness])) continue;

    // A check comes in place of the real question, so that its timing does not give it away.
    if (!random_.chance(kShareOfChecks) || !check(witness, walk)) inquiry.panel.push_back(witness);
  }
  if (!inquiry.panel.empty()) open(std::move(inquiry));
}

/// No more are sampled than the witnesses can answer, so that panels are whole and no moment of a second is safe.
double Witnesses::chance_of(Walk walk) {
  if (const Time second = std::chrono::floor<std::chrono::seconds>(context_.now); second != second_) {
    walked_before_ = std::exchange(walked_, 0);
    second_ = second;
  }
  const double share = std::min(1.0, flat_distance(walk.from, walk.to) / kWholeWalk);
  walked_ += share;

  const auto volunteers = static_cast<double>(volunteers_.size());
  const double panels = kQuestionsASecond * volunteers / std::min<double>(context_.witnessing.panel, volunteers);
  return share * std::min(context_.witnessing.sample, panels / std::max({walked_before_, walked_, 1.0}));
}

bool Witnesses::spend(Entry& witness) const {
  if (std::exchange(witness.asked_in, second_) != second_) witness.asked = 0;
  return ++witness.asked <= kQuestionsASecond;
}

bool Witnesses::impartial(EntityId witness, EntityId subject) const {
  const Side& one = sides_[witness];
  const Side& other = sides_[subject];
  return witness != subject && (one.party == 0 || one.party != other.party) && (!one.crew || one.crew != other.crew);
}

/// A gate may have switched by the time that a witness looks.
bool Witnesses::near_blocker(Walk walk) const {
  const double reach = flat_distance(walk.from, walk.to) + 1;
  return std::ranges::any_of(context_.terrain.blockers(), [&](const Blocker& blocker) {
    return flat_distance(walk.from, blocker.at) < reach + flat_distance({}, blocker.size) / 2;
  });
}

bool Witnesses::check(EntityId witness, Walk like) {
  const bool blocked = random_.chance(0.5);
  const auto walk = blocked ? blocked_walk(like) : clear_walk(witness);
  if (walk) open({.walk = *walk, .known_blocked = blocked, .panel = {witness}});
  return walk.has_value();
}

/// The map cannot say that a walk is clear. A panel can, and a witness has vouched for its own by making it.
std::optional<Witnesses::Walk> Witnesses::clear_walk(EntityId witness) {
  const std::optional<Walk>& own = entries_[witness].own_walk;
  if (cleared_.empty()) return own;

  const std::size_t first = random_.below(cleared_.size());
  for (std::size_t tried = 0; tried < cleared_.size(); ++tried) {
    const Inquiry& past = cleared_[(first + tried) % cleared_.size()];
    if (past.subject != witness && std::ranges::count(past.panel, witness) == 0) return past.walk;
  }
  return own.value_or(cleared_[first].walk);
}

/// As long as a real walk, from a place that can be walked to, and ending inside one of the map's own solids.
std::optional<Witnesses::Walk> Witnesses::blocked_walk(Walk like) {
  const Terrain& terrain = context_.terrain;
  const Vec3 way = rotate({.z = 1}, random_.between(0, 2 * std::numbers::pi));
  const Sweep to_wall = terrain.sweep(like.from, like.from + way * kWallSearch);
  if (!to_wall.barred()) return std::nullopt;

  const double length = flat_distance(like.from, like.to);
  const Vec3 from = terrain.sweep(to_wall.end, to_wall.end - way * (length * random_.between(0.1, 0.5))).end;
  const Walk walk{from, from + way * length};

  // A ledge or a low step bars a sweep too, but a client may see nothing in the way there.
  const bool solid = !terrain.gap(walk.to + Vec3{.y = kChestHeight}) && terrain.sweep(from, walk.to).barred();
  return solid && !near_blocker(walk) ? std::optional{walk} : std::nullopt;
}

void Witnesses::open(Inquiry inquiry) {
  const std::uint32_t number = ++last_inquiry_;
  for (const EntityId witness : inquiry.panel) {
    Entry& entry = entries_[witness];
    entry.open[++entry.last_question] = number;
    context_.journal.events().questions.push_back({witness, entry.last_question, inquiry.walk.from, inquiry.walk.to});
  }
  inquiries_[number] = std::move(inquiry);
  context_.timers.set({context_.now + context_.witnessing.patience, Timer::Kind::inquiry, {}, number});
}

// ---- Judging ----

void Witnesses::take(EntityId entity, const Testimony& testimony) {
  const auto found = entries_.find(entity);
  if (found == entries_.end()) return;

  Entry& entry = found->second;
  const auto question = entry.open.extract(testimony.question);
  if (!question) return;

  Inquiry& inquiry = inquiries_.at(question.mapped());
  Tally& tally = testimony.blocked ? inquiry.blocked : inquiry.clear;
  ++tally.heads;
  tally.weight += entry.reputation;

  if (!inquiry.subject) mark(entry, inquiry.known_blocked, testimony.blocked);
  if (inquiry.clear.heads + inquiry.blocked.heads == inquiry.panel.size()) close(question.mapped());
}

/// It takes a right answer of each kind to gain, so one who always says the same never does.
void Witnesses::mark(Entry& entry, bool known_blocked, bool said_blocked) {
  const bool right = known_blocked == said_blocked;
  (known_blocked ? entry.knew_blocked : entry.knew_clear) = true;
  if (right && !(entry.knew_blocked && entry.knew_clear)) return;

  entry.reputation = std::clamp(entry.reputation + (right ? kReputationGain : -kReputationLoss), 0.0, 1.0);
  entry.knew_blocked = false;
  entry.knew_clear = false;
}

void Witnesses::close(std::uint32_t number) {
  auto node = inquiries_.extract(number);
  if (!node) return;

  Inquiry& inquiry = node.mapped();
  for (const EntityId witness : inquiry.panel) {
    if (const auto found = entries_.find(witness); found != entries_.end())
      std::erase_if(found->second.open, [&](const auto& question) { return question.second == number; });
  }
  if (!context_.roster.exists(inquiry.subject)) return;

  const Tally clear = inquiry.clear;
  const Tally blocked = inquiry.blocked;
  if (blocked.weight > kWeightToAccuse && blocked.weight > 2 * clear.weight) {
    suspects_.blame(inquiry.subject, Refusal::witnessed);
  } else if (clear.heads >= kHeadsToClear * std::max(1U, blocked.heads) && clear.weight >= 2 * blocked.weight) {
    cleared_.push_back(std::move(inquiry));
    if (cleared_.size() > kClearedKept) cleared_.pop_front();
  }
}

}  // namespace fray
