// Saves on demand, of one character or of several as one, and characters that another shard takes.
#include <thread>

#include <fray/combat/logic.hpp>

#include "hosted.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using wire::Goodbye;

class Market final : public Logic {
 public:
  explicit Market(std::vector<std::string>& answers) : answers_(answers) {}

  void notice(Turn& turn, EntityId player, const std::string& /*name*/, const Value& body) override {
    turn.order(player, deed::Call{"fray.save", body});
  }
  void reply(Turn& /*turn*/, const Answer& answer) override { answers_.push_back(answer.error); }
  bool grant(Turn& /*turn*/, EntityId /*player*/, const std::string& /*key*/, const Value& /*body*/) override {
    return true;
  }

 private:
  std::vector<std::string>& answers_;
};

class Trades : public Hosted {
 protected:
  Trades() {
    logic = [this](const SceneDefinition& /*scene*/) { return std::make_unique<Market>(answers); };
    restart();
    ann = &log_in("ann");
    bob = &log_in("bob", "", "cellar");
  }

  void set_gold(std::int64_t anns, std::int64_t bobs) {
    const PropertyId gold = game.rules->properties.find("gold").value();
    host->scene(0).world().perform({.target = ann->entity, .deed = deed::SetProperty{gold, anns}});
    host->scene(1).world().perform({.target = bob->entity, .deed = deed::SetProperty{gold, bobs}});
  }
  std::int64_t saved_gold(const std::string& character) { return saved(character).data().entries(0).value().integer(); }

  bool save(const std::vector<std::string>& characters) {
    return host->save(characters, [this](bool written) { outcomes.push_back(written); });
  }
  void settle() {
    tick();
    store->flush();
    pass(100ms);
  }

  Guest* ann = nullptr;
  Guest* bob = nullptr;
  std::vector<bool> outcomes;
  std::vector<std::string> answers;
};

TEST_F(Trades, TradeAcrossScenesIsOneWriteAndIsAcknowledgedOnlyOnceOnDisk) {
  disk.set_full(true);
  set_gold(40, 60);
  ASSERT_TRUE(save({"ann", "bob"}));
  pass(1s);
  EXPECT_THAT(outcomes, IsEmpty());

  disk.set_full(false);
  settle();
  EXPECT_THAT(outcomes, ElementsAre(true));
  EXPECT_THAT(disk.batches(), ElementsAre(SizeIs(2)));
  EXPECT_EQ(saved_gold("ann"), 40);
  EXPECT_EQ(saved_gold("bob"), 60);
}

TEST_F(Trades, SecondTradeBetweenTwoTicksIsSavedToo) {
  set_gold(1, 99);
  save({"ann", "bob"});
  set_gold(2, 98);
  host->save_all();

  EXPECT_EQ(saved_gold("ann"), 2);
  EXPECT_EQ(saved_gold("bob"), 98);
}

TEST_F(Trades, SaveThatNamesSomebodyAbsentSavesNobody) {
  EXPECT_FALSE(save({"ann", "eve"}));
  host->notify({.name = "save", .body = Value::List{"eve"}, .character = "ann"});
  host->notify({.name = "save", .body = Value::List{7}, .character = "ann"});
  host->notify({.name = "save", .body = "bob", .character = "ann"});
  settle();

  EXPECT_THAT(answers, ElementsAre(HasSubstr("\"eve\" is in no scene"), HasSubstr("list of"), HasSubstr("list of")));
  EXPECT_THAT(outcomes, IsEmpty());
  EXPECT_THAT(records(), IsEmpty());
}

TEST_F(Trades, LogicsSaveAndTheGrantsOfItsStepAreOneWriteAndItIsAnsweredAfterwards) {
  log_in("cat");
  disk.set_writes(Disk::Calls::hang);
  host->grant(1, {"cat", "gift"});
  host->notify({.name = "save", .body = Value::List{"bob"}, .character = "ann"});
  pass(1s);
  EXPECT_THAT(answers, IsEmpty());

  disk.set_writes(Disk::Calls::work);
  settle();
  EXPECT_THAT(answers, ElementsAre(""));
  EXPECT_THAT(disk.batches(), ElementsAre(SizeIs(3)));
  EXPECT_THAT(calls, IsEmpty());
}

TEST_F(Trades, TradeWithACharacterThatAnotherShardTookIsUndoneForBoth) {
  set_gold(100, 0);
  host->save_all();
  settle();

  disk.take_away("ann");
  set_gold(0, 100);
  save({"ann", "bob"});
  settle();

  EXPECT_THAT(outcomes, ElementsAre(false));
  EXPECT_TRUE(ann->told(Goodbye::REASON_STORE, "no longer save"));
  EXPECT_TRUE(bob->told(Goodbye::REASON_STORE, "no longer save"));
  EXPECT_EQ(host->player_count(0) + host->player_count(1), 0);
  EXPECT_EQ(saved_gold("bob"), 0);

  EXPECT_TRUE(greet(hello("ann")).told(Goodbye::REASON_STORE, "another shard has it"));
  log_out(log_in("bob"));
  EXPECT_EQ(saved_gold("bob"), 0);
}

TEST_F(Trades, GrantToACharacterThatAnotherShardTookIsToBeSentAgain) {
  disk.take_away("ann");
  host->grant(1, {"ann", "gift"});
  settle();
  EXPECT_EQ(receipts.at(1), Receipt::Outcome::absent);
}

TEST_F(Trades, CharacterIsFreeForOtherShardsOnceItLeavesOrItsLoginFails) {
  disk.write("cat", "not a record");
  greet(hello("cat"));
  host->closed(greet(hello("dan")).peer);
  log_out(*ann);

  while (disk.claimed("ann") || disk.claimed("cat") || disk.claimed("dan")) std::this_thread::yield();
  EXPECT_TRUE(disk.claimed("bob"));
}

}  // namespace
}  // namespace fray::testing
