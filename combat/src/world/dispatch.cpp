#include "world/dispatch.hpp"

#include <algorithm>

namespace fray {
namespace {

constexpr std::size_t kMostAwaited = 65'536;
constexpr std::uint32_t kMostAdmitRounds = 8;
constexpr const char* kCannotAdmit = "the game cannot check logins just now";

bool is_call(const Order& order) {
  return std::holds_alternative<deed::Call>(order.deed);
}

/// A client's own word reaches logs, so only one that is plainly a name is repeated.
bool safe_to_repeat(std::string_view word) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  return word.size() <= 64 && word.find_first_not_of(kPlain) == std::string_view::npos;
}

/// What is wrong with a body that does not fit.
std::string misfit_of(const MessageKind& kind, const Value& body) {
  if (!body.nothing() && (!body.is(Value::Type::table) || !body.list().empty())) {
    return "the body must be a table of named fields";
  }

  for (const auto& entry : body.map()) {
    if (kind.fields.contains(entry.first)) continue;
    return safe_to_repeat(entry.first) ? "there is no field \"" + entry.first + '"' : "there is no such field";
  }

  for (const auto& [key, field] : kind.fields) {
    const Value& value = body[key];
    if (value.nothing() && field.optional) continue;

    const std::string subject = "the field \"" + key + "\" ";
    if (value.nothing()) return subject + "is missing";
    if (!value.is(field.type)) return subject + "must be of type " + std::string{name(field.type)};
    if (const auto fault = fault_of(value); !fault.empty()) return subject + "will not do: " + std::string{fault};
  }
  return std::string{fault_of(body)};
}

}  // namespace

std::optional<ScriptError> Dispatch::conclude(Turn& turn) {
  for (auto order = turn.orders.begin(); order != turn.orders.end() && !turn.error; ++order) {
    const std::string_view fault = fault_of(order->deed, *context_.rules);
    if (!fault.empty()) turn.error = {.message = "the logic gave a bad order: " + std::string{fault}};
  }

  if (turn.error) {
    context_.journal.events().script_failures.push_back({*turn.error});
  } else {
    for (const Order& order : turn.orders) scripts_.post(order);
  }
  return std::move(turn.error);
}

// ---- Inputs ----

void Dispatch::admit(Application application, const Answer* answer) {
  Admission admission;
  std::optional<deed::Call> call;

  const auto error = run([&](Logic& logic, Turn& turn) {
    admission = logic.admit(turn, application.applicant, answer);
    if (turn.error) return;

    const auto calls = std::ranges::count_if(turn.orders, is_call);
    if (calls > 1 || (calls == 1 && application.round == kMostAdmitRounds)) {
      turn.error = {.message = "`admit` may make one call at a time, and 8 for one login"};
    } else if (const auto fault = fault_of(Value::List{admission.pass, admission.refusal.value_or("")});
               !fault.empty()) {
      turn.error = {.message = "`admit` gave a bad result: " + std::string{fault}};
    } else if (const auto order = std::ranges::find_if(turn.orders, is_call);
               calls == 1 && fault_of(order->deed, *context_.rules).empty()) {
      call = std::get<deed::Call>(order->deed);
      turn.orders.erase(order);
    }
  });

  if (error || (call && awaited_.size() == kMostAwaited)) {
    admission = {.refusal = kCannotAdmit};
  } else if (call) {
    ++application.round;
    return open({{.character = application.applicant.character}, application}, *call);
  }
  admission.request = application.applicant.request;
  context_.journal.events().admissions.push_back(std::move(admission));
}

void Dispatch::take(const Reply& reply) {
  const auto found = reply.call <= UINT32_MAX ? awaited_.find(static_cast<std::uint32_t>(reply.call)) : awaited_.end();
  if (found == awaited_.end() || !std::holds_alternative<OpenCall>(found->second)) return;

  answer(std::get<OpenCall>(std::move(awaited_.extract(found).mapped())), reply);
}

void Dispatch::answer(OpenCall open, const Reply& reply) {
  open.answer.body = reply.body;
  open.answer.error = reply.error;

  if (open.application) return admit(std::move(*open.application), &open.answer);
  run([&](Logic& logic, Turn& turn) { logic.reply(turn, open.answer); });
}

void Dispatch::take(const Notice& notice) {
  const EntityId player = players_.named(notice.character);
  if (!player && !notice.character.empty()) return;

  run([&](Logic& logic, Turn& turn) { logic.notice(turn, player, notice.name, notice.body); });
}

void Dispatch::take(const Grant& grant) {
  const auto report = [&](Receipt::Outcome outcome) {
    context_.journal.events().receipts.push_back({grant.character, grant.key, outcome});
  };

  const EntityId entity = players_.named(grant.character);
  if (!entity) return report(Receipt::Outcome::absent);

  auto& grants = players_.find(entity)->grants;
  if (grants.contains(grant.key)) return report(Receipt::Outcome::repeated);

  bool taken = false;
  const auto error = run([&](Logic& logic, Turn& turn) {
    taken = logic.grant(turn, entity, grant.key, grant.body);
    if (!taken) turn.orders.clear();
  });
  if (error || !taken) return report(Receipt::Outcome::declined);

  grants.insert(grant.key);
  report(Receipt::Outcome::given);
}

