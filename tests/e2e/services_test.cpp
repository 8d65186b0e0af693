// Services and resuming over real sockets. Every service here is the test's own, on loopback.
#include <csignal>
#include <cstdlib>
#include <deque>
#include <thread>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include <fray/shard/shard.hpp>
#include <fray/transport/transport.hpp>

#include "outside.hpp"

namespace fray::testing {
namespace {

namespace json = boost::json;

using namespace std::chrono_literals;
using client::Client;
using client::Status;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kShop = FRAY_SOURCE_DIR "/tests/e2e/shop";
constexpr const char* kOrder = R"({"character": "ann", "key": "order-1", "body": {"gold": 100}})";

/// Passes frames between each client and a shard, until the connections are cut. It also serves the mock services.
class Middle final : private net::Handler {
 public:
  net::Address relay_to(const net::Address& shard) {
    shard_ = shard;
    return network.listen_tcp({"127.0.0.1", 0}, *this);
  }
  std::string serve(net::HttpRoutes routes) {
    return "http://" + network.listen_http({"127.0.0.1", 0}, std::move(routes), *this).text();
  }
  /// With `quietly`, neither end is told.
  void cut(bool quietly) {
    for (const auto& [connection, other] : std::exchange(others_, {})) {
      if (!quietly) network.close(connection);
    }
  }

  net::Network network;

 private:
  void opened(net::ConnectionId connection) override {
    if (others_.contains(connection)) return;
    others_[connection] = network.connect(shard_, net::Transport::tcp, *this);
    others_[others_[connection]] = connection;
  }
  void received(net::ConnectionId connection, std::string_view frame) override {
    if (others_.contains(connection)) network.send(others_[connection], frame);
  }
  void violated(net::ConnectionId /*connection*/, std::string_view reason) override { ADD_FAILURE() << reason; }
  void closed(net::ConnectionId connection, std::string_view /*reason*/) override {
    if (others_.contains(connection)) network.close(others_[connection]);
  }

  net::Address shard_;
  std::map<net::ConnectionId, net::ConnectionId> others_;
};

class Services : public ::testing::Test {
 protected:
  /// Runs `fray serve`, with the mock's /NAME as each service.
  void start(const std::vector<std::string>& services, std::vector<std::string> more = {}) {
    more.insert(more.end(), {"--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--json", "--data", data});
    for (const std::string& name : services) more.insert(more.end(), {"--service", name + '=' + mock + '/' + name});
    more.insert(more.begin(), {"serve", kShop});

    const json::value ready = json::parse(program.emplace(FRAY_PROGRAM, more).first_line());
    listen = net::Address::parse(ready.at("listen").as_string());
    http = net::Address::parse(ready.at("http").as_string()).port;
  }
  void embed() {
    shard.emplace(load_game(kShop),
                  Shard::Settings{.listen = {"127.0.0.1", 0}, .http = {"127.0.0.1", 0}, .data = data});
    listen = shard->listen_address();
  }

