// The JSON keys of the first release's routes and commands. Each may gain more, and loses none.
//
// keys.txt has requests and commands, each with its keys indented below it. They run in that order, in a copy of the
// release's folder, beside a demo whose address stands for ADDRESS and whose first player for CHARACTER and ENTITY.
#include <chrono>
#include <map>
#include <set>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "release.hpp"

namespace fray::testing {
namespace {

namespace json = boost::json;

/// As in `shares[].name`.
using KeyPaths = std::set<std::string>;

struct Inquiry {
  std::string line;
  KeyPaths keys;
};

std::vector<Inquiry> frozen_inquiries() {
  std::vector<Inquiry> inquiries;
  for (const std::string& line : lines_of(read_file(kRelease / "keys.txt"))) {
    if (line.starts_with(' ')) {
      for (const std::string& key : words_of(line)) inquiries.back().keys.insert(key);
    } else {
      inquiries.push_back({.line = line});
    }
  }
  return inquiries;
}

void strike_off(const json::value& value, const std::string& path, KeyPaths& keys) {
  keys.erase(path);

  if (const json::array* items = value.if_array()) {
    for (const json::value& item : *items) strike_off(item, path + "[]", keys);
  } else if (const json::object* members = value.if_object()) {
    const std::string prefix = path.empty() ? "" : path + '.';
    for (const auto& member : *members) strike_off(member.value(), prefix + std::string{member.key()}, keys);
  }
}

/// Those that no line of the answer has.
KeyPaths lacking(KeyPaths keys, const std::string& answer) {
  for (const std::string& line : lines_of(answer)) strike_off(json::parse(line), "", keys);
  return keys;
}

class FrozenKeys : public ::testing::Test {
 protected:
  static constexpr const char* kSecret = "a-secret-for-tickets-and-for-the-admin-routes";

  FrozenKeys() {
    std::filesystem::copy(kRelease, folder.path(), std::filesystem::copy_options::recursive);

    const json::value ready = json::parse(demo.first_line());
    const std::string http{ready.at("http").as_string()};
    port = static_cast<std::uint16_t>(std::stoi(http.substr(http.rfind(':') + 1)));

    json::value players;
    wait_until([&] {
      players = json::parse(ask("GET /admin/players")).at("players");
      return players.as_array().size() == 2;
    });
    const json::value& first = players.as_array().front();
    stand_ins = {{"ADDRESS", std::string{ready.at("listen").as_string()}},
                 {"CHARACTER", std::string{first.at("character").as_string()}},
                 {"ENTITY", std::to_string(first.at("id").as_int64())}};
  }

  std::string ask(std::string line) const {
    for (const auto& [name, value] : stand_ins) {
      if (const std::size_t at = line.find(name); at != std::string::npos) line.replace(at, name.size(), value);
    }
    const std::vector<std::string> words = words_of(line);
    const std::string host = std::string{"localhost\r\nAuthorization: Bearer "} + kSecret;

    if (words.at(0) == "GET") return http_get(port, words.at(1), host).body;
    if (words.at(0) == "POST") {
      return http_post(port, words.at(1), words.at(2), "Host: " + host + "\r\nContent-Type: application/json\r\n").body;
    }

    Arguments arguments = words;
    arguments.front() = FRAY_PROGRAM;
    return shell(folder.path(), R"("$@" --json)", arguments).out;
  }

  TempFolder folder;
  Process demo{
      FRAY_PROGRAM,
      {"demo", kFrozenGame, "--bots", "2", "--play", "walk", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0",
       "--data", folder.path() / "saves", "--admin-token-file", folder.write("secret", kSecret), "--json"}};
  std::uint16_t port = 0;
  std::map<std::string, std::string> stand_ins;
};

TEST_F(FrozenKeys, EveryRouteAndCommandStillGivesThem) {
  const std::vector<Inquiry> inquiries = frozen_inquiries();
  ASSERT_FALSE(inquiries.empty());
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds{60};

  for (const Inquiry& inquiry : inquiries) {
    std::string answer = ask(inquiry.line);

    // A shard gathers some figures only once it has been asked for them.
    while (inquiry.line.starts_with("GET") && !lacking(inquiry.keys, answer).empty() &&
           std::chrono::steady_clock::now() < give_up) {
      nap();
      answer = ask(inquiry.line);
    }
    EXPECT_THAT(lacking(inquiry.keys, answer), ::testing::IsEmpty()) << inquiry.line << '\n' << answer.substr(0, 2000);
  }
}

}  // namespace
}  // namespace fray::testing