void Dispatch::take(const Stay& stay) {
  if (!context_.roster.exists(stay.entity)) return;

  context_.journal.events().stays.push_back(stay);
  run([&](Logic& logic, Turn& turn) { logic.stay(turn, stay); });
}

Verdict Dispatch::take(EntityId player, const Message& message) {
  const auto id = context_.rules->messages.find(message.name);
  if (!id || !context_.rules->messages[*id].fits(message.body)) {
    Verdict refused{player, message.request, Refusal::bad_value};
    if (id) refused.message = context_.rules->messages[*id].key;
    std::string why = id ? misfit_of(context_.rules->messages[*id], message.body) : "there is no such message";
    if (why.size() <= kLongestExplanation) refused.explanation = std::move(why);
    return refused;
  }

  bool taken = false;
  std::string explanation;
  const auto error = run([&](Logic& logic, Turn& turn) {
    taken = logic.message(turn, player, context_.rules->messages[*id].key, message.body);
    if (taken || turn.error) return;

    explanation = std::move(turn.explanation);
    if (explanation.size() > kLongestExplanation || !fault_of(Value{explanation}).empty()) {
      turn.error = {.message = "an explanation is at most 256 bytes of UTF-8"};
    }
  });

  Verdict verdict{.entity = player, .request = message.request, .message = context_.rules->messages[*id].key};
  if (error || !taken) verdict.refusal = Refusal::declined;
  if (!error) verdict.explanation = std::move(explanation);
  return verdict;
}

// ---- Deeds ----

void Dispatch::call(EntityId entity, const deed::Call& call) {
  open({{.entity = entity, .character = std::string{players_.character(entity)}}}, call);
}

void Dispatch::open(OpenCall open, const deed::Call& call) {
  open.answer.service = call.service;
  open.answer.context = call.context;

  std::string character = open.answer.character;
  if (const auto number = await(std::move(open), call.timeout)) {
    context_.journal.events().calls.push_back({*number, call.service, std::move(character), call.body, call.timeout});
  }
}

void Dispatch::after(EntityId entity, const deed::After& after) {
  await(Alarm{entity, after}, after.delay);
}

std::optional<std::uint32_t> Dispatch::await(std::variant<OpenCall, Alarm> awaited, Millis time) {
  if (awaited_.size() == kMostAwaited) {
    context_.journal.events().script_failures.push_back(
        {{.message = "65,536 calls and timers are waiting already, so another was dropped"}});
    return std::nullopt;
  }

  while (awaited_.contains(++last_number_)) {
  }
  awaited_.emplace(last_number_, std::move(awaited));
  context_.timers.set({context_.now + time, Timer::Kind::logic, {}, last_number_});
  return last_number_;
}

void Dispatch::grant(EntityId player, const deed::Grant& grant) {
  const std::string_view character = players_.character(player);
  if (!character.empty()) due_.emplace_back(Grant{std::string{character}, grant.key, grant.body});
}

// ---- What happens by itself ----

void Dispatch::on_timer(const Timer& timer) {
  auto node = awaited_.extract(timer.token);
  if (!node) return;

  if (auto* open = std::get_if<OpenCall>(&node.mapped())) return answer(std::move(*open), {.error = "timeout"});

  const Alarm& alarm = std::get<Alarm>(node.mapped());
  if (alarm.entity && !context_.roster.exists(alarm.entity)) return;
  run([&](Logic& logic, Turn& turn) { logic.timer(turn, alarm.entity, alarm.after.name, alarm.after.body); });
}

void Dispatch::on_death(const Death& death) {
  if (context_.logic == nullptr) return;

  if (context_.roster.exists(death.killer)) {
    run([&](Logic& logic, Turn& turn) { logic.kill(turn, death.killer, death.entity); });
  }
  due_.emplace_back(death);
}

void Dispatch::cross_all(EntityId entity, std::span<const RegionId> regions, bool entered) {
  for (const RegionId region : regions) {
    run([&](Logic& logic, Turn& turn) { logic.cross(turn, {entity, region, entered}); });
  }
}

bool Dispatch::run_next() {
  const Events& events = context_.journal.events();
  const auto tell = [&](EntityId entity, auto hook) {
    if (context_.roster.exists(entity)) run(hook);
    return true;
  };

  if (!due_.empty()) {
    const auto next = std::move(due_.front());
    due_.pop_front();

    if (const auto* death = std::get_if<Death>(&next)) {
      return tell(death->entity, [&](Logic& logic, Turn& turn) { logic.die(turn, death->entity, death->killer); });
    }
    take(std::get<Grant>(next));
    return true;
  }
  if (context_.logic == nullptr) return false;

  if (crossings_ < events.crossings.size()) {
    const Crossing crossing = events.crossings[crossings_++];
    if (crossing.entity == hushed_) return true;
    return tell(crossing.entity, [&](Logic& logic, Turn& turn) { logic.cross(turn, crossing); });
  }
  if (suspicions_ < events.suspicions.size()) {
    const Suspicion suspicion = events.suspicions[suspicions_++];
    return tell(suspicion.entity, [&](Logic& logic, Turn& turn) { logic.suspect(turn, suspicion); });
  }
  return false;
}

void Dispatch::end_step() {
  crossings_ = 0;
  suspicions_ = 0;
}

}  // namespace fray
