#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>

#include <gmock/gmock.h>

#include <fray/anim/codec.hpp>
#include <fray/anim/folder.hpp>

#include "support/read_file.hpp"
#include "support/temp_folder.hpp"

namespace fray::anim {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr double kPi = std::numbers::pi;

/// In the order that an index has.
Archive knights() {
  const Clip roll{600ms, {{}, {200ms, {-0.5, 0.25, 1}, 0.5}, {600ms, {0, 0, 5}, 7}}, {{"dust", 0ms}, {"dust", 450ms}}};
  const Clip left{.duration = 300ms, .events = {{"hit", 100ms}}, .delays = {100ms, 200ms}};
  const Clip right{.duration = 310ms, .delays = {10ms, 300ms}};
  return {.descriptors = {{"dame", "knight", 0.9, "body", {0.1, 0, -0.2}, 0.4},
                          {"knight", "knight"},
                          {"plume", "plume", 1, "hair"}},
          .actions = {{"knight", "roll", {roll}}, {"knight", "slash", {left, right}}, {"plume", "roll", {roll}}}};
}

class StoredArchive : public ::testing::Test {
 protected:
  std::map<fs::path, std::string> files() const {
    std::map<fs::path, std::string> found;
    for (const auto& file : fs::recursive_directory_iterator{folder_}) {
      if (!file.is_regular_file()) continue;
      found[file.path().lexically_relative(folder_)] = testing::read_file(file.path());
    }
    return found;
  }

  static std::string file_of(const Entry& entry) { return "actions/" + hash_text(entry.hash) + ".action"; }

  void expect_unreadable(const std::string& file, const std::string& why) const {
    EXPECT_THAT([&] { read_archive(folder_); }, ThrowsMessage<ArchiveError>(AllOf(HasSubstr(file), HasSubstr(why))));
  }

  testing::TempFolder temp_;
  fs::path folder_ = temp_.path();
};

TEST_F(StoredArchive, GivesBackAllThatWasWritten) {
  write_archive(knights(), folder_);

  EXPECT_EQ(read_archive(folder_), knights());
  const Index index = read_index(folder_);
  ASSERT_NE(index.action("knight", "slash"), nullptr);
  EXPECT_EQ(index.action("knight", "slash")->duration, 300ms);
  EXPECT_EQ(index.action("knight", "slash")->directions, 2U);
  EXPECT_EQ(index.descriptor("dame")->raw_id, "knight");
  EXPECT_EQ(index.action("dame", "roll"), nullptr);
  EXPECT_EQ(index.descriptor("knave"), nullptr);
}

TEST_F(StoredArchive, VariantsAndEqualActionsAreStoredOnce) {
  const Index index = write_archive(knights(), folder_);

  EXPECT_EQ(index.action("knight", "roll")->hash, index.action("plume", "roll")->hash);
  EXPECT_EQ(files().size(), 3U) << "the index, one roll and one slash";
}

TEST_F(StoredArchive, TheSameAnimationsInAnyOrderGiveTheSameBytes) {
  write_archive(knights(), folder_);
  const auto first = files();
  fs::remove_all(folder_);

  Archive other = knights();
  other.actions[0].directions[0].root[0].yaw = -0.0;
  std::ranges::reverse(other.descriptors);
  std::ranges::reverse(other.actions);
  write_archive(other, folder_);

  EXPECT_EQ(files(), first);
}

TEST_F(StoredArchive, AnActionLoadsThoughAnotherIsMissing) {
  const Index index = write_archive(knights(), folder_);
  fs::remove(folder_ / file_of(index.actions[0]));

  EXPECT_EQ(read_action(folder_, index.actions[1]).directions, knights().actions[1].directions);
  expect_unreadable(file_of(index.actions[0]), R"(action "roll" of "knight": it is missing)");
}

TEST_F(StoredArchive, EveryChangedByteAndEveryCutIsRefused) {
  write_archive(knights(), folder_);

  for (const auto& [file, bytes] : files()) {
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      std::string changed = bytes;
      changed[at] ^= 0x10;
      temp_.write(file, changed);
      expect_unreadable(file, ": it ");
      temp_.write(file, bytes.substr(0, at));
      expect_unreadable(file, ": it ");
    }
    temp_.write(file, bytes);
  }
}

