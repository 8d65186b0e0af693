// The log, and what the prelude needs for its errors and budgets.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <fray/lua_ext/nearest.hpp>

#include "scenario/call.hpp"

namespace fray::workbench {
namespace {

int print(Call& in) {
  in.performance().interpreter.charge(kCommandCost);
  in.rehearsal().note(in.text());
  return 0;
}

int explain(Call& in) {
  in.performance().interpreter.charge(kCommandCost);
  const EntityId entity = in.entity();
  in.rehearsal().explain(entity, in.attribute());
  return 0;
}

int answer_key(Call& in, const std::string& noun, const auto& rows) {
  const std::string key = in.text();
  std::vector<std::string_view> known;
  known.reserve(rows.size());
  for (const auto& row : rows) known.emplace_back(row.key);

  if (std::ranges::find(known, key) != known.end()) return in.answer(std::string_view{key});
  throw std::invalid_argument(fmt::format(R"(there is no {} "{}"{})", noun, key, suggestion(key, known)));
}

/// The present key of a skill, an effect, a school, a region, a blocker or a scene.
int key_of(Call& in) {
  const std::string noun = in.text();
  const auto answer = [&](const auto& table) {
    return in.answer(std::string_view{table[find_row(table, noun, in.text())].key});
  };

  const SceneDefinition& scene = in.rehearsal().scene().definition();
  if (noun == "region") return answer_key(in, noun, scene.regions);
  if (noun == "blocker") return answer_key(in, noun, scene.terrain->blockers());
  if (noun == "scene") return answer_key(in, noun, in.rules().destinations);
  if (noun == "skill") return answer(in.rules().skills);
  return noun == "effect" ? answer(in.rules().effects) : answer(in.rules().schools);
}

/// Fails unless it is given the name of a refusal.
int check_refusal(Call& in) {
  // Every number past the last refusal has the name of 0.
  std::vector<std::string_view> known;
  for (int number = 1; name(static_cast<Refusal>(number)) != name(Refusal{}); ++number) {
    known.push_back(name(static_cast<Refusal>(number)));
  }

  const std::string word = in.text();
  if (std::ranges::find(known, word) != known.end()) return 0;
  throw std::invalid_argument(fmt::format(R"(there is no refusal "{}"{})", word, suggestion(word, known)));
}

int line(Call& in) {
  return in.answer(std::int64_t{in.performance().interpreter.line()});
}

int suggest(Call& in) {
  const std::string word = in.text();
  std::vector<std::string> names;
  while (in.more()) names.push_back(in.text());

  const std::vector<std::string_view> known{names.begin(), names.end()};
  return in.answer(std::string_view{suggestion(word, known)});
}

int charge(Call& in) {
  in.performance().interpreter.charge(static_cast<std::uint64_t>(std::clamp(in.number(), 0.0, 1e12)));
  return 0;
}

}  // namespace

const luaL_Reg* prelude_functions() {
  static constexpr auto kList = std::to_array<luaL_Reg>({
      {"print", enter<print>},
      {"explain", enter<explain>},
      {"key_of", enter<key_of>},
      {"check_refusal", enter<check_refusal>},
      {"line", enter<line>},
      {"suggest", enter<suggest>},
      {"charge", enter<charge>},
      {nullptr, nullptr},
  });
  return kList.data();
}

}  // namespace fray::workbench
