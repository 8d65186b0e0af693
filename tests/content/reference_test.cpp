// The reference agrees with the loader, and a patch is held to what its page says.
#include <fstream>
#include <iterator>
#include <random>
#include <set>
#include <sstream>

#include <gmock/gmock.h>

#include <fray/content/patch.hpp>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using Strings = std::vector<std::string>;

/// The pages that describe each file's fields.
const std::map<std::string, Strings> kPages{
    {"game.toml", {"game", "animations"}},
    {"schools.toml", {"game"}},
    {"attributes.toml", {"attributes"}},
    {"resources.toml", {"attributes"}},
    {"skills.toml", {"skills", "steps"}},
    {"effects.toml", {"effects", "steps", "attributes"}},
    {"diminishing.toml", {"effects"}},
    {"gear.toml", {"gear", "attributes"}},
    {"talents.toml", {"gear", "attributes"}},
    {"properties.toml", {"properties"}},
    {"messages.toml", {"properties"}},
    {"animations.toml", {"animations"}},
    {"archetypes.toml", {"archetypes", "attributes"}},
    {"scenes.toml", {"scenes"}},
};

Strings lines_of(const std::string& page) {
  std::ifstream file{FRAY_SOURCE_DIR "/docs/content/" + page + ".md"};
  Strings lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

/// The words in code spans, outside the examples.
std::set<std::string> terms_of(const Strings& pages) {
  std::string spans;
  for (const auto& page : pages) {
    bool example = false;
    bool span = false;
    for (const auto& line : lines_of(page)) {
      if (line.starts_with("```")) example = !example;
      if (example || line.starts_with("```")) continue;

      for (const char each : line) {
        if (each == '`') span = !span;
        spans += span && (std::islower(static_cast<unsigned char>(each)) != 0 || each == '_') ? each : ' ';
      }
    }
  }
  std::istringstream words{spans};
  return {std::istream_iterator<std::string>{words}, {}};
}

/// By file. Each example's first line is a comment that names it.
std::map<std::string, std::string> examples() {
  std::set<std::string> pages;
  for (const auto& [file, its_pages] : kPages) pages.insert(its_pages.begin(), its_pages.end());

  std::map<std::string, std::string> files;
  for (const auto& page : pages) {
    const Strings lines = lines_of(page);
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (lines[at] != "```toml") continue;

      std::string& text = files[lines.at(++at).substr(2)];
      while (lines.at(++at) != "```") text += lines[at] + '\n';
    }
  }
  return files;
}

class Reference : public Content {
 protected:
  /// Where a table may stand in a file: the text before it, and after it.
  struct Hole {
    std::string before;
    std::string after;
  };

  /// The loader lists a table's fields when it meets one that is like none of them.
  Strings fields_at(const std::string& file, const Hole& hole) const {
    constexpr std::string_view kListing = "zzzzzzzz: unknown field (the fields are ";
    write(file, hole.before + "zzzzzzzz = 1" + hole.after);

    for (const auto& problem : problems()) {
      const auto at = problem.find(kListing);
      if (at == std::string::npos) continue;

      std::istringstream listed{problem.substr(at + kListing.size(), problem.find(')', at) + 1 - at - kListing.size())};
      Strings fields{std::istream_iterator<std::string>{listed}, {}};
      for (auto& field : fields) field.pop_back();
      return fields;
    }
    return {};
  }

  /// Every field that a file takes, found by trying each as a table, a list of tables, and a table of tables.
  std::set<std::string> accepted(const std::string& file) const {
    std::set<Strings> tables;
    std::set<std::string> names;
    std::vector<Hole> holes{{file == "game.toml" ? "" : "[row]\n", ""}};

    while (!holes.empty()) {
      const Hole hole = holes.back();
      holes.pop_back();
      const Strings fields = fields_at(file, hole);
      if (!tables.insert(fields).second) continue;

      for (const auto& field : fields) {
        names.insert(field);
        for (const auto& [open, close] : {Hole{"{", "}"}, Hole{"[{", "}]"}, Hole{"{ any = {", "}}"}}) {
          holes.push_back({std::string{hole.before}.append(field).append(" = ").append(open), close + hole.after});
        }
      }
    }
    return names;
  }
};

TEST_F(Reference, NamesEveryFieldThatTheLoaderAccepts) {
  std::set<std::string> all;
  for (const auto& [file, pages] : kPages) {
    const auto fields = accepted(file);
    EXPECT_FALSE(fields.empty()) << file;
    all.insert(fields.begin(), fields.end());

    // The general page explains it for all tables.
    std::set<std::string> terms = terms_of(pages);
    terms.insert("formerly");
    for (const auto& field : fields) EXPECT_TRUE(terms.contains(field)) << file << ": " << field;
    write(file, "");
  }

  // The search reaches the deepest tables.
  EXPECT_THAT(all, ::testing::IsSupersetOf({"falloff", "share", "when", "phases", "parts", "events", "within"}));
}

