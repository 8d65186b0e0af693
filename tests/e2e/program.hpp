// The `fray` program, run as a user runs it. Every address that it is given is one of the test's own.
#pragma once

#include <csignal>
#include <sstream>
#include <string>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <gmock/gmock.h>

#include <fray/transport/transport.hpp>

#include "outside.hpp"

namespace fray::testing {

namespace json = boost::json;

using Outcome = Process::Outcome;

inline constexpr const char* kArena = FRAY_SOURCE_DIR "/examples/arena";
inline constexpr const char* kAnyPort = "127.0.0.1:0";

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The last line of the output. Every line must be a JSON object.
inline json::object result_of(const Outcome& outcome) {
  json::object last;
  std::istringstream lines{outcome.out};
  for (std::string line; std::getline(lines, line);) last = json::parse(line).as_object();
  return last;
}

inline json::object run_json(const Arguments& arguments, int status = 0) {
  const Outcome outcome = run(arguments + Arguments{"--json"});
  EXPECT_EQ(outcome.status, status) << outcome.err;
  return result_of(outcome);
}

inline void expect_failure(const Arguments& arguments, int status, const std::string& message) {
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, status) << ::testing::PrintToString(arguments);
  EXPECT_THAT(outcome.err, ::testing::HasSubstr(message));
}

/// `fray serve` or `fray demo`, once it is ready.
struct Server {
  explicit Server(const Arguments& arguments) : process(FRAY_PROGRAM, arguments + Arguments{"--json"}) {
    const json::value ready = json::parse(process.first_line());
    listen = ready.at("listen").as_string();
    http = ready.at("http").as_string();
  }

  Response get(const std::string& target) const { return http_get(net::Address::parse(http).port, target, http); }
  Outcome stop(int signal = SIGTERM) {
    process.signal(signal);
    return process.wait();
  }

  Process process;
  std::string listen;
  std::string http;
};

class Program : public ::testing::Test {
 protected:
  Arguments own(const std::string& listen = kAnyPort, const std::string& http = kAnyPort) const {
    return {"--listen", listen, "--http", http, "--data", data};
  }
  Arguments serve() const { return Arguments{"serve", game} + own(); }

  TempFolder folder;
  std::string game = write_quick_game(folder);
  std::string data = folder.path() / "data";
  /// The way from one bottom corner to the other leads over the wall's top.
  std::string map = folder.write("hook.map", "type octile\nheight 3\nwidth 4\nmap\n....\n.@..\n.@..\n");
  DeadPort dead;
};

}  // namespace fray::testing
