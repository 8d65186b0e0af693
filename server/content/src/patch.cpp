#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include <fray/content/patch.hpp>

#include "reader/problems.hpp"

namespace fray {
namespace {

/// How the rows of one table matter outside the game's files.
struct Stake {
  std::string table;
  /// What becomes of a save that names a row which is gone.
  std::string_view loss;
};

/// A place on a bridge or an upper storey that has no floor near its height now.
std::optional<Vec3> lost_upper_floor(const GridTerrain& before, const GridTerrain& after) {
  const GridMap& map = before.map();
  for (const Slab& slab : map.slabs) {
    const auto [row, column] = std::div(static_cast<int>(slab.cell), map.width);
    const Vec3 place = map.origin + Vec3{(column + 0.5) * map.cell, slab.top, (row + 0.5) * map.cell};
    const auto stands = [&](const GridTerrain& terrain) {
      const auto ground = terrain.ground(place);
      return ground && std::abs(*ground - place.y) <= map.max_step;
    };
    if (stands(before) && !stands(after)) return place;
  }
  return std::nullopt;
}

/// A place that had ground and has none now. The cells of the two maps need not line up, so it tries two opposite
/// corners of every cell of both.
std::optional<Vec3> lost_ground(const GridTerrain& before, const GridTerrain& after) {
  for (const GridMap* map : {&before.map(), &after.map()}) {
    for (int row = 0; row < map->height; ++row) {
      for (int column = 0; column < map->width; ++column) {
        for (const double inset : {0.01, 0.99}) {
          const Vec3 place = map->origin + Vec3{column + inset, 0, row + inset} * map->cell;
          if (before.ground(place) && !after.ground(place)) return place;
        }
      }
    }
  }
  return lost_upper_floor(before, after);
}

/// The first field that differs, of those by which a client times a cast; empty if none does.
std::string_view changed_timing(const Skill& a, const Skill& b) {
  const auto group = [](const Skill& skill) { return skill.group ? skill.group->cooldown : Millis{}; };
  const auto window = [](const Skill& skill) {
    return skill.combo ? std::pair{skill.combo->from, skill.combo->until} : std::pair<Millis, Millis>{};
  };
  const auto beat = [](const Step& step) { return std::pair{step.at, step.every}; };

  if (a.cooldown != b.cooldown) return "cooldown";
  if (a.charges != b.charges) return "charges";
  if (group(a) != group(b)) return "group_cooldown";
  if (a.global_cooldown != b.global_cooldown) return "global_cooldown";
  if (a.cast_time != b.cast_time) return "cast_time";
  if (a.channel_time != b.channel_time) return "channel_time";
  if (window(a) != window(b)) return "combo";
  return std::ranges::equal(a.steps, b.steps, {}, beat, beat) ? "" : "steps";
}

/// Whether every value of the old type is of the new.
bool widens(Value::Type old, Value::Type now) {
  return old == now || (old == Value::Type::integer && now == Value::Type::number);
}

/// The first field for which a message that did fit may not; empty if there is none.
std::string_view stricter_field(const MessageKind& old, const MessageKind& now) {
  for (const auto& [key, had] : old.fields) {
    const auto has = now.fields.find(key);
    if (has == now.fields.end() || !widens(had.type, has->second.type)) return key;
    if (had.optional && !has->second.optional) return key;
  }
  for (const auto& [key, has] : now.fields) {
    if (!has.optional && !old.fields.contains(key)) return key;
  }
  return {};
}

std::set<std::string> cooldown_groups(const Rules& rules) {
  std::set<std::string> groups;
  for (const Skill& skill : rules.skills) {
    for (std::uint32_t rank = 1; rank <= skill.higher_ranks.size() + 1; ++rank) {
      if (const auto& group = at_rank(skill, rank).group) groups.insert(rules.tags[group->tag]);
    }
  }
  return groups;
}

/// By raw id, then name.
using ActionIndex = std::map<std::string_view, std::map<std::string_view, const anim::Entry*>>;

ActionIndex index_actions(const anim::Index& archive) {
  ActionIndex index;
  for (const anim::Entry& action : archive.actions) index[action.raw_id][action.name] = &action;
  return index;
}

class Comparison {
 public:
  Comparison(const Game& before, const Game& after) : before_(before), after_(after) {}

  Breakage run() {
    const Rules& old = *before_.rules;
    const Rules& now = *after_.rules;

    rows({"attributes", "saved effects lose the value that their source had"}, old.attributes, now.attributes);
    rows({"resources", "characters lose what they had of it"}, old.resources, now.resources);
    rows({"schools", "characters lose its lockout"}, old.schools, now.schools);
    rows({"effects", "characters that bear it lose it"}, old.effects, now.effects);
    rows({"skills", "characters lose it and its cooldown"}, old.skills, now.skills);
    rows({"gear", "characters that wear it lose it"}, old.gear, now.gear);
    rows({"talents", "characters that took it lose it"}, old.talents, now.talents);
    rows({"properties", "characters go without what they had in it"}, old.properties, now.properties);
    rows({"messages"}, old.messages, now.messages);
    rows({"archetypes", "its characters cannot log in"}, old.archetypes, now.archetypes);
    rows({"scenes", "characters saved there lose their place"}, before_.scenes, after_.scenes);
    names(old, now);
    data_version(old, now);
    animations();

    for (auto* list : {&result_.saves, &result_.clients}) {
      std::ranges::stable_sort(*list, {}, [](const Problem& each) { return std::tie(each.file, each.line); });
    }
    return std::move(result_);
  }

