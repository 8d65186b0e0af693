// Tables as the sheets of workbooks.
#include <random>

#include "sheets.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

const std::vector<std::string> kHeader{"key", "duration", "damage.percent", "period", "stun"};
const std::string kEffects = sheet_data({kHeader, {"burn", "1.5s", "12.3%", "250"}, {"daze", "2s", "", "", "yes"}});

TEST_F(Sheets, WorkbookGivesWhatItsCellsShow) {
  const std::string rows = sheet_data({
      {"Effects"},
      kHeader,
      {"Fire"},
      {"<c t='s'><v>0</v></c>", number_cell("1.5", seconds), number_cell("0.123", red_percent),
       "<c><f>1000/4</f><v>250</v></c>", "<c t='str'><f>T(1)</f><v></v></c>"},
      {"<c r='A9' t='str'><f>A1</f><v>daze_x000D_</v></c>", number_cell("2000"), "<c r='E9' t='b'><v>1</v></c>"},
  });
  save("effects.xlsx",
       {.sheets = {{"Read me", sheet_data({{"Hello"}})},
                   {"Sheet1", rows + "<mergeCells><mergeCell ref='A1:E1'/><mergeCell ref='A3:E3'/></mergeCells>"},
                   {"Sheet2", ""}},
        .strings = {"<r><t>bu</t></r><r><rPr><b/></rPr><t>rn</t></r><rPh><t>x</t></rPh>"}});
  write("~$effects.xlsx", "Ann has it open");

  expect_burn_and_daze();
}

TEST_F(Sheets, MergedCellCountsForEveryRowThatItCovers) {
  const auto rows = sheet_data({{"key", "duration"}, {"a", "3s"}, {"b", "9s"}, {"c"}});
  save("effects.xlsx", {{{"effects", rows + "<mergeCells><mergeCell ref='B2:B4'/></mergeCells>"}}});
  EXPECT_EQ(effect("b").duration, 3s);
  EXPECT_EQ(effect("c").duration, 3s);

  save("effects.xlsx", {{{"effects", rows + "<mergeCells><mergeCell ref='B1:C1'/></mergeCells>"}}});
  EXPECT_TRUE(only_problem(R"(effects.xlsx:1: sheet "effects", cell B1: a header cannot be merged)"));

  const auto wide_key = sheet_data({{"key", "#", "duration"}, {"a", "", "3s"}});
  save("effects.xlsx", {{{"effects", wide_key + "<mergeCells><mergeCell ref='A2:B2'/></mergeCells>"}}});
  EXPECT_EQ(effect("a").duration, 3s);
}

TEST_F(Sheets, CellThatShowsNoUsableValueNamesItsSheetAndTheCause) {
  for (const auto& [cell, cause] : std::vector<std::pair<std::string, std::string>>{
           {number_cell("45413", date), "holds a date"},
           {number_cell("45413", custom_date), "holds a date"},
           {"<c t='d'><v>2024-05-01</v></c>", "holds a date"},
           {"<c t='e'><v>#NAME?</v></c>", "holds the error #NAME?"},
           {"<c><f>1+1</f><v/></c>", "no saved result"},
           {"<c><f>1+1</f><v>0</v></c>", "no saved result"},
           {number_cell("0.2", percent), R"(must be a number, not "20%")"},
       }) {
    save("all.xlsx", {.sheets = {{"Effects", sheet_data({{"key", "duration", "absorb"}, {"a", "1s", cell}})}},
                      .settings = "<x:calcPr fullCalcOnLoad='1'/>"});
    EXPECT_TRUE(only_problem(R"(all.xlsx:2: sheet "Effects", cell C2: a.absorb: )", cause));
  }
}

TEST_F(Sheets, CellNeedsItsUnitWhereTomlDoesButAFormatMayGiveIt) {
  const auto save_burn = [&](const std::string& duration, const std::string& share) {
    save("all.xlsx", {{{"effects", sheet_data({kHeader, {"burn", duration, share, "250"}})}}});
  };

  save_burn(number_cell("6"), number_cell("0.5"));
  EXPECT_TRUE(only_problem(R"(all.xlsx:2: sheet "effects", cell B2: )", R"(write "6s", or "6ms")"));
  save_burn("6s", number_cell("5"));
  EXPECT_TRUE(only_problem(R"(all.xlsx:2: sheet "effects", cell C2: )", R"(write "5%", or "500%")"));

  save_burn(number_cell("6", seconds), number_cell("5", percent));
  EXPECT_EQ(effect("burn").duration, 6s);
  EXPECT_EQ(effect("burn").tick.value().amount.value().percent, 5);
}

