// A peer that writes its frames by hand.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <fray/proto/wire.pb.h>
#include <fray/session/host.hpp>

namespace fray::testing {

/// One connection, and all that it has been sent.
struct Guest {
  PeerId peer{};
  std::vector<wire::ServerFrame> frames;
  std::optional<wire::Welcome> welcome;
  EntityId entity;
  wire::Session session;
  wire::Control control;
  std::vector<wire::Verdict> verdicts;
  std::vector<wire::Stay> stays;
  std::optional<wire::Goodbye> goodbye;
  /// What the Host's handler was told.
  std::optional<std::string> dismissed;
  bool hung_up = false;

  void receive(std::string_view bytes);
  ::testing::AssertionResult told(wire::Goodbye::Reason reason, std::string_view part) const;
};

wire::ClientFrame hello(const std::string& character, const std::string& archetype = "", const std::string& scene = "");
wire::ClientFrame join();
wire::ClientFrame fetch(std::uint64_t hash, std::uint64_t offset = 0);

}  // namespace fray::testing
