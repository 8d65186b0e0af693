// A ticket's form (RFC 7515, compact) and its claims (RFC 7519).
#include <algorithm>
#include <cmath>
#include <optional>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <fray/ticket/ticket.hpp>

namespace fray::ticket {
namespace {

namespace json = boost::json;

/// How far the login service's clock may be ahead.
constexpr std::chrono::seconds kSkew{30};
constexpr std::size_t kLongestId = 128;

const unsigned char* in(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* out(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

std::string to_base64url(const std::string& bytes) {
  std::string text((bytes.size() / 3 * 4) + 5, '\0');
  text.resize(EVP_EncodeBlock(out(text), in(bytes), static_cast<int>(bytes.size())));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

std::string from_base64url(std::string_view part) {
  std::string text{part};
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  text.append((4 - (text.size() % 4)) % 4, '=');

  std::string bytes(text.size(), '\0');
  EVP_DecodeBlock(out(bytes), in(text), static_cast<int>(text.size()));
  bytes.resize(part.size() * 3 / 4);
  if (to_base64url(bytes) != part) throw Refusal("the ticket is not a JSON Web Token");
  return bytes;
}

json::object read_object(std::string_view part) {
  json::error_code error;
  json::value value = json::parse(from_base64url(part), error);
  if (error || !value.is_object()) throw Refusal("the ticket is not a JSON Web Token");
  return std::move(value.as_object());
}

std::string text_of(const json::object& object, const std::string& name, bool required) {
  const json::value* value = object.if_contains(name);
  if (value == nullptr && !required) return {};
  if (value == nullptr || !value->is_string() || (required && value->get_string().empty())) {
    throw Refusal("the ticket needs \"" + name + "\", as text");
  }
  return std::string{value->get_string()};
}

Date date_of(const json::object& object, const std::string& name) {
  constexpr double kFarOff = 1e11;
  const json::value* value = object.if_contains(name);
  const double seconds = value != nullptr && value->is_number() ? value->to_number<double>() : kFarOff;
  if (std::abs(seconds) >= kFarOff) throw Refusal("the ticket needs \"" + name + "\", in seconds since 1970");
  return Date{std::chrono::seconds{static_cast<std::int64_t>(seconds)}};
}

bool addressed_to(const json::object& claims, const std::string& audience) {
  const json::value* named = claims.if_contains("aud");
  const auto is_it = [&](const json::value& each) { return each.is_string() && each.get_string() == audience; };
  return named != nullptr && (named->is_array() ? std::ranges::any_of(named->get_array(), is_it) : is_it(*named));
}

/// Nothing of the claims is read before their signature is known to be good.
json::object verified(std::string_view ticket, const std::vector<Key>& keys) {
  if (ticket.empty()) throw Refusal("this shard needs a ticket, as the login's credential");
  if (std::ranges::count(ticket, '.') != 2) throw Refusal("the ticket is not a JSON Web Token");

  const std::string_view message = ticket.substr(0, ticket.rfind('.'));
  const json::object header = read_object(message.substr(0, message.find('.')));
  if (header.contains("crit")) throw Refusal("the ticket has a \"crit\" header, and this shard knows no extension");

  const std::string algorithm = text_of(header, "alg", true);
  const std::string signature = from_base64url(ticket.substr(message.size() + 1));
  const auto signed_by = [&](const Key& key) {
    return key.algorithm() == algorithm && key.verifies(message, signature);
  };
  if (std::ranges::none_of(keys, signed_by)) throw Refusal("the ticket is not signed by any of this shard's keys");
  return read_object(message.substr(message.find('.') + 1));
}

}  // namespace

std::string issue(const Key& key, const Claims& claims, Date now, const Terms& terms) {
  std::string id(16, '\0');
  if (RAND_bytes(out(id), static_cast<int>(id.size())) != 1)
    throw std::runtime_error("the system gave no random bytes");

  json::object body{{"sub", claims.character},
                    {"aud", terms.audience},
                    {"iat", now.time_since_epoch().count()},
                    {"exp", (now + terms.life).time_since_epoch().count()},
                    {"jti", to_base64url(id)}};
  if (!claims.scene.empty()) body["scene"] = claims.scene;
  if (!claims.archetype.empty()) body["archetype"] = claims.archetype;

  const json::object header{{"alg", key.algorithm()}, {"typ", "JWT"}};
  const std::string message = to_base64url(json::serialize(header)) + '.' + to_base64url(json::serialize(body));
  return message + '.' + to_base64url(key.sign(message));
}

Collector::Collector(std::vector<Key> keys, std::string audience, Date now)
    : keys_(std::move(keys)), audience_(std::move(audience)), began_(now), latest_(now) {}

Claims Collector::take(std::string_view ticket, Date now) {
  latest_ = std::max(latest_, now);
  for (; !by_expiry_.empty() && by_expiry_.begin()->first <= latest_; by_expiry_.erase(by_expiry_.begin())) {
    used_.erase(by_expiry_.begin()->second);
  }

  const json::object body = verified(ticket, keys_);
  if (!addressed_to(body, audience_)) throw Refusal("the ticket's \"aud\" is not \"" + audience_ + '"');

  const Date issued = date_of(body, "iat");
  const Date expires = date_of(body, "exp");
  const Date good_from = body.contains("nbf") ? std::max(issued, date_of(body, "nbf")) : issued;
  if (expires <= latest_) throw Refusal("the ticket has expired");
  if (good_from > latest_ + kSkew) throw Refusal("the ticket is not good yet: check the clocks");
  if (expires - issued > kLongestLife) throw Refusal("the ticket lasts for more than 10 minutes");
  if (issued < began_) throw Refusal("the ticket is older than this run of the shard, and may have been used");

  Claims claims{text_of(body, "sub", true), text_of(body, "scene", false), text_of(body, "archetype", false),
                text_of(body, "jti", true), expires};
  if (claims.id.size() > kLongestId) throw Refusal("the ticket's \"jti\" is longer than 128 bytes");
  if (!used_.insert(claims.id).second) throw Refusal("the ticket has been used");

  by_expiry_.emplace(expires, claims.id);
  return claims;
}

}  // namespace fray::ticket
