// The stores of the first release: a backup in a folder, and the tables in PostgreSQL.
#include <gmock/gmock.h>

#include "release.hpp"
#include "store/characters.hpp"
#include "support/postgres.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;

TEST(FrozenBackup, OpensAsAStoreAndRestoresIntoAnother) {
  const TempFolder folder;
  const std::string backup = folder.path() / "backup";
  const std::string restored = folder.path() / "restored";
  std::filesystem::copy(kRelease / "backup", backup);

  const Process::Outcome outcome = run({"db", "restore", backup, "--data", restored});
  ASSERT_EQ(outcome.status, 0) << outcome.err;

  for (const std::string& location : {backup, restored}) {
    const auto store = open_store(location);
    for (const auto& [id, bytes] : frozen_characters()) EXPECT_EQ(store->read(id), bytes) << id << " in " << location;
  }
}

class FrozenTables : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!Postgres::installed()) GTEST_SKIP() << "PostgreSQL's server is not installed";

    server.emplace().execute(read_file(kRelease / "postgres.sql"));
    url = server->url();
  }

  std::optional<Postgres> server;
  std::string url;
};

TEST_F(FrozenTables, HoldTheirCharacters) {
  EXPECT_EQ(everyone(*read_store(url)), frozen_characters());
}

TEST_F(FrozenTables, ServeTwoShardsThatFindEachOtherAndHandACharacterOver) {
  const auto source = as_shared(open_store(url, std::chrono::hours{1}));
  const auto heir = as_shared(open_store(url, std::chrono::hours{1}));
  EXPECT_TRUE(source->renew());

  heir->post().advertise({.address = "heir:7777", .scenes = {"crypt"}});
  EXPECT_THAT(source->post().listings(), ElementsAre(::testing::Field(&Listing::address, "heir:7777")));

  const Store::Claimed ann = source->claim("ann");
  EXPECT_EQ(ann.bytes, frozen_characters().at("ann"));

  const std::vector<Store::Write> writes{{.id = "ann", .epoch = ann.epoch, .serial = 1, .bytes = "played since"}};
  const std::vector<SharedStore::Handover> handovers{{.ids = {"ann"}, .to = heir->shard(), .letter = "a passage"}};
  EXPECT_THAT(source->hand_over(writes, handovers), ::testing::IsEmpty());

  EXPECT_THAT(heir->post().receive(), ElementsAre(Letter{source->shard(), heir->shard(), "a passage"}));
  EXPECT_EQ(heir->claim("ann").bytes, "played since");
}

// For a new release: writes the store that its backup is taken from, in the working folder.
TEST(Freeze, DISABLED_Store) {
  save(*open_store("store"), frozen_characters());
}

}  // namespace
}  // namespace fray::testing
