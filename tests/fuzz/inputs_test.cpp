// Keeps the fuzzers in working order, and what they found fixed, in a build that has no libFuzzer.
#include <gtest/gtest.h>

#include "target.hpp"

namespace fray::fuzz {
namespace {

class Fuzzer : public ::testing::TestWithParam<std::string> {
 protected:
  static void for_each_subject(const auto& check) {
    int found = 0;
    for (const Target* target : Target::all()) {
      if (target->name != GetParam()) continue;

      for (const Subject& subject : target->subjects) {
        SCOPED_TRACE(subject.name);
        ++found;
        try {
          check(*target, subject);
        } catch (const Broken& broken) {
          ADD_FAILURE() << "it is not so that " << broken.promise;
        }
      }
    }
    EXPECT_GT(found, 0);
  }
};

TEST_P(Fuzzer, StartsFromInputsThatAreTakenAsGood) {
  for_each_subject([](const Target& target, const Subject& subject) {
    const Inputs seeds = target.seeds(subject);
    EXPECT_FALSE(seeds.empty());
    for (std::size_t each = 0; each < seeds.size(); ++each) EXPECT_TRUE(subject.feed(seeds[each])) << "seed " << each;
  });
}

TEST_P(Fuzzer, WhatItOnceFoundBreaksNothing) {
  for_each_subject([](const Target& target, const Subject& subject) {
    for (const auto& file : target.findings(subject)) EXPECT_NO_THROW(subject.feed(contents(file))) << file;
  });
}

INSTANTIATE_TEST_SUITE_P(, Fuzzer, ::testing::Values(FRAY_FUZZ_TARGETS), [](const auto& each) { return each.param; });

}  // namespace
}  // namespace fray::fuzz
