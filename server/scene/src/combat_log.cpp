#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include <fray/scene/combat_log.hpp>

namespace fray {
namespace {

/// To two decimals, with no trailing zeros.
std::string number(double value) {
  return fmt::format("{:.15g}", std::abs(value) < 1e12 ? std::round(value * 100) / 100 + 0.0 : value);
}

std::string percent(double part) {
  return number(part * 100) + "%";
}

/// Attributes such as chances are small, so these keep six digits.
std::string exact(double value, bool with_sign = false) {
  return with_sign ? fmt::format("{:+.6g}", value) : fmt::format("{:.6g}", value);
}

std::string explain_stages(const Hit& hit) {
  const Hit::Stages& stages = hit.stages;
  std::vector<std::string> parts;
  const auto add = [&](Stage stage, const std::string& text) {
    parts.push_back((stages.scripted >> static_cast<unsigned>(stage) & 1U) != 0 ? text + " by script" : text);
  };

  add(Stage::value, "value " + number(stages.value));
  add(Stage::hit, fmt::format("{} ({} to hit)", hit.missed ? "miss" : "hit", percent(stages.hit_chance)));
  if (!hit.missed) {
    add(Stage::crit, fmt::format("{} ({}) {}", hit.crit ? "crit" : "no crit", percent(stages.crit_chance),
                                 number(stages.after_crit)));
    add(Stage::mitigate, "mitigate " + number(stages.after_mitigation));
    add(Stage::absorb, fmt::format("absorb {}", hit.absorbed));
    add(Stage::apply, "apply " + number(stages.applied));
  }
  return fmt::to_string(fmt::join(parts, " > "));
}

}  // namespace

CombatLog::CombatLog(const Rules& rules, NameOf name_of) : rules_(rules), name_of_(std::move(name_of)) {}

CombatLog::CombatLog(const Rules& rules, const World& world)
    : CombatLog(rules, [&rules, &world](EntityId entity) {
        return fmt::format("{}#{}", world.exists(entity) ? rules.archetypes[world.archetype(entity)].key : "gone",
                           entity.value);
      }) {}

std::vector<std::string> CombatLog::lines(Time now, const Events& events) const {
  std::vector<std::pair<Time, std::string>> timed;
  for (const Verdict& verdict : events.verdicts) {
    if (verdict.skill || verdict.refusal) timed.emplace_back(now, line(verdict));
  }
  for (const Hit& hit : events.hits) timed.emplace_back(hit.time, line(hit));
  for (const auto& [caster, target, reason] : events.lost_hits) {
    timed.emplace_back(now, fmt::format("{} listed {} in vain: {}", who(caster), who(target), describe(reason)));
  }
  for (const auto& [time, source, caster, skill] : events.interruptions) {
    timed.emplace_back(time, fmt::format("{} interrupts {}'s {}", who(source), who(caster), what(skill)));
  }
  for (const auto& [time, entity, killer] : events.deaths) {
    timed.emplace_back(time, fmt::format("{} dies, killed by {}", who(entity), who(killer)));
  }
  for (const auto& [entity, reason, score] : events.suspicions) {
    timed.emplace_back(now,
                       fmt::format("{} is suspected (score {}): {}", who(entity), number(score), describe(reason)));
  }
  for (const auto& [entity, travel] : events.travels) {
    const std::string instance = travel.instance.empty() ? "" : fmt::format(", instance {:?}", travel.instance);
    timed.emplace_back(now, fmt::format("{} asks to travel to {}{}", who(entity), travel.scene, instance));
  }
  for (const auto& [entity, scene, reason] : events.stays) {
    timed.emplace_back(now, fmt::format("{} cannot travel to {} ({})", who(entity), scene, name(reason)));
  }
  if (events.ended) timed.emplace_back(now, "the instance is ended");
  for (const auto& [error, cause] : events.script_failures) {
    timed.emplace_back(now, fmt::format("a script fails at {}:{}: {:?}", error.file, error.line, error.message));
  }

  std::ranges::stable_sort(timed, {}, [](const auto& entry) { return entry.first; });
  std::vector<std::string> lines(timed.size());
  std::ranges::transform(timed, lines.begin(), [](const auto& entry) {
    return fmt::format("{:8.3f}  {}", std::chrono::duration<double>{entry.first.time_since_epoch()}.count(),
                       entry.second);
  });
  return lines;
}

std::vector<std::string> CombatLog::lines(AttributeId attribute, const Account& account) const {
  std::vector<std::string> lines{fmt::format("{} is {}", rules_.attributes[attribute].key, exact(account.value)),
                                 "  base " + exact(account.base)};
  double result = account.base;

  for (const Account::Layer& layer : account.layers) {
    const std::string name = layer.layer == UINT32_MAX ? "the greatest slow" : fmt::format("layer {}", layer.layer);
    lines.push_back(fmt::format("  {} makes it {}", name, exact(layer.result)));
    result = layer.result;

    for (const auto& [source, flat, part] : layer.parts) {
      const std::string adds = flat != 0 || part == 0 ? " " + exact(flat, true) : "";
      lines.push_back(fmt::format("    {}:{}{}", source, adds, part != 0 ? " " + exact(part * 100, true) + "%" : ""));
    }
  }
  if (exact(result) != exact(account.value)) lines.push_back("  its limit holds it at " + exact(account.value));
  return lines;
}

std::string CombatLog::who(EntityId entity) const {
  return entity ? name_of_(entity) : "nobody";
}

std::string CombatLog::what(const Cause& cause) const {
  if (const auto* skill = std::get_if<SkillId>(&cause)) return rules_.skills[*skill].key;
  if (const auto* effect = std::get_if<EffectId>(&cause)) return rules_.effects[*effect].key;
  return "order";
}

std::string CombatLog::line(const Verdict& verdict) const {
  std::string asked = verdict.message.empty() ? "command" : "message " + verdict.message;
  if (verdict.skill) asked = what(*verdict.skill);
  if (!verdict.refusal) return fmt::format("{} casts {}", who(verdict.entity), asked);

  const std::string wait = verdict.wait > Millis{0} ? fmt::format(", for {} ms more", verdict.wait.count()) : "";
  // A game's own words may quote a client, so they could forge a line of the log.
  std::string why{verdict.explanation.empty() ? describe(*verdict.refusal) : std::string_view{verdict.explanation}};
  std::ranges::replace_if(why, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("{}'s {} is refused ({}): {}{}", who(verdict.entity), asked, name(*verdict.refusal), why, wait);
}

std::string CombatLog::line(const Hit& hit) const {
  // As for a fall, or a script's order that names no source.
  const bool impersonal = !hit.source && std::holds_alternative<std::monostate>(hit.cause);
  const std::string subject = impersonal ? "the scene" : fmt::format("{}'s {}", who(hit.source), what(hit.cause));
  if (hit.immune) return fmt::format("{} does nothing to {}, who is immune", subject, who(hit.target));
  if (hit.missed) return fmt::format("{} misses {}: {}", subject, who(hit.target), explain_stages(hit));

  const std::string school = hit.school ? " " + rules_.schools[*hit.school].key : "";
  return fmt::format("{} {} {} for {}{}: {}", subject, hit.kind == Amount::Kind::heal ? "heals" : "hits",
                     who(hit.target), hit.amount, school, explain_stages(hit));
}

}  // namespace fray