TEST_F(Reference, ExamplesMakeOneGame) {
  const auto files = examples();
  EXPECT_EQ(files.size(), kPages.size());
  for (const auto& [file, text] : files) write(file, text);

  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Reference, ExampleWithAnyValueChangedIsRefusedOrSuitsCombat) {
  const Strings values{"0", "-1", "1e9", "0.0001", "true", "false", "[]", "{}", "[{}]", "'wagon'", "'burn'", "'-50%'"};
  const auto files = examples();
  for (const auto& [file, text] : files) write(file, text);

  std::mt19937 random{7};
  int loaded = 0;
  for (const auto& [file, text] : files) {
    for (auto at = text.find(" = "); at != std::string::npos; at = text.find(" = ", at + 1)) {
      const auto start = at + 3;
      if (text[start] == '[' || text[start] == '{') continue;

      const auto changed =
          std::string{text}.replace(start, text.find_first_of(", \n", start) - start, values[random() % values.size()]);
      write(file, changed);
      EXPECT_NO_THROW(loaded += problems().empty() ? 1 : 0) << changed;
    }
    write(file, text);
  }
  EXPECT_GT(loaded, 10);
}

class Patch : public Content {
 protected:
  struct Lines {
    Strings saves;
    Strings clients;
  };

  Lines between(const std::string& file, std::string_view before, std::string_view after) const {
    write(file, before);
    const Game old = load();
    write(file, after);
    const Breakage broken = breakage(old, load());

    const auto lines = [](const std::vector<Problem>& found) {
      Strings result;
      for (const auto& each : found)
        result.push_back(each.file + ':' + std::to_string(each.line) + ": " + each.message);
      return result;
    };
    return {lines(broken.saves), lines(broken.clients)};
  }
};

TEST_F(Patch, AddingAndSortingRowsBreaksNothing) {
  const auto [saves, clients] =
      between("skills.toml", "[jab]\nheal = 1\n[kick]\n", "[kick]\n[bite]\n[jab]\nheal = 2\n");

  EXPECT_THAT(saves, IsEmpty());
  EXPECT_THAT(clients, IsEmpty());
}

TEST_F(Patch, RenameBreaksSavesOnlyWithoutFormerly) {
  const std::map<std::string, std::string> fields{{"attributes.toml", ""},
                                                  {"resources.toml", "max = 'speed'"},
                                                  {"schools.toml", ""},
                                                  {"effects.toml", "duration = '1ms'"},
                                                  {"skills.toml", ""},
                                                  {"gear.toml", ""},
                                                  {"talents.toml", ""},
                                                  {"properties.toml", "type = 'text'\nsaved = true"},
                                                  {"archetypes.toml", "player = true"},
                                                  {"scenes.toml", "size = [9, 9]"}};

  for (const auto& [file, body] : fields) {
    const std::string renamed = "\n[new]\nformerly = ['old']\n" + body;
    const auto careless = between(file, "[old]\n" + body, "[new]\n" + body);
    EXPECT_THAT(careless.saves, ElementsAre(AllOf(StartsWith(file + ":0: old: is gone"), HasSubstr("`formerly`"))));
    EXPECT_EQ(careless.clients.size(), 1);

    const auto careful = between(file, "[old]\n" + body, renamed);
    EXPECT_THAT(careful.saves, IsEmpty());
    EXPECT_THAT(careful.clients, ElementsAre(StartsWith(file + R"(:2: new: was "old")")));

    EXPECT_THAT(between(file, renamed, "[new]\n" + body).saves,
                ElementsAre(StartsWith(file + R"(:1: new: no longer has "old")")));
  }
}

TEST_F(Patch, OnlyAPlayersArchetypeIsInSaves) {
  const std::string before = "[hero]\nplayer = true\n[elf]\nplayer = true\n[wolf]\nfaction = 'wild'\n";
  const auto [saves, clients] = between("archetypes.toml", before, "[hero]\nplayer = true\n[elf]\n");

  EXPECT_THAT(saves, ElementsAre(StartsWith("archetypes.toml:3: elf: no longer has `player = true`")));
  EXPECT_THAT(clients, ElementsAre(HasSubstr("wolf: is gone"), HasSubstr(R"(faction "wild": is gone)")));
}

