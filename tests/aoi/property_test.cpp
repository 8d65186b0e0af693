// Random play, told both to Interest and to a brute force. A failure names its seed and tick.
#include <algorithm>
#include <random>
#include <stdexcept>

#include <gtest/gtest.h>

#include "brute_force.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using aoi::Change;
using aoi::Id;
using aoi::kNobody;
using aoi::Point;
using Ids = BruteForce::Ids;

constexpr Id kIds = 90;
constexpr float kHalfSide = 48;

class Play {
 public:
  Play(unsigned seed, std::chrono::milliseconds refresh)
      : random_(seed),
        model_{.settings = random_settings(refresh), .half_side = kHalfSide},
        interest_(model_.settings, {-kHalfSide, -kHalfSide}, {kHalfSide, kHalfSide}) {
    for (Id id = 0; id < kIds; ++id) add(id);
  }

  void tick() {
    now_ += 50ms;
    removed_.clear();
    for (int acts = below(12); acts > 0; --acts) act(below(kIds));

    before_ = views_;
    const auto changes = interest_.update(now_);
    check_order(changes);
    for (const Change& change : changes) apply(change);
  }

  /// What holds in every update, refreshed or not.
  void check_guarantees() {
    Ids watched;
    for (const auto& [observer, view] : views_) {
      check_slots(observer, view);
      check_members(observer, view);
      watched.insert(view.begin(), view.end());
    }
    for (Id id = 0; id < kIds; ++id) EXPECT_EQ(interest_.watched(id), watched.contains(id));
  }

  /// Unless `all`, only the views that are known to have been refreshed, because they changed.
  void check_choices(bool all) {
    for (const auto& [observer, view] : views_) {
      if (!all && view == before_[observer]) continue;

      Ids incumbents = before_[observer];
      for (const Id id : removed_) incumbents.erase(id);
      EXPECT_EQ(view, model_.choose(observer, incumbents, now_)) << "observer " << observer;
      check_tiers(observer);
    }
  }

  void check_near() {
    const Point centre = anywhere();
    const auto radius = static_cast<float>(below(40));
    std::vector<Id> expected;
    for (const auto& entry : model_.bodies) {
      if (model_.distance(centre, entry.first) <= radius) expected.push_back(entry.first);
    }

    std::vector<Id> found;
    interest_.near(centre, radius, found);
    std::ranges::sort(found);
    EXPECT_EQ(found, expected);
  }

 private:
  int below(unsigned limit) { return static_cast<int>(random_() % limit); }
  bool one_in(unsigned count) { return below(count) == 0; }
  /// In half metres, so that ties and exact borders are common.
  float within(unsigned metres) { return static_cast<float>(below((4 * metres) + 1)) / 2 - static_cast<float>(metres); }

  /// Mostly in a crowd, and sometimes off the ground.
  Point anywhere() {
    const unsigned reach = one_in(3) ? 55 : 12;
    return {within(reach), within(reach)};
  }

  aoi::Settings random_settings(std::chrono::milliseconds refresh) {
    aoi::Settings settings{.cell = 16, .tier_edges = {5, 12}, .refresh = refresh, .attacker_memory = 1s};
    settings.cap = 2 + below(40);
    settings.margin = static_cast<float>(below(4));
    if (one_in(2)) settings.radius = 5 + below(20);
    if (one_in(2)) settings.player_quota = below(16);
    if (one_in(2)) settings.npc_quota = 1 + below(16);
    for (float* share :
         {&settings.shares.target, &settings.shares.attackers, &settings.shares.party, &settings.shares.bosses}) {
      *share = static_cast<float>(below(4)) / 8;
    }
    return settings;
  }

  void act(Id id) {
    if (!model_.bodies.contains(id)) return add(id);

    switch (below(12)) {
      case 0: return remove(id);
      case 1: return teleport(id);
      case 2: return hide(id, one_in(3));
      case 3:
      case 4: return board(id, below(kIds / 3));
      case 5: return alight(id, anywhere());
      case 6: return retune(id);
      case 7:
      case 8: return fight(below(kIds));
      default:
        for (int walkers = 0; walkers < 20; ++walkers) walk(below(kIds));
    }
  }

