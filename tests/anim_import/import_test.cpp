#include <map>
#include <sstream>

#include <fray/anim/folder.hpp>
#include <fray/anim_import/drawing.hpp>
#include <fray/anim_import/import.hpp>

#include "sources.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

namespace fs = std::filesystem;
using anim_import::Change;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator{folder}) {
    if (!entry.is_regular_file()) continue;
    files[entry.path().lexically_relative(folder)] = read_file(entry.path());
  }
  return files;
}

class Importing : public ::testing::Test {
 protected:
  std::vector<Change> run(const std::vector<fs::path>& files, std::string_view table = "", bool prune = false) const {
    return anim_import::import_into(
        out, {.files = files, .table = folder.write("clips.csv", table), .id = "hero", .prune = prune});
  }

  std::string refused(std::string_view table) const {
    return refusal([&] { run({roll, sheet}, table); });
  }

  anim::Directions action(std::string_view name, std::string_view raw_id = "hero") const {
    const anim::Index index = anim::read_index(out);
    const anim::Entry* entry = index.action(raw_id, name);
    return entry == nullptr ? anim::Directions{} : anim::read_action(out, *entry).directions;
  }

  TempFolder folder;
  fs::path out = folder.path() / "animations";
  fs::path roll = folder.write("roll.bvh", bvh({"0 0 0 0 0 0", "0 0 400 0 0 90"}));
  fs::path sheet = folder.write("knight.json", aseprite(R"({"name": "cut", "from": 0, "to": 3},
                                                           {"name": "sway", "from": 0, "to": 2, "direction": "pingpong"})"));
};

TEST_F(Importing, WithoutAnIdEachFileIsAnAnimation) {
  anim_import::import_into(out, {.files = {roll, sheet}});
  EXPECT_EQ(action("roll", "roll").at(0), anim_import::read_source(roll).at(0).clip);
  EXPECT_EQ(action("cut", "knight").size(), 1U);
  EXPECT_THAT(anim::read_index(out).descriptors,
              ElementsAre(anim::Descriptor{"knight", "knight"}, anim::Descriptor{"roll", "roll"}));
}

TEST_F(Importing, TableAddsOverridesAndRemovesEvents) {
  run({roll, sheet}, "key,events.hit,events.step,frames.hit\nroll,0.25s,100; 400,\ncut,,,1\nsway,none,,\n");
  EXPECT_THAT(action("roll").at(0).events, ElementsAre(ClipEvent{"step", Millis{100}}, ClipEvent{"hit", Millis{250}},
                                                       ClipEvent{"step", Millis{400}}));
  EXPECT_THAT(action("cut").at(0).events, ElementsAre(ClipEvent{"hit", Millis{100}}));
  EXPECT_THAT(action("sway").at(0).events, ElementsAre());
}

TEST_F(Importing, NewDelaysTakeEventsAndMotionWithThem) {
  run({roll, sheet}, "key,delays\ncut,10; 20; 30; 40\nsway,50\nroll,1s; 1s\n");
  EXPECT_EQ(action("cut").at(0), (Clip{Millis{100}, {}, {{"hit", Millis{30}}}, millis({10, 20, 30, 40})}));
  EXPECT_EQ(action("sway").at(0).delays, millis({50, 50, 50}));
  EXPECT_THAT(root_offset(action("roll").at(0), Millis{1500}), at_place(0, 0, 3));
}

TEST_F(Importing, PassesRepeatAClipOrBounceIt) {
  run({roll, sheet}, "key,passes\nroll,2\nsway,3\n");
  EXPECT_THAT(root_offset(action("roll").at(0), Millis{1000}), at_place(4, 0, 4));

  const Clip sway = action("sway").at(0);
  EXPECT_EQ(sway.delays, millis({100, 200, 300, 200, 100, 200, 300}));
  EXPECT_THAT(sway.events, ElementsAre(ClipEvent{"hit", Millis{300}}, ClipEvent{"hit", Millis{1100}}));
}

TEST_F(Importing, TableNamesIdsPartsAndDirections) {
  run({roll, sheet},
      "key,id,action,direction,skip,raw,kind,scale,stand,shadow\n"
      "cut,sword,swing,1\nknight/sway,sword,swing,0\nroll,,,,yes\nlong_sword,,,,,sword,weapon,150%,0; 1; 2,0.5\n");

  EXPECT_THAT(action("swing", "sword"),
              ElementsAre(Field(&Clip::duration, Millis{600}), Field(&Clip::duration, Millis{1000})));
  EXPECT_THAT(action("roll"), ElementsAre());
  EXPECT_EQ(anim::read_index(out).descriptors.at(0),
            (anim::Descriptor{"long_sword", "sword", 1.5, "weapon", {0, 1, 2}, 0.5}));
}

TEST_F(Importing, OrderOfFilesAndTheSpreadsheetsHabitsChangeNoByte) {
  run({roll, sheet}, "key,events.hit\nroll,0.25s\n");
  const auto clean = files_in(out);
  fs::remove_all(out);

  run({sheet, roll, roll},
      "\xef\xbb\xbfHero's clips;;\r\nKey;Events.hit;Notes\r\n;;\r\nroll; 250 MS ;\"late; mend\"\r\n");
  EXPECT_EQ(files_in(out), clean);
}

TEST_F(Importing, ImportingAgainReplacesWhatChangedAndKeepsTheRest) {
  run({roll, sheet}, "key,raw,scale\ngiant,hero,2\n");
  EXPECT_THAT(run({roll}), ElementsAre(Field(&Change::kind, Change::Kind::unchanged)));

  folder.write("roll.bvh", bvh({"0 0 0 0 0 0", "0 0 700 0 0 0"}));
  EXPECT_THAT(run({roll}), ElementsAre(Field(&Change::kind, Change::Kind::replaced)));
  EXPECT_THAT(action("roll").at(0).root.back().offset, at_place(0, 0, 7));
  EXPECT_EQ(action("cut").size(), 1U);
  EXPECT_EQ(anim::read_index(out).descriptors.at(0).scale, 2);

  anim_import::import_into(out, {.files = {sheet}});
  run({roll}, "", true);
  EXPECT_THAT(action("cut"), ElementsAre());
  EXPECT_EQ(action("cut", "knight").size(), 1U);
}

TEST_F(Importing, FailureLeavesTheOldArchiveWhole) {
  run({roll});
  const auto before = files_in(out);

  EXPECT_THAT(refusal([&] { run({sheet, folder.write("bad.bvh", "HIERARCHY")}); }), HasSubstr("bad.bvh: line 1"));
  EXPECT_THAT(refused("key,raw\ngiant,heor\n"), HasSubstr(R"(clips.csv:2: cell B2: giant: "heor" has no actions)"));
  EXPECT_THAT(refused("key,id,raw\nroll,giant,\ngiant,,hero\n"), HasSubstr("can have none of its own"));
  EXPECT_EQ(files_in(out), before);
}

TEST_F(Importing, MistakesInTheTableAreNamedByRowAndColumn) {
  EXPECT_THAT(refused("key,events.hit,delays,frames.dust\nroll,501,,\ncut,,1; 2,4\nswya,,,\n"),
              AllOf(HasSubstr("clips.csv:2: cell B2: roll.events.hit: 501 ms is after the clip's end"),
                    HasSubstr("cell C3: cut.delays: gives 2 delays, but the clip has 4 frames"),
                    HasSubstr("cell D3: cut.frames.dust: there is no frame 4"),
                    HasSubstr(R"(cell A4: swya: the files given have no clip "swya" (did you mean "sway"?))")));
  EXPECT_THAT(refused("key,events.hit\nroll,soon\n"), HasSubstr("clips.csv:2: cell B2"));
  EXPECT_THAT(refused("key,direction\ncut,2\n"), HasSubstr("has direction 2, but no direction 0"));
  EXPECT_THAT(refused("key,action\ncut,sway\n"),
              HasSubstr(R"(cell A2: cut: the action "sway" of "hero" would also be)"));
  EXPECT_THAT(refused("key,action,scale\ncut,swing,2\n"), HasSubstr("cell B2: cut.action: has no effect"));
}

TEST(Arena, ItsArchiveIsWhatItsSourcesImportTo) {
  const fs::path arena = FRAY_SOURCE_DIR "/examples/arena";
  anim_import::Import import{.table = arena / "art/clips.csv"};
  for (const auto& entry : fs::directory_iterator{arena / "art"}) {
    if (entry.path().extension() == ".bvh") import.files.push_back(entry.path());
  }

  const TempFolder folder;
  anim_import::import_into(folder.path(), import);
  EXPECT_TRUE(files_in(folder.path()) == files_in(arena / "animations"))
      << "import again: docs/importing-animations.md";
}

TEST(Drawing, DodgeToTheLeftGoesLeftOnThePageAndNamesStayText) {
  const Clip clip{Millis{500}, {{}, {Millis{500}, {2, 0, 0}}}, {{"<b>&", Millis{250}}}};
  const std::string svg = anim_import::draw_svg(std::vector<anim_import::SourceClip>{{.name = "</svg>", .clip = clip}});
  EXPECT_THAT(svg, AllOf(HasSubstr("&lt;b&gt;&amp; 250 ms"), HasSubstr("&lt;/svg&gt;")));

  std::istringstream points{svg.substr(svg.rfind("points=\"", svg.find("class=\"path\"")) + 8)};
  double from = 0;
  double to = 0;
  std::string height;
  ASSERT_TRUE(points >> from >> height >> to);
  EXPECT_LT(to, from);
}

}  // namespace
}  // namespace fray::testing
