// The C++ SDK, fed a shard's frames and assets while a game plays on it. Nothing may be thrown.
#include <fray/proto/encoding.hpp>
#include <fray/proto/wire.pb.h>
#include <fray/replication/assets.hpp>

#include "rehearsal.hpp"
#include "stage.hpp"

namespace fray::fuzz {
namespace {

bool play_cues(std::string_view input, std::shared_ptr<client::AssetCache> cache) {
  Actor actor{std::move(cache)};
  for (const Field& cue : read_fields(input).value_or(Fields{})) actor.follow(cue);
  return actor.arrivals() > 0;
}

Inputs cue_seeds(bool cold) {
  Inputs seeds;
  for (const Rehearsal& rehearsal : rehearsals(cold)) seeds.push_back(write_fields(rehearsal.cues));
  return seeds;
}

/// The input's first field is the catalog, and the rest are cues. It is served under its own hash, since the client
/// would read no other.
bool feed_catalog(std::string_view input) {
  const Fields fields = read_fields(input).value_or(Fields{});
  if (fields.empty()) return false;

  const std::string& catalog = fields.front().bytes;
  const std::uint64_t hash = proto::content_hash(catalog);
  const auto cache = warm_cache();
  cache->catalogs.clear();

  Actor actor{cache};
  for (const Field& cue : std::span{fields}.subspan(1)) {
    wire::ServerFrame frame;
    if (!proto::parse(cue.bytes, frame) || !frame.has_welcome()) {
      actor.follow(cue);
      continue;
    }

    frame.mutable_welcome()->mutable_catalog()->set_hash(hash);
    frame.mutable_welcome()->mutable_catalog()->set_size(catalog.size());
    frame.mutable_chunk()->set_hash(hash);
    frame.mutable_chunk()->set_data(catalog);
    actor.follow(bytes_field(Actor::receives, frame.SerializeAsString()));
  }
  return actor.arrivals() > 0;
}

Inputs catalog_seeds() {
  const Assets assets{staged_game()};
  Inputs seeds = cue_seeds(false);
  for (std::string& seed : seeds) seed.insert(0, write_fields({bytes_field(1, *assets.find(assets.catalog_hash()))}));
  return seeds;
}

const Target kClient{"client",
                     {{"login", Form::fields,
                       [](std::string_view input) { return play_cues(input, std::make_shared<client::AssetCache>()); },
                       [] { return cue_seeds(true); }},
                      {"play", Form::fields, [](std::string_view input) { return play_cues(input, warm_cache()); },
                       [] { return cue_seeds(false); }},
                      {"catalog", Form::fields, feed_catalog, catalog_seeds}}};

}  // namespace
}  // namespace fray::fuzz
