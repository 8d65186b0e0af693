#include "include_rules.hpp"

#include <gmock/gmock.h>

#include "support/temp_folder.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// What is wrong with a small checkout, once this file is added to it.
std::vector<std::string> violations_with(const std::string& file, const std::string& text) {
  const TempFolder checkout;
  checkout.write("aoi/src/grid.hpp", "");
  checkout.write("combat/src/motion.hpp", "");
  checkout.write(file, text);
  return check_layout(checkout.path()).violations;
}

TEST(Layout, EveryIncludeOfTheProjectPointsTheRightWay) {
  const auto report = check_layout(FRAY_SOURCE_DIR);

  EXPECT_GT(report.includes_checked, 0);
  for (const auto& violation : report.violations) ADD_FAILURE() << violation;
}

TEST(Layout, ModuleMayUseItselfTheStandardLibraryAndWhatItsRowLists) {
  EXPECT_THAT(
      violations_with("aoi/src/views/a.cpp", "#include <fray/aoi/a.hpp>\n#include <map>\n#include \"grid.hpp\""),
      IsEmpty());
  EXPECT_THAT(violations_with("lua_ext/src/a.cpp", "#include <fray/combat/hooks.hpp>\n#include <lauxlib.h>"),
              IsEmpty());
}

TEST(Layout, IncludeAgainstTheDirectionIsReportedWithItsLine) {
  EXPECT_THAT(violations_with("combat/src/a.cpp", "// #include <lua.h>\n  #  include <fray/aoi/interest.hpp>\r\n"),
              ElementsAre("combat/src/a.cpp:2: combat may not include <fray/aoi/interest.hpp>"));
}

TEST(Layout, SceneKnowsNeitherSocketsNorDisksNorUnlistedLibraries) {
  for (const std::string header : {"boost/asio.hpp", "rocksdb/db.h", "unistd.h", "lua.h", "glm/glm.hpp"}) {
    EXPECT_THAT(violations_with("server/scene/src/a.cpp", "#include <" + header + '>'), ElementsAre(HasSubstr(header)));
  }
}

TEST(Layout, PrivateHeadersStayInTheirModule) {
  for (const std::string header : {"\"../../combat/src/motion.hpp\"", "\"motion.hpp\"", "\"boost/asio.hpp\"",
                                   "<fray/aoi/../../../../combat/src/motion.hpp>"}) {
    EXPECT_THAT(violations_with("aoi/src/a.cpp", "#include " + header), ElementsAre(HasSubstr(header)));
  }
}

TEST(Layout, PublicHeaderExposesNeitherHeavyLibrariesNorPrivateHeaders) {
  EXPECT_THAT(violations_with("net/src/a.hpp", "#include <boost/asio.hpp>"), IsEmpty());
  EXPECT_THAT(violations_with("net/include/fray/net/a.hpp", "#include <boost/asio.hpp>"),
              ElementsAre(HasSubstr("a public header")));
  EXPECT_THAT(violations_with("aoi/include/fray/aoi/a.hpp", "#include \"grid.hpp\""),
              ElementsAre(HasSubstr("a public header")));
}

TEST(Layout, ExamplesUsePublicHeadersOnly) {
  EXPECT_THAT(violations_with("examples/a/main.cpp", "#include <fray/scene/scene.hpp>\n#include <fmt/core.h>"),
              ElementsAre(HasSubstr("<fmt/core.h>")));
}

TEST(Layout, FolderThatIsNoModuleIsReported) {
  EXPECT_THAT(violations_with("server/utils/a.hpp", ""), ElementsAre(HasSubstr("in no known module")));
  EXPECT_THAT(violations_with("aoi2/src/a.cpp", ""), ElementsAre(HasSubstr("in no known module")));
}

}  // namespace
}  // namespace fray::testing
