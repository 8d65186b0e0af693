#include "incident_log.hpp"

#include <spdlog/spdlog.h>

#include "names.hpp"

namespace fray {
namespace {

constexpr std::uint64_t kLinesAllowed = 10;
constexpr Millis kRenewedEvery{10'000};

}  // namespace

bool IncidentLog::Allowance::take(Time now) {
  if (now - renewed_ >= kRenewedEvery) {
    if (asked_ > kLinesAllowed)
      spdlog::warn("{} earlier lines of the next one's kind were left out", asked_ - kLinesAllowed);
    renewed_ = now;
    asked_ = 0;
  }
  return ++asked_ <= kLinesAllowed;
}

void IncidentLog::stepped(const Host& host, std::size_t scene, const Events& events) {
  for (const Suspicion& suspicion : events.suspicions) {
    if (!suspicions_.take(now_)) continue;

    const logging::Fields where = log_fields(host, scene);
    const logging::Fields what{{"character", host.character(scene, suspicion.entity)},
                               {"reason", name(suspicion.reason)},
                               {"score", suspicion.score}};
    spdlog::warn("{}: character {:?} is suspected: {}, score {:.1f}", label_of(host, scene),
                 host.character(scene, suspicion.entity), name(suspicion.reason), suspicion.score);
  }
  for (const auto& [error, cause] : events.script_failures) {
    if (!script_failures_.take(now_)) continue;

    const logging::Fields where = log_fields(host, scene);
    const logging::Fields what{{"file", error.file}, {"line", error.line}};
    spdlog::error("{}: {}:{}: {:?}, in {}", label_of(host, scene), error.file, error.line, error.message,
                  name_of(host.scene(scene).rules(), cause));
  }
  if (!spdlog::should_log(spdlog::level::debug)) return;

  for (const Verdict& verdict : events.verdicts) {
    // Only a message's verdict has an explanation, or is declined.
    const bool explained = !verdict.explanation.empty();
    if (!verdict.refusal || (!explained && verdict.refusal != Refusal::declined) || !messages_.take(now_)) continue;

    const logging::Fields where = log_fields(host, scene);
    const logging::Fields what{{"character", host.character(scene, verdict.entity)},
                               {"reason", name(*verdict.refusal)}};
    spdlog::debug("{}: character {:?} has a message refused as {}: {:?}", label_of(host, scene),
                  host.character(scene, verdict.entity), name(*verdict.refusal),
                  explained ? std::string_view{verdict.explanation} : describe(*verdict.refusal));
  }
}

void IncidentLog::heap_event(const Host& host, std::size_t number, const lua::HeapEvent& event) {
  using enum lua::HeapEvent::Kind;
  if ((event.kind == swap_started && event.text.empty()) || !heaps_.take(now_)) return;

  const logging::Fields where = log_fields(host, number);
  const std::string scene = label_of(host, number);
  const std::string held = fmt::format("from {} KiB to {} KiB", event.held_before / 1024, event.held_after / 1024);
  const std::string text = event.text.empty() ? "" : fmt::format(": {:?}", event.text);
  switch (event.kind) {
    case warning:
      return spdlog::warn("{}: the Lua heap is fragmented, and holds {} KiB", scene, event.held_after / 1024);
    case trimmed: return spdlog::info("{}: the Lua heap was trimmed {}", scene, held);
    case swap_started: return spdlog::info("{}: Lua is moving to a fresh VM{}", scene, text);
    case swap_completed: return spdlog::info("{}: Lua moved to a fresh VM, {}{}", scene, held, text);
    case swap_refused: return spdlog::warn("{}: Lua stays in its old VM{}", scene, text);
  }
}

void IncidentLog::shedding(const Host& host, const Overload::Change& change) {
  if (!sheddings_.take(now_)) return;

  const logging::Fields where = log_fields(host, change.load.scene);
  const logging::Fields level{{"shedding", static_cast<int>(change.to)}};
  const std::string scene = label_of(host, change.load.scene);

  constexpr std::array kWhat{"nothing", "far updates", "far and middle updates"};
  const char* what = kWhat.at(static_cast<std::size_t>(change.to));
  if (change.to < change.from) return spdlog::info("{}: the load has eased, and it sheds {}", scene, what);

  spdlog::warn("{}: overloaded, so it sheds {}: it takes {:.0f}% of its tick, and the shard is {:.0f}% busy", scene,
               what, change.load.share * 100, change.busy * 100);
}

void IncidentLog::travelled(const Host::Travelled& travelled) {
  if (travelled.refusal != Stay::Reason::down || !travels_.take(now_)) return;

  const logging::Fields where{{"scene", travelled.scene}};
  spdlog::warn("a traveller stays, as no shard that has {} answers", travelled.scene);
}

void IncidentLog::dismissed(std::string_view reason) {
  if (dismissals_.take(now_)) spdlog::info("a session was ended: {:?}", reason);
}

void IncidentLog::dropped(std::string_view reason) {
  if (dismissals_.take(now_)) spdlog::info("a connection was dropped: {}", reason);
}

void IncidentLog::call_failed(std::string_view error) {
  if (failed_calls_.take(now_)) spdlog::warn("a call failed: {:?}", error);
}

void IncidentLog::admin_refused(std::string_view peer, unsigned status) {
  if (!admin_refusals_.take(now_)) return;

  const logging::Fields who{{"peer", peer}, {"status", status}};
  spdlog::warn("an admin request from {} was refused with {}", peer, status);
}

void IncidentLog::watch(anim::Cache& animations) {
  for (const std::string& warning : animations.take_warnings()) {
    if (animations_.take(now_)) spdlog::warn("{}", warning);
  }
}

void IncidentLog::watch(const StoreStatus& store) {
  if (store.error == store_error_) return;

  store_error_ = store.error;
  if (store.error.empty()) {
    spdlog::info("the store is saving again");
  } else {
    spdlog::error("the store cannot save, and keeps trying: {}", store.error);
  }
}

}  // namespace fray
