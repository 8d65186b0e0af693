#include "station.hpp"

#include <csignal>
#include <system_error>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

namespace fray::testing {
namespace {

constexpr Millis kBetweenRolls{50};
constexpr Millis kTimeToWake{300};

/// Binds without listening, so that a shard can bind the port too, and while it is dead nobody else is given it.
std::string reserve_port(int descriptor) {
  const int yes = 1;
  sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof bound;
  auto* generic = reinterpret_cast<sockaddr*>(&bound);

  if (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 || bind(descriptor, generic, size) != 0 ||
      getsockname(descriptor, generic, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "reserving a port");
  }
  return fmt::format("127.0.0.1:{}", ntohs(bound.sin_port));
}

}  // namespace

Station::Station(std::string program, std::string scene, std::vector<std::string> options, Tally& tally)
    : program_(std::move(program)),
      scene_(std::move(scene)),
      options_(std::move(options)),
      tally_(tally),
      reservation_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)),
      address_(reserve_port(reservation_)) {
  start();
}

Station::~Station() {
  close(reservation_);
}

// ---- The process ----

void Station::start() {
  std::vector<std::string> words{"serve",    FRAY_PILGRIMAGE, "--scenes", scene_,
                                 "--listen", address_,        "--http",   "127.0.0.1:0"};
  words.insert(words.end(), options_.begin(), options_.end());
  process_.emplace(program_, words);
  ++runs_;
}

Process::Outcome Station::end(int signal) {
  process_->signal(signal);
  Process::Outcome outcome = process_->wait();

  // What is still on its way to the watcher must not be taken for the next run's.
  if (watcher_) transport_.disconnect(*watcher_);
  watcher_.reset();
  return outcome;
}

void Station::pause() {
  process_->signal(SIGSTOP);
  deaf_until_ = Millis::max();
}

void Station::resume() {
  call_roll();
  process_->signal(SIGCONT);
  deaf_until_ = client::local_time() + kTimeToWake;
}

// ---- The watcher ----

void Station::watch() {
  if (client::local_time() < deaf_until_) return;

  transport_.poll();
  const Millis now = client::local_time();
  if (watcher_) {
    for (const auto& message : watcher_->update(now).messages) hear(message.body, now);
  }

  if (now >= next_call_) {
    next_call_ = now + kBetweenRolls;
    if (!watcher_ || watcher_->status() == client::Status::closed) {
      if (watcher_) transport_.disconnect(*watcher_);
      // Each run has its own, which need not wait for the lease of the run before.
      watcher_.emplace(client::Login{.character = fmt::format("watcher of {} {}", scene_, runs_), .scene = scene_});
      transport_.connect(*watcher_, net::Address::parse(address_));
    }
    call_roll();
  }
  transport_.flush();
}

void Station::call_roll() {
  if (!watcher_ || watcher_->status() != client::Status::playing) return;

  watcher_->send("roll", Value::Map{{"asked", client::local_time().count()}});
  transport_.flush();
}

void Station::hear(const Value& roll, Millis now) {
  last_roll_ = Millis{roll["asked"].integer()};
  present_.clear();

  for (const auto& [character, entity] : roll["present"].map()) {
    present_.insert(character);
    tally_.whereabouts.note(character, fmt::format("entity {} in run {} of {}", entity.text(), runs_, scene_),
                            last_roll_, now);
  }
}

}  // namespace fray::testing
