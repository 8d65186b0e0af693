// A Host, fed two peers' connections and frames. Nothing may be thrown, and the bystander must play on.
#include "rehearsal.hpp"
#include "stage.hpp"

namespace fray::fuzz {
namespace {

bool feed_session(std::string_view input) {
  const auto actions = read_fields(input);
  if (!actions) return false;

  Stage stage;
  for (const Field& action : *actions) stage.act(action);
  stage.act(number_field(Stage::ticks, 2));
  return stage.joined();
}

Inputs session_seeds() {
  Inputs seeds;
  for (const bool cold : {true, false}) {
    for (const Rehearsal& rehearsal : rehearsals(cold)) seeds.push_back(write_fields(rehearsal.actions));
  }

  // A second connection takes the character from the first.
  Fields twice = *read_fields(seeds.at(1));
  twice.resize(5);
  const Fields other = *read_fields(seeds.at(2));
  for (Field action : other) {
    if (action.number == Stage::first_sends) action.number = Stage::second_sends;
    twice.push_back(action);
  }
  twice.insert(twice.end(), {number_field(Stage::closes, 1), number_field(Stage::seconds, 35)});
  seeds.push_back(write_fields(twice));
  return seeds;
}

const Target kSession{"session", {{"peers", Form::fields, feed_session, session_seeds}}};

}  // namespace
}  // namespace fray::fuzz
