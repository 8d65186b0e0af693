// The README and docs/, read as they stand: their commands, their quotations and their links.
#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "help.hpp"

namespace fray::testing {
namespace {

struct Page {
  struct Block {
    std::string language;
    std::string text;
  };

  std::vector<std::string> prose;
  std::vector<Block> blocks;
};

Page read_page(const std::filesystem::path& file) {
  Page page;
  bool fenced = false;
  for (const std::string& line : lines_of(read_file(kSource / file))) {
    const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
    if (line.compare(start, 3, "```") == 0) {
      fenced = !fenced;
      if (fenced) page.blocks.push_back({.language = line.substr(start + 3)});
    } else if (fenced) {
      page.blocks.back().text += line + '\n';
    } else {
      page.prose.push_back(line);
    }
  }
  return page;
}

/// By their paths from the top of the checkout.
std::map<std::filesystem::path, Page> manual() {
  std::map<std::filesystem::path, Page> pages{{"README.md", read_page("README.md")}};
  for (const auto& entry : std::filesystem::recursive_directory_iterator{kSource / "docs"}) {
    if (entry.path().extension() == ".md") pages[entry.path().lexically_relative(kSource)] = read_page(entry);
  }
  return pages;
}

/// Each piece of the text that lies between `open` and the next `close`.
std::vector<std::string> between(const std::string& text, std::string_view open, char close) {
  std::vector<std::string> pieces;
  for (std::size_t at = text.find(open); at != std::string::npos;) {
    const std::size_t start = at + open.size();
    const std::size_t end = text.find(close, start);
    if (end == std::string::npos) break;

    pieces.push_back(text.substr(start, end - start));
    at = text.find(open, end + 1);
  }
  return pieces;
}

std::string joined(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += word + ' ';
  return text;
}

// ---- Commands. ----

/// The lines that a reader would type, each whole and without its comment.
std::vector<std::string> typed_lines(const Page::Block& block) {
  std::vector<std::string> typed;
  bool continued = false;
  for (const std::string& line : lines_of(block.text)) {
    const bool prompted = block.language == "console" && line.starts_with("$ ");
    if (!continued && !prompted && block.language != "sh") continue;

    if (!continued) typed.emplace_back();
    continued = line.ends_with('\\');
    typed.back() += line.substr(0, continued ? line.size() - 1 : line.find(" #")).substr(prompted ? 2 : 0);
  }
  return typed;
}

/// The arguments of each run of `fray` on a page, in order.
std::vector<Arguments> commands_of(const Page& page) {
  std::vector<Arguments> commands;
  const auto scan = [&](const std::string& line) {
    bool inside = false;
    for (const std::string& word : words_of(line)) {
      if (word == "&&" || word == "|" || word == "&" || word == ">") {
        inside = false;
      } else if (inside) {
        commands.back().push_back(word);
      } else if (word == "fray" || word.ends_with("bin/fray")) {
        inside = true;
        commands.emplace_back();
      }
    }
  };

  for (const Page::Block& block : page.blocks) {
    for (const std::string& line : typed_lines(block)) {
      scan(line);
      for (const std::string& substituted : between(line, "$(", ')')) scan(substituted);
    }
  }
  return commands;
}

TEST(Manual, EveryCommandNamesARealSubcommandAndRealFlags) {
  std::map<std::string, Help> helps;
  const auto help = [&](const std::string& name) -> const Help& {
    if (!helps.contains(name)) helps[name] = help_of(name);
    return helps[name];
  };

  for (const auto& [file, page] : manual()) {
    for (const Arguments& command : commands_of(page)) {
      SCOPED_TRACE(file.string() + ": fray " + joined(command));

      std::string name;
      for (const std::string& word : command) {
        if (word.starts_with("--")) {
          EXPECT_TRUE(help(name).flags.contains(word.substr(0, word.find('=')))) << "there is no " << word;
        } else if (help(name).family) {
          name += word + ' ';
        }
      }
      EXPECT_TRUE(help(name).exists);
    }
  }
  EXPECT_TRUE(helps.contains("db backup "));
}

/// Whether it needs no server, and nothing but what the folder has.
bool self_contained(const Arguments& command, const std::filesystem::path& folder) {
  const std::set<std::string> offline{"check", "test", "dps", "sim", "replay", "map", "anim"};
  if (command.size() < 2) return false;
  if (!offline.contains(command[0])) return command[0] == "new";

  const std::string& input = command.at(command[0] == "map" || command[0] == "anim" ? 2 : 1);
  return input.starts_with("examples/") || std::filesystem::exists(folder / input);
}

Arguments shortened(Arguments command) {
  for (std::size_t index = 1; index < command.size(); ++index) {
    if (command[index - 1] == "--seconds" || command[index - 1] == "--seeds") command[index] = "2";
  }
  return command;
}

TEST(Manual, CommandsOnTheExamplesSucceed) {
  std::set<std::string> tried;
  for (const auto& [file, page] : manual()) {
    const auto commands = commands_of(page);
    // The tutorial edits its game between commands. tests/workbench follows it.
    if (commands.empty() || file == "docs/tutorial.md") continue;

    const TempFolder folder;
    std::filesystem::copy(kSource / "examples", folder.path() / "examples", std::filesystem::copy_options::recursive);

    for (const Arguments& command : commands) {
      if (!self_contained(command, folder.path())) continue;

      const Process::Outcome outcome = shell(folder.path(), R"("$1" )" + joined(shortened(command)), {FRAY_PROGRAM});
      EXPECT_EQ(outcome.status, 0) << file << ": fray " << joined(command) << '\n' << outcome.out << outcome.err;
      tried.insert(command[0]);
    }
  }
  EXPECT_THAT(tried, ::testing::IsSupersetOf({"anim", "dps", "map", "new", "replay", "sim", "test"}));
}

// ---- Quotations. The build compiles every other block of C++: see snippets.cpp.in. ----

TEST(Manual, QuotedCodeIsInAFileThatItsPageNames) {
  const Page page = read_page(FRAY_QUOTING_PAGE);
  ASSERT_FALSE(page.blocks.empty());

  std::string sources;
  for (const std::string& name : between(joined(page.prose), "`", '`')) {
    if (name.ends_with("pp")) sources += joined(words_of(read_file(kSource / name)));
  }
  for (const auto& [language, text] : page.blocks) {
    EXPECT_TRUE(language != "cpp" || sources.find(joined(words_of(text))) != std::string::npos) << text;
  }
}

// ---- Links. ----

/// As GitHub makes them from headings.
std::set<std::string> anchors_of(const Page& page) {
  std::set<std::string> anchors;
  std::map<std::string, int> uses;
  for (const std::string& line : page.prose) {
    if (!line.starts_with('#')) continue;

    std::string anchor;
    for (const char letter : line.substr(line.find(' ') + 1)) {
      const auto byte = static_cast<unsigned char>(letter);
      if (letter == ' ') anchor += '-';
      if (std::isalnum(byte) != 0 || letter == '-' || letter == '_') anchor += static_cast<char>(std::tolower(byte));
    }
    const int earlier = uses[anchor]++;
    anchors.insert(earlier == 0 ? anchor : anchor + '-' + std::to_string(earlier));
  }
  return anchors;
}

TEST(Manual, EveryRelativeLinkAndAnchorResolves) {
  std::size_t links = 0;
  for (const auto& [file, page] : manual()) {
    for (const std::string& link : between(joined(page.prose), "](", ')')) {
      if (link.find("://") != std::string::npos) continue;
      ++links;

      const std::size_t mark = link.find('#');
      const std::filesystem::path target = mark == 0 ? file : file.parent_path() / link.substr(0, mark);
      EXPECT_TRUE(std::filesystem::exists(kSource / target)) << file << " links to " << link;
      if (mark == std::string::npos) continue;

      EXPECT_TRUE(anchors_of(read_page(target)).contains(link.substr(mark + 1))) << file << " links to " << link;
    }
  }
  EXPECT_GT(links, 0U);
}

}  // namespace
}  // namespace fray::testing
