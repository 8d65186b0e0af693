// What an operator can do to a running shard.
#include "operated.hpp"

namespace fray::testing {
namespace {

using Operating = Operated;

TEST_F(Operating, AKickedPlayerIsToldWhyAndLeavesAlone) {
  const client::Client& cheat = log_in("李小龙");
  const client::Client& ann = log_in("ann");
  EXPECT_EQ(post("/admin/kick", R"({"character": "ann", "reason": ")" + std::string(1025, 'x') + "\"}").status, 400);

  const Response response = post("/admin/kick", R"({"character": "李小龙", "reason": "太快了"})");
  EXPECT_EQ(json::parse(response.body).at("scene"), "yard");
  until([&] { return cheat.status() == client::Status::closed; });

  EXPECT_EQ(cheat.close_reason(), "太快了");
  EXPECT_EQ(ann.status(), client::Status::playing);
  EXPECT_EQ(shard->host().player_count(0), 1U);
}

}  // namespace
}  // namespace fray::testing
