// The tables and fields by which a game adds data and logic of its own.
#include <gmock/gmock.h>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

class OwnData : public Content {
 protected:
  void expect_properties() const {
    const Game game = load();
    const auto row = [&](std::string_view key) {
      return game.rules->properties[game.rules->properties.find(key).value()];
    };

    EXPECT_THAT(row("purse"), FieldsAre("gold", ElementsAre("purse"), Value::Type::integer, Audience::owner, true, 10));
    EXPECT_THAT(row("tag"), FieldsAre("tag", IsEmpty(), Value::Type::text, Audience::all, false, "007"));
    EXPECT_THAT(row("mood"), FieldsAre("mood", IsEmpty(), Value::Type::number, Audience::none, false, Value{}));
    EXPECT_EQ(row("bag").initial, (Value::Map{{"potion", 1}, {"worn", Value::List{true, 0.5}}}));
    EXPECT_EQ(row("keys").initial, (Value::List{"iron", "gold"}));

    EXPECT_THAT(game.rules->messages[game.rules->messages.find("use").value()].fields,
                ElementsAre(Pair("count", FieldsAre(Value::Type::integer, true)),
                            Pair("item", FieldsAre(Value::Type::text, false))));
    EXPECT_THAT(game.rules->messages[game.rules->messages.find("home").value()].fields, IsEmpty());
  }
};

TEST_F(OwnData, PropertiesAndMessagesComeFromToml) {
  write("properties.toml", R"(
    gold = { type = "integer", visible = "owner", saved = true, initial = 10, formerly = ["purse"] }
    tag = { type = "text", visible = "all", initial = "007" }
    mood = { type = "number" }
    bag = { type = "table", initial = { potion = 1, worn = [true, 0.5] } }
    keys = { type = "table", initial = ["iron", "gold"] })");
  write("messages.toml", "[use]\nfields = { item = 'text', count = 'integer?' }\n[home]");
  expect_properties();
}

TEST_F(OwnData, SheetsGiveTheSame) {
  write("properties.csv",
        "\xEF\xBB\xBFKey;Type;Visible;Saved;Initial;Formerly\r\n"
        "gold;Integer;Owner;TRUE;10;purse\r\ntag;text;all;;007;\r\nmood;number;;;;\r\n"
        "bag;table;;;{ potion = 1, worn = [true, 0.5] };\r\nkeys;table;;;iron | gold;\r\n");
  write("messages.csv", "key,fields.item,fields.count\nuse,text,Integer?\nhome,,\n");
  expect_properties();
}

TEST_F(OwnData, ArchetypeHasALevelGrowthAndItsOwnInitialValues) {
  write("properties.toml", "name = { type = 'text', initial = 'Someone' }");
  write("archetypes.toml",
        "[hero]\nplayer = true\nlevel = 4\ngrowth = [{ attribute = 'speed', flat = 2 }]\nproperties.name = ''");
  const Game game = load();
  const Archetype& hero = game.rules->archetypes[game.archetype("hero")];

  EXPECT_EQ(hero.level, 4);
  EXPECT_EQ(hero.growth.at(0).flat, 2);
  EXPECT_THAT(hero.properties, ElementsAre(Pair(PropertyId{0}, "")));
}

TEST_F(OwnData, EachMistakeIsOneProblem) {
  expect_each_alone("messages.toml",
                    {{"[use]\nfields.item = 'txet?'", "2: use.fields.item: must be one of", R"(mean "text"?)"},
                     {"[use]\nfields.item = 4", "2: use.fields.item: must be one of"},
                     {"[use]\nitem = 'text'", "2: use.item: unknown field"}});
  write("messages.toml", "");

  write("archetypes.toml", "[hero]\nplayer = true\nproperties.gold = 1");
  expect_each_alone("properties.toml",
                    {{"[gold]\ninitial = 1", "1: gold.type: is required"},
                     {"[gold]\ntype = 'int'\ninitial = 1", "2: gold.type: must be one of boolean, integer"},
                     {"[gold]\ntype = 'integer'\ninitial = 1.5", "3: gold.initial: must be a whole number, not 1.5"},
                     {"[gold]\ntype = 'number'\ninitial = nan", "3: gold.initial: must be from"},
                     {"[gold]\ntype = 'number'\nvisible = 'ownr'", "3: gold.visible: must be", R"(mean "owner"?)"}});

  write("properties.toml", "gold.type = 'integer'\nbag.type = 'table'");
  const std::string hero = "[hero]\nplayer = true\n";
  expect_each_alone("archetypes.toml",
                    {{hero + "properties.glod = 1", "3: hero.properties.glod: there is no property", R"(mean "gold"?)"},
                     {hero + "properties.gold = 'much'", "3: hero.properties.gold: must be a number"},
                     {hero + "properties.bag = 3", "3: hero.properties.bag: must be a table"},
                     {hero + "properties.bag.made = 2020-01-01", "3: hero.properties.bag.made: must be"},
                     {hero + "level = 0", "3: hero.level: must be from 1"}});
}

TEST_F(OwnData, LogicScriptIsCheckedAgainstTheMessages) {
  write("game.toml", "name = 'a'\nlogic = 'main'\ndata_version = 3");
  write("messages.toml", "[drink]");
  write("scripts/main.lua", "return { message = {\ndrnik = function() end } }");
  EXPECT_TRUE(only_problem("scripts/main.lua:2: there is no message \"drnik\"", R"(mean "drink"?)"));

  write("scripts/main.lua", "return { message = { drink = function() end } }");
  EXPECT_EQ(load().rules->data_version, 3);

  // The script is not to blame for a table that cannot be read.
  write("messages.toml", "[drink");
  EXPECT_TRUE(only_problem("messages.toml:1:"));
}

}  // namespace
}  // namespace fray::testing
