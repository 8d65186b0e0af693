#include <random>

#include <fray/proto/encoding.hpp>

#include "hosted.hpp"

namespace fray::testing {
namespace {

using ::testing::IsEmpty;
using wire::Goodbye;

using Login = Hosted;

wire::ClientFrame alight() {
  wire::ClientFrame frame;
  frame.add_commands()->mutable_alight()->set_request(7);
  return frame;
}

wire::ClientFrame both(wire::ClientFrame frame, const wire::ClientFrame& more) {
  frame.MergeFrom(more);
  return frame;
}

TEST_F(Login, ShardPicksTheVersionAndCodecThatItKnowsFromThoseOffered) {
  wire::ClientFrame later;
  later.mutable_hello()->add_versions(9);
  later.mutable_hello()->add_codecs(static_cast<wire::Codec>(5));

  const Guest& ann = greet(both(later, hello("ann")));

  ASSERT_TRUE(ann.welcome);
  EXPECT_EQ(ann.welcome->version(), 1U);
  EXPECT_EQ(ann.welcome->codec(), wire::CODEC_PACKED_16);
}

TEST_F(Login, ClientWithNoVersionOrCodecInCommonIsToldWhatTheShardSpeaks) {
  wire::ClientFrame version = hello("ann");
  version.mutable_hello()->set_versions(0, 2);
  EXPECT_TRUE(greet(version).told(Goodbye::REASON_VERSION, "version 1"));
  version.mutable_hello()->clear_versions();
  EXPECT_TRUE(greet(version).told(Goodbye::REASON_VERSION, "version 1"));

  wire::ClientFrame codec = hello("ann");
  codec.mutable_hello()->set_codecs(0, static_cast<wire::Codec>(5));
  EXPECT_TRUE(greet(codec).told(Goodbye::REASON_VERSION, "CODEC_PACKED_16"));
}

TEST_F(Login, NewCharacterIsTheFirstPlayableArchetypeInTheFirstSceneUnlessItAsks) {
  const Guest& ann = log_in("ann");
  const Guest& bob = log_in("bob", "squire", "cellar");

  EXPECT_EQ(ann.welcome->scene(), "yard");
  EXPECT_EQ(world().archetype(ann.entity), game.archetype("hero"));
  EXPECT_EQ(host->character(0, ann.entity), "ann");

  EXPECT_EQ(bob.welcome->scene(), "cellar");
  EXPECT_EQ(host->scene(1).world().archetype(bob.entity), game.archetype("squire"));
  EXPECT_EQ(host->character(1, bob.entity), "bob");
}

TEST_F(Login, BadLoginIsToldWhatIsWrongAndLeavesNothingBehind) {
  const std::string too_long(129, 'a');
  const std::vector<std::pair<wire::ClientFrame, std::string>> logins{
      {hello(""), "hello.character is empty"},
      {hello(too_long), "hello.character is longer than 128 bytes"},
      {hello("ann", too_long), "hello.archetype is longer than 128 bytes"},
      {hello("ann", "", too_long), "hello.scene is longer than 128 bytes"},
      {hello("ann\nbob"), "hello.character holds a control character"},
      {hello({"ann\0", 4}), "hello.character holds a control character"},
      {hello("ann", "hero\x7f"), "hello.archetype holds a control character"},
      {hello("ann", "squrie"), R"(did you mean "squire"?)"},
      {hello("ann", "wolf"), R"("wolf" is not for players)"},
      {hello("ann", "", "celar"), R"(did you mean "cellar"?)"},
  };
  for (const auto& [frame, part] : logins) EXPECT_TRUE(greet(frame).told(Goodbye::REASON_BAD_LOGIN, part)) << part;

  EXPECT_THAT(world().entities(), IsEmpty());
  EXPECT_THAT(records(), IsEmpty());
}

TEST_F(Login, NamesMayFillTheirLimitInAnyScript) {
  std::string name = "ab";
  while (name.size() < 128) name += "火";

  EXPECT_EQ(host->character(0, log_in(name).entity), name);
  // A Goodbye that cut a letter in two could not be parsed.
  EXPECT_TRUE(greet(hello("ann", name)).told(Goodbye::REASON_BAD_LOGIN, "ab火"));
  EXPECT_TRUE(greet(hello("ann", "", name)).told(Goodbye::REASON_BAD_LOGIN, "ab火"));
}

TEST_F(Login, LoginThatIsRefusedDoesNotLogTheCharacterOutElsewhere) {
  const Guest& ann = log_in("ann");

  EXPECT_TRUE(greet(hello("ann", "", "nowhere")).told(Goodbye::REASON_BAD_LOGIN, "nowhere"));
  EXPECT_TRUE(greet(both(hello("ann"), join())).told(Goodbye::REASON_BAD_FRAME, "join"));

  EXPECT_FALSE(ann.goodbye);
  EXPECT_TRUE(world().exists(ann.entity));
}

TEST_F(Login, FirstFrameMustBeAHelloAlone) {
  for (const auto& frame : {wire::ClientFrame{}, join(), fetch(1), alight()}) {
    EXPECT_TRUE(greet(frame).told(Goodbye::REASON_BAD_FRAME, "a first frame with no hello"));
  }
  EXPECT_TRUE(greet(both(hello("ann"), join())).told(Goodbye::REASON_BAD_FRAME, "along with the hello"));
  EXPECT_TRUE(greet(both(hello("ann"), fetch(1))).told(Goodbye::REASON_BAD_FRAME, "along with the hello"));
  EXPECT_TRUE(greet(both(hello("ann"), alight())).told(Goodbye::REASON_BAD_FRAME, "a command before joining"));
}

TEST_F(Login, ClientMustWaitForTheWelcome) {
  for (const auto& frame : {join(), fetch(1)}) {
    const Guest& ann = connect();
    say(ann, hello("ann"));
    say(ann, frame);
    EXPECT_TRUE(ann.told(Goodbye::REASON_BAD_FRAME, "before the welcome"));
  }
}

TEST_F(Login, FrameOutOfTurnAfterTheWelcomeEndsTheSession) {
  const wire::Asset catalog = greet(hello("bob")).welcome->catalog();
  const std::vector<std::pair<wire::ClientFrame, std::string>> frames{
      {hello("ann"), "a second hello"},
      {alight(), "a command before joining"},
      {fetch(catalog.hash() + 1), "an asset that this shard does not have"},
      {fetch(catalog.hash(), catalog.size()), "past the end"},
      {fetch(catalog.hash(), UINT64_MAX), "past the end"},
  };

  for (const auto& [frame, part] : frames) {
    const Guest& ann = greet(hello("ann"));
    say(ann, frame);
    EXPECT_TRUE(ann.told(Goodbye::REASON_BAD_FRAME, part)) << part;
  }
}

TEST_F(Login, FrameOutOfTurnAfterJoiningEndsOnlyItsSendersSession) {
  const Guest& bob = log_in("bob");

  for (const auto& frame : {hello("bob"), fetch(bob.welcome->catalog().hash()), join()}) {
    const Guest& ann = log_in("ann");
    say(ann, frame);
    tick();

    EXPECT_TRUE(ann.told(Goodbye::REASON_BAD_FRAME, "after joining"));
    EXPECT_EQ(world().entities(), std::vector{bob.entity});
  }
  EXPECT_FALSE(bob.goodbye);
}

TEST_F(Login, BytesThatAreNoFrameEndTheSessionAndTheCharacterIsSaved) {
  const Guest& ann = log_in("ann");
  const Guest& bob = log_in("bob");

  host->received(ann.peer, "\xff\xff\xff");
  host->violated(bob.peer, "a frame is too long");
  tick();

  EXPECT_TRUE(ann.told(Goodbye::REASON_BAD_FRAME, "not a ClientFrame"));
  EXPECT_TRUE(bob.told(Goodbye::REASON_BAD_FRAME, "a frame is too long"));
  EXPECT_EQ(records().size(), 2U);
}

TEST_F(Login, FieldsAndCommandsFromALaterClientAreSkipped) {
  const Guest& ann = log_in("ann");
  std::string unknown;
  proto::append_bytes(unknown, 99, "new");

  std::string frame = unknown;
  proto::append_bytes(frame, wire::ClientFrame::kCommandsFieldNumber, unknown);
  host->received(ann.peer, frame + alight().SerializeAsString());
  tick();

  EXPECT_FALSE(ann.goodbye);
  ASSERT_EQ(ann.verdicts.size(), 1U);
  EXPECT_EQ(ann.verdicts[0].request(), 7U);
}

TEST_F(Login, DamagedFramesNeverDisturbAnotherPlayer) {
  const Guest& bob = log_in("bob");
  wire::ClientFrame sound = alight();
  sound.add_commands()->mutable_board()->set_vehicle(bob.entity.value);
  sound.add_commands()->mutable_target()->set_entity(bob.entity.value);
  sound.add_commands()->mutable_cast()->add_hits(bob.entity.value);
  sound.add_commands()->mutable_cast()->set_stamp(INT64_MIN);
  sound.add_commands()->mutable_move()->set_stamp(INT64_MAX);
  sound.add_commands()->mutable_move()->set_x(10);

  std::mt19937 random{7};
  const Guest* ann = &log_in("ann");
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = sound.SerializeAsString();
    bytes[random() % bytes.size()] = static_cast<char>(random());
    host->received(ann->peer, bytes);
    tick();
    if (ann->goodbye) ann = &log_in("ann");
  }

