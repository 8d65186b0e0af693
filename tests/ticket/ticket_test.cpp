// The tickets in signed/ are from Node's crypto module, for "ann", good for a minute from kNow.

#include <gmock/gmock.h>

#include <fray/ticket/ticket.hpp>

#include "support/keys.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

constexpr ticket::Date kNow{1'700'000'000s};
constexpr const char* kSecret = "a-secret-that-is-only-for-these-tests";

std::string signed_file(const std::string& name) {
  return read_file(FRAY_SOURCE_DIR "/tests/ticket/signed/" + name);
}

std::string base64url(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  std::string text;
  for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
    const auto byte = [&](std::size_t at) { return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U; };
    text += kDigits[((byte(bit / 8) << 8U | byte((bit / 8) + 1)) >> (10 - bit % 8)) & 63U];
  }
  return text;
}

struct Tickets : ::testing::Test {
  std::string with(const std::string& claims, const std::string& header = R"({"alg":"HS256"})") const {
    const std::string message = base64url(header) + '.' + base64url(claims);
    return message + '.' + base64url(secret.sign(message));
  }

  /// The character, or why not.
  std::string show(const std::string& ticket, ticket::Date now = kNow) {
    try {
      return collector.take(ticket, now).character;
    } catch (const ticket::Refusal& refusal) {
      return refusal.what();
    }
  }

  ticket::Key secret{kSecret, "secret"};
  ticket::Collector collector{{secret}, "fray", kNow};
  TempFolder folder;
};

TEST_F(Tickets, AnotherLibrarysAreTakenOnceAndNotWithAnyLetterChanged) {
  for (const std::string algorithm : {"HS256", "ES256", "RS256", "EdDSA"}) {
    SCOPED_TRACE(algorithm);
    const ticket::Key key = algorithm == "HS256" ? secret : ticket::Key{signed_file(algorithm + ".pem"), ""};
    collector = {{key}, "fray", kNow};
    const std::string good = signed_file(algorithm + ".jwt");

    for (std::size_t at = 0; at < good.size(); ++at) {
      std::string changed = good;
      changed[at] = changed[at] == 'A' ? 'B' : 'A';
      ASSERT_THAT(show(changed), HasSubstr("the ticket")) << at;
      ASSERT_THAT(show(good.substr(0, at)), HasSubstr("ticket")) << at;
    }
    EXPECT_EQ(show(good), "ann");
    EXPECT_EQ(show(good), "the ticket has been used");
  }
}

TEST_F(Tickets, APrivateKeyIssuesWhatItsPublicOneTakes) {
  for (const char* kind : {"ec -pkeyopt ec_paramgen_curve:P-256", "rsa", "ed25519"}) {
    openssl(folder, std::string{"genpkey -out private.pem -algorithm "} + kind);
    openssl(folder, "pkey -in private.pem -pubout -out public.pem");
    const auto keys = ticket::read_keys(folder.path() / "public.pem");
    collector.set_keys(keys);

    const ticket::Key issuer = ticket::read_keys(folder.path() / "private.pem").front();
    const ticket::Claims claims = collector.take(ticket::issue(issuer, {"小\"明", "yard", "mage"}, kNow), kNow);
    EXPECT_EQ(claims.character + claims.scene + claims.archetype, "小\"明yardmage");
    EXPECT_THAT([&] { ticket::issue(keys.front(), {"ann"}, kNow); },
                ThrowsMessage<std::runtime_error>(HasSubstr("public.pem: is a public key")));
  }
}

TEST_F(Tickets, ATicketCannotChooseHowItIsChecked) {
  const std::string claims = R"({"sub":"ann","aud":"fray","iat":1700000000,"exp":1700000060,"jti":"1"})";
  EXPECT_THAT(show(base64url(R"({"alg":"none"})") + '.' + base64url(claims) + '.'), HasSubstr("not signed"));
  EXPECT_THAT(show(with(claims, R"({"alg":"ES256"})")), HasSubstr("not signed"));
  EXPECT_THAT(show(with(claims, R"({"alg":"HS256","crit":["b64"]})")), HasSubstr("crit"));
  EXPECT_THAT(show(with(claims, std::string(5000, '['))), HasSubstr("not a JSON Web Token"));
  EXPECT_EQ(show(with(claims)), "ann");
}

