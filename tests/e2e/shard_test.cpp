// A Shard in the test's own process, ticked by the test, and reached through real sockets.
#include <deque>
#include <limits>
#include <map>
#include <numbers>
#include <sstream>

#include <gmock/gmock.h>

#include <fray/bots/swarm.hpp>
#include <fray/proto/encoding.hpp>
#include <fray/proto/wire.pb.h>
#include <fray/shard/shard.hpp>
#include <fray/sim/invariants.hpp>
#include <fray/transport/transport.hpp>

#include "outside.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using client::Client;
using client::Status;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A client that sends whatever it is given.
class Forger final : private net::Handler {
 public:
  Forger(const net::Address& address, net::Transport kind) : connection_(network.connect(address, kind, *this)) {}

  void send(std::string_view frame) { network.send(connection_, frame); }

  net::Network network;
  /// All that it has been sent, merged.
  wire::ServerFrame heard;
  bool over = false;

 private:
  void opened(net::ConnectionId /*connection*/) override {}
  void received(net::ConnectionId /*connection*/, std::string_view frame) override {
    EXPECT_TRUE(heard.MergeFromString(std::string{frame}));
  }
  void violated(net::ConnectionId /*connection*/, std::string_view reason) override { ADD_FAILURE() << reason; }
  void closed(net::ConnectionId /*connection*/, std::string_view /*reason*/) override { over = true; }

  net::ConnectionId connection_;
};

class Served : public ::testing::Test {
 protected:
  Served() { shard.emplace(game, settings); }

  void restart() {
    shard->shut_down();
    shard.emplace(game, settings);
  }

  void turn() {
    transport.flush();
    shard->tick();
    transport.poll();
    for (Forger& forger : forgers) forger.network.poll();
    for (Client& client : clients) {
      for (const auto& answer : client.update(client::local_time()).verdicts) answers[&client].push_back(answer);
    }
  }
  void until(const std::function<bool()>& done) {
    wait_until(done, [this] { turn(); });
  }

  net::Address address() const { return kind == net::Transport::tcp ? shard->listen_address() : shard->http_address(); }

  /// Returns once it is playing or closed.
  Client& log_in(const std::string& character, const std::string& archetype = "blue") {
    Client& client = clients.emplace_back(client::Login{.character = character, .archetype = archetype});
    transport.connect(client, address(), kind);
    until([&] { return client.status() != Status::connecting; });
    return client;
  }

  Forger& forge_login(const std::string& character) {
    Forger& forger = forgers.emplace_back(address(), kind);
    wire::ClientFrame frame;
    frame.mutable_hello()->add_versions(1);
    frame.mutable_hello()->add_codecs(wire::CODEC_PACKED_16);
    frame.mutable_hello()->set_character(character);
    forger.send(frame.SerializeAsString());
    until([&] { return forger.heard.has_welcome(); });

    frame.Clear();
    frame.set_join(true);
    forger.send(frame.SerializeAsString());
    until([&] { return forger.heard.has_self(); });
    return forger;
  }

  /// Waits for the answer to a request that has just been made.
  std::optional<Refusal> answer(const Client& client, std::uint32_t request) {
    const auto& own = answers[&client];
    until([&] { return !own.empty() && own.back().request == request; });
    return own.back().refusal;
  }

  /// Casts as soon as the client sees that it can.
  std::optional<Refusal> cast(Client& client, const Cast& cast) {
    until([&] { return !client.check(cast); });
    return answer(client, client.cast(cast).request);
  }

  /// Whether nobody is moving or about to respawn.
  bool at_rest() {
    return std::ranges::all_of(world().entities(), [&](EntityId entity) {
      const MotionState state = world().motion(entity).state;
      return state == MotionState::idle || state == MotionState::ride;
    });
  }

  /// Waits for the frames that are on their way, and returns what is still wrong after a long while.
  sim::Violations settle(const std::vector<Client*>& mirrors) {
    sim::Violations found;
    const Millis give_up = client::local_time() + 60s;
    until([&] {
      found = at_rest() ? sim::Violations{} : sim::Violations{"the scene is not at rest"};
      for (Client* client : mirrors) {
        client->update(client::local_time());
        std::ranges::move(sim::check_mirror(scene(), *client), std::back_inserter(found));
      }
      return found.empty() || client::local_time() > give_up;
    });
    return found;
  }

  Response get(const std::string& target, const std::string& host = "localhost") {
    return http_get(shard->http_address().port, target, host, [this] { turn(); });
  }

  /// By name, with its labels.
  std::map<std::string, double> metrics() {
    std::map<std::string, double> values;
    std::istringstream lines{get("/metrics").body};
    for (std::string line; std::getline(lines, line);) {
      const std::size_t gap = line.rfind(' ');
      if (!line.starts_with('#')) values[line.substr(0, gap)] = std::stod(line.substr(gap));
    }
    return values;
  }