  net::HttpResponse answer(const net::HttpRequest& request) {
    EXPECT_EQ(request.headers.at("content-type"), "application/json");
    const json::value& call = posted[request.path] = json::parse(request.body);

    if (request.path == "/accounts") {
      return {.body = call.at("body").at("ticket") == "s3cret-good" ? R"({"valid": true})" : R"({"valid": false})"};
    }
    if (request.path == "/echo") return {.body = "\xef\xbb\xbf" + request.body};
    if (request.path == "/moved") return {.status = 307};
    if (request.path == "/prose") return {.body = "<html>"};
    if (request.path == "/huge") return {.body = '"' + std::string(600'000, 'x') + '"'};
    if (request.path == "/mute") return {.later = [] { return std::optional<net::HttpResponse>{}; }};
    return {.status = 204};
  }

  void until(const std::function<bool()>& done) {
    wait_until(done, [this] {
      transport.flush();
      shard ? shard->tick() : nap();
      middle.network.poll();
      transport.poll();
      for (Client& client : clients) {
        for (const auto& message : client.update(client::local_time()).messages) heard[message.name] = message.body;
      }
    });
  }
  Client& log_in(const std::string& character, const std::string& credential = "") {
    Client& client = clients.emplace_back(client::Login{.character = character, .credential = credential});
    transport.connect(client, listen);
    until([&] { return client.status() != Status::connecting; });
    return client;
  }
  Value hear(const std::string& name) {
    until([&] { return heard.contains(name); });
    return std::move(heard.extract(name).mapped());
  }
  Value ask(Client& client, const std::string& service, Value body = {}, Millis timeout = 60s) {
    client.send("ask", Value::Map{{"service", service}, {"timeout", timeout.count()}, {"body", std::move(body)}});
    return hear("answer");
  }

  /// The status, and the body.
  std::string grant(const std::string& body) const {
    const Response response = http_post(http, "/services/grants", body);
    const bool slow_disk = response.status == 503;
    return slow_disk ? grant(body) : std::to_string(response.status) + ' ' + response.body;
  }
  static std::int64_t gold(const Client& client) { return client.property(client.self(), "gold").integer(); }

  TempFolder folder;
  std::string data = folder.path() / "data";
  Middle middle;
  std::string mock = middle.serve([this](const net::HttpRequest& request) { return answer(request); });
  /// The latest to each path.
  std::map<std::string, json::value> posted;

  std::optional<Process> program;
  std::optional<Shard> shard;
  net::Address listen;
  std::uint16_t http = 0;

  std::deque<Client> clients;
  client::Transport transport;
  std::map<std::string, Value> heard;
};

TEST_F(Services, LoginIsCheckedAtAUrlPastAnyProxyAndItsCredentialIsNeverLogged) {
  const DeadPort proxy;
  setenv("http_proxy", ("http://" + proxy.address()).c_str(), 1);
  start({"accounts", "presence"});
  unsetenv("http_proxy");

  const Client& ann = log_in("ann", "s3cret-good");
  EXPECT_EQ(log_in("ann", "s3cret-bad").close_reason(), "that ticket is no good");
  EXPECT_EQ(ann.status(), Status::playing);

  program->signal(SIGTERM);
  until([&] { return posted.contains("/presence"); });
  EXPECT_EQ(posted["/presence"].at("character"), "ann");

  const std::string log = program->wait().err;
  EXPECT_THAT(log, HasSubstr("that ticket is no good"));
  EXPECT_THAT(log, Not(HasSubstr("s3cret")));
}

TEST_F(Services, CallComesBackWithItsDataWholeOrWithWhatWentWrong) {
  const DeadPort dead;
  start({"echo", "moved", "prose", "huge", "mute", "empty"}, {"--service", "down=http://me:pw@" + dead.address()});
  Client& ann = log_in("ann");

  const Value body = Value::Map{{"text", "Ren\xc3\xa9 \"\n"}, {"list", Value::List{1, 2.5, true}}, {"big", kMaxAmount}};
  const Value echo = ask(ann, "echo", body)["body"];
  EXPECT_EQ(echo["body"], body);
  EXPECT_EQ(echo["character"].text(), "ann");
  EXPECT_NE(ask(ann, "echo")["body"]["id"], echo["id"]);
  EXPECT_TRUE(ask(ann, "empty")["error"].nothing());

  EXPECT_EQ(ask(ann, "moved")["error"].text(), "the service answered with status 307");
  EXPECT_THAT(ask(ann, "prose")["error"].text(), HasSubstr("not JSON"));
  EXPECT_THAT(ask(ann, "huge")["error"].text(), HasSubstr("longer than 512 KiB"));
  EXPECT_THAT(ask(ann, "down")["error"].text(), HasSubstr("cannot be reached"));
  EXPECT_EQ(ask(ann, "unheard of")["error"].text(), "there is no service \"unheard of\"");

  const std::string metrics = http_get(http, "/metrics", "localhost").body;
  EXPECT_THAT(metrics, HasSubstr("fray_calls_total{service=\"echo\"} 2\n"));
  EXPECT_THAT(metrics, HasSubstr("fray_failed_calls_total 5\n"));
  EXPECT_EQ(ask(ann, "mute", {}, 100ms)["error"].text(), "timeout");
}

TEST_F(Services, AcknowledgedGrantOutlivesAKillAndItsRetryGivesNothing) {
  start({});
  EXPECT_EQ(grant(kOrder), "409 {\"outcome\":\"absent\"}\n");
  Client& before = log_in("ann");
  EXPECT_EQ(grant(kOrder), "200 {\"outcome\":\"given\"}\n");

  program->signal(SIGKILL);
  program->wait();
  transport.disconnect(before);
  start({});
  const Client& ann = log_in("ann");
  EXPECT_EQ(gold(ann), 100);

  EXPECT_EQ(grant(kOrder), "200 {\"outcome\":\"repeated\"}\n");
  EXPECT_THAT(grant(R"({"character": "ann", "key": "order-2", "body": {"gold": -1}})"), HasSubstr("422"));
  EXPECT_THAT(grant(R"({"character": "ann", "key": "order-3", "body": {"gold": 1}})"), HasSubstr("200"));
  until([&] { return gold(ann) != 100; });
  EXPECT_EQ(gold(ann), 101);
  EXPECT_THAT(http_get(http, "/metrics", "localhost").body, HasSubstr("fray_receipts_total{outcome=\"repeated\"} 1\n"));
}

TEST_F(Services, RoutesRefuseWebPagesAndSayWhatIsWrongWithTheJson) {
  start({});
  const Client& ann = log_in("ann");
  const std::string sound = "Host: localhost\r\nContent-Type: Application/JSON; charset=utf-8\r\n";
  const auto status = [&](const std::string& headers) {
    return http_post(http, "/services/grants", kOrder, headers).status;
  };

  EXPECT_EQ(status("Host: localhost\r\nContent-Type: text/plain\r\n"), 415);
  EXPECT_EQ(status("Host: localhost\r\n"), 415);
  EXPECT_EQ(status("Host: shop.example\r\nContent-Type: application/json\r\n"), 403);
  EXPECT_EQ(status(sound + "Origin: null\r\n"), 403);
  EXPECT_EQ(status(sound + "X-Forwarded-For: 192.0.2.1\r\n"), 403);
  EXPECT_EQ(http_get(http, "/services/grants", "localhost").status, 405);
  EXPECT_EQ(http_post(http, "/metrics", "").status, 405);

  const std::string head = R"({"character": "ann", "key": "k", "body": )";
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "not JSON"},
      {std::string{kOrder} + "}", "not JSON"},
      {std::string(10'000, '['), "not JSON"},
      {"[]", "an object of key, character and body"},
      {R"({"character": "ann"})", "key: it is missing"},
      {R"({"key": "k"})", "character: it is empty"},
      {R"({"character": 7, "key": "k"})", "character: it must be a string"},
      {R"({"character": "ann", "key": "k", "bdy": 1})", "bdy: no such field"},
      {head + "18446744073709551615}", "body: "},
      {head + "1e999}", "body: "},
      {head + std::string(20, '[') + std::string(20, ']') + '}', "body: "},
  };
  for (const auto& [body, part] : faults) {
    EXPECT_THAT(grant(body), ::testing::AllOf(::testing::StartsWith("400"), HasSubstr(part))) << body.substr(0, 80);
  }

  EXPECT_EQ(http_post(http, "/services/notices", R"({"name": "news", "character": "bob"})").status, 409);
  EXPECT_EQ(http_post(http, "/services/notices", R"({"name": "news", "body": "rain"})", sound).status, 202);
  EXPECT_EQ(hear("news").text(), "rain");
  EXPECT_EQ(gold(ann), 0);
}

TEST_F(Services, ServiceThatIsNoWebAddressStopsTheShardFromStarting) {
  const auto complaint = [&](const std::string& service) {
    const std::vector<std::string> arguments{"serve",  kShop, "--listen",  "127.0.0.1:0", "--http",    "127.0.0.1:0",
                                             "--data", "",    "--seconds", "0",           "--service", service};
    return Process{FRAY_PROGRAM, arguments}.wait().err;
  };
  EXPECT_THAT(complaint(mock + "/?a=b"), HasSubstr("write NAME=URL"));
  EXPECT_THAT(complaint("bank=" + data), HasSubstr("\"bank\": its URL must begin with http:// or https://"));
}

TEST_F(Services, EmbeddingProgramAnswersAndGrantsFromThreadsOfItsOwn) {
  embed();
  std::vector<std::jthread> workers;
  shard->provide("oracle", [&](const ServiceCall& call) {
    workers.emplace_back([this, id = call.id] { shard->reply({id, "yes"}); });
  });
  shard->provide("broken", [](const ServiceCall& /*call*/) { throw std::runtime_error("no database"); });
  Client& ann = log_in("ann");
  EXPECT_EQ(ask(ann, "oracle")["body"].text(), "yes");
  EXPECT_EQ(ask(ann, "broken")["error"].text(), "the service failed: no database");

  std::map<Receipt::Outcome, int> receipts;
  const auto send_orders = [&](int count) {
    for (int key = 0; key < count; ++key) {
      EXPECT_TRUE(shard->grant({"ann", std::to_string(key), Value::Map{{"gold", 1}}},
                               [&](const Receipt& receipt) { ++receipts[receipt.outcome]; }));
    }
  };
  for (int thread = 0; thread < 3; ++thread) workers.emplace_back(send_orders, 50);
  until([&] { return receipts[Receipt::Outcome::repeated] == 100 && gold(ann) == 50; });

  send_orders(51);
  shard->shut_down();
  EXPECT_EQ(receipts[Receipt::Outcome::given], 51);
  EXPECT_EQ(receipts[Receipt::Outcome::repeated], 150);
  EXPECT_FALSE(shard->notify({"late"}));
}

TEST_F(Services, TransportResumesAfterItsConnectionIsClosedOrFallsSilent) {
  embed();
  listen = middle.relay_to(listen);
  Client& ann = log_in("ann");
  const EntityId entity = ann.self().id;

  for (const bool quietly : {false, true}) {
    middle.cut(quietly);
    until([&] { return ann.status() != Status::playing; });
    until([&] { return ann.status() != Status::resuming; });

    ASSERT_EQ(ann.status(), Status::playing) << ann.close_reason();
    EXPECT_EQ(ann.self().id, entity);
    EXPECT_THAT(ask(ann, "anything")["error"].text(), HasSubstr("no service"));
  }
}

}  // namespace
}  // namespace fray::testing
