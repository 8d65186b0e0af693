// Who has been suspected and why, and which scripts have failed. Both are kept though nobody looks, since an operator
// comes afterwards, and both are bounded, since clients and scripts can cause them at will.
#pragma once

#include <map>
#include <tuple>

#include "admin/request.hpp"

namespace fray::admin {

class Incidents {
 public:
  /// Each `now` is the shard's time.
  void stepped(const Host& host, std::size_t scene, const Events& events, Time now);

  /// The highest score first.
  json::array suspects(const Host& host, Time now) const;
  /// Counts by reason.
  json::object offences(std::string_view character) const;
  /// Of every scene that has had the key, the latest first.
  json::array script_errors(std::string_view key) const;

 private:
  struct Suspect {
    double score_at(Time now) const;

    /// Where it last offended, which may have ended since.
    std::size_t scene = 0;
    std::string key;
    std::string instance;
    EntityId entity;
    /// As of its latest offence.
    double score = 0;
    Time latest;
    std::map<Refusal, std::uint64_t> offences;
  };

  /// The scene's key, and the file, line and cause.
  using Place = std::tuple<std::string, std::string, int, std::string>;
  struct Failure {
    std::string message;
    std::uint64_t count = 0;
    Time latest;
  };

  Suspect& suspect(std::string_view character, Time now);
  Failure& failure(Place place);

  std::map<std::string, Suspect, std::less<>> suspects_;
  std::map<Place, Failure> failures_;
};

}  // namespace fray::admin
