#include "sources.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Aseprite, HashKeepsTheOrderOfTheFileAndTagsTheirDirections) {
  const auto clips = read_written("knight.json", aseprite(R"(
      {"name": "cut", "from": 1, "to": 3, "direction": "forward"},
      {"name": "cut", "from": 0, "to": 2, "direction": "reverse"},
      {"name": "sway", "from": 0, "to": 1, "direction": "pingpong_reverse", "repeat": "3"})"));

  ASSERT_EQ(clips.size(), 3U);
  EXPECT_EQ(clips[0].clip.delays, millis({200, 300, 400}));
  EXPECT_THAT(clips[0].clip.events, ElementsAre(ClipEvent{"hit", Millis{200}}));
  EXPECT_EQ(clips[1].name, "cut_2");
  EXPECT_EQ(clips[1].clip.delays, millis({300, 200, 100}));
  EXPECT_THAT(clips[1].clip.events, ElementsAre(ClipEvent{"hit", Millis{0}}));
  EXPECT_EQ(clips[2].clip.delays, millis({200, 100}));
  EXPECT_TRUE(clips[2].ping_pong);
  EXPECT_EQ(clips[2].loops, 3U);
}

TEST(Aseprite, SheetWithoutTagsIsOneClipNamedAfterIt) {
  const auto clips = read_written("knight.json", aseprite(""));
  EXPECT_EQ(clips.at(0).name, "knight");
  EXPECT_EQ(clips.at(0).clip.duration, Millis{1000});
}

TEST(Aseprite, FaultIsNamed) {
  EXPECT_THAT(refusal("a.json", aseprite(R"({"name": "cut", "from": 0, "to": 4})")),
              HasSubstr(R"("cut" needs a "to")"));
  EXPECT_THAT(refusal("a.json", R"({"frames": [{"x": 1}]})"), HasSubstr(R"(frame 0 needs a "duration")"));
  EXPECT_THAT(refusal("a.json", R"({"layers": []})"), HasSubstr("not an Aseprite sprite sheet"));
  EXPECT_THAT(refusal("a.json", std::string(100'000, '[')), HasSubstr("too deep"));
}

std::string plist(std::string_view clip, int format) {
  return fmt::format(
      "<plist><dict><key>animations</key><dict><key>cut</key><dict>{}</dict></dict>"
      "<key>properties</key><dict><key>format</key><integer>{}</integer></dict></dict></plist>",
      clip, format);
}

TEST(Plist, FormatOneSharesADelayWhoseRoundingDoesNotAddUp) {
  const auto clips = read_written("a.plist", plist(R"(<key>delay</key><real>0.033333</real><key>frames</key>
      <array><string>a</string><string>b</string><string>c</string></array>)",
                                                   1));
  EXPECT_EQ(clips.at(0).clip.delays, millis({33, 34, 33}));
}

TEST(Plist, FormatTwoHasUnevenDelaysLoopsAndNotifications) {
  const auto clips = read_written("a.plist", plist(R"(
      <key>delayPerUnit</key><real>0.1</real><key>loops</key><integer>4</integer><key>frames</key><array>
      <dict><key>delayUnits</key><real>2.5</real></dict>
      <dict><key>delayUnits</key><integer>1</integer><key>notification</key>
        <dict><key>power</key><integer>3</integer><key>event</key><string>hit</string></dict></dict></array>)",
                                                   2));
  EXPECT_EQ(clips.at(0).clip.delays, millis({250, 100}));
  EXPECT_THAT(clips.at(0).clip.events, ElementsAre(ClipEvent{"hit", Millis{250}}));
  EXPECT_EQ(clips.at(0).loops, 4U);
}

TEST(Plist, FaultIsNamed) {
  EXPECT_THAT(refusal("a.plist", plist("", 3)), HasSubstr("format 3"));
  EXPECT_THAT(refusal("a.plist", plist("", 2)), HasSubstr(R"("cut" needs a "delayPerUnit")"));
  EXPECT_THAT(refusal("a.plist", plist("", 2).substr(0, 40)), HasSubstr("cut short"));
  EXPECT_THAT(refusal("a.plist", "bplist00"), HasSubstr("binary property list"));
}

}  // namespace
}  // namespace fray::testing
