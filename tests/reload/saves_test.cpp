// Characters that are saved while rows come and go.
#include <thread>

#include "reload/live.hpp"

namespace fray::testing {
namespace {

class SavesTest : public Live {
 protected:
  ~SavesTest() override { play.reset(); }

  /// With the files as they are now, and the same store.
  void restart() {
    play.reset();
    play.emplace(draft.load(), Host::Settings{.store = &store_});
    hero = &play->log_in({.character = "ann", .archetype = "hero"});
    while (hero->client.status() == client::Status::connecting) {
      play->tick();
      std::this_thread::sleep_for(10ms);
    }
  }

  void log_out() {
    hero->client.close("done");
    play->run(200ms);
    store_.flush();
  }

 private:
  TempFolder disk_;
  StoreQueue store_{open_store(disk_.path())};
};

TEST_F(SavesTest, ACharacterKeepsWhatAReloadHasRemovedOrRenamed) {
  const std::string boots = "modifiers = [{ attribute = 'speed', flat = 3 }]";
  const std::string gold = "type = 'integer'\nvisible = 'owner'\nsaved = true";
  draft.set("gear.toml", "boots", boots);
  draft.set("properties.toml", "gold", gold);
  draft.set("talents.toml", "fleet", "modifiers = [{ attribute = 'speed', flat = 1 }]");
  restart();
  const Rules& rules = *play->game.rules;
  play->order(hero->id(), deed::Equip{"feet", rules.gear.find("boots")});
  play->order(hero->id(), deed::SetProperty{rules.properties.find("gold").value(), 40});
  play->order(hero->id(), deed::SetTalent{rules.talents.find("fleet").value()});

  draft.remove("gear.toml");
  draft.remove("properties.toml");
  draft.edit("talents.toml", "[fleet]", "[swift]\nformerly = ['fleet']");
  reload();
  log_out();

  draft.set("gear.toml", "boots", boots);
  draft.edit("talents.toml", "formerly = ['fleet']", "");
  restart();
  EXPECT_EQ(hero->client.attribute(kSpeed), 5 + 3 + 1);

  // This one comes back while the character is playing.
  draft.set("properties.toml", "gold", gold);
  reload();
  play->run(200ms);
  EXPECT_EQ(hero->client.property(hero->client.self(), "gold").integer(), 40);
}

TEST_F(SavesTest, ARowThatComesBackWhileItsOwnerPlaysIsThereAtTheNextLogin) {
  const std::string fleet = "modifiers = [{ attribute = 'speed', flat = 1 }]";
  draft.set("talents.toml", "fleet", fleet);
  restart();
  play->order(hero->id(), deed::SetTalent{play->game.rules->talents.find("fleet").value()});
  log_out();

  draft.remove("talents.toml");
  restart();
  draft.set("talents.toml", "fleet", fleet);
  reload();
  log_out();

  restart();
  EXPECT_EQ(hero->client.attribute(kSpeed), 5 + 1);
}

}  // namespace
}  // namespace fray::testing