  Scene& scene() { return shard->host().scene(0); }
  World& world() { return scene().world(); }
  EntityId wagon() { return world().entities().front(); }

  TempFolder folder;
  Game game = load_game(write_quick_game(folder));
  Shard::Settings settings{.listen = {"127.0.0.1", 0}, .http = {"127.0.0.1", 0}, .data = folder.path() / "data"};
  std::optional<Shard> shard;

  net::Transport kind = net::Transport::tcp;
  std::deque<Client> clients;
  std::deque<Forger> forgers;
  std::map<const Client*, std::vector<client::Verdict>> answers;
  client::Transport transport;
};

class Sockets : public Served, public ::testing::WithParamInterface<net::Transport> {
 protected:
  Sockets() { kind = GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(Over, Sockets, ::testing::Values(net::Transport::tcp, net::Transport::websocket),
                         [](const auto& run) { return run.param == net::Transport::tcp ? "Tcp" : "WebSocket"; });

/// Within the 0.1 m that packing promises.
MATCHER_P2(is_at, x, z, "") {
  *result_listener << "which is at x " << arg.position.x << ", z " << arg.position.z;
  return flat_distance(arg.position, Vec3{.x = static_cast<double>(x), .z = static_cast<double>(z)}) <= 0.1;
}

TEST_P(Sockets, EveryClientMirrorsADriveADashAndAKnockback) {
  Client& driver = log_in("driver");
  Client& rider = log_in("rider");
  Client& red = log_in("red", "red");

  EXPECT_FALSE(answer(driver, driver.board(wagon(), 0)));
  EXPECT_FALSE(answer(rider, rider.board(wagon(), 1)));
  until([&] { return driver.body() == wagon(); });
  driver.walk({{20, 0, 10}});
  until([&] { return !driver.walking(); });
  ASSERT_THAT(settle({&driver, &rider, &red}), IsEmpty());

  EXPECT_FALSE(cast(red, {.skill = game.skill("roll"), .yaw = -std::numbers::pi / 2}));
  EXPECT_FALSE(answer(rider, rider.alight()));
  ASSERT_THAT(settle({&driver, &rider, &red}), IsEmpty());
  EXPECT_FALSE(cast(rider, {.skill = game.skill("shove"), .target = red.self().id}));

  Client& latecomer = log_in("latecomer");
  ASSERT_THAT(settle({&driver, &rider, &red, &latecomer}), IsEmpty());

  for (const Client& client : clients) {
    ASSERT_EQ(client.visible().size(), 4U);
    const client::Entity& shoved = *client.find(red.self().id);

    // From 30, it rolled 4 m toward the wagon and was knocked 3 m back.
    EXPECT_THAT(client.pose(shoved), is_at(29, 10));
    EXPECT_EQ(shoved.health, 70);
    EXPECT_EQ(shoved.effects.size(), 1U);
    EXPECT_THAT(client.pose(*client.find(driver.self().id)), is_at(20, 10));
    EXPECT_THAT(client.pose(*client.find(rider.self().id)), is_at(19, 10));
    EXPECT_EQ(client.find(driver.self().id)->motion.vehicle, wagon());
  }
  EXPECT_EQ(metrics().at(R"(fray_suspicions_total{scene="yard"})"), 0);
}

TEST_P(Sockets, EveryBotMirrorsTheSceneAfterABrawl) {
  std::vector<Client*> mirrors;
  bots::Swarm swarm{{.count = 12, .seed = 1}, [&](Client& client) {
                      mirrors.push_back(&client);
                      transport.connect(client, address(), kind);
                    }};

  std::map<MotionState, int> seen;
  until([&] {
    swarm.update(client::local_time());
    for (const EntityId entity : world().entities()) ++seen[world().motion(entity).state];
    return !swarm.gathering() && seen[MotionState::ride] > 0 && seen[MotionState::dash] > 0 &&
           seen[MotionState::knockback] > 0 && seen[MotionState::dead] > 0;
  });
  for (Client* client : mirrors) client->stop();

  EXPECT_THAT(settle(mirrors), IsEmpty());
  EXPECT_EQ(swarm.playing(), 12U);
  for (Client* client : mirrors) {
    EXPECT_EQ(world().conduct(client->self().id).suspicion, 0);
    transport.disconnect(*client);
  }
}

TEST_P(Sockets, RefusalCarriesItsReason) {
  Client& ann = log_in("ann");
  Client& bob = log_in("bob");
  Client& red = log_in("red", "red");

  EXPECT_FALSE(answer(ann, ann.board(wagon(), 0)));
  EXPECT_EQ(answer(bob, bob.board(wagon(), 0)), Refusal::no_seat);

  // The client cannot know that its target is gone by the time that the cast arrives.
  const Cast shove{.skill = game.skill("shove"), .target = bob.self().id};
  until([&] { return !red.check(shove); });
  world().despawn(bob.self().id);
  EXPECT_EQ(answer(red, red.cast(shove).request), Refusal::no_target);

  EXPECT_THAT(log_in("cat", "bleu").close_reason(), HasSubstr(R"(did you mean "blue"?)"));
}

TEST_P(Sockets, MalformedOrOversizedFrameCostsOnlyItsSenderTheConnection) {
  Client& bystander = log_in("bystander");
  const std::vector<std::pair<std::string, std::string>> frames{
      {"\xff\xff\xff", "not a ClientFrame"},
      {std::string((16 * 1024) + 1, 'x'), "longer than the limit of 16384 bytes"},
  };

  for (const auto& [frame, reason] : frames) {
    Forger& forger = forge_login("forger");
    forger.send(frame);
    until([&] { return forger.over; });

    EXPECT_EQ(forger.heard.goodbye().reason(), wire::Goodbye::REASON_BAD_FRAME);
    EXPECT_THAT(forger.heard.goodbye().message(), HasSubstr(reason));
  }

  EXPECT_FALSE(cast(bystander, {.skill = game.skill("recall")}));
  EXPECT_THAT(settle({&bystander}), IsEmpty());
  EXPECT_EQ(shard->host().player_count(0), 1U);
  EXPECT_EQ(metrics().at("fray_dismissals_total"), 2);
}

TEST_P(Sockets, NanIsRefusedAndAddsSuspicion) {
  Forger& forger = forge_login("forger");
  const EntityId entity{forger.heard.self().state().entity()};

  wire::ClientFrame frame;
  frame.add_commands()->mutable_move()->set_x(std::numeric_limits<float>::quiet_NaN());
  frame.add_commands()->mutable_cast()->set_yaw(std::numeric_limits<float>::quiet_NaN());
  forger.send(frame.SerializeAsString());
  until([&] { return forger.heard.own().verdicts_size() == 2; });

  for (const auto& verdict : forger.heard.own().verdicts()) EXPECT_EQ(verdict.refusal(), wire::REFUSAL_BAD_VALUE);
  EXPECT_EQ(world().pose(entity), (Pose{{10, 0, 10}}));
  EXPECT_GT(world().conduct(entity).suspicion, 0);
  EXPECT_EQ(metrics().at(R"(fray_suspicions_total{scene="yard"})"), 2);
  EXPECT_FALSE(forger.over);
}

TEST_P(Sockets, CharactersAreBackAfterARestart) {
  Client& ann = log_in("ann");
  Client& red = log_in("red", "red");
  EXPECT_FALSE(cast(ann, {.skill = game.skill("recall")}));
  EXPECT_FALSE(cast(ann, {.skill = game.skill("shove"), .target = red.self().id}));
  ASSERT_THAT(settle({&ann, &red}), IsEmpty());

  restart();
  until([&] { return ann.status() == Status::closed; });
  EXPECT_EQ(ann.close_reason(), "the shard is shutting down");

  EXPECT_EQ(log_in("ann").check({.skill = game.skill("recall")}), Refusal::cooldown);
  const Client& back = log_in("red", "blue");
  EXPECT_EQ(back.self().archetype, game.archetype("red"));
  EXPECT_THAT(back.pose(back.self()), is_at(33, 10));
  EXPECT_EQ(back.self().health, 70);
  EXPECT_EQ(back.self().effects.size(), 1U);
}

TEST_P(Sockets, CastSentAlongWithTheDisconnectCounts) {
  Client& ann = log_in("ann");
  EXPECT_FALSE(ann.cast({.skill = game.skill("recall")}).refusal);
  transport.disconnect(ann);
  EXPECT_EQ(ann.status(), Status::closed);
  until([&] { return shard->host().player_count(0) == 0; });

  EXPECT_EQ(log_in("ann").check({.skill = game.skill("recall")}), Refusal::cooldown);
}

TEST_P(Sockets, AssetOfManyChunksArrivesWhole) {
  constexpr int kSide = 700;
  std::string map = "type octile\nheight 700\nwidth 700\nmap\n";
  for (int cell = 0; cell < kSide * kSide; ++cell) {
    map += cell % 2 == 0 ? '.' : '@';
    if (cell % kSide == kSide - 1) map += '\n';
  }
  folder.write("game/stripes.map", map);
  folder.write("game/scenes.toml", "[yard]\nmap = 'stripes.map'\ntick = 10\n");
  game = load_game(folder.path() / "game");
  restart();

  const Client& ann = log_in("ann");

  ASSERT_EQ(ann.status(), Status::playing) << ann.close_reason();
  EXPECT_TRUE(ann.scene().terrain->ground({698.5, 0, 699.5}));
  EXPECT_FALSE(ann.scene().terrain->ground({699.5, 0, 699.5}));
}

TEST_F(Served, ClientThatItsGameClosesIsLetGoAtTheNextFlush) {
  auto ann = std::make_unique<Client>(client::Login{.character = "ann"});
  transport.connect(*ann, address());
  until([&] { return ann->status() == Status::playing; });

  ann->close("the player has quit");
  transport.flush();
  ann.reset();

  until([&] { return shard->host().player_count(0) == 0; });
  EXPECT_EQ(world().entities(), std::vector{wagon()});
}

using Http = Served;

TEST_F(Http, ShardSaysThatItIsAliveAndReady) {
  EXPECT_EQ(get("/healthz").status, 200);
  EXPECT_EQ(get("/readyz").status, 200);
  EXPECT_EQ(get("/nothing").status, 404);
}

TEST_F(Http, OnlyThePagesOwnFilesAreServed) {
  EXPECT_THAT(get("/").body, HasSubstr("without its page"));

  folder.write("web/main.js", "start();");
  folder.write("web/notes.txt", "private");
  folder.write("secret.html", "private");
  settings.pages = folder.write("web/index.html", "<p>live</p>").parent_path();
  restart();

  EXPECT_EQ(get("/?scene=yard").body, "<p>live</p>");
  EXPECT_THAT(get("/").head, HasSubstr("Content-Type: text/html"));
  EXPECT_THAT(get("/main.js").head, HasSubstr("Content-Type: text/javascript"));
  for (const char* target : {"/notes.txt", "/../secret.html", "/%2e%2e/secret.html"}) {
    EXPECT_EQ(get(target).status, 404) << target;
  }
}

TEST_F(Http, MetricsCountWhatHappened) {
  Client& ann = log_in("ann");
  Client& red = log_in("red", "red");
  for (int blows = 0; blows < 4; ++blows) {
    world().teleport(red.self().id, {{20, 0, 10}});
    ASSERT_THAT(settle({&ann, &red}), IsEmpty());
    EXPECT_FALSE(cast(ann, {.skill = game.skill("shove"), .target = red.self().id}));
  }
  transport.disconnect(red);
  until([&] { return metrics().at("fray_saves_total") >= 1 && shard->host().player_count(0) == 1; });

  const auto values = metrics();
  EXPECT_EQ(values.at(R"(fray_players{scene="yard"})"), 1);
  EXPECT_EQ(values.at(R"(fray_players{scene="cellar"})"), 0);
  EXPECT_EQ(values.at(R"(fray_hits_total{scene="yard"})"), 4);
  EXPECT_EQ(values.at(R"(fray_deaths_total{scene="yard"})"), 1);
  EXPECT_EQ(values.at(R"(fray_script_failures_total{scene="yard"})"), 0);
  EXPECT_GT(values.at("fray_sent_bytes_total"), values.at("fray_sent_frames_total"));
  EXPECT_GT(values.at("process_cpu_seconds_total"), 0);
  EXPECT_TRUE(values.contains("fray_unsaved_characters"));
}

TEST_F(Http, TickTimeIsAHistogram) {
  for (int ticks = 0; ticks < 5; ++ticks) turn();
  const auto values = metrics();

  EXPECT_THAT(get("/metrics").body, HasSubstr("# TYPE fray_tick_seconds histogram\n"));
  EXPECT_GE(values.at("fray_tick_seconds_count"), 5);
  EXPECT_EQ(values.at(R"(fray_tick_seconds_bucket{le="+Inf"})"), values.at("fray_tick_seconds_count"));
  EXPECT_LE(values.at(R"(fray_tick_seconds_bucket{le="0.05"})"), values.at("fray_tick_seconds_count"));
  EXPECT_GT(values.at("fray_tick_seconds_sum"), 0);
}

TEST_F(Http, AssetsThatTheWelcomeNamesAreServedByHash) {
  const wire::Welcome welcome = forge_login("forger").heard.welcome();

  for (const wire::Asset& asset : {welcome.catalog(), welcome.terrain(), welcome.animations()}) {
    const std::string target = (std::ostringstream{} << "/assets/" << std::hex << asset.hash()).str();
    const std::string body = get(target).body;

    EXPECT_EQ(body.size(), asset.size());
    EXPECT_EQ(proto::content_hash(body), asset.hash());
    EXPECT_EQ(get(target + "z").status, 404);
  }
  for (const char* target : {"/assets/", "/assets/1", "/assets/fffffffffffffffff"}) EXPECT_EQ(get(target).status, 404);
}

}  // namespace
}  // namespace fray::testing