  bool leads(Id id) const { return model_.bodies.contains(id) && model_.leader(id) == id; }

  void add(Id id) {
    const aoi::Subject subject{
        .at = anywhere(), .player = one_in(2), .boss = one_in(10), .party = static_cast<std::uint32_t>(below(4))};
    interest_.add(id, subject);
    model_.bodies[id] = {.subject = subject};
    model_.place(id, subject.at);
    if (!one_in(5)) return;

    interest_.observe(id);
    views_[id] = {};
  }

  void remove(Id id) {
    interest_.remove(id);
    const Point at = model_.bodies[id].subject.at;
    for (auto& [other, body] : model_.bodies) {
      if (body.target == id) body.target = kNobody;
      body.attacked_at.erase(id);
      if (body.vehicle != id) continue;

      body.vehicle = kNobody;
      model_.place(other, at);
    }

    model_.bodies.erase(id);
    views_.erase(id);
    slots_.erase(id);
    removed_.insert(id);
    if (one_in(2)) add(id);
  }

  void walk(Id id) {
    const Point from = leads(id) ? model_.bodies[id].subject.at : Point{};
    const Point to{from.x + within(3), from.z + within(3)};
    interest_.move(id, to);
    if (leads(id)) model_.walk(id, to);
  }

  void teleport(Id id) {
    const Point to = anywhere();
    interest_.teleport(id, to);
    if (leads(id)) model_.place(id, to);
  }

  void hide(Id id, bool hidden) {
    interest_.set_hidden(id, hidden);
    if (leads(id)) model_.bodies[id].hidden = hidden;
  }

  void board(Id rider, Id vehicle) {
    if (model_.bodies[rider].vehicle == vehicle) return interest_.board(rider, vehicle);

    const auto& settings = model_.settings;
    const auto quotas = settings.player_quota.value_or(settings.cap) + settings.npc_quota.value_or(settings.cap);
    const bool carries = leads(rider) && model_.group(rider).size() > 1;
    if (rider == vehicle || carries || !leads(vehicle) ||
        model_.group(vehicle).size() >= std::min(settings.cap, quotas)) {
      EXPECT_THROW(interest_.board(rider, vehicle), std::invalid_argument);
      return;
    }

    interest_.board(rider, vehicle);
    model_.bodies[rider].vehicle = vehicle;
    model_.bodies[rider].hidden = false;
  }

  void alight(Id rider, Point at) {
    interest_.alight(rider, at);
    if (leads(rider)) return;

    model_.bodies[rider].vehicle = kNobody;
    model_.place(rider, at);
  }

  void retune(Id id) {
    auto& body = model_.bodies[id];
    body.radius = one_in(2) ? std::optional<float>{} : static_cast<float>(below(30));
    body.subject.party = below(4);
    interest_.set_radius(id, body.radius);
    interest_.set_party(id, body.subject.party);
  }

  void fight(Id enemy) {
    if (!model_.bodies.contains(enemy)) return;

    for (const auto& entry : views_) {
      auto& body = model_.bodies[entry.first];
      if (one_in(4)) {
        interest_.set_target(entry.first, enemy);
        body.target = enemy;
      }
      if (one_in(2)) {
        interest_.note_attacker(entry.first, enemy);
        body.attacked_at[enemy] = now_;
      }
    }
  }

  void apply(const Change& change) {
    Ids& view = views_.at(change.observer);
    if (change.kind == Change::Kind::leave) {
      EXPECT_EQ(view.erase(change.subject), 1) << "left without entering";
      slots_[change.observer].erase(change.subject);
      return;
    }

    EXPECT_TRUE(view.insert(change.subject).second) << "entered twice";
    EXPECT_TRUE(view.contains(model_.leader(change.subject)) || model_.leader(change.subject) == change.observer)
        << "a rider came before its vehicle";
  }