 private:
  /// On the line of the row `key`, if the new version has one.
  Problem about(const std::string& table, const std::string& key, std::string_view message) const {
    const Game::Origin& origin = after_.origins.at(table);
    const auto line = origin.lines.find(key);
    const std::string sheet = origin.sheet.empty() ? "" : fmt::format("sheet \"{}\": ", origin.sheet);
    return {.file = content::printable(origin.file),
            .line = line == origin.lines.end() ? 0 : line->second,
            .message = content::printable(fmt::format("{}{}: {}", sheet, key, message))};
  }

  template <class Rows>
  void rows(const Stake& stake, const Rows& before, const Rows& after) {
    std::map<std::string_view, decltype(&*after.begin())> by_key;
    for (const auto& row : after) {
      by_key[row.key] = &row;
      for (const auto& key : row.formerly) by_key[key] = &row;
    }

    for (const auto& old : before) {
      if (is_internal(old)) continue;

      const auto found = by_key.find(old.key);
      if (found == by_key.end()) {
        gone(stake, old.key, is_saved(old));
        continue;
      }

      const auto& now = *found->second;
      if (now.key != old.key) {
        result_.clients.push_back(
            about(stake.table, now.key, fmt::format(R"(was "{}", which clients may know it by)", old.key)));
      }
      for (const auto& key : old.formerly) {
        if (by_key.contains(key) || !is_saved(old) || migrated(stake.table)) continue;
        result_.saves.push_back(
            about(stake.table, now.key,
                  fmt::format(R"(no longer has "{}" in `formerly`, which older saves name: {})", key, stake.loss)));
      }
      compare(stake.table, old, now);
    }
  }

  void gone(const Stake& stake, const std::string& key, bool saved) {
    result_.clients.push_back(about(stake.table, key, "is gone, and clients may know it by that key"));
    if (!saved || migrated(stake.table)) return;

    const auto message =
        fmt::format("is gone, so {}: keep it, or list it in the `formerly` of the row that replaces it", stake.loss);
    result_.saves.push_back(about(stake.table, key, message));
  }

  /// Raising `data_version` is the game's word that its logic's `load` converts the older properties.
  bool migrated(const std::string& table) const {
    return table == "properties" && after_.rules->data_version > before_.rules->data_version;
  }

  template <class Row>
  bool is_internal(const Row& row) const {
    const auto& area = before_.rules->area;
    if constexpr (std::is_same_v<Row, Archetype>) return area && &row == &before_.rules->archetypes[*area];
    return false;
  }

  static bool is_saved(const Archetype& archetype) { return archetype.player; }
  static bool is_saved(const Property& property) { return property.saved; }
  static bool is_saved(const MessageKind& /*message*/) { return false; }
  static bool is_saved(const auto& /*row*/) { return true; }

  // Each compares a row with the one that its key names now.

  void compare(const std::string& /*table*/, const auto& /*old*/, const auto& /*now*/) const {}

  void compare(const std::string& table, const Archetype& old, const Archetype& now) {
    if (old.player && !now.player) {
      result_.saves.push_back(about(table, now.key, "no longer has `player = true`, so its characters cannot log in"));
    }
  }

  void compare(const std::string& table, const Property& old, const Property& now) {
    const std::string retyped = fmt::format("was of the type {} and is now {}", name(old.type), name(now.type));
    if (!widens(old.type, now.type) && old.visible != Audience::none) {
      result_.clients.push_back(about(table, now.key, retyped + ", which clients may not expect"));
    }
    if (!old.saved || migrated(table)) return;

    if (!now.saved) {
      result_.saves.push_back(
          about(table, now.key, "no longer has `saved = true`, so characters go without what they had in it"));
    } else if (!widens(old.type, now.type)) {
      constexpr const char* kLoss =
          ", so characters that have it cannot log in: raise `data_version`, and convert it in the logic's `load`";
      result_.saves.push_back(about(table, now.key, retyped + kLoss));
    }
  }

  void compare(const std::string& table, const MessageKind& old, const MessageKind& now) {
    if (const auto field = stricter_field(old, now); !field.empty()) {
      const auto message = fmt::format("has changed its field `{}`, so what clients send may be refused", field);
      result_.clients.push_back(about(table, now.key, message));
    }
  }

