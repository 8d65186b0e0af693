#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fray/combat/random.hpp>
#include <fray/mapcodec/codec.hpp>
#include <fray/proto/assets.pb.h>

namespace fray::mapcodec {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

GridMap random_map(Random& random, int width, int height) {
  GridMap map{
      .width = width, .height = height, .cell = random.between(0.1, 4), .origin = {-7, 3, 9.5}, .headroom = 1.8};
  const bool hilly = random.chance(0.8);
  for (std::uint32_t cell = 0; cell < static_cast<std::uint32_t>(width * height); ++cell) {
    map.blocked.push_back(static_cast<std::uint8_t>(random.below(4)));
    if (hilly) map.heights.push_back(static_cast<float>(random.between(-100, 100)));
    if (map.blocked.back() == GridMap::kWall || !random.chance(0.1)) continue;

    const auto bottom = static_cast<float>(random.between(100, 110));
    map.slabs.push_back({cell, bottom, bottom + 0.3F, random.chance(0.5)});
  }
  return map;
}

std::string refusal(const std::string& bytes) {
  try {
    decode_map(bytes);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "";
}

/// A zlib stream of one stored block, made by hand from RFC 1950 and RFC 1951.
std::string stored(std::initializer_list<unsigned> bytes) {
  const auto size = static_cast<unsigned>(bytes.size());
  std::vector<unsigned> stream{0x78, 0x01, 0x01, size, 0, ~size, 0xff};
  unsigned sum = 1;
  unsigned sums = 0;
  for (const unsigned byte : bytes) {
    stream.push_back(byte);
    sum += byte;
    sums = (sums + sum) % 65521;
  }
  stream.insert(stream.end(), {sums >> 8U, sums, sum >> 8U, sum});

  std::string text;
  for (const unsigned byte : stream) text.push_back(static_cast<char>(byte));
  return text;
}

/// The worked example of docs/protocol.md.
assets::Terrain by_hand() {
  assets::Terrain message;
  message.set_version(1);
  message.set_width(2);
  message.set_height(2);
  message.set_ground(stored({0, 0, 1, 0}));
  message.set_level_count(2);
  message.set_levels(stored({0xff, 0xff, 0xff, 0xff, 0x0f, 0x80, 0x80, 0x80, 0xf0, 0x07}));
  message.set_heights(stored({0, 2, 0, 1}));
  message.set_slab_count(1);
  message.set_slabs(stored({6, 0x80, 0x80, 0x80, 0x84, 0x08, 0x80, 0x80, 0x80, 0x88, 0x08, 1}));
  return message;
}

TEST(MapCodec, BytesWrittenFromTheManualAreTheMapThatItDescribes) {
  const GridMap map = decode_map(by_hand().SerializeAsString());
  EXPECT_THAT(map.blocked, ElementsAre(0, 0, 1, 0));
  EXPECT_THAT(map.heights, ElementsAre(0, 0.5, 0, 0));
  EXPECT_THAT(map.slabs, ElementsAre(Slab{3, 3, 4, true}));
}

TEST(MapCodec, AnyMapComesBackAsItWas) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const GridMap map = random_map(random, 1 + trial % 13, 1 + trial % 17);
    ASSERT_TRUE(decode_map(encode_map(map)) == map) << trial;
  }
}

TEST(MapCodec, HeightsTooVariedToListComeBackBitForBit) {
  Random random(2);
  GridMap map{.width = 400, .height = 400, .blocked = std::vector<std::uint8_t>(160'000)};
  for (int cell = 0; cell < 160'000; ++cell) map.heights.push_back(static_cast<float>(random.between(-1e6, 1e6)));
  map.heights[7] = -0.0F;

  const auto bits = [](float height) { return std::bit_cast<std::uint32_t>(height); };
  EXPECT_TRUE(std::ranges::equal(decode_map(encode_map(map)).heights, map.heights, {}, bits, bits));
}

TEST(MapCodec, SmoothHillsTakeUnderAByteACell) {
  GridMap map{.width = 512, .height = 512, .blocked = std::vector<std::uint8_t>(std::size_t{512} * 512)};
  for (int row = 0; row < 512; ++row) {
    for (int column = 0; column < 512; ++column) {
      const double sample = std::round(32768 + 3000 * std::sin(column / 40.0) * std::cos(row / 55.0));
      map.heights.push_back(static_cast<float>(sample * 600 / 65535));
    }
  }
  EXPECT_LT(encode_map(map).size(), map.blocked.size());
}

TEST(MapCodec, ALaterVersionIsRefusedByName) {
  assets::Terrain message = by_hand();
  message.set_version(2);
  EXPECT_THAT(refusal(message.SerializeAsString()), HasSubstr("version 2"));
}

TEST(MapCodec, CountsThatDisagreeWithTheDataAreRefused) {
  const auto refusal_after = [](auto change) {
    assets::Terrain message = by_hand();
    change(message);
    return refusal(message.SerializeAsString());
  };
  EXPECT_THAT(refusal_after([](auto& map) { map.set_width(3); }), HasSubstr("`ground`"));
  EXPECT_THAT(refusal_after([](auto& map) { map.set_width(1); }), HasSubstr("`ground`"));
  EXPECT_THAT(refusal_after([](auto& map) { map.set_width(0); }), HasSubstr("no cells"));
  EXPECT_THAT(refusal_after([](auto& map) { map.set_width(UINT32_MAX); }), HasSubstr("more than 67108864 cells"));
  EXPECT_THAT(refusal_after([](auto& map) { map.set_ground(stored({0, 0, 4, 0})); }), HasSubstr("`ground`"));
  EXPECT_THAT(refusal_after([](auto& map) { map.set_heights(stored({0, 4, 0, 1})); }), HasSubstr("`heights`"));
  EXPECT_THAT(refusal_after([](auto& map) { map.set_level_count(UINT32_MAX); }), HasSubstr("`levels`"));
  EXPECT_THAT(refusal_after([](auto& map) { map.set_slab_count(2); }), HasSubstr("`slabs`"));
  EXPECT_THAT(refusal_after([](auto& map) { map.set_slab_count(UINT32_MAX); }), HasSubstr("slabs"));
}

TEST(MapCodec, AMapCutShortAnywhereIsRefused) {
  Random random(3);
  const std::string bytes = encode_map(random_map(random, 6, 5));
  for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_NE(refusal(bytes.substr(0, size)), "") << size;
}

TEST(MapCodec, DamagedBytesAreRefusedOrGiveATerrainThatAnswers) {
  Random random(4);
  const std::string whole = encode_map(random_map(random, 6, 5));
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string bytes = whole;
    bytes[random.below(bytes.size())] = static_cast<char>(random.next());
    try {
      const GridTerrain terrain(decode_map(bytes));
      const Bounds bounds = terrain.bounds();
      ASSERT_TRUE(std::isfinite(terrain.sweep(bounds.min, bounds.max).end.x));
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1500);
}

TEST(MapCodec, BlockersComeBackAsTheyWereUpToTheirLimit) {
  std::vector<Blocker> blockers{{"gate", {1, 2, 3}, {4, 5, 0.1}, 0.7, true, false},
                                {"fence", {}, {1, 1, 1}, 0, false, true}};
  EXPECT_EQ(decode_blockers(encode_blockers(blockers)), blockers);

  blockers.resize(GridTerrain::kMostBlockers + 1);
  EXPECT_THROW(decode_blockers(encode_blockers(blockers)), std::invalid_argument);
  EXPECT_THROW(decode_blockers("\xff"), std::invalid_argument);
}

}  // namespace
}  // namespace fray::mapcodec
