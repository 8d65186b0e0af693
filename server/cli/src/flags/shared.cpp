#include "flags/shared.hpp"

#include <fray/net/network.hpp>

namespace fray::cli {
namespace {

constexpr std::uint64_t kMaxBots = 100'000;
/// In milliseconds.
constexpr std::uint64_t kMaxDelay = 10'000;

/// `read` refuses a value by throwing std::invalid_argument.
CLI::Validator validator_of(const std::function<void(std::string&)>& read) {
  const auto check = [read](std::string& text) -> std::string {
    try {
      read(text);
      return {};
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
  };
  return {check, ""};
}

}  // namespace

CLI::Validator between(double low, double high) {
  return validator_of([=](const std::string& text) { number_between(text, low, high); });
}

CLI::Validator whole_between(std::uint64_t low, std::uint64_t high) {
  return validator_of([=](std::string& text) { text = std::to_string(whole_number_between(text, low, high)); });
}

CLI::Validator percentage_between(double low, double high) {
  return validator_of([=](std::string& text) {
    if (text.ends_with('%')) text.pop_back();
    number_between(text, low, high);
  });
}

void add_address(CLI::App& command, const std::string& flag, std::string& address, const std::string& help) {
  command.add_option(flag, address, help)->type_name("ADDR")->check(validator_of(net::Address::parse));
}

CLI::Option* add_millis(CLI::App& command, const std::string& flag, Millis& time, std::uint64_t least,
                        std::uint64_t most, const std::string& help) {
  return command.add_option_function<std::uint64_t>(
                    flag, [&time](std::uint64_t given) { time = Millis{given}; }, help)
      ->type_name("MS")
      ->transform(whole_between(least, most))
      ->default_str(time > Millis{0} ? std::to_string(time.count()) : "");
}

void add_swarm_options(CLI::App& command, const std::string& count_flag, bots::Swarm::Settings& swarm,
                       std::uint64_t fewest) {
  command.add_option(count_flag, swarm.count, "How many bots")->transform(whole_between(fewest, kMaxBots));
  command.add_option("--scene", swarm.scene, "Their scene, if not the game's default");

  const auto set_play = [&swarm](const std::string& play) {
    swarm.play = play == "walk" ? bots::Play::walk : bots::Play::fight;
  };
  command.add_option_function<std::string>("--play", set_play, "What they do")
      ->check(CLI::IsMember({"walk", "fight"}))
      ->default_str("fight");
  const auto set_credential = [&swarm](const std::string& text) {
    swarm.credential = [text](const client::Login&) { return text; };
  };
  command.add_option_function<std::string>("--credential", set_credential, "What each gives the logic's `admit`");
  command.add_flag("--fetch-actions", swarm.fetch_actions, "They also keep fetching animation actions, at random");
}

void add_link_options(CLI::App& command, LinkOptions& options) {
  link::Conditions& link = options.conditions;
  add_millis(command, "--rtt", link.rtt, 0, kMaxDelay, "Simulated link: the round trip");
  add_millis(command, "--jitter", link.jitter, 0, kMaxDelay, "Link: each frame takes up to this much longer, each way");
  command.add_option("--trace", options.trace, "Link: a Mahimahi trace, for the way to the shard")->type_name("FILE");
  CLI::Option* stall = add_millis(command, "--stall", link.stall, 0, kMaxPause, "Link: stalls of this length");
  add_millis(command, "--stall-every", link.stall_every, 1, kMaxPause, "Link: one stall in each such span")
      ->needs(stall);
  add_millis(command, "--drop-every", link.drop_every, 1, kMaxPause,
             "Link: the connection drops once in each such span");
  CLI::Option* outage =
      add_millis(command, "--outage", link.outage, 0, kMaxPause, "Link: dead both ways, once, for this long");
  add_millis(command, "--outage-at", link.outage_at, 0, kMaxPause, "Link: when that begins")->needs(outage);
}

}  // namespace fray::cli
