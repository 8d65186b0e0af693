// The letters of the first release. The test plays the shard that wrote them, to a Host of today.
//
// They are of Ann's way from the vault to the crypt, in the last seat of a wagon. Each is of its shard's first request.
#include <gmock/gmock.h>

#include <fray/proto/letter.pb.h>
#include <fray/proto/wire.pb.h>

#include "doorman.hpp"
#include "store/characters.hpp"
#include "support/memory_database.hpp"

namespace fray::testing {
namespace {

std::string frozen_letter(const std::string& kind) {
  return read_file(kRelease / "letters" / (kind + ".letter"));
}

class FrozenLetters : public ::testing::Test {
 protected:
  explicit FrozenLetters(std::vector<std::string> scenes) : door(&store, std::move(scenes)) {}

  void tick() { door.step(now += Doorman::kTick); }
  /// Lets no time pass while the store's threads work.
  void settle(const std::function<bool()>& done) {
    wait_until(done, [&] {
      nap();
      door.step(now);
    });
  }

  void post(const std::string& kind) {
    const std::vector<Letter> letters{{.to = store.shard(), .bytes = frozen_letter(kind)}};
    old->post().send(letters);
  }
  /// The next that the Host writes.
  letter::Letter next_letter() {
    std::vector<Letter> letters;
    settle([&] {
      letters = old->post().receive();
      return !letters.empty();
    });

    letter::Letter parsed;
    EXPECT_TRUE(parsed.ParseFromString(letters.front().bytes));
    return parsed;
  }

  MemoryDatabase database;
  std::unique_ptr<SharedStore> old = database.open();
  StoreQueue store{database.open()};
  Doorman door;
  Millis now{};
};

/// Today's Host has the crypt.
class FrozenArrival : public FrozenLetters {
 protected:
  FrozenArrival() : FrozenLetters({"meadow", "crypt"}) {}

  /// Counting the places that it keeps.
  void await_listed_players(std::size_t players) {
    settle([&] {
      door.host.advertise("today:7777", "");
      const std::vector<Listing> listings = old->post().listings();
      return !listings.empty() && listings.front().players == players;
    });
  }
};

TEST_F(FrozenArrival, AskIsPromisedAPlaceAndCancelGivesItBack) {
  post("ask");
  const letter::Letter reply = next_letter();
  EXPECT_EQ(reply.request(), 1U);
  ASSERT_TRUE(reply.has_answer());
  ASSERT_FALSE(reply.answer().has_refusal());
  EXPECT_TRUE(door.host.find_scene("crypt", "party:7"));
  await_listed_players(1);

  post("cancel");
  await_listed_players(0);
}

TEST_F(FrozenArrival, PassageBringsTheRiderInItsSeatWhoseClientFollowsWithTheTicket) {
  const std::string record = read_file(kRelease / "letters/ann.character");
  const std::vector<Store::Write> writes{{.id = "ann", .epoch = old->claim("ann").epoch, .serial = 1, .bytes = record}};
  const std::vector<SharedStore::Handover> handovers{
      {.ids = {"ann"}, .to = store.shard(), .letter = frozen_letter("passage")}};
  ASSERT_THAT(old->hand_over(writes, handovers), ::testing::IsEmpty());
  settle([&] { return door.host.scene_of("ann").has_value(); });

  const std::size_t crypt = door.host.find_scene("crypt", "party:7").value();
  const World& world = door.host.scene(crypt).world();
  const EntityId ann = door.find(crypt, "ann");
  ASSERT_EQ(world.motion(ann).state, MotionState::ride);

  const EntityId wagon = world.motion(ann).vehicle;
  EXPECT_EQ(world.archetype(wagon), door.game.archetype("war_wagon"));
  EXPECT_EQ(world.riders(wagon)[3], ann);

  letter::Letter passage;
  ASSERT_TRUE(passage.ParseFromString(handovers.front().letter));
  wire::ClientFrame frame;
  wire::Hello& hello = *frame.mutable_hello();
  hello.add_versions(1);
  hello.add_codecs(wire::CODEC_PACKED_16);
  hello.set_character("ann");
  hello.set_onward_ticket(passage.passage().travellers(0).ticket());
  door.hear(frame.SerializeAsString());

  wait_until([&] { return !door.step(now += Doorman::kTick).empty() || door.dismissed.has_value(); });
  EXPECT_EQ(door.dismissed, std::nullopt);
}

/// Today's Host has the vault, and has asked for a place in the crypt.
class FrozenDeparture : public FrozenLetters {
 protected:
  FrozenDeparture() : FrozenLetters({"yard", "vault"}) {}

  void SetUp() override {
    save(*old, frozen_characters());
    old->post().advertise({.address = "old:7777", .scenes = {"meadow", "crypt"}, .capacity = 10});
    wait_until([&] { return !store.listings().empty(); });

    ASSERT_TRUE(door.log_in("ann", door.host.open_instance("vault", "party:7").value(), now));
    // She takes her seat, and the Host looks at the listings.
    for (int step = 0; step < 6; ++step) tick();

    ASSERT_TRUE(door.host.travel("ann", {.scene = "crypt", .instance = "party:7"}));
    tick();
    ASSERT_TRUE(next_letter().has_ask());
  }
};

TEST_F(FrozenDeparture, PromiseIsFollowedByTheHandover) {
  post("promise");

  EXPECT_TRUE(next_letter().has_passage());
  EXPECT_EQ(database.holder("ann"), old->shard());
}

TEST_F(FrozenDeparture, RefusalSaysWhyThePlayerStays) {
  post("refusal");
  settle([&] { return door.stayed.has_value(); });

  EXPECT_EQ(door.stayed, Stay::Reason::full);
  EXPECT_TRUE(door.host.scene_of("ann"));
}

}  // namespace
}  // namespace fray::testing
