// Where a shard tells the others to send its players.
#include "advertising.hpp"

#include <gmock/gmock.h>

namespace fray {
namespace {

using ::testing::HasSubstr;

std::string advertised(const Shard::Settings& settings, const char* listen, const char* http) try {
  const auto [address, url] = advertisement(settings, net::Address::parse(listen), net::Address::parse(http));
  return address + ' ' + url;
} catch (const std::invalid_argument& error) {
  return error.what();
}

TEST(Advertising, ItIsWhereTheShardListensUnlessItIsTold) {
  EXPECT_EQ(advertised({}, "127.0.0.1:7001", "[::1]:8001"), "127.0.0.1:7001 ws://[::1]:8001/ws");
  EXPECT_EQ(
      advertised({.advertise = net::Address{"eu.example.com", 7777}, .advertise_url = "wss://eu.example.com/3/ws"},
                 "0.0.0.0:7001", "0.0.0.0:8001"),
      "eu.example.com:7777 wss://eu.example.com/3/ws");
}

TEST(Advertising, WhatNoClientCouldDialIsRefusedByItsFlag) {
  EXPECT_THAT(advertised({}, "0.0.0.0:7001", "127.0.0.1:8001"), HasSubstr("give --advertise the"));
  EXPECT_THAT(advertised({.advertise = net::Address{"a", 0}}, "7001", "8001"), HasSubstr("give --advertise the"));
  EXPECT_THAT(advertised({}, "127.0.0.1:7001", "[::]:8001"), HasSubstr("give --advertise-url"));
  for (const char* url : {"", "https://example.com/ws", "ws:///ws", "ws://a b/ws", "example.com:80"}) {
    EXPECT_THAT(advertised({.advertise_url = url}, "7001", "8001"), HasSubstr("is no URL")) << url;
  }
}

}  // namespace
}  // namespace fray