TEST_F(StoredArchive, ALaterVersionIsNeitherReadNorReplaced) {
  write_archive(knights(), folder_);
  std::string index = files().at("index.fray");
  index[8] = 2;
  temp_.write("index.fray", index);

  expect_unreadable("index.fray", "version 2");
  EXPECT_THAT([&] { write_archive({}, folder_); }, ThrowsMessage<ArchiveError>(HasSubstr("upgrade fray")));
  EXPECT_EQ(files().at("index.fray"), index);
}

TEST_F(StoredArchive, WritingAgainRepairsItAndRemovesOnlyItsOwnStaleFiles) {
  const Index index = write_archive(knights(), folder_);
  temp_.write("actions/notes.action", "mine");
  temp_.write(file_of(index.actions[0]), "damaged");

  Archive fewer = knights();
  fewer.actions.resize(1);
  write_archive(fewer, folder_);

  EXPECT_EQ(read_archive(folder_), fewer);
  EXPECT_FALSE(files().contains(file_of(index.actions[1])));
  EXPECT_EQ(files().at("actions/notes.action"), "mine");
}

TEST_F(StoredArchive, AWriteThatFailsHalfwayLeavesTheOldArchive) {
  write_archive(knights(), folder_);
  Archive next = knights();
  next.actions[1].directions.pop_back();
  fs::create_directory(folder_ / "unfinished.tmp");

  EXPECT_THAT([&] { write_archive(next, folder_); }, ThrowsMessage<ArchiveError>(HasSubstr("cannot be written")));
  EXPECT_EQ(read_archive(folder_), knights());
}

TEST_F(StoredArchive, WhatBreaksARuleIsNamedAndNothingIsWritten) {
  const auto expect_refused = [&](const std::string& why, const std::function<void(Archive&, Clip&)>& spoil) {
    Archive archive = knights();
    spoil(archive, archive.actions[0].directions[0]);
    EXPECT_THAT([&] { write_archive(archive, folder_); }, ThrowsMessage<ArchiveError>(HasSubstr(why)));
    EXPECT_TRUE(files().empty());
  };

  expect_refused(R"("roll" of "knight": a root key is not)", [](Archive&, Clip& clip) { clip.root[1].yaw = NAN; });
  expect_refused("must rise", [](Archive&, Clip& clip) { clip.root[1].at = 600ms; });
  expect_refused("must be at 0", [](Archive&, Clip& clip) { clip.root[0].offset.x = 1; });
  expect_refused(R"("dust" is at 601 ms)", [](Archive&, Clip& clip) { clip.events[1].at = 601ms; });
  expect_refused("add up to 599 ms", [](Archive&, Clip& clip) { clip.delays = {599ms}; });
  expect_refused("UTF-8", [](Archive& archive, Clip&) { archive.actions[0].name = "\xff"; });
  expect_refused("directions", [](Archive& archive, Clip&) { archive.actions[1].directions.clear(); });
  expect_refused("listed twice", [](Archive& archive, Clip&) { archive.actions[1].name = "roll"; });
  expect_refused("listed twice", [](Archive& archive, Clip&) { archive.descriptors[0].id = "plume"; });
  expect_refused(R"("dame": its scale)", [](Archive& archive, Clip&) { archive.descriptors[0].scale = 0; });
}

TEST(Clips, ABodyPlaysTheDirectionNearestItsYaw) {
  const Directions four{{0ms}, {1ms}, {2ms}, {3ms}};

  EXPECT_EQ(facing(four, 0.7).duration, 0ms);
  EXPECT_EQ(facing(four, 0.8).duration, 1ms);
  EXPECT_EQ(facing(four, -kPi).duration, 2ms);
  EXPECT_EQ(facing(four, -kPi / 2).duration, 3ms);
  EXPECT_EQ(facing(four, -0.1).duration, 0ms);
}

TEST(Clips, TheRootTurnsEvenlyBetweenKeysAndPastAWholeTurn) {
  const Clip roll = knights().actions[0].directions[0];

  EXPECT_DOUBLE_EQ(root_yaw(roll, 100ms), 0.25);
  EXPECT_DOUBLE_EQ(root_yaw(roll, 400ms), 3.75);
  EXPECT_DOUBLE_EQ(root_yaw(roll, 1s), 7);
}

}  // namespace
}  // namespace fray::anim
