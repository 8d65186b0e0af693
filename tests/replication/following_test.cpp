// The real client follows its character from scene to scene.
#include "support/playground.hpp"

namespace fray::testing {
namespace {

TEST(Following, ClientWalksThroughTheArenasPortalAndPlaysOnUnblamed) {
  Playground play{load_game(FRAY_SOURCE_DIR "/examples/arena")};
  Player& ann = play.log_in({.character = "ann", .archetype = "knight"});
  ann.lag(75ms);
  play.await(ann);
  play.run(5s);
  play.world().teleport(ann.id(), {{3, 0, 65}});
  play.run(2s);

  ASSERT_EQ(ann.client.status(), client::Status::playing);
  const Scene& crypt = play.host.scene(play.host.find_scene("crypt", "player:ann").value());
  const Vec3 arrived = crypt.world().pose(ann.id()).position;
  EXPECT_EQ(ann.place(ann.id()), arrived);

  ann.client.walk({arrived + Vec3{4, 0, 0}});
  play.run(1500ms);
  EXPECT_GT(crypt.world().pose(ann.id()).position.x, arrived.x + 3);
  EXPECT_TRUE(ann.heard.corrections.empty());
  EXPECT_TRUE(play.suspicions.empty());
}

}  // namespace
}  // namespace fray::testing