TEST_F(Sheets, OneWorkbookHoldsASheetForEachTable) {
  const auto skills = sheet_data({{"key", "aim", "effects"}, {"jab", "self", "burn"}});
  save("balance.xlsx", {{{"Skills ", skills}, {"Workings", skills}, {"#skills", skills}, {"EFFECTS", kEffects}}});
  expect_burn_and_daze();
  EXPECT_EQ(load().rules->skills.size(), 1);

  const auto wrong = sheet_data({{"key", "formerly"}, {"a", "a"}, {"b", "b"}});
  remove("attributes.toml");
  save("balance.xlsx", {{{"skills", wrong}, {"attributes", wrong}}});
  EXPECT_THAT(problems(), ElementsAre(StartsWith(R"(balance.xlsx:2: sheet "attributes")"),
                                      StartsWith(R"(balance.xlsx:3: sheet "attributes")"),
                                      StartsWith(R"(balance.xlsx:2: sheet "skills")"),
                                      StartsWith(R"(balance.xlsx:3: sheet "skills")")));
}

TEST_F(Sheets, RowThatIsNotFoundPointsAtTheWorkbookThatIsNotRead) {
  write("skills.toml", "[jab]\neffects = ['burn']\n");
  save("balance.xlsx", {{{"Sheet", kEffects}}});
  EXPECT_TRUE(
      only_problem("skills.toml:2: ", R"(balance.xlsx is not read, as none of its sheets is named for a table)"));
}

TEST_F(Sheets, TableGivenTwiceIsOneProblem) {
  write("effects.csv", "key,duration\n");
  write("skills.toml", "[jab]\neffects = ['burn']\n");
  save("all.xlsx", {{{"Effects", kEffects}}});
  EXPECT_TRUE(only_problem("effects.csv:0: ", R"(and so does sheet "Effects" of all.xlsx)"));

  remove("all.xlsx");
  write("effects.toml", "");
  EXPECT_TRUE(only_problem("effects.toml:0: ", "and so does effects.csv"));
}

TEST_F(Sheets, TableInTheWrongPlaceIsPointedOutAndItsRowsAreNotMissed) {
  write("skills.toml", "[jab]\neffects = ['burn']\n");

  for (const auto& [file, text, advice] : {std::tuple{"effect.csv", "", R"(did you mean "effects.csv")"},
                                           {"effects.xls", "", "save it as .xlsx"},
                                           {"all.xlsx", "key,duration", "not an xlsx workbook"},
                                           {"all.xlsx", "\xd0\xcf\x11\xe0", "has a password"}}) {
    write(file, text);
    EXPECT_TRUE(only_problem(std::string{file} + ":0: ", advice));
    remove(file);
  }

  save("effects.xlsx", {{{"Old", kEffects}, {"New", kEffects}}});
  EXPECT_TRUE(only_problem("effects.xlsx:0: ", R"(sheet "Old" or "New")"));
  remove("effects.xlsx");

  save("all.xlsx", {{{"Efects", kEffects}}});
  EXPECT_TRUE(only_problem(R"(all.xlsx:0: sheet "Efects": )", R"(did you mean "effects")"));
  save("all.xlsx", {{{"Game", kEffects}, {"Effects", kEffects}}});
  EXPECT_TRUE(only_problem(R"(all.xlsx:0: sheet "Game": )", "game.toml"));
}

TEST_F(Sheets, SmallFileThatStandsForAVastSheetIsRefused) {
  save("all.xlsx", {{{"effects", std::string(33 << 20, ' ')}}});
  EXPECT_TRUE(only_problem("all.xlsx:0: ", "unpacks to more than the limit of 32 MiB"));

  save("all.xlsx", {{{"effects", "<mergeCells><mergeCell ref='A1:XFD1048576'/></mergeCells>"}}});
  EXPECT_TRUE(only_problem("all.xlsx:0: ", "limit of 1000000 cells"));

  save("all.xlsx", {.sheets = {{"effects", sheet_data({std::vector<std::string>(1000, "<c t='s'><v>0</v></c>")})}},
                    .strings = {"<t>" + std::string(30'000, 'a') + "</t>"}});
  EXPECT_TRUE(only_problem("all.xlsx:0: ", "limit of 16 MiB of text"));

  remove("all.xlsx");
  expect_each_alone("effects.csv", {{"key" + std::string(16'384, ','), "1: has more columns than the limit"},
                                    {"key,a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a", "1: cell B1: nests deeper"},
                                    {"key,duration\na," + std::string(65'537, '['), "2: cell B2: ", "limit of 65536"}});
}

TEST_F(Sheets, DamagedWorkbookIsRefusedOrReadRightly) {
  save("effects.xlsx", {{{"effects", kEffects}}});
  const std::string clean = read_file(folder.path() / "effects.xlsx");
  std::mt19937 random{7};

  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = clean;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    write("effects.xlsx", bytes);

    if (problems().empty()) {
      expect_burn_and_daze();
    } else {
      EXPECT_TRUE(only_problem("effects.xlsx:0: "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace fray::testing
