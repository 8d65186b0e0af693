#include "guest.hpp"

namespace fray::testing {

void Guest::receive(std::string_view bytes) {
  EXPECT_FALSE(goodbye) << "a frame after the goodbye";

  wire::ServerFrame& frame = frames.emplace_back();
  ASSERT_TRUE(frame.ParseFromString(std::string{bytes}));

  if (frame.has_welcome()) welcome = frame.welcome();
  if (frame.has_self()) entity = {frame.self().state().entity()};
  if (frame.has_session()) session = frame.session();
  if (frame.own().has_control()) control = frame.own().control();
  if (frame.has_goodbye()) goodbye = frame.goodbye();
  verdicts.insert(verdicts.end(), frame.own().verdicts().begin(), frame.own().verdicts().end());
  stays.insert(stays.end(), frame.stays().begin(), frame.stays().end());
}

::testing::AssertionResult Guest::told(wire::Goodbye::Reason reason, std::string_view part) const {
  if (!goodbye || !dismissed) return ::testing::AssertionFailure() << "its session was not ended";

  const bool right = goodbye->reason() == reason && goodbye->message().find(part) != std::string::npos;
  return ::testing::AssertionResult{right} << "it was told " << wire::Goodbye::Reason_Name(goodbye->reason()) << ": "
                                           << goodbye->message();
}

wire::ClientFrame hello(const std::string& character, const std::string& archetype, const std::string& scene) {
  wire::ClientFrame frame;
  wire::Hello& hello = *frame.mutable_hello();
  hello.add_versions(1);
  hello.add_codecs(wire::CODEC_PACKED_16);
  hello.set_character(character);
  hello.set_archetype(archetype);
  hello.set_scene(scene);
  return frame;
}

wire::ClientFrame join() {
  wire::ClientFrame frame;
  frame.set_join(true);
  return frame;
}

wire::ClientFrame fetch(std::uint64_t hash, std::uint64_t offset) {
  wire::ClientFrame frame;
  frame.mutable_fetch()->set_hash(hash);
  frame.mutable_fetch()->set_offset(offset);
  return frame;
}

}  // namespace fray::testing
