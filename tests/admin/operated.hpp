// A Shard with an admin token in the test's own process, ticked by the test and reached through real sockets.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <gmock/gmock.h>

#include <fray/shard/shard.hpp>
#include <fray/transport/transport.hpp>

#include "e2e/outside.hpp"

namespace fray::testing {

namespace json = boost::json;

using ::testing::HasSubstr;
using ::testing::Not;

inline const std::string kToken = "correct-horse-battery";
inline const std::string kBearer = "\r\nAuthorization: Bearer " + kToken;

inline std::string text_of(const json::value& value) {
  return std::string{value.as_string()};
}

inline double number_of(const json::value& value) {
  return value.to_number<double>();
}

class Operated : public ::testing::Test {
 protected:
  /// The quick game, with a skill whose script fails and an effect on two layers.
  Operated() {
    append("skills.toml", "\n[fumble]\naim = 'enemy'\nrange = 25\ndamage = 1\nscript = 'fumble'\n");
    append("effects.toml",
           "modifiers = [{ attribute = 'speed', flat = 1 }, { attribute = 'speed', layer = 2, percent = '50%' }]\n");
    append("archetypes.toml", "\n[oaf]\nfaction = 'red'\nskills = ['fumble']\n");
    folder.write("game/scripts/fumble.lua", "return {\n  value = function()\n    error('oops \\255')\n  end,\n}\n");
    start();
  }

  void append(const std::string& file, const std::string& text) const {
    std::ofstream{path / file, std::ios::app} << text;
  }

  void start() {
    game = load_game(path);
    shard.emplace(game, settings);
  }

  void turn() {
    transport.flush();
    shard->tick();
    transport.poll();
    for (client::Client& client : clients) client.update(client::local_time());
  }
  void until(const std::function<bool()>& done) {
    wait_until(done, [this] { turn(); });
  }

  client::Client& log_in(const std::string& character, const std::string& archetype = "blue") {
    auto& client = clients.emplace_back(client::Login{.character = character, .archetype = archetype});
    transport.connect(client, shard->listen_address(), net::Transport::tcp);
    until([&] { return client.status() != client::Status::connecting; });
    return client;
  }

  /// Each of the `headers` begins its own line.
  Response get(const std::string& target, const std::string& headers = kBearer) {
    return http_get(shard->admin_address().port, target, "localhost" + headers, [this] { turn(); });
  }
  Response post(const std::string& target, const std::string& body = "", const std::string& headers = kBearer) {
    return http_post(shard->admin_address().port, target, body, "Host: localhost" + headers + "\r\n",
                     [this] { turn(); });
  }

  json::value look(const std::string& route) {
    const Response response = get("/admin/" + route);
    EXPECT_EQ(response.status, 200) << response.body;
    return json::parse(response.body);
  }

  Scene& scene() { return shard->host().scene(0); }
  World& world() { return scene().world(); }
  EntityId wagon() { return world().entities().front(); }

  TempFolder folder;
  std::filesystem::path path = write_quick_game(folder);
  Game game;
  Shard::Settings settings{.admin_token = kToken};
  std::optional<Shard> shard;
  std::deque<client::Client> clients;
  client::Transport transport;
};

}  // namespace fray::testing