  void compare(const std::string& table, const Effect& old, const Effect& now) { compare_ranks(table, old, now); }

  void compare(const std::string& table, const Skill& old, const Skill& now) {
    compare_ranks(table, old, now);
    for (std::uint32_t rank = 1; rank <= std::min(old.higher_ranks.size(), now.higher_ranks.size()) + 1; ++rank) {
      const auto field = changed_timing(at_rank(old, rank), at_rank(now, rank));
      if (field.empty()) continue;

      const std::string where = rank == 1 ? "" : fmt::format(" at rank {}", rank);
      const auto message =
          fmt::format("has other timing (`{}`{}), so clients must fetch the catalog again", field, where);
      result_.clients.push_back(about(table, now.key, message));
      return;
    }
  }

  void compare(const std::string& table, const SceneDefinition& old, const SceneDefinition& now) {
    if (old.tick != now.tick || old.frame != now.frame || old.tier_periods != now.tier_periods ||
        old.lag.window != now.lag.window) {
      result_.clients.push_back(about(table, now.key, "has other timing, which clients learn only as they log in"));
    }
    if (!std::ranges::equal(old.terrain->blockers(), now.terrain->blockers())) {
      result_.clients.push_back(about(table, now.key, "has other blockers, so clients must fetch them again"));
    }
    if (old.terrain->map() == now.terrain->map()) return;

    result_.clients.push_back(about(table, now.key, "has other ground, so clients must fetch its terrain again"));
    if (const auto place = lost_ground(*old.terrain, *now.terrain)) {
      const auto message = fmt::format(
          "no longer has ground in places such as [{:.1f}, {:.1f}], so characters saved there lose their place",
          place->x, place->z);
      result_.saves.push_back(about(table, now.key, message));
    }
  }

  template <class Row>
  void compare_ranks(const std::string& table, const Row& old, const Row& now) {
    const std::size_t had = old.higher_ranks.size() + 1;
    const std::size_t has = now.higher_ranks.size() + 1;
    if (has >= had) return;

    const auto message = fmt::format("had {} ranks and has {}, so characters with a higher one lose it", had, has);
    result_.saves.push_back(about(table, now.key, message));
  }

  void data_version(const Rules& old, const Rules& now) {
    if (now.data_version >= old.data_version) return;

    const auto message = fmt::format("was {} and is {}, so characters saved under the higher one cannot log in",
                                     old.data_version, now.data_version);
    result_.saves.push_back(about("game", "data_version", message));
  }

  /// The names that have no row.
  void names(const Rules& old, const Rules& now) {
    const auto groups = cooldown_groups(now);
    for (const auto& group : cooldown_groups(old)) {
      if (groups.contains(group)) continue;
      result_.saves.push_back(
          about("skills", fmt::format(R"(group "{}")", group), "is gone, so characters lose its cooldown"));
    }

    const std::set<std::string_view> factions{now.factions.begin(), now.factions.end()};
    for (const auto& faction : old.factions) {
      if (!factions.contains(faction)) gone({"archetypes"}, fmt::format(R"(faction "{}")", faction), false);
    }
  }

  void animations() {
    std::map<std::string_view, const anim::Descriptor*> descriptors;
    for (const auto& descriptor : after_.animations->index.descriptors) descriptors[descriptor.id] = &descriptor;
    ActionIndex had = index_actions(before_.animations->index);
    ActionIndex has = index_actions(after_.animations->index);

    // Variants that still share their actions would each repeat what is said of them.
    std::set<std::pair<std::string_view, std::string_view>> compared;
    for (const anim::Descriptor& old : before_.animations->index.descriptors) {
      const auto found = descriptors.find(old.id);
      if (found == descriptors.end()) {
        gone({"animations"}, old.id, false);
        continue;
      }

      const anim::Descriptor& now = *found->second;
      if (old.scale != now.scale) {
        result_.clients.push_back(
            about("animations", now.id, "has another `scale`, so clients must fetch the animations again"));
      }
      if (compared.emplace(old.raw_id, now.raw_id).second) {
        actions(old.raw_id == now.raw_id ? now.raw_id : now.id, had[old.raw_id], has[now.raw_id]);
      }
    }
  }

  void actions(const std::string& key, const ActionIndex::mapped_type& had, const ActionIndex::mapped_type& has) {
    for (const auto& [name, old] : had) {
      const auto now = has.find(name);
      if (now == has.end()) {
        result_.clients.push_back(about("animations", key, fmt::format(R"(no longer has the action "{}")", name)));
      } else if (old->hash != now->second->hash) {
        const auto message =
            fmt::format(R"(has other timing or motion for "{}", so clients must fetch the animations again)", name);
        result_.clients.push_back(about("animations", key, message));
      }
    }
  }

  const Game& before_;
  const Game& after_;
  Breakage result_;
};

}  // namespace

Breakage breakage(const Game& before, const Game& after) {
  return Comparison{before, after}.run();
}

}  // namespace fray
