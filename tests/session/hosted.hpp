// A Host in simulated time, with a store in memory and peers that write their frames by hand.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <fray/proto/stored.pb.h>
#include <fray/session/host.hpp>

#include "guest.hpp"
#include "support/memory_store.hpp"
#include "support/temp_folder.hpp"

namespace fray::testing {

using namespace std::chrono_literals;

/// Its game has a tick of 50 ms. Heroes start at (10, 10) in the yard and at (30, 30) in the cellar.
class Hosted : public ::testing::Test, private Host::Handler {
 protected:
  static constexpr Date kFirstDate{Millis{1'700'000'000'000}};

  Hosted();
  ~Hosted() override;

  /// Replaces a piece of one of the game's files. It counts from the next restart.
  void edit(const std::string& file, const std::string& piece, const std::string& with);
  /// Shuts down, lets `away` pass, and begins again with the game as it now is.
  void restart(Millis away = {});

  /// One tick after another.
  void pass(Millis time);
  void tick() { pass(50ms); }
  /// One step, however long.
  void jump(Millis time);

  Guest& connect();
  void say(const Guest& guest, const wire::ClientFrame& frame);
  /// Says the frame on a new connection, and waits for a Welcome or a Goodbye. It takes one tick.
  Guest& greet(const wire::ClientFrame& frame);
  /// Lets no time pass while the store's thread works.
  void await_answer(const Guest& guest);
  /// It takes two ticks.
  Guest& log_in(const std::string& character, const std::string& archetype = "", const std::string& scene = "");
  /// It takes one tick.
  void log_out(const Guest& guest);

  /// Both are stamped now, and carried out in the next tick.
  void move(const Guest& guest, Pose to);
  void cast(const Guest& guest, std::string_view skill, EntityId target = {});

  World& world() { return host->scene(0).world(); }
  double potions(const Guest& guest) { return world().pools(guest.entity)[0].value; }
  /// Both wait for the saves so far to be written.
  std::map<std::string, std::string> records();
  stored::Character saved(const std::string& character);

  Disk disk;
  std::unique_ptr<StoreQueue> store;
  Host::Settings settings;
  /// It counts from the next restart.
  decltype(Game::logic) logic;
  Game game;
  std::optional<Host> host;
  Time now;
  Date date = kFirstDate;
  std::vector<Suspicion> suspicions;
  /// To any service but "nobody".
  std::vector<ServiceCall> calls;
  /// By request.
  std::map<std::uint64_t, Receipt::Outcome> receipts;

 private:
  void send(PeerId peer, std::string_view bytes) override;
  void dismiss(PeerId peer, std::string_view reason) override;
  void stepped(std::size_t scene, const Events& events) override;
  void hang_up(PeerId peer) override;
  bool call(const ServiceCall& call) override;
  void receipt(std::uint64_t request, const Receipt& receipt) override;

  TempFolder folder_;
  std::map<std::string, std::string> files_;
  std::map<PeerId, Guest> guests_;
};

}  // namespace fray::testing
