// The schemas, flags and routes of the first release. Each may gain more, and loses none.
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "help.hpp"

namespace fray::testing {
namespace {

/// A line for each field and enum value of a descriptor set, with all that its bytes and its generated code rest on.
std::set<std::string> declarations(const std::filesystem::path& descriptors) {
  const Process::Outcome text =
      shell(kSource, R"("$1" --decode=google.protobuf.FileDescriptorSet google/protobuf/descriptor.proto < "$2")",
            {FRAY_PROTOC, descriptors});
  EXPECT_EQ(text.status, 0) << text.err;

  const std::set<std::string> kept{"package:", "name:", "number:", "label:", "type:", "type_name:", "proto3_optional:"};
  std::set<std::string> found;
  // Each block that is open: its kind, and what has been said of it and of those around it.
  std::vector<std::pair<std::string, std::string>> open{{}};

  for (const std::string& line : lines_of(text.out)) {
    const auto words = words_of(line);
    auto& [kind, said] = open.back();

    if (words.back() == "{") {
      open.emplace_back(words.front(), std::string{said});
    } else if (words.back() == "}") {
      if (kind == "field" || kind == "value") found.insert(said);
      open.pop_back();
    } else if (kept.contains(words.front())) {
      said += words.back() + ' ';
    }
  }
  return found;
}

TEST(FrozenInterface, NoFieldOrEnumValueIsLostRenumberedOrRetyped) {
  const TempFolder folder;
  const std::filesystem::path today = folder.path() / "schemas.binpb";
  const Process::Outcome made =
      shell(kSource / "proto", R"("$1" --descriptor_set_out="$2" fray/proto/*.proto)", {FRAY_PROTOC, today});
  ASSERT_EQ(made.status, 0) << made.err;

  std::set<std::string> lost = declarations(kRelease / "schemas.binpb");
  EXPECT_THAT(lost, ::testing::Contains(::testing::EndsWith(R"("Character" "health" 8 LABEL_OPTIONAL TYPE_INT64 )")));

  for (const std::string& declaration : declarations(today)) lost.erase(declaration);
  EXPECT_THAT(lost, ::testing::IsEmpty());
}

TEST(FrozenInterface, EverySubcommandStillHasItsFlags) {
  const auto lines = lines_of(read_file(kRelease / "flags.txt"));
  ASSERT_FALSE(lines.empty());

  for (const std::string& line : lines) {
    const std::size_t colon = line.find(':');
    const std::string command = line.substr(0, colon);
    const Help help = help_of(command.substr(std::string_view{"fray"}.size()));

    EXPECT_TRUE(help.exists) << command;
    for (const std::string& flag : words_of(line.substr(colon + 1))) {
      EXPECT_TRUE(help.flags.contains(flag)) << command << " has lost " << flag;
    }
  }
}

TEST(FrozenInterface, EveryRouteStillTakesItsMethod) {
  const TempFolder folder;
  const std::string token = "a-token-for-this-test";
  Process shard{"/usr/bin/env",
                {"FRAY_ADMIN_TOKEN=" + token, FRAY_PROGRAM, "serve", kFrozenGame, "--listen", "127.0.0.1:0", "--http",
                 "127.0.0.1:0", "--data", folder.path() / "saves", "--json"}};

  const std::string ready = shard.first_line();
  const std::string_view before = R"("http":"127.0.0.1:)";
  const auto port = static_cast<std::uint16_t>(std::stoi(ready.substr(ready.find(before) + before.size())));

  const std::string host = "localhost\r\nAuthorization: Bearer " + token;
  const std::string headers = "Host: " + host + "\r\nContent-Type: application/json\r\n";
  const auto routes = lines_of(read_file(kRelease / "routes.txt"));
  ASSERT_FALSE(routes.empty());

  for (const std::string& route : routes) {
    const std::string path = words_of(route).at(1);
    const Response response =
        route.starts_with("GET") ? http_get(port, path, host) : http_post(port, path, "{}", headers);

    // A route that wants fields answers 400, as it is given none.
    EXPECT_THAT(response.status, ::testing::AnyOf(200, 202, 400)) << route << ": " << response.body;
  }
}

}  // namespace
}  // namespace fray::testing
