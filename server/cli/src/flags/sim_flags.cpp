#include "flags/shared.hpp"

namespace fray::cli {
namespace {

void add_sim(Program& program) {
  auto& options = program.keep<SimOptions>();
  CLI::App& command = program.add("sim", "Play a scene with bots in simulated time, checking invariants",
                                  "sim examples/arena --bots 60 --seconds 300 --seed 7",
                                  [&](Format format) { return simulate(options, format); });
  command.add_option("GAME", options.game, "The game's folder")->required();
  add_swarm_options(command, "--bots", options.swarm);
  command.add_option("--seconds", options.seconds, "Of simulated time, once all are in")
      ->check(between(0, kMaxSeconds));
  command.add_option("--record", options.record, "A file to write a recording to, for `fray replay`");
  command.add_option("--answer", options.answers, "Answer each call to a service with this; may be repeated")
      ->type_name("SERVICE=JSON")
      ->allow_extra_args(false)
      ->default_str("");
  command.add_option("--anim-cache-mb", options.anim_cache_mb, "The animation cache's line, if not the game's")
      ->check(between(0, 1'000'000));
  command.add_flag("--log", options.log, "Explain every cast and hit, on standard error");
  command.add_flag("--faults", options.faults,
                   "Add lag, stalls, drops, sleeps, relogs and the like, as the seed decides");
  add_millis(command, "--swap-vm-every", options.swap_vm_every, 1, kMaxPause,
             "Move the scripts to a fresh Lua VM this often, which must not change the hash");
  command.add_option("--seed", options.swarm.seed, "The same seed gives the same hash")
      ->transform(whole_between(0, kMaxSeed));
  command.add_option("--seeds", options.seeds, "Run this many seeds, from --seed up")
      ->transform(whole_between(1, 1'000'000))
      ->excludes("--record");
}

void add_netcheck(Program& program) {
  auto& options = program.keep<NetcheckOptions>();
  CLI::App& command = program.add("netcheck", "Measure what a link costs one player who runs and casts flat out",
                                  "netcheck examples/arena --rtt 150 --jitter 50 --stall 2500 --chart lag.svg",
                                  [&](Format format) { return netcheck(options, format); });
  sim::Netcheck& settings = options.settings;
  command.add_option("GAME", options.game, "The game's folder")->required();
  command.add_option("--seconds", options.seconds, "Of simulated time; by default the trace's length, or 60")
      ->check(between(0.001, kMaxPause / 1000.0));
  add_link_options(command, options.link);
  command.add_option("--speed", settings.speed, "Above 1, a cheat whose clock runs this many times as fast")
      ->check(between(0.01, 100));
  add_millis(command, "--server-stall", settings.server_stall, 0, kMaxPause,
             "The shard stands still, once, for this long");
  command.add_flag("--upsets", settings.upsets, "Slow, teleport and knock back the player, and have it take rides");

  command.add_option("--scene", settings.scene, "Whose tick and lag rules to use, if not the game's default");
  add_millis(command, "--window", options.window, 1, 60'000, "In place of the scene's lag.window");
  command.add_option("--archetype", settings.archetype, "Who plays; by default one with a combo, if there is one");
  command.add_option("--seed", settings.seed, "For the link")->transform(whole_between(0, kMaxSeed));
  command.add_option("--chart", options.chart, "Draw delay, time error and verdicts in this SVG file")
      ->type_name("FILE");
}

void add_replay(Program& program) {
  auto& options = program.keep<ReplayOptions>();
  CLI::App& command = program.add("replay", "Play a recording again, and check that it goes the same way",
                                  "replay fight.frec --log", [&](Format format) { return replay(options, format); });
  command.add_option("FILE", options.file, "From `fray sim --record` or `fray serve --record`")->required();
  command.add_option("--game", options.game, "The game's folder, if it is not where it was recorded");
  command.add_flag("--log", options.log, "Explain every cast and hit");
}

}  // namespace

void add_sim_commands(Program& program) {
  add_sim(program);
  add_netcheck(program);
  add_replay(program);
}

}  // namespace fray::cli