TEST_F(Tickets, EachClaimThatIsMissingOrWrongIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("aud":"fray","iat":1700000000,"exp":1700000060,"jti":"1")", R"(needs "sub")"},
      {R"("sub":7,"aud":"fray","iat":1700000000,"exp":1700000060,"jti":"1")", R"(needs "sub")"},
      {R"("sub":"a","aud":"eu-2","iat":1700000000,"exp":1700000060,"jti":"1")", R"("aud" is not "fray")"},
      {R"("sub":"a","iat":1700000000,"exp":1700000060,"jti":"1")", R"("aud" is not "fray")"},
      {R"("sub":"a","aud":"fray","exp":1700000060,"jti":"1")", R"(needs "iat")"},
      {R"("sub":"a","aud":"fray","iat":1700000000,"exp":1700000060000,"jti":"1")", R"(needs "exp", in seconds)"},
      {R"("sub":"a","aud":"fray","iat":1700000000,"exp":1700000060)", R"(needs "jti")"},
      {R"("sub":"a","aud":"fray","iat":1700000000,"exp":1700000601,"jti":"1")", "more than 10 minutes"},
      {R"("sub":"a","aud":"fray","iat":1700000031,"exp":1700000060,"jti":"1")", "not good yet"},
      {R"("sub":"a","aud":"fray","iat":1700000000,"nbf":1700000031,"exp":1700000060,"jti":"1")", "not good yet"},
      {R"("sub":"a","aud":"fray","iat":1699999999,"exp":1700000060,"jti":"1")", "older than this run"}};
  for (const auto& [claims, words] : cases) EXPECT_THAT(show(with('{' + claims + '}')), HasSubstr(words)) << claims;
}

TEST_F(Tickets, OneThatHasExpiredStaysSoWhenTheClockIsPutBack) {
  const std::string ticket = ticket::issue(secret, {"ann"}, kNow);
  EXPECT_EQ(show(ticket, kNow + 59s), "ann");
  EXPECT_EQ(show(ticket, kNow + 60s), "the ticket has expired");
  EXPECT_EQ(show(ticket, kNow + 10s), "the ticket has expired");
}

TEST_F(Tickets, KeysAreRotatedByAddingAndRemovingFiles) {
  const ticket::Key next{std::string(40, 'n'), "next"};
  folder.write("old", std::string{"\xEF\xBB\xBF"} + kSecret + "\r\n");
  folder.write("new", std::string(40, 'n') + '\n');
  folder.write("..data/old", "");
  collector.set_keys(ticket::read_keys(folder.path()));
  const std::string used = ticket::issue(next, {"bob"}, kNow);
  EXPECT_EQ(show(ticket::issue(secret, {"ann"}, kNow)), "ann");
  EXPECT_EQ(show(used), "bob");

  std::filesystem::remove(folder.path() / "old");
  collector.set_keys(ticket::read_keys(folder.path()));
  EXPECT_THAT(show(ticket::issue(secret, {"ann"}, kNow)), HasSubstr("not signed"));
  EXPECT_EQ(show(used), "the ticket has been used");
}

TEST_F(Tickets, AKeyThatIsWeakOrNoKeyIsRefusedByNameAndNotQuoted) {
  openssl(folder, "genpkey -out small.pem -algorithm rsa -pkeyopt rsa_keygen_bits:1024");
  openssl(folder, "genpkey -out locked.pem -algorithm ed25519 -aes256 -pass pass:word");
  openssl(folder, "pkey -in small.pem -pubout -outform der -out public.der");
  folder.write("short", "hunter2");
  folder.write("jwks.json", R"({"keys":[{"kty":"oct","k":"hunter2hunter2hunter2hunter2"}]})");

  for (const std::string name : {"small.pem", "locked.pem", "public.der", "short", "jwks.json", "absent"}) {
    EXPECT_THAT([&] { ticket::read_keys(folder.path() / name); },
                ThrowsMessage<std::runtime_error>(::testing::AllOf(HasSubstr(name + ": "), Not(HasSubstr("hunter2")))));
  }
}

}  // namespace
}  // namespace fray::testing
