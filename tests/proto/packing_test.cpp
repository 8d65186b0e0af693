#include <cmath>
#include <numbers>
#include <random>
#include <vector>

#include <gtest/gtest.h>

#include <fray/combat/utf8.hpp>
#include <fray/proto/encoding.hpp>
#include <fray/proto/packing.hpp>
#include <fray/proto/wire.pb.h>

namespace fray::proto {
namespace {

constexpr double kPi = std::numbers::pi;

std::string bytes(std::initializer_list<int> values) {
  std::string text;
  for (const int value : values) text += static_cast<char>(value);
  return text;
}

TEST(Packing, APositionStaysWithinATenthOfAMetreInTheLargestScenes) {
  std::mt19937_64 random{1};
  for (const double size : {60.0, 4096.0, 6500.0}) {
    for (const double origin : {0.0, -size / 2, -100'000.0, 93'500.0}) {
      const Axis axis{origin, step_for(size)};
      const auto error = [&](double at) { return std::abs(axis.unpack(axis.pack(at)) - at); };
      std::uniform_real_distribution<double> anywhere{origin, origin + size};

      double worst = std::max(error(origin), error(origin + size));
      for (int trial = 0; trial < 20'000; ++trial) worst = std::max(worst, error(anywhere(random)));

      EXPECT_LE(worst, axis.step / 2 + 1e-9) << size << " m from " << origin;
      EXPECT_LE(std::hypot(worst, worst, worst), 0.1) << size << " m from " << origin;
    }
  }
}

TEST(Packing, ACoordinateOutsideTheSceneBecomesItsEdge) {
  const Axis axis{-100, 0.02};
  EXPECT_EQ(axis.pack(-100.5), 0);
  EXPECT_EQ(axis.pack(1e30), 65535);
}

TEST(Packing, AnyYawKeepsItsDirectionToHalfAStep) {
  std::mt19937_64 random{2};
  for (const double limit : {kPi, 1e6}) {
    std::uniform_real_distribution<double> any{-limit, limit};
    for (int trial = 0; trial < 20'000; ++trial) {
      const double yaw = any(random);
      const double read = unpack_yaw(pack_yaw(yaw));
      ASSERT_LE(std::abs(std::remainder(read - yaw, 2 * kPi)), kPi / 65536 + 1e-9) << yaw;
      ASSERT_TRUE(read >= -kPi && read < kPi) << yaw;
    }
  }
}

TEST(Packing, QuarterTurnsAreExact) {
  EXPECT_EQ(pack_yaw(kPi / 2), 0x4000);
  EXPECT_EQ(pack_yaw(kPi), 0x8000);
  EXPECT_EQ(pack_yaw(-kPi), 0x8000);
  EXPECT_EQ(pack_yaw(-kPi / 2), 0xc000);
  EXPECT_EQ(pack_yaw(2 * kPi), 0);
}

// The next three hold the worked examples of docs/protocol.md.

TEST(Packing, APoseIsTheBytesThatTheManualGives) {
  const Axis axis{-100, step_for(200)};
  PackedPose pose{.x = axis.pack(10), .z = axis.pack(-20.5), .yaw = pack_yaw(kPi / 2)};
  EXPECT_EQ(write_pose(pose), bytes({0x7c, 0x15, 0x87, 0x0f, 0x00, 0x40}));
  EXPECT_EQ(read_pose(bytes({0x7c, 0x15, 0x87, 0x0f, 0x00, 0x40})), pose);

  pose.y = Axis{0, axis.step}.pack(1.5);
  EXPECT_EQ(write_pose(pose), bytes({0x7c, 0x15, 0x87, 0x0f, 0x00, 0x40, 0x4b, 0x00}));
  EXPECT_EQ(read_pose(bytes({0x7c, 0x15, 0x87, 0x0f, 0x00, 0x40, 0x4b, 0x00})), pose);
}

TEST(Packing, MovementRecordsAreTheBytesThatTheManualGives) {
  const PackedPose known{.x = 5500, .z = 3975, .yaw = 0x4000};
  MoveWriter writer;
  writer.add(2, known, {.x = 5525, .z = 3970, .yaw = 0x4000});
  writer.add(3, known, {.x = 5500, .z = 3975, .yaw = 0xc000});
  writer.add(40, known, {.x = 6000, .z = 3975, .yaw = 0x4000, .y = 75});

  EXPECT_EQ(writer.bytes(), bytes({0x02, 0x19, 0xfb}) + bytes({0x40, 0x00, 0x00, 0x00, 0xc0}) +
                                bytes({0xbf, 0x24, 0x00, 0x70, 0x17, 0x87, 0x0f, 0x4b, 0x00}));
}

TEST(Packing, AHeightIsSentOnlyWhenItChanges) {
  const PackedPose on_a_bridge{.x = 100, .z = 100, .y = 200};
  MoveWriter writer;
  writer.add(0, on_a_bridge, {.x = 101, .z = 100, .y = 200});
  writer.add(1, on_a_bridge, {.x = 101, .z = 100});
  EXPECT_EQ(writer.bytes(), bytes({0x00, 0x01, 0x00}) + bytes({0x80, 0x01, 0x00, 0xff, 0xff}));
}

TEST(Packing, TheFirstFrameIsTheBytesThatTheManualGives) {
  wire::ClientFrame frame;
  frame.mutable_hello()->add_versions(kVersion);
  frame.mutable_hello()->add_codecs(wire::CODEC_PACKED_16);
  frame.mutable_hello()->set_character("ann");
  EXPECT_EQ(frame.SerializeAsString(),
            bytes({0x0a, 0x0b, 0x0a, 0x01, 0x01, 0x12, 0x01, 0x01, 0x1a, 0x03, 0x61, 0x6e, 0x6e}));
}

TEST(Packing, APoseHasSixOrEightBytes) {
  for (std::size_t size = 0; size < 12; ++size) {
    EXPECT_EQ(read_pose(std::string(size, 'x')).has_value(), size == 6 || size == 8) << size;
  }
}

TEST(Packing, AStepIsADifferenceForExactlyAsLongAsItFitsAByte) {
  for (int step = -130; step <= 130; ++step) {
    const PackedPose known{.x = 1000, .z = 1000};
    const PackedPose pose{.x = 1000, .z = static_cast<std::uint16_t>(1000 + step)};
    MoveWriter writer;
    writer.add(0, known, pose);
    EXPECT_EQ(writer.bytes().size(), step >= -128 && step <= 127 ? 3U : 5U) << step;

    MoveReader reader{writer.bytes()};
    PackedPose read = known;
    ASSERT_EQ(reader.next_alias(), 0U);
    reader.apply(read);
    EXPECT_EQ(read, pose) << step;
  }
}

PackedPose pose_after(const PackedPose& known, std::mt19937_64& random) {
  const auto next = [&](std::uint16_t value) {
    return static_cast<std::uint16_t>(random() % 4 == 0 ? random() : value + random() % 201 - 100);
  };
  PackedPose pose{next(known.x), next(known.z), random() % 2 == 0 ? known.yaw : next(known.yaw)};
  if (random() % 3 == 0) pose.y = std::min<std::uint16_t>(next(0), kOnTheGround - 1);
  return pose;
}

TEST(Packing, RecordsComeBackAsTheyWereWrittenAcrossEveryGapInAliases) {
  std::mt19937_64 random{3};
  MoveWriter writer;
  PackedPose known;

  for (std::uint32_t gap = 0; gap <= 65535; ++gap) {
    const std::vector<std::pair<std::uint32_t, PackedPose>> records{{gap, pose_after(known, random)},
                                                                    {gap + 1, pose_after(known, random)},
                                                                    {2 * gap + 2, pose_after(known, random)}};
    writer.clear();
    for (const auto& [alias, pose] : records) writer.add(alias, known, pose);

    MoveReader reader{writer.bytes()};
    for (const auto& [alias, pose] : records) {
      PackedPose read = known;
      ASSERT_EQ(reader.next_alias(), alias);
      reader.apply(read);
      ASSERT_EQ(read, pose) << gap;
    }
    ASSERT_FALSE(reader.next_alias() || reader.cut_short()) << gap;
    known = records.front().second;
  }
}

TEST(Packing, RecordsThatEndAnywhereButBetweenTwoAreCutShort) {
  // Of 3 bytes, then of 11: the shortest and the longest that there are.
  const std::string records = bytes({0x00, 1, 1, 0xff, 40, 0, 1, 2, 3, 4, 5, 6, 7, 8});
  for (std::size_t size = 0; size <= records.size(); ++size) {
    MoveReader reader{std::string_view{records}.substr(0, size)};
    for (PackedPose pose; reader.next_alias();) reader.apply(pose);
    EXPECT_EQ(reader.cut_short(), size != 0 && size != 3 && size != 14) << size;
  }
}

TEST(Encoding, FieldsAppendedInAnyOrderParseAsOneMessage) {
  wire::Update update;
  update.set_entity(77);
  const std::string moves(300, '\0');

  std::string frame;
  append_message(frame, wire::ServerFrame::kUpdatesFieldNumber, update);
  append_bytes(frame, wire::ServerFrame::kMovesFieldNumber, moves);
  append_number(frame, wire::ServerFrame::kTimeFieldNumber, std::uint64_t{1} << 53U);
  append_message(frame, wire::ServerFrame::kUpdatesFieldNumber, update);

  Scratch scratch;
  const auto* parsed = scratch.parse<wire::ServerFrame>(frame);
  ASSERT_NE(parsed, nullptr);
  EXPECT_EQ(parsed->time(), std::int64_t{1} << 53);
  EXPECT_EQ(parsed->moves(), moves);
  ASSERT_EQ(parsed->updates_size(), 2);
  EXPECT_EQ(parsed->updates(1).entity(), 77U);

  frame.pop_back();
  EXPECT_EQ(scratch.parse<wire::ServerFrame>(frame), nullptr);
}

TEST(Encoding, TextIsWhatProtobufTakesForAString) {
  // Each side of every edge: overlong forms, surrogates, noncharacters, the last code point, and a missing byte.
  for (const std::string_view text :
       {"\x7f", "\x80", "\xc1\xbf", "\xc2\x80", "\xe0\x9f\xbf", "\xe0\xa0\x80", "\xed\x9f\xbf", "\xed\xa0\x80",
        "\xef\xbf\xbf", "\xf0\x8f\xbf\xbf", "\xf0\x90\x80\x80", "\xf4\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xe2\x82"}) {
    std::string encoded;
    append_bytes(encoded, wire::Verdict::kExplanationFieldNumber, text);
    wire::Verdict verdict;
    EXPECT_EQ(is_utf8(text), parse(encoded, verdict)) << ::testing::PrintToString(text);
  }
}

TEST(Encoding, AnAssetIsNamedByItsFnv1aHash) {
  // The function's published test vectors.
  EXPECT_EQ(content_hash(""), 0xcbf29ce484222325U);
  EXPECT_EQ(content_hash("a"), 0xaf63dc4c8601ec8cU);
  EXPECT_EQ(content_hash("foobar"), 0x85944171f73967e8U);
}

}  // namespace
}  // namespace fray::proto
