#include "admin/content.hpp"

#include <algorithm>
#include <utility>

namespace fray::admin {
namespace {

/// Less than the handshake time.
constexpr std::chrono::seconds kTimeForReload{4};

json::object describe_outcome(const Reloader::Outcome& outcome) {
  constexpr std::size_t kMostProblems = 200;

  json::array errors;
  for (const auto& [file, line, message] : outcome.problems) {
    errors.push_back(json::object{{"file", printable(file)}, {"line", line}, {"message", printable(message)}});
    if (errors.size() == kMostProblems) break;
  }
  return {{"time", millis(outcome.time)},
          {"load_ms", brief(outcome.load.count())},
          {"swap_ms", brief(outcome.swap.count())},
          {"errors", std::move(errors)}};
}

net::HttpResponse still_loading() {
  return reply(json::object{{"loading", true}}, 202);
}

net::HttpResponse reply_with(const Reloader::Outcome& outcome, const Host& host) {
  json::object described = describe_outcome(outcome);
  described["edition"] = host.game().edition;
  if (outcome.problems.empty()) return reply(described);

  described["error"] = "the content has errors, and nothing has changed";
  return reply(described, 422);
}

}  // namespace

Clerk::Draft draft_content(const Host& host, const Reloader& reloader, Time now) {
  json::object content{{"time", millis(now)},
                       {"edition", host.game().edition},
                       {"watching", reloader.watching()},
                       {"loading", reloader.loading()},
                       {"last_reload", reloader.last() ? json::value(describe_outcome(*reloader.last())) : nullptr}};

  return [answer = std::move(content), rules = host.game().rules, off = host.disabled_skills()]() mutable {
    json::array& skills = answer["skills"].emplace_array();
    for (std::uint32_t id = 0; const Skill& skill : rules->skills) {
      if (rules->skills.retired(SkillId{id++})) continue;
      skills.push_back(json::object{{"key", skill.key}, {"enabled", std::ranges::find(off, skill.key) == off.end()}});
    }
    return json::value(std::move(answer));
  };
}

net::HttpResponse ask_for_reload(const Host& host, Reloader& reloader, bool wait) {
  const std::uint64_t number = reloader.request();
  if (!wait) return still_loading();

  const auto deadline = std::chrono::steady_clock::now() + kTimeForReload;
  return {.later = [&host, &reloader, number, deadline]() -> std::optional<net::HttpResponse> {
    if (reloader.last() && reloader.last()->number >= number) return reply_with(*reloader.last(), host);
    if (std::chrono::steady_clock::now() >= deadline) return still_loading();
    return std::nullopt;
  }};
}

}  // namespace fray::admin
