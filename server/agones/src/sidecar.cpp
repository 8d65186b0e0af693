#include "sidecar.hpp"

#include <charconv>

#include <boost/json/parse.hpp>
#include <curl/curl.h>
#include <fmt/core.h>

namespace fray::agones {
namespace {

namespace json = boost::json;

constexpr long kCallTimeMs = 2000;
constexpr std::size_t kLongestAnswer = std::size_t{4} << 20;
constexpr std::size_t kLongestQuote = 200;

std::size_t gather(const char* bytes, std::size_t /*one*/, std::size_t size, void* into) {
  auto& answer = *static_cast<std::string*>(into);
  if (answer.size() + size > kLongestAnswer) return 0;

  answer.append(bytes, size);
  return size;
}

/// Null if it is missing, as a field with its default value may be.
const json::value& member(const json::value& object, json::string_view pointer) {
  static const json::value kNothing;
  boost::system::error_code missing;
  const json::value* found = object.find_pointer(pointer, missing);
  return found != nullptr ? *found : kNothing;
}

std::string text_of(const json::value& value) {
  return value.is_string() ? std::string{value.get_string()} : "";
}

/// Protobuf's JSON has an int32 as a number, and an int64 as a string.
std::int64_t integer_of(const json::value& value) {
  if (value.is_int64()) return value.get_int64();

  const std::string digits = text_of(value);
  std::int64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

Location location_of(const json::value& server) {
  Location location{text_of(member(server, "/object_meta/name")), text_of(member(server, "/status/address"))};
  if (const json::array* ports = member(server, "/status/ports").if_array()) {
    for (const json::value& port : *ports) {
      const std::int64_t number = integer_of(member(port, "/port"));
      if (number < 1 || number > UINT16_MAX) continue;
      location.ports[text_of(member(port, "/name"))] = static_cast<std::uint16_t>(number);
    }
  }
  return location;
}

}  // namespace

Sidecar::Sidecar(std::uint16_t port) : origin_(fmt::format("http://127.0.0.1:{}", port)) {
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (kStarted == CURLE_OK) curl_.reset(curl_easy_init(), curl_easy_cleanup);
  if (!curl_) throw std::runtime_error("libcurl could not start");
}

GameServer Sidecar::game_server() {
  boost::system::error_code error;
  const json::value server = json::parse(call("GET", "/gameserver", ""), error);
  if (error || !member(server, "/status").is_object()) throw SidecarError("GET /gameserver: that is no GameServer");

  // In a JSON pointer, ~1 is a slash.
  GameServer read{.location = location_of(server),
                  .state = text_of(member(server, "/status/state")),
                  .last_allocated = text_of(member(server, "/object_meta/annotations/agones.dev~1last-allocated")),
                  .retire = text_of(member(server, "/object_meta/labels/fray~1retire")) == "true"};
  if (const json::value& players = member(server, "/status/counters/players"); players.is_object()) {
    read.players = Counter{integer_of(member(players, "/count")), integer_of(member(players, "/capacity"))};
  }
  return read;
}

void Sidecar::post(const std::string& path) {
  call("POST", path, "{}");
}

void Sidecar::set_players(Counter players) {
  const std::string body = fmt::format(R"({{"count":"{}","capacity":"{}"}})", players.count, players.capacity);
  try {
    call("PATCH", "/v1beta1/counters/players", body);
  } catch (const SidecarError& error) {
    // Counters are leaving beta, and then have this path.
    if (error.status != 404 && error.status != 501) throw;
    call("PATCH", "/counters/players", body);
  }
}

std::string Sidecar::call(const char* method, const std::string& path, const std::string& body) {
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers{
      curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all};
  std::string answer;

  CURL* curl = curl_.get();
  curl_easy_reset(curl);
  curl_easy_setopt(curl, CURLOPT_URL, (origin_ + path).c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
  if (!body.empty()) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, kCallTimeMs);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, gather);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer);

  if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK) {
    throw SidecarError(fmt::format("{} {}{}: {}", method, origin_, path, curl_easy_strerror(result)));
  }
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status == 200) return answer;
  throw SidecarError(fmt::format("{} {}: status {}: {}", method, path, status, answer.substr(0, kLongestQuote)),
                     status);
}

}  // namespace fray::agones