  EXPECT_FALSE(bob.goodbye);
  EXPECT_EQ(world().pose(bob.entity).position, (Vec3{10, 0, 10}));
  EXPECT_EQ(world().conduct(bob.entity).suspicion, 0);
  EXPECT_EQ(world().entities().size(), 2U);
}

TEST_F(Login, OnlyTheLatestFetchOfATickIsAnswered) {
  const Guest& ann = greet(hello("ann"));
  const wire::Asset catalog = ann.welcome->catalog();

  say(ann, fetch(ann.welcome->terrain().hash()));
  say(ann, fetch(catalog.hash()));
  pass(200ms);

  ASSERT_EQ(ann.frames.size(), 2U);
  EXPECT_EQ(ann.frames[1].chunk().data().size(), catalog.size());
  EXPECT_EQ(proto::content_hash(ann.frames[1].chunk().data()), catalog.hash());
}

TEST_F(Login, SilentConnectionHasTenSecondsForItsHello) {
  const Guest& guest = connect();
  pass(10s);
  EXPECT_FALSE(guest.goodbye);

  pass(100ms);
  EXPECT_TRUE(guest.told(Goodbye::REASON_TIMEOUT, "no hello within 10 s"));
}

TEST_F(Login, ClientHasFiveMinutesToJoinHoweverMuchItFetches) {
  const Guest& ann = greet(hello("ann"));
  jump(299s);
  say(ann, fetch(ann.welcome->catalog().hash()));
  tick();
  EXPECT_FALSE(ann.goodbye);

  jump(1s);
  EXPECT_TRUE(ann.told(Goodbye::REASON_TIMEOUT, "no join within 300 s"));
  EXPECT_THAT(records(), IsEmpty());
}

TEST_F(Login, StallOfTheShardIsNotHeldAgainstThoseWhoCameDuringIt) {
  const Guest& ann = connect();
  const Guest& bob = connect();
  say(bob, hello("bob"));
  jump(1h);
  await_answer(bob);

  EXPECT_FALSE(ann.goodbye);
  EXPECT_TRUE(bob.welcome);
}

TEST_F(Login, StoreThatNeverAnswersIsBlamedAndTheSceneGoesOn) {
  const Guest& bob = log_in("bob");
  disk.set_loads(Disk::Calls::hang);
  const Guest& ann = connect();
  say(ann, hello("ann"));

  cast(bob, "drink");
  tick();
  EXPECT_EQ(potions(bob), 4);

  jump(301s);
  EXPECT_TRUE(ann.told(Goodbye::REASON_STORE, "the store did not answer"));
}

TEST_F(Login, LoadThatComesAfterItsClientHasGoneIsDropped) {
  disk.set_loads(Disk::Calls::hang);
  const Guest& gone = connect();
  say(gone, hello("ann"));
  tick();
  log_out(gone);

  disk.set_loads(Disk::Calls::work);
  log_in("ann");

  EXPECT_THAT(gone.frames, IsEmpty());
  EXPECT_EQ(host->player_count(0), 1U);
}

TEST_F(Login, NewerLoginAlsoReplacesOneThatHasNotJoined) {
  const Guest& first = greet(hello("ann"));
  const Guest& second = greet(hello("ann"));
  say(first, join());
  say(second, join());
  tick();

  EXPECT_TRUE(first.told(Goodbye::REASON_REPLACED, "logged in again"));
  EXPECT_EQ(world().entities(), std::vector{second.entity});
}

TEST_F(Login, ShuttingDownTellsEveryoneAndSavesThoseWhoJoined) {
  const std::vector guests{&log_in("ann"), &log_in("bob", "", "cellar"), &greet(hello("cat")), &connect()};

  host->shut_down(now, date);

  for (const Guest* guest : guests) EXPECT_TRUE(guest->told(Goodbye::REASON_SHUTDOWN, "shutting down"));
  EXPECT_THAT(records(), ::testing::ElementsAre(::testing::Key("ann"), ::testing::Key("bob")));
}

TEST_F(Login, EachSceneKeepsItsOwnTickAndMakesUpNoneAfterAStall) {
  edit("scenes.toml", "[cellar]", "[cellar]\ntick = 20");
  restart();
  EXPECT_EQ(host->next_step(), Time{20ms});

  jump(20ms);
  EXPECT_EQ(host->scene(0).world().now(), Time{});
  EXPECT_EQ(host->scene(1).world().now(), Time{20ms});

  jump(3025ms);
  EXPECT_EQ(world().now(), Time{3045ms});
  EXPECT_EQ(host->next_step(), Time{3050ms});
}

TEST_F(Login, ShardOnItsOwnTakesEveryoneIntoTheScenesThatItHosts) {
  log_out(log_in("ann"));
  settings.scenes = {"cellar"};
  restart();

  EXPECT_EQ(world().pose(log_in("ann").entity).position, (Vec3{30, 0, 30}));
  EXPECT_TRUE(greet(hello("bob", "", "yard")).told(wire::Goodbye::REASON_BAD_LOGIN, "does not host the scene"));
}

}  // namespace
}  // namespace fray::testing
