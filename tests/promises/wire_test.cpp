// A visit as the first release's client and shard spoke it. Each side's frames are played to the other side of today.
//
// A scholar starts at (14, 48) in the yard, fetches a roll, walks 4 m, burns the dummy, and twice asks for its one
// potion. By the tables it has 40 attack, so its fireball deals 50 and each of the burn's four ticks 4.
#include <fstream>
#include <iomanip>

#include <gmock/gmock.h>

#include <fray/client/client.hpp>
#include <fray/proto/wire.pb.h>

#include "doorman.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;

constexpr Millis kVisit{10'000};
constexpr Vec3 kStand{18, 0, 48};
constexpr std::int64_t kDummyHealth = 500;
constexpr std::int64_t kDummyHealthLeft = kDummyHealth - 50 - 4 * std::int64_t{4};

/// By the time that they were sent.
using Frames = std::map<Millis, std::vector<std::string>>;

Frames frames_from(std::string_view sender) {
  Frames frames;
  for (const std::string& line : lines_of(read_file(kRelease / "frames.txt"))) {
    const auto words = words_of(line);
    if (words.at(1) != sender) continue;

    std::string& frame = frames[Millis{std::stoi(words[0])}].emplace_back();
    for (std::size_t at = 0; at < words.at(2).size(); at += 2) {
      frame += static_cast<char>(std::stoi(words[2].substr(at, 2), nullptr, 16));
    }
  }
  return frames;
}

class Visitor {
 public:
  /// Takes the shard's frames of one tick, and returns its own.
  std::vector<std::string> turn(Millis now, const std::vector<std::string>& heard) {
    for (const std::string& frame : heard) client.receive(frame, now);

    const client::Events& events = client.update(now);
    for (const Hit& hit : events.hits) hits.push_back(hit.amount);
    verdicts.insert(verdicts.end(), events.verdicts.begin(), events.verdicts.end());
    messages.insert(messages.end(), events.messages.begin(), events.messages.end());
    corrections += events.corrections.size();
    if (client.status() == client::Status::playing) act(now);

    std::vector<std::string> said;
    for (auto frame = client.take_frame(); !frame.empty(); frame = client.take_frame()) said.emplace_back(frame);
    return said;
  }

  client::FetchedAction roll() {
    const anim::Entry* entry = client.scene().animations->action("human", "roll");
    return entry != nullptr ? client.action(*entry) : client::FetchedAction{};
  }

  client::Client client{{.character = "cy", .archetype = "scholar", .scene = "yard"}};
  std::vector<std::int64_t> hits;
  std::vector<client::Verdict> verdicts;
  std::vector<client::Received> messages;
  std::size_t corrections = 0;

 private:
  void act(Millis now) {
    if (now == Millis{800}) roll();
    if (now == Millis{1000}) client.walk({kStand});
    if (now == Millis{3000} && !client.visible().empty()) {
      client.cast({.skill = client.rules().skills.find("fireball").value(), .target = client.visible().front().id});
    }
    if (now == Millis{9000} || now == Millis{9500}) client.send("use", Value::Map{{"item", "potion"}});
  }
};

/// A client asks for an asset by the hash that it was told, and a later shard may encode the same asset otherwise.
class Hashes {
 public:
  explicit Hashes(const Frames& from_shard) {
    for (const auto& [time, frames] : from_shard) note(frames, then_);
  }

  void told(const std::vector<std::string>& frames) { note(frames, now_); }

  /// Any frame but a fetch of such an asset keeps its bytes.
  std::string bring_up_to_date(const std::string& bytes) const {
    wire::ClientFrame frame;
    if (!frame.ParseFromString(bytes) || !frame.has_fetch()) return bytes;

    for (std::size_t index = 0; index < now_.size(); ++index) {
      if (frame.fetch().hash() != then_.at(index) || now_[index] == then_[index]) continue;

      frame.mutable_fetch()->set_hash(now_[index]);
      return frame.SerializeAsString();
    }
    return bytes;
  }

 private:
  static void note(const std::vector<std::string>& frames, std::vector<std::uint64_t>& hashes) {
    for (const std::string& bytes : frames) {
      wire::ServerFrame frame;
      if (!frame.ParseFromString(bytes) || !frame.has_welcome()) continue;

      const wire::Welcome& welcome = frame.welcome();
      hashes = {welcome.catalog().hash(), welcome.animations().hash(), welcome.terrain().hash()};
    }
  }

  std::vector<std::uint64_t> then_;
  std::vector<std::uint64_t> now_;
};

TEST(FrozenFrames, TodaysShardObeysTheClient) {
  Frames from_client = frames_from("client");
  Hashes hashes{frames_from("shard")};
  Doorman door;

  for (Millis now{}; now <= kVisit; now += Doorman::kTick) {
    hashes.told(door.step(now));
    for (const std::string& frame : from_client[now]) door.hear(hashes.bring_up_to_date(frame));
  }
  ASSERT_FALSE(door.dismissed) << door.dismissed.value_or("");
  EXPECT_EQ(door.suspicions, 0U);

  const std::size_t yard = door.host.find_scene("yard").value();
  const World& world = door.host.scene(yard).world();
  const EntityId cy = door.find(yard, "cy");
  EXPECT_EQ(world.archetype(cy), door.game.archetype("scholar"));
  EXPECT_LT(flat_distance(world.pose(cy).position, kStand), 0.01);
  EXPECT_EQ(world.health(world.entities().at(0)), kDummyHealthLeft);
  EXPECT_TRUE(door.property(yard, cy, "bag")["potion"].nothing());
}

class FrozenVisit : public ::testing::Test {
 protected:
  void SetUp() override {
    Frames from_shard = frames_from("shard");
    for (Millis now{}; now <= kVisit; now += Doorman::kTick) visitor.turn(now, from_shard[now]);
    ASSERT_EQ(client.status(), client::Status::playing) << client.close_reason();
  }

  Visitor visitor;
  const client::Client& client = visitor.client;
};

TEST_F(FrozenVisit, TodaysClientReadsTheAssets) {
  const Skill& fireball = client.rules().skills[client.rules().skills.find("fireball").value()];
  EXPECT_EQ(client.scene().catalog->game, "Promises");
  EXPECT_EQ(fireball.range, 18);
  EXPECT_EQ(fireball.cast_time, Millis{1200});

  EXPECT_EQ(client.scene().key, "yard");
  EXPECT_NEAR(client.scene().terrain->ground({49.5, 9, 48}).value_or(-1), 0.4, 0.05) << "the hill's first terrace";

  const auto roll = visitor.roll().directions;
  ASSERT_TRUE(roll);
  EXPECT_EQ(roll->at(0).duration, Millis{600});
}

TEST_F(FrozenVisit, TodaysClientMirrorsTheScene) {
  EXPECT_EQ(client.self().health, 400);
  EXPECT_EQ(client.property(client.self(), "name"), Value{"cy"});
  EXPECT_TRUE(client.property(client.self(), "bag")["potion"].nothing());
  EXPECT_LT(flat_distance(client.pose(client.self()).position, kStand), 0.01);
  EXPECT_EQ(visitor.corrections, 0U);

  ASSERT_EQ(client.visible().size(), 1U);
  const client::Entity& dummy = client.visible().front();
  EXPECT_EQ(client.rules().archetypes[dummy.archetype].key, "dummy");
  EXPECT_LE(flat_distance(client.pose(dummy).position, {22, 0, 48}), client.scene().step);
  EXPECT_EQ(dummy.max_health, kDummyHealth);
  EXPECT_EQ(dummy.health, kDummyHealthLeft);
  EXPECT_TRUE(dummy.effects.empty());
}

TEST_F(FrozenVisit, TodaysClientHearsWhatHappened) {
  EXPECT_THAT(visitor.hits, ElementsAre(50, 4, 4, 4, 4, 0)) << "the last is the potion, at full health";

  ASSERT_EQ(visitor.verdicts.size(), 3U);
  EXPECT_FALSE(visitor.verdicts[0].refusal);
  EXPECT_FALSE(visitor.verdicts[1].refusal);
  EXPECT_EQ(visitor.verdicts[2].refusal, Refusal::declined);
  EXPECT_EQ(visitor.verdicts[2].explanation, "You have none");

  ASSERT_EQ(visitor.messages.size(), 1U);
  EXPECT_EQ(visitor.messages[0].name, "used");
  EXPECT_EQ(visitor.messages[0].body["item"], Value{"potion"});
}

// For a new release: writes its frames.txt, in the working folder.
TEST(Freeze, DISABLED_Frames) {
  std::ofstream file{"frames.txt"};
  const auto write = [&](Millis now, const char* sender, const std::string& frame) {
    file << std::dec << now.count() << ' ' << sender << ' ' << std::hex << std::setfill('0');
    for (const char byte : frame) file << std::setw(2) << (byte & 0xFF);
    file << '\n';
  };

  Doorman door;
  Visitor visitor;
  for (Millis now{}; now <= kVisit; now += Doorman::kTick) {
    // The roll is read on another thread.
    nap();
    const auto sent = door.step(now);
    for (const std::string& frame : sent) write(now, "shard", frame);

    for (const std::string& frame : visitor.turn(now, sent)) {
      write(now, "client", frame);
      door.hear(frame);
    }
  }
}

}  // namespace
}  // namespace fray::testing