  static void check_order(std::span<const Change> changes) {
    Ids done;
    for (std::size_t i = 1; i < changes.size(); ++i) {
      if (changes[i].observer == changes[i - 1].observer) {
        EXPECT_LE(changes[i - 1].kind, changes[i].kind) << "an enter came before a leave";
      } else {
        done.insert(changes[i - 1].observer);
        EXPECT_FALSE(done.contains(changes[i].observer)) << "an observer's changes are apart";
      }
    }
  }

  void check_slots(Id observer, const Ids& view) {
    const auto slots = interest_.view(observer);
    EXPECT_LE(slots.size(), model_.settings.cap);

    Ids held;
    for (std::size_t index = 0; index < slots.size(); ++index) {
      const aoi::Slot& slot = slots[index];
      if (slot.subject == kNobody) continue;

      EXPECT_TRUE(held.insert(slot.subject).second);
      const auto first = slots_[observer].try_emplace(slot.subject, index, interest_.updates()).first->second;
      EXPECT_EQ(first, std::pair(index, slot.since)) << "a subject changed its slot";
    }
    EXPECT_EQ(held, view) << "enters and leaves do not add up to the view";
    for (Id id = 0; id < kIds; ++id) EXPECT_EQ(interest_.sees(observer, id), view.contains(id));
  }

  void check_members(Id observer, const Ids& view) const {
    EXPECT_FALSE(view.contains(observer));
    for (const Id id : view) ASSERT_TRUE(model_.bodies.contains(id)) << "a removed subject is shown";

    for (const auto& entry : model_.bodies) {
      const Id id = entry.first;
      const Id leader = model_.leader(id);
      if (leader == model_.leader(observer)) {
        EXPECT_EQ(view.contains(id), id != observer) << "its own group is not whole";
      } else {
        EXPECT_EQ(view.contains(id), view.contains(leader)) << "a group is split";
        EXPECT_FALSE(view.contains(id) && model_.bodies.at(leader).hidden) << "a hidden subject is shown";
      }
    }
  }

  void check_tiers(Id observer) const {
    const Point eye = model_.bodies.at(model_.leader(observer)).subject.at;
    for (const aoi::Slot& slot : interest_.view(observer)) {
      if (slot.subject == kNobody) continue;

      const auto& edges = model_.settings.tier_edges;
      EXPECT_EQ(slot.tier, std::ranges::lower_bound(edges, model_.distance(eye, slot.subject)) - edges.begin());
    }
  }

  std::mt19937 random_;
  BruteForce model_;
  aoi::Interest interest_;
  std::chrono::milliseconds now_{0};

  /// By observer, built from the changes alone.
  std::map<Id, Ids> views_;
  std::map<Id, Ids> before_;
  /// By observer and subject: the slot and the update in which it was first seen.
  std::map<Id, std::map<Id, std::pair<std::size_t, std::uint32_t>>> slots_;
  /// In this tick.
  Ids removed_;
};

void play_many(std::chrono::milliseconds refresh, unsigned first_seed) {
  for (unsigned seed = first_seed; seed < first_seed + 25; ++seed) {
    Play play(seed, refresh);
    for (int tick = 0; tick < 80 && !::testing::Test::HasFailure(); ++tick) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", tick " + std::to_string(tick));
      play.tick();
      play.check_guarantees();
      play.check_choices(refresh == 0ms);
      play.check_near();
    }
  }
}

TEST(RandomPlay, EveryViewIsWhatAFullSortWouldChoose) {
  play_many(0ms, 0);
}

TEST(RandomPlay, TheGuaranteesHoldWhileViewsTakeTurns) {
  play_many(250ms, 1000);
}

TEST(RandomPlay, TheGuaranteesHoldEvenIfNoViewEverHasItsTurn) {
  play_many(1000h, 2000);
}

}  // namespace
}  // namespace fray::testing
