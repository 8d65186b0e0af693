// A game whose tables are CSV files or workbooks.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "game_folder.hpp"
#include "xlsx.hpp"

namespace fray::testing {

class Sheets : public Content {
 protected:
  Sheets() { write("attributes.toml", "[attack]\n[max_mana]\n"); }

  void remove(const std::string& file) const { std::filesystem::remove(folder.path() / file); }
  void save(const std::string& file, const Xlsx& book) const { book.save(folder.path() / file); }

  Effect effect(std::string_view key) const {
    const Game game = load();
    return game.rules->effects[game.effect(key)];
  }

  std::vector<std::string> scene_keys() const {
    std::vector<std::string> keys;
    for (const auto& scene : load().scenes) keys.push_back(scene.key);
    return keys;
  }

  /// A burn of 1.5 s that deals 12.3% every 250 ms, and a stun of 2 s.
  void expect_burn_and_daze() const {
    ASSERT_THAT(problems(), ::testing::ElementsAre());
    EXPECT_EQ(load().rules->effects.size(), 2);

    const Effect burn = effect("burn");
    EXPECT_EQ(burn.duration, 1500ms);
    EXPECT_EQ(burn.tick.value().amount.value().percent, 0.123);
    EXPECT_EQ(burn.period, 250ms);
    EXPECT_FALSE(burn.tags[kStun]);

    const Effect daze = effect("daze");
    EXPECT_EQ(daze.duration, 2s);
    EXPECT_FALSE(daze.tick);
    EXPECT_TRUE(daze.tags[kStun]);
  }
};

}  // namespace fray::testing
