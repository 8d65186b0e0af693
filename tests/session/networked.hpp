// Hosts that share a database in memory, in simulated time. Their stores' threads are real, and are waited for.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <fray/proto/stored.pb.h>

#include "guest.hpp"
#include "support/memory_database.hpp"
#include "support/temp_folder.hpp"

namespace fray::testing {

using namespace std::chrono_literals;

inline constexpr Date kFirstDate{Millis{1'700'000'000'000}};

class Site;

struct Visitor : Guest {
  Site* site = nullptr;
  std::string character;
};

/// One shard. Its address is its name.
class Site : private Host::Handler {
 public:
  Site(std::string called, const Game& game, Host::Settings settings, MemoryDatabase& database, Date date);

  Visitor& connect();

  std::string name;
  StoreQueue store;
  Host host;
  /// It does not step.
  bool paused = false;
  /// Such as "began crypt/a", "ended crypt/a", "2 to field", "2 handed to field" and "2 not to field: full".
  std::vector<std::string> log;
  std::vector<ServiceCall> calls;
  std::map<std::uint64_t, Receipt::Outcome> receipts;
  std::deque<Visitor> visitors;

 private:
  Visitor& visitor(PeerId peer) { return visitors.at(static_cast<std::size_t>(peer)); }
  std::string title(std::size_t scene) const;

  void send(PeerId peer, std::string_view frame) override { visitor(peer).receive(frame); }
  void dismiss(PeerId peer, std::string_view reason) override { visitor(peer).dismissed = reason; }
  void hang_up(PeerId peer) override { visitor(peer).hung_up = true; }
  void stepped(std::size_t /*scene*/, const Events& /*events*/) override {}
  void scene_began(std::size_t scene) override { log.push_back("began " + title(scene)); }
  void scene_ended(std::size_t scene) override { log.push_back("ended " + title(scene)); }
  void travelled(const Host::Travelled& travelled) override;
  /// A credential is the id of a ticket that lasts for an hour.
  std::optional<std::string> vet(Host::Claimant& claimant) override;
  bool call(const ServiceCall& call) override;
  void receipt(std::uint64_t request, const Receipt& receipt) override { receipts[request] = receipt.outcome; }
};

/// Its game has a tick of 50 ms, and these scenes:
///   yard    the default. Heroes start at (10, 10), and a portal at (30, 10) leads to (5, 6) in the field.
///   field   holds 3, who start at (20, 20).
///   closet  has views too small for a wagon.
///   crypt   is instanced: 2 of them with 2 players each, who start at (8, 8) and leave for (40, 30) in the yard.
///           An empty one lingers for 10 s.
class Networked : public ::testing::Test {
 protected:
  Networked();

  Game load();
  /// Returns once all shards know of each other.
  Site& add_site(const std::string& name, Host::Settings settings = {});
  /// Lets the news of every shard reach the others. It takes half a second.
  void gossip();

  void tick();
  void pass(Millis time);
  /// Lets no time pass while the stores' threads work.
  void settle(const std::function<bool()>& done);

  static void say(const Visitor& visitor, const wire::ClientFrame& frame);
  /// Says the frame on a new connection.
  static Visitor& dial(Site& site, const wire::ClientFrame& frame);
  /// Waits for a Welcome or a Goodbye, and answers a Welcome by joining.
  Visitor& enter(Visitor& visitor);
  Visitor& log_in(Site& site, const std::string& character, const std::string& scene = "");
  void log_out(const Visitor& visitor);
  static Visitor& resume(const Visitor& dropped);

  /// Orders it, and steps once.
  void send(const Visitor& visitor, const deed::Travel& travel);
  /// Waits until it is sent onward, and does as it is told.
  Visitor& follow(const Visitor& visitor);
  wire::ClientFrame ticketed(const Visitor& visitor);
  Site& site_for(const Visitor& visitor);
  /// Waits until it is told that it stays.
  wire::Stay::Reason refusal(const Visitor& visitor);

  /// A wagon beside the first, with each in the next seat.
  static EntityId board(const std::vector<const Visitor*>& riders);

  static Scene& scene_of(const Visitor& visitor);
  static World& world_of(const Visitor& visitor) { return scene_of(visitor).world(); }
  static Vec3 place_of(const Visitor& visitor) { return world_of(visitor).pose(visitor.entity).position; }
  /// Such as "a yard" and "b crypt/party:1". It has them all if the character is in several.
  std::string where(const std::string& character);
  stored::Character saved(const std::string& character);

  TempFolder folder;
  Game game;
  MemoryDatabase database;
  std::deque<Site> sites;
  Time now;

 private:
  void step();
};

}  // namespace fray::testing
