// `fray bots`.
#include <random>
#include <stdexcept>

#include <fmt/format.h>

#include "crowd.hpp"
#include "output.hpp"
#include "process.hpp"

namespace fray::cli {
namespace {

/// Standard streams, the poller and the like.
constexpr std::size_t kSpareDescriptors = 32;
/// Bots give up if none of those that wait has got in for this long.
constexpr std::chrono::seconds kPatience{15};

/// Returns whether every bot has joined or failed.
bool gather(Crowd& crowd) {
  std::size_t joined = 0;
  Millis deadline = client::local_time() + kPatience;

  while (crowd.swarm().gathering()) {
    if (asked_to_stop() || client::local_time() > deadline) return false;

    crowd.turn();
    if (const std::size_t playing = crowd.swarm().playing(); playing > joined) {
      joined = playing;
      deadline = client::local_time() + kPatience;
    }
  }
  return true;
}

void play(Crowd& crowd, Millis duration, Format format) {
  ProgressBar progress{format};
  const Millis began = client::local_time();

  // Counting the bots touches them all, so it is not done in every turn.
  Millis next_count{};
  for (Millis played{}; played < duration && !asked_to_stop(); played = client::local_time() - began) {
    crowd.turn();
    progress.show(std::chrono::duration<double>{played} / duration);
    if (played < next_count) continue;

    next_count = played + Millis{500};
    if (crowd.swarm().playing() == 0) break;
  }
}

void print_troubles(const bots::Report& report, const BotsOptions& options) {
  for (const auto& [reason, count] : report.close_reasons) {
    fmt::print(stderr, "fray: {} {} closed: {}\n", count, count == 1 ? "bot was" : "bots were", reason);
    if (report.connected == 0 && !options.websocket && reason.ends_with("not a ServerFrame")) {
      fmt::print(stderr, "fray: if {} is the shard's --http address, add --websocket\n", options.connect);
    }
  }
  if (report.messages_refused > 0) {
    fmt::print(stderr, "fray: the first message to be refused got {:?}\n", report.first_message_refusal);
  }
}

}  // namespace

int run_bots(BotsOptions options, Format format) {
  if (const std::uint64_t limit = net::raise_descriptor_limit(); options.swarm.count + kSpareDescriptors > limit) {
    throw std::runtime_error(fmt::format("--count {} needs more open files than the limit of {}: raise `ulimit -Hn`",
                                         options.swarm.count, limit));
  }
  // Two runs at once must not log each other out, even from two containers, where process ids repeat.
  if (options.swarm.name.empty()) options.swarm.name = fmt::format("bot-{:08x}-", std::random_device{}());
  if (const auto key = signing_key(options.ticket_key)) {
    options.swarm.credential = [key = *key, audience = options.audience](const client::Login& login) {
      return ticket_for(key, {login.character, login.scene}, {audience});
    };
  }
  const bool secure = options.tls || !options.tls_ca.empty();
  catch_stop_signals();

  Crowd crowd{options.swarm, net::Address::parse(options.connect),
              options.websocket ? net::Transport::websocket : net::Transport::tcp, options.link.load(),
              secure ? std::optional{net::Tls::client(options.tls_ca)} : std::nullopt};
  const bool gathered = gather(crowd);
  crowd.swarm().start_measuring(client::local_time());

  if (!gathered && !asked_to_stop()) {
    fmt::print(stderr, "fray: {} has let no bot in for {} s\n", options.connect, kPatience.count());
  } else if (crowd.swarm().playing() > 0) {
    if (format == Format::json) Record{}.add("event", "playing").print(format);
    play(crowd, to_millis(options.seconds), format);
  }

  const bots::Report report = crowd.swarm().report(client::local_time());
  print_troubles(report, options);

  Record result;
  result.add("connected", report.connected).add("dropped", report.dropped);
  add_play(result, report);
  if (!options.swarm.messages.empty()) {
    result.add("messages_accepted", report.messages_accepted).add("messages_refused", report.messages_refused);
  }
  result.add("confirm_ms_p99", report.confirm_p99.count()).print(format);
  return report.connected == options.swarm.count && report.dropped == 0 ? 0 : 1;
}

}  // namespace fray::cli
