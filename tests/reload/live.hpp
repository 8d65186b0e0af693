// The small game, played by real clients while its files change.
#pragma once

#include <optional>

#include <gmock/gmock.h>

#include "reload/draft.hpp"
#include "support/playground.hpp"

namespace fray::testing {

class Live : public ::testing::Test {
 protected:
  Live() { draft.write("scenes.toml", "[yard]\nsize = [200, 200]\n"); }

  /// Begins with the files as they are now: a hero, and a wolf 2 m ahead of it.
  void start() {
    play.emplace(draft.load());
    wolf = play->scene().spawn("wolf", {.x = 50, .z = 52});
    hero = &play->join({.x = 50, .z = 50});
  }

  void reload() {
    Host::Reload reload{play->host.game(), draft.load()};
    play->host.reload(reload);
    play->game = play->host.game();
  }

  /// Why a reload is refused; empty if it is not.
  std::string refusal() {
    try {
      reload();
    } catch (const ContentError& error) {
      return error.what();
    }
    return {};
  }

  /// By the hero's client, and by its own catalog.
  client::Attempt cast(std::string_view skill, EntityId target = {}) const {
    return hero->client.cast({.skill = hero->client.rules().skills.find(skill).value(), .target = target});
  }

  /// All that the hero has seen it take.
  std::vector<std::int64_t> hits_on(EntityId entity) const {
    std::vector<std::int64_t> amounts;
    for (const Hit& hit : hero->heard.hits) {
      if (hit.target == entity) amounts.push_back(hit.amount);
    }
    return amounts;
  }

  const client::Entity& seen(EntityId entity) const {
    if (hero->client.find(entity) == nullptr) throw std::logic_error("the entity is not in view");
    return *hero->client.find(entity);
  }

  void TearDown() override {
    if (!play) return;
    EXPECT_THAT(play->suspicions, ::testing::IsEmpty());
    EXPECT_EQ(hero->client.close_reason(), "");
  }

  Draft draft{"tests/support/small_game"};
  std::optional<Playground> play;
  Player* hero = nullptr;
  EntityId wolf;
};

}  // namespace fray::testing
