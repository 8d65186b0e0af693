#include <random>

#include <lua.hpp>

#include "scripted.hpp"

namespace fray::testing {
namespace {

using ::testing::HasSubstr;

class Patterns : public Scripted {
 protected:
  /// What each of `cases`, a list of texts and patterns, comes to in the sandbox.
  std::vector<std::string> in_sandbox(const std::string& cases) {
    budget_.instructions = 1'000'000'000;
    load({formula("for _, case in ipairs(" + cases +
                  ") do fray.broadcast('say', require('probe')(table.unpack(case))) end"),
          {.file = "probe.lua", .text = probe_}});
    EXPECT_EQ(run(), "");

    std::vector<std::string> results;
    results.reserve(orders_.size());
    for (const Order& order : orders_) results.emplace_back(std::get<deed::Send>(order.deed).body.text());
    return results;
  }

  /// The same by Lua's own library.
  std::vector<std::string> in_plain_lua(const std::string& cases) const {
    const std::unique_ptr<lua_State, void (*)(lua_State*)> state{luaL_newstate(), lua_close};
    luaL_openlibs(state.get());
    const std::string program =
        "local probe = (function() " + probe_ + " end)() local all = " + cases +
        " for i, case in ipairs(all) do all[i] = probe(table.unpack(case)) end return table.unpack(all)";
    EXPECT_EQ(luaL_dostring(state.get(), program.c_str()), 0);

    std::vector<std::string> results;
    for (int at = 1; at <= lua_gettop(state.get()); ++at) results.emplace_back(lua_tostring(state.get(), at));
    return results;
  }

  std::string probe_ = source_file("tests/lua_ext/pattern_probe.lua");
};

template <class Parts>
std::string joined(std::mt19937& random, const Parts& parts, std::size_t most) {
  std::string text;
  for (std::size_t left = random() % (most + 1); left > 0; --left) text += parts[random() % parts.size()];
  return text;
}

std::string random_pattern(std::mt19937& random) {
  static const std::vector<std::string> items{"a",   "b",    "a*",   "a+",     "b-",     "a?",     ".",    ".-",   ".*",
                                              "%d+", "%s*",  "%W",   "[ab]+",  "[^a]",   "[a-c1]", "[]a]", "[a-]", "%(",
                                              "()",  "%b()", "%baa", "%f[%w]", "%f[^a]", "[%d(]*", "%$",   "%p?"};
  std::string pattern = (random() % 5 == 0 ? "^" : "") + joined(random, items, 2);
  if (random() % 2 == 0) pattern += '(' + joined(random, items, 2) + ')' + (random() % 4 == 0 ? "%1" : "");
  return pattern + joined(random, items, 1) + (random() % 5 == 0 ? "$" : "");
}

TEST_F(Patterns, GiveWhatLuasOwnLibraryGives) {
  std::mt19937 random{5};
  std::vector<std::string> cases;
  std::string all = "{";
  for (int round = 0; round < 1500; ++round) {
    const std::string text = joined(random, std::string_view{"aaabb1 ()]-^$"}, 10);
    const int start = static_cast<int>(random() % 16) - 5;
    cases.push_back("{'" + text + "','" + random_pattern(random) + "'," + std::to_string(start) + "},");
    all += cases.back();
  }

  const auto ours = in_sandbox(all + '}');
  const auto expected = in_plain_lua(all + '}');
  ASSERT_EQ(ours.size(), cases.size());
  for (std::size_t at = 0; at < cases.size(); ++at) ASSERT_EQ(ours[at], expected.at(at)) << cases[at];
}

TEST_F(Patterns, ClassesHoldTheSameBytesAsLuas) {
  probe_ =
      "return function(class) local t = {} for i = 0, 255 do "
      "t[i + 1] = string.char(i):find('%' .. class) and 1 or 0 end return table.concat(t) end";
  std::string cases = "{";
  for (const char name : std::string_view{"acdglpsuwxACDGLPSUWX.q"}) cases += std::string{"{'"} + name + "'},";

  EXPECT_EQ(in_sandbox(cases + '}'), in_plain_lua(cases + '}'));
}

TEST_F(Patterns, MalformedOneIsAnErrorAtItsLine) {
  for (const std::string pattern : {"(a", "a)", "[a", "[^", "a%", "%ba", "%fa", "%1", "(a%1)", "%0"}) {
    EXPECT_THAT(error_of("string.match('a', '" + pattern + "')"), HasSubstr("a.lua:2: the pattern ")) << pattern;
  }
  EXPECT_THAT(error_of("string.match('a', ('()'):rep(33))"), HasSubstr("at most 32 captures"));
  EXPECT_THAT(error_of("string.match('a', ('a?'):rep(201))"), HasSubstr("at most 200 items"));
  EXPECT_THAT(error_of("string.gsub('a', 'a', '%2')"), HasSubstr("no capture %2"));
  EXPECT_THAT(error_of("string.gsub('a', 'a', '5%')"), HasSubstr("'%' must come before"));
  EXPECT_THAT(error_of("string.gsub('a', 'a', { a = {} })"), HasSubstr("not a table"));
}

}  // namespace
}  // namespace fray::testing
