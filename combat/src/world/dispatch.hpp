// Calls the game's Logic, and keeps what it waits for: replies to its calls, and its timers.
//
// A hook runs only while the agenda is empty, so it reads what every hook before it has ordered.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include <fray/combat/logic.hpp>

#include "world/scripts.hpp"

namespace fray {

class Dispatch {
 public:
  Dispatch(Context& context, Players& players, Scripts& scripts)
      : context_(context), players_(players), scripts_(scripts) {}

  /// Gives `hook` the logic and a Turn, and puts its orders on the agenda. Returns why not, which it also reports.
  template <class Hook>
  std::optional<ScriptError> run(Hook hook) {
    if (context_.logic == nullptr) return std::nullopt;

    Turn turn{*context_.rules, scripts_};
    try {
      hook(*context_.logic, turn);
    } catch (const std::exception& error) {
      turn.error = {.message = error.what()};
    }
    return conclude(turn);
  }

  void take(const Applicant& applicant) { admit({applicant}, nullptr); }
  void take(const Reply& reply);
  void take(const Notice& notice);
  void take(const Grant& grant);
  void take(const Stay& stay);
  Verdict take(EntityId player, const Message& message);

  /// The entity may be nobody.
  void call(EntityId entity, const deed::Call& call);
  void after(EntityId entity, const deed::After& after);
  void grant(EntityId player, const deed::Grant& grant);
  void on_death(const Death& death);
  void on_timer(const Timer& timer);

  /// Keeps from the logic the crossings of the one character that is on its way in or out.
  void hush(EntityId entity) { hushed_ = entity; }
  EntityId hushed() const { return hushed_; }
  /// Tells it of all those regions at once instead.
  void cross_all(EntityId entity, std::span<const RegionId> regions, bool entered);

  /// Runs one hook that is due. Returns whether there was one.
  bool run_next();
  void end_step();

  void visit_state(auto& visit) { visit(awaited_, last_number_, crossings_, suspicions_, hushed_); }

 private:
  struct Application {
    Applicant applicant;
    std::uint32_t round = 0;
  };
  struct OpenCall {
    Answer answer;
    /// If `admit` made the call.
    std::optional<Application> application;
  };
  struct Alarm {
    EntityId entity;
    deed::After after;
  };

  std::optional<ScriptError> conclude(Turn& turn);
  void admit(Application application, const Answer* answer);
  void open(OpenCall open, const deed::Call& call);
  void answer(OpenCall open, const Reply& reply);
  /// Returns its number, or reports that too many wait.
  std::optional<std::uint32_t> await(std::variant<OpenCall, Alarm> awaited, Millis time);

  Context& context_;
  Players& players_;
  Scripts& scripts_;

  std::map<std::uint32_t, std::variant<OpenCall, Alarm>> awaited_;
  std::uint32_t last_number_ = 0;
  std::deque<std::variant<Death, Grant>> due_;
  /// How many of this step's events the logic has heard of.
  std::size_t crossings_ = 0;
  std::size_t suspicions_ = 0;
  EntityId hushed_;
};

}  // namespace fray
