// `fray anim`, with the keys that scripts rely on.

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "outside.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* kRollSource = FRAY_SOURCE_DIR "/examples/arena/art/roll.bvh";

boost::json::value first_clip(const std::vector<std::string>& arguments) {
  const Process::Outcome outcome = Process{FRAY_PROGRAM, arguments}.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return boost::json::parse(outcome.out).at("clips").at(0);
}

TEST(AnimProgram, ArchiveShowsTheRollThatItsSourceDoes) {
  const TempFolder folder;
  const std::string archive = folder.path() / "animations";
  ASSERT_EQ((Process{FRAY_PROGRAM, {"anim", "import", kRollSource, "--out", archive}}.wait().status), 0);

  for (const std::string& file : {std::string{kRollSource}, archive}) {
    const auto clip = first_clip({"anim", "show", file, "--json"});
    EXPECT_EQ(clip.at("name"), "roll");
    EXPECT_NEAR(clip.at("duration_s").to_number<double>(), 0.6, 1e-9);
    EXPECT_EQ(clip.at("displacement_m"), boost::json::parse("[0, 0, 5]"));
  }
}

TEST(AnimProgram, ImportTakesOnlyTheClipsThatAreNamed) {
  const TempFolder folder;
  const std::string archive = folder.path() / "animations";
  const std::string hop = folder.write("hop.bvh", read_file(kRollSource));
  const std::string dive = folder.write("dive.bvh", read_file(kRollSource));

  const Process::Outcome slip = run({"anim", "import", hop, "--clip", "hpo", "--out", archive});
  EXPECT_EQ(slip.status, 1);
  EXPECT_THAT(slip.err, HasSubstr("no clip \"hpo\""));

  const Process::Outcome outcome =
      run({"anim", "import", "--clip", "hop", "--clip", "dive", kRollSource, hop, dive, "--out", archive, "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(boost::json::parse(outcome.out).at("added"), 2);
  EXPECT_THAT(outcome.out, ::testing::Not(HasSubstr("\"roll\"")));
}

TEST(AnimProgram, RootAndUnitCanBeGivenAndThePathDrawn) {
  const TempFolder folder;
  const std::string svg = folder.path() / "roll.svg";
  const auto clip =
      first_clip({"anim", "show", kRollSource, "--root", "Hips", "--unit", "0.1", "--svg", svg, "--json"});
  EXPECT_EQ(clip.at("root"), "Hips");
  EXPECT_EQ(clip.at("displacement_m"), boost::json::parse("[0, 0, 50]"));

  EXPECT_THAT(read_file(svg), HasSubstr("ahead 50.00"));
}

TEST(AnimProgram, TableHeadsItsNotesAndQuotesTheRootNode) {
  const Process::Outcome outcome = Process{FRAY_PROGRAM, {"anim", "show", kRollSource, "--root", "Hips"}}.wait();
  EXPECT_THAT(outcome.out, HasSubstr("keys  notes\n"));
  EXPECT_THAT(outcome.out, HasSubstr("root node \"Hips\""));
}

TEST(AnimProgram, GltfIsReadByTheTinygltfThatTheProgramWasBuiltFor) {
  // Its buffer has the times 0 and 1, and then the places 0, 0, 0 and 2, 0, 0.
  const TempFolder folder;
  const std::string file = folder.write("dodge.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{}],
    "buffers": [{"byteLength": 32,
                 "uri": "data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAABAAAAAAAAAAAA="}],
    "bufferViews": [{"buffer": 0, "byteLength": 32}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
                  {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "animations": [{"samplers": [{"input": 0, "output": 1}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]})");
  EXPECT_EQ(first_clip({"anim", "show", file, "--json"}).at("displacement_m"), boost::json::parse("[2, 0, 0]"));
}

TEST(AnimProgram, UnreadableFileIsBadInputAndMakesNoArchive) {
  const TempFolder folder;
  const std::string file = folder.write("hero.fbx", "version https://git-lfs.github.com/spec/v1\n");
  const std::string archive = folder.path() / "animations";
  const Process::Outcome outcome = Process{FRAY_PROGRAM, {"anim", "import", file, "--out", archive}}.wait();

  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("hero.fbx: is a Git LFS pointer"));
  EXPECT_FALSE(std::filesystem::exists(archive));
}

}  // namespace
}  // namespace fray::testing
