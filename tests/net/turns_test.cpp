// The order in which a poll serves more peers than epoll is asked for at once.
#include <chrono>
#include <cstddef>
#include <list>
#include <map>
#include <thread>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "loopback.hpp"

namespace fray::testing {
namespace {

class Turns : public ::testing::Test {
 protected:
  Turns() {
    while (crowd.size() < 100) crowd.emplace_back(server, net::Transport::tcp);
  }

  Server server;
  std::list<Player> crowd;
};

TEST_F(Turns, EachOfACrowdThatNeverPausesIsHeardOnceAPoll) {
  std::map<net::ConnectionId, const Player*> players;
  for (const Player& player : crowd) players[player.id] = &player;
  const auto speak = [](const Player& player) { EXPECT_GT(player.offer(player.outgoing("again")), 0U); };

  server.heard.on_frame = [&](net::ConnectionId id, std::string_view) { speak(*players.at(id)); };
  for (const Player& player : crowd) speak(player);

  std::map<net::ConnectionId, std::size_t> earlier;
  server.until([&] {
    bool all_heard = true;
    for (const Player& player : crowd) {
      const std::size_t count = server.heard[player.id].frames.size();
      EXPECT_LE(count - std::exchange(earlier[player.id], count), 1U);
      all_heard &= count >= 3;
    }
    return all_heard;
  });
  server.heard.on_frame = nullptr;
}

TEST_F(Turns, ThoseThatNeedASecondTurnKeepTheirOrder) {
  std::vector<net::ConnectionId> spoke;
  server.heard.on_frame = [&](net::ConnectionId id, std::string_view) { spoke.push_back(id); };

  // One turn reads the frame, and the next finds the end behind it.
  for (const Player& player : crowd) {
    ASSERT_GT(player.offer(player.outgoing("farewell")), 0U);
    player.stop_writing();
  }
  // For a kernel that has put off delivering them.
  std::this_thread::sleep_for(std::chrono::milliseconds{20});

  server.until([&] { return server.heard.closed_ids.size() == crowd.size(); });
  EXPECT_EQ(server.heard.closed_ids, spoke);
}

}  // namespace
}  // namespace fray::testing
