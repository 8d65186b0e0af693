// A studio's own server: fray's shard, with the two services that scripts/logic.lua calls.
//
// Both answer from memory. Real ones would hand the call to a thread of their own, and reply from there.
#include <csignal>
#include <iostream>
#include <map>
#include <string>

#include <fray/logging/output.hpp>
#include <fray/shard/shard.hpp>

namespace {

volatile std::sig_atomic_t stopping = 0;

void provide_guilds(fray::Shard& shard) {
  const std::map<std::string, std::string> tags{{"ann", "OAK"}, {"bob", "ELM"}};

  shard.provide("guilds", [&shard, tags](const fray::ServiceCall& call) {
    fray::Value::Map guild;
    if (tags.contains(call.character)) guild["tag"] = tags.at(call.character);
    shard.reply({.call = call.id, .body = guild});
  });
}

/// Everyone has one order, a gift. The shop tries it at every login, and its key sees that it is given once.
void provide_shop(fray::Shard& shard) {
  shard.provide("shop", [&shard](const fray::ServiceCall& call) {
    const fray::Value::Map order{{"item", "potion"}, {"count", 1}};

    shard.grant({.character = call.character, .key = "welcome-gift", .body = order}, [](const fray::Receipt& receipt) {
      if (receipt.outcome == fray::Receipt::Outcome::given) std::cout << receipt.character << " has the gift\n";
    });
    shard.reply({.call = call.id});
  });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::cerr << "usage: fray_quest GAME DATA LISTEN HTTP\n"
                 "as in: fray_quest examples/quest saves 127.0.0.1:7777 127.0.0.1:8080\n";
    return 2;
  }

  const fray::logging::Output log{{}};
  fray::net::raise_descriptor_limit();

  const fray::Game game = fray::load_game(argv[1]);
  fray::Shard shard{
      game,
      {.listen = fray::net::Address::parse(argv[3]), .http = fray::net::Address::parse(argv[4]), .data = argv[2]}};
  provide_guilds(shard);
  provide_shop(shard);

  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int /*number*/) { stopping = 1; });
  std::cout << shard.listen_address().text() << '\n' << std::flush;

  while (stopping == 0) shard.tick();
  shard.shut_down();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
