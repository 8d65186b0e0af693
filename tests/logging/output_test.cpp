#include <array>
#include <cmath>
#include <random>
#include <sstream>
#include <thread>

#include <boost/json/parse.hpp>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <fray/logging/output.hpp>

namespace fray::logging {
namespace {

namespace json = boost::json;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::MatchesRegex;
using Lines = std::vector<std::string>;

/// The log goes into a pipe, which nobody reads until the test says so.
class Log : public ::testing::Test {
 protected:
  void open(Output::Settings settings, int pipe_flags = 0) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    fcntl(ends[1], F_SETFL, pipe_flags);
    reading_end = ends[0];
    settings.descriptor = ends[1];
    output.emplace(settings);
    close(ends[1]);
  }
  void TearDown() override { close(reading_end); }

  Lines read_to_the_end() {
    std::string text;
    std::jthread reader{[&] {
      std::array<char, 65536> buffer{};
      for (ssize_t size = 0; (size = read(reading_end, buffer.data(), buffer.size())) > 0;) {
        text.append(buffer.data(), size);
      }
    }};
    output.reset();
    reader.join();

    Lines lines;
    std::istringstream stream{text};
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
  }

  std::optional<Output> output;
  int reading_end = -1;
};

TEST_F(Log, TextLineHasTheTimeTheLevelAndTheMessage) {
  open({.level = Level::warning});
  spdlog::info("too slight");
  spdlog::warn("café \"狼\" 🐺");
  spdlog::critical("dire");

  const Lines lines = read_to_the_end();
  ASSERT_THAT(lines, ElementsAre(EndsWith(" warning café \"狼\" 🐺"), EndsWith(" error dire")));
  EXPECT_THAT(lines[1], MatchesRegex(R"([0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}\.[0-9]{3} error dire)"));
}

TEST_F(Log, NoMessageCanBeginALineOfTextOrDriveATerminal) {
  open({});
  spdlog::info("{}", "ann\n2026-01-01 00:00:00.000 error forged\r\033[2J\u0085\u2028");
  spdlog::info("{}", "stray \xff, overlong \xc0\x8a, surrogate \xed\xa0\x80, cut \xe7\x8b");

  EXPECT_THAT(read_to_the_end(),
              ElementsAre(EndsWith(R"(ann\n2026-01-01 00:00:00.000 error forged\u000d\u001b[2J\u0085\u2028)"),
                          EndsWith(R"(stray \xff, overlong \xc0\x8a, surrogate \xed\xa0\x80, cut \xe7\x8b)")));
}

TEST_F(Log, JsonLineHasTheFieldsThatLastOnItsOwnThread) {
  open({.format = Format::json, .fields = {{"host", "west"}}});
  const std::string name = "a\"n\\n\n狼";
  {
    const Fields outer{{"scene", "arena"}, {"line", 12}, {"level", 60}};
    const Fields inner{{"scene", "crypt"}, {"character", name}, {"score", 1.5}, {"ratio", std::nan("")}};
    spdlog::error("{} fell", name);
    std::jthread{[] { spdlog::info("elsewhere"); }}.join();
  }
  spdlog::info("afterwards");

  std::vector<json::object> lines;
  for (const std::string& line : read_to_the_end()) {
    json::object& object = lines.emplace_back(json::parse(line).as_object());
    EXPECT_THAT(object.at("time").as_string().c_str(), MatchesRegex(R"([0-9-]{10}T[0-9:]{8}\.[0-9]{3}Z)"));
    object.erase("time");
  }
  const json::object first{{"level", "error"}, {"message", name + " fell"}, {"host", "west"}, {"line", 12},
                           {"scene", "crypt"}, {"character", name},         {"score", 1.5},   {"ratio", nullptr}};
  const auto plain = [](const char* text) {
    return json::object{{"level", "info"}, {"message", text}, {"host", "west"}};
  };
  EXPECT_TRUE((lines == std::vector{first, plain("elsewhere"), plain("afterwards")}));
}

// Boost's parser refuses a string with a control character, or that is not UTF-8.
TEST_F(Log, AnyBytesMakeOneValidJsonObject) {
  constexpr std::size_t kLines = 2000;
  constexpr std::string_view kAwkward = "\"\\\n\x80\xa0\xbf\xc0\xc2\xe0\xe2\xed\xf0\xf4\x90";
  open({.format = Format::json, .most_waiting = SIZE_MAX});

  std::mt19937 random{7};
  for (std::size_t count = 0; count < kLines; ++count) {
    std::string bytes(count % 500 == 0 ? 10'000 : random() % 12, '\0');
    for (char& byte : bytes)
      byte = random() % 4 == 0 ? static_cast<char>(random()) : kAwkward[random() % kAwkward.size()];
    const Fields fields{{"character", bytes}};
    spdlog::info("{}", bytes);
  }

  const Lines lines = read_to_the_end();
  EXPECT_EQ(lines.size(), kLines);
  for (const std::string& line : lines) EXPECT_EQ(json::parse(line).as_object().size(), 4U) << line;
}

TEST_F(Log, LongMessageIsCutBetweenCharacters) {
  open({.format = Format::json});
  spdlog::info("{}狼{}", std::string(4095, 'a'), std::string(100'000, 'b'));

  EXPECT_EQ(json::parse(read_to_the_end().at(0)).at("message").as_string(), std::string(4095, 'a') + "狼...");
}

TEST_F(Log, StalledReaderHoldsUpNobodyAndIsToldWhatItMissed) {
  constexpr std::int64_t kLines = 5000;
  for (const int pipe_flags : {0, O_NONBLOCK}) {
    open({.format = Format::json, .most_waiting = 20'000}, pipe_flags);
    for (std::int64_t number = 0; number < kLines; ++number) {
      const Fields fields{{"number", number}};
      spdlog::info("{:100}", "far more than a pipe holds");
    }

    std::int64_t next = 0;
    const Lines lines = read_to_the_end();
    for (const std::string& text : lines) {
      const json::object line = json::parse(text).as_object();
      if (line.contains("left_out")) {
        next += line.at("left_out").as_int64();
      } else {
        ASSERT_EQ(line.at("number").as_int64(), next++);
      }
    }
    EXPECT_EQ(next, kLines);
    EXPECT_LT(std::ssize(lines), kLines);
    close(std::exchange(reading_end, -1));
  }
}

TEST_F(Log, ReaderThatNeverReadsOrHasGoneDoesNotKeepTheProgramFromEnding) {
  const auto former = spdlog::default_logger();
  open({});
  for (int count = 0; count < 1000; ++count) spdlog::info("{:200}", "far more than a pipe holds");
  output.reset();
  EXPECT_EQ(spdlog::default_logger(), former);

  // The blocked write now fails, and its SIGPIPE would end this test.
  close(reading_end);
  open({});
  close(std::exchange(reading_end, -1));
  spdlog::info("to nobody");
  output.reset();
}

}  // namespace
}  // namespace fray::logging