TEST_F(Patch, SavedPropertyMayOnlyWiden) {
  const auto [saves, clients] =
      between("properties.toml",
              "bag = { type = 'integer', saved = true, visible = 'owner' }\ngold = { type = 'integer', saved = true }\n"
              "mood.type = 'text'\ntitle = { type = 'text', saved = true }",
              "bag = { type = 'table', saved = true }\ngold = { type = 'number', saved = true }\ntitle.type = 'text'");

  EXPECT_THAT(saves, ElementsAre(StartsWith("properties.toml:1: bag: was of the type integer and is now table, so"),
                                 StartsWith("properties.toml:3: title: no longer has `saved = true`")));
  EXPECT_THAT(clients, ElementsAre(HasSubstr("mood: is gone"), HasSubstr("bag: was of the type integer")));
}

TEST_F(Patch, HigherDataVersionAnswersForPropertiesAndALowerOneShutsCharactersOut) {
  write("properties.toml", "bag = { type = 'integer', saved = true }\nold = { type = 'text', saved = true }");
  const Game first = load();
  write("properties.toml", "bag = { type = 'table', saved = true }");
  EXPECT_EQ(breakage(first, load()).saves.size(), 2);

  write("game.toml", "name = 'a'\ndata_version = 2");
  EXPECT_THAT(breakage(first, load()).saves, IsEmpty());
  EXPECT_THAT(between("game.toml", "name = 'a'\ndata_version = 2", "name = 'a'").saves,
              ElementsAre(StartsWith("game.toml:0: data_version: was 2 and is 1")));
}

TEST_F(Patch, MessageBreaksClientsOnlyIfItRefusesWhatItTook) {
  const std::string before = "say.fields = { text = 'text', loud = 'boolean?' }";
  const auto after = [&](const std::string& fields) {
    return between("messages.toml", before, "say.fields = { " + fields + " }").clients;
  };

  EXPECT_THAT(after("text = 'text?', loud = 'boolean?', to = 'text?'"), IsEmpty());
  EXPECT_THAT(after("text = 'text'"), ElementsAre(HasSubstr("say: has changed its field `loud`")));
  EXPECT_THAT(after("text = 'text', loud = 'boolean'"), ElementsAre(HasSubstr("`loud`")));
  EXPECT_THAT(after("text = 'table', loud = 'boolean?'"), ElementsAre(HasSubstr("`text`")));
  EXPECT_THAT(after("text = 'text', loud = 'boolean?', to = 'text'"), ElementsAre(HasSubstr("`to`")));
}

TEST_F(Patch, LostRanksAndGroupsBreakSavesAndNewTimingBreaksClients) {
  const auto [saves, clients] = between("skills.toml", "[jab]\ngroup = 'fist'\nranks = [{ cast_time = '5ms' }, {}]\n",
                                        "[jab]\nranks = [{ cast_time = '6ms' }]\n");

  EXPECT_THAT(saves, ElementsAre(HasSubstr(R"(group "fist": is gone)"), HasSubstr("jab: had 3 ranks and has 2")));
  EXPECT_THAT(clients, ElementsAre(StartsWith("skills.toml:1: jab: has other timing (`cast_time` at rank 2)")));
}

TEST_F(Patch, MapBreaksSavesOnlyWhereGroundIsLost) {
  write("open.map", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n");
  write("walled.map", "type octile\nheight 2\nwidth 3\nmap\n...\n..@\n");
  const std::string open = "[yard]\nmap = 'open.map'\n";
  const std::string walled = "[yard]\nmap = 'walled.map'\n";

  const auto opened = between("scenes.toml", walled, open);
  EXPECT_THAT(opened.saves, IsEmpty());
  EXPECT_THAT(opened.clients, ElementsAre(HasSubstr("yard: has other ground")));

  EXPECT_THAT(between("scenes.toml", open, walled).saves, ElementsAre(HasSubstr("such as [2.0, 1.0]")));
  EXPECT_EQ(between("scenes.toml", open, "[yard]\nsize = [3, 2]\norigin = [-0.2, 0]\n").saves.size(), 1);
}

TEST_F(Patch, ChangedActionIsListedOnceForAllItsVariants) {
  const std::string before =
      "[giant]\nraw = 'man'\n[elf]\nraw = 'man'\n[man.actions]\nbow.duration = 5\nroll.duration = 5\n";
  const auto [saves, clients] =
      between("animations.toml", before, "[giant]\nraw = 'man'\n[man.actions]\nroll.duration = 6\n");

  EXPECT_THAT(saves, IsEmpty());
  EXPECT_THAT(clients, ElementsAre(HasSubstr("elf: is gone"), HasSubstr(R"(man: no longer has the action "bow")"),
                                   HasSubstr(R"(man: has other timing or motion for "roll")")));
}

}  // namespace
}  // namespace fray::testing
