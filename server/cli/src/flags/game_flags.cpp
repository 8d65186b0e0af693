#include "flags/shared.hpp"

namespace fray::cli {
namespace {

void add_check(Program& program) {
  auto& options = program.keep<CheckOptions>();
  CLI::App& command = program.add("check", "Check a game's content and scripts, and list every error",
                                  "check examples/arena", [&](Format format) { return check(options, format); });
  command.add_option("GAME", options.game, "The game's folder")->required();
  command
      .add_option("--against", options.against,
                  "An earlier version: also list what this one would break in saves and clients")
      ->type_name("OLD");
}

void add_new(Program& program) {
  auto& folder = program.keep<std::string>();

  program
      .add("new", "Write a small starter game", "new my-game", [&](Format format) { return new_game(folder, format); })
      .add_option("DIR", folder, "A folder that is empty, or not there yet")
      ->required();
}

void add_test(Program& program) {
  auto& options = program.keep<TestOptions>();
  CLI::App& command =
      program.add("test", "Run a game's scenarios, the Lua files in its tests/ folder",
                  "test examples/arena --filter fireball --log", [&](Format format) { return test(options, format); });
  command.add_option("GAME", options.game, "The game's folder")->required();
  command.add_option("--filter", options.filter, "Only the tests with this in their name or their file's");
  command.add_flag("--log", options.log, "Print every test's explained combat log, whole");
}

void add_dps(Program& program) {
  auto& options = program.keep<DpsOptions>();
  CLI::App& command =
      program.add("dps", "Measure a rotation's damage over many seeds",
                  "dps examples/arena --archetype mage --rotation flame_patch,fireball --target ogre --chart mage.svg",
                  [&](Format format) { return dps(options, format); });
  const auto add_list = [&](const std::string& flag, std::vector<std::string>& list, const std::string& form,
                            const std::string& help) {
    command.add_option(flag, list, help)->type_name(form)->delimiter(',')->allow_extra_args(false)->default_str("");
  };

  workbench::Trial& trial = options.trial;
  command.add_option("GAME", options.game, "The game's folder")->required();
  command.add_option("--archetype", trial.archetype, "Who casts; by default the first that a client may play");
  add_list("--rotation", trial.rotation, "A,B,C",
           "It casts the first that it can; SKILL:EFFECT only while that effect is missing. By default, all that harm");
  command.add_flag("--sequence", trial.sequence, "Cast the rotation in strict order, waiting for each");
  add_list("--gear", options.gear, "SLOT=GEAR,...", "Gear to wear; SLOT= empties a slot");
  add_list("--talents", trial.talents, "A,B", "Talents to take");
  add_list("--rank", options.ranks, "SKILL=N,...", "Skills to have at a rank");

  command.add_option("--target", trial.target, "An archetype; by default one with the attributes' base values");
  command.add_option("--targets", trial.targets, "How many, standing together")->transform(whole_between(1, 64));
  command.add_option("--distance", trial.distance, "Metres to the target's edge")->check(between(0, 200));
  command.add_option("--health", options.health_percent, "The percentage of its health that it is held at")
      ->transform(percentage_between(1, 100));

  command.add_option("--seconds", options.seconds, "The length of each run")->check(between(0.001, 3600));
  command.add_option("--seeds", trial.seeds, "How many runs")->transform(whole_between(1, 100'000));
  command.add_option("--seed", trial.first_seed, "That of the first run")->transform(whole_between(0, kMaxSeed));
  command.add_option("--chart", options.chart, "Also draw the result in this SVG file")->type_name("FILE");
  command.add_flag("--log", options.log, "Explain every cast and hit of the first run, on standard error");
}

}  // namespace

void add_game_commands(Program& program) {
  add_check(program);
  add_new(program);
  add_test(program);
  add_dps(program);
}

}  // namespace fray::cli
