// What a shard reads back or is shown: characters, GameState, recordings and tickets. And a link's traces.
#include <openssl/evp.h>
#include <zstd.h>

#include <fray/link/trace.hpp>
#include <fray/recording/recording.hpp>
#include <fray/ticket/ticket.hpp>

#include "../../server/recording/src/content.hpp"
#include "stage.hpp"
#include "support/memory_store.hpp"

namespace fray::fuzz {
namespace {

// ---- Characters ----

/// Logs in, stays a while, and logs out. Returns whether it was let in.
bool visit(Stage& stage, const std::function<void(client::Client&)>& play = {}) {
  client::Client client{{.character = "saved", .archetype = "adept"}, warm_cache()};
  const auto speak = [&] {
    if (const auto frame = client.take_frame(); !frame.empty()) stage.act(bytes_field(Stage::first_sends, frame));
  };
  const auto listen = [&] {
    for (const std::string& frame : stage.take_frames(0)) client.receive(frame, stage.now());
    require(!client.close_reason().starts_with("bad frame"), "a character's client can read what it is sent");
  };

  for (; client.status() == client::Status::connecting; listen()) {
    speak();
    stage.await_frame(0);
  }
  if (client.status() != client::Status::playing) return false;

  if (play) play(client);
  speak();
  stage.act(number_field(Stage::ticks, 2));
  stage.act(number_field(Stage::seconds, 1));
  listen();

  client.close("it has done");
  speak();
  stage.act(number_field(Stage::ticks, 1));
  stage.take_frames(0);
  return true;
}

bool feed_character(std::string_view bytes) {
  testing::Disk disk;
  disk.write("saved", std::string{bytes});
  StoreQueue store{disk.open()};
  Stage stage{&store};
  if (!visit(stage)) return false;

  require(visit(stage), "a character that has been saved can be loaded");
  return true;
}

Inputs character_seeds() {
  Inputs seeds;
  for (const char* skill : {"potion", "elixir", "fireball", "shout"}) {
    testing::Disk disk;
    StoreQueue store{disk.open()};
    Stage stage{&store};
    visit(stage, [&](client::Client& client) {
      client.send("note", Value::Map{{"text", skill}, {"extra", Value::List{1, 2.5, true}}});
      client.cast({.skill = staged_game().skill(skill)});
    });
    store.flush();
    seeds.push_back(disk.records().at("saved"));
  }

  seeds.push_back(contents("tests/session/format_1.character"));
  return seeds;
}

// ---- GameState ----

std::unique_ptr<lua::Runtime> staged_scripts() {
  return lua::load(staged_game().scripts, *staged_game().rules, staged_game().script_budget);
}

bool feed_game_state(std::string_view bytes) {
  static const auto scripts = staged_scripts();
  const std::string before = scripts->save_state().bytes;
  if (!unless<std::runtime_error>([&] { scripts->restore_state(bytes); })) {
    require(scripts->save_state().bytes == before, "a damaged GameState changes nothing");
    return false;
  }

  const std::string saved = scripts->save_state().bytes;
  scripts->restore_state(saved);
  require(scripts->save_state().bytes == saved, "equal states give equal bytes");
  return true;
}

// ---- Recordings. What they hold is trusted to make sense, so it is read here, and not played. ----

recording::Recording short_fight() {
  Scene scene{staged_game(), {}};
  const EntityId adept = scene.spawn_player(staged_game().archetype("adept"));
  const EntityId wolf = scene.spawn("wolf", {12, 0, 10});
  for (const char* skill : {"jab", "spark", "immolate", "fireball"}) {
    scene.submit(adept, Cast{.skill = staged_game().skill(skill), .target = wolf});
    scene.step();
  }

  const recording::Recorder recorder{staged_game(), scene, {}};
  scene.step();
  return recorder.recording();
}

constexpr std::string_view kRecordingMark = "FRAYREC\1";

/// The input is what the file holds once it is unpacked, since a checksum would stop any change to the file itself.
bool feed_recording(std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  const auto file = lay_out("fight.rec", std::string{kRecordingMark} + packed);

  recording::Recording loaded;
  if (!unless<std::runtime_error>([&] { loaded = recording::load(file); })) return false;
  return recording::mismatches(loaded, staged_game()).empty();
}

Inputs recording_seeds() {
  const auto file = lay_out("fight.rec", "");
  recording::save(short_fight(), file);

  const std::string packed = contents(file).substr(kRecordingMark.size());
  std::string bytes(ZSTD_getFrameContentSize(packed.data(), packed.size()), '\0');
  ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());
  return {bytes};
}

bool feed_checkpoint(std::string_view bytes) {
  return unless<std::invalid_argument>([&] { const Scene scene{staged_game(), {.checkpoint = bytes}}; });
}

bool feed_edition(std::string_view bytes) {
  return unless<std::invalid_argument>([&] { recording::decode_edition(bytes, staged_game()); });
}

// ---- Tickets ----

constexpr ticket::Date kToday{std::chrono::seconds{1'800'000'000}};

const ticket::Key& secret() {
  static const ticket::Key key{"a-secret-of-more-than-thirty-two-bytes", "the fuzzer"};
  return key;
}

bool feed_ticket(std::string_view text) {
  static const std::vector<ticket::Key> keys = [] {
    std::vector<ticket::Key> all{secret()};
    for (const std::string name : {"ES256", "EdDSA", "RS256"}) {
      all.emplace_back(contents("tests/ticket/signed/" + name + ".pem"), name);
    }
    return all;
  }();

  ticket::Collector collector{keys, "fray", kToday};
  const auto taken = [&] { return unless<ticket::Refusal>([&] { collector.take(text, kToday); }); };
  if (!taken()) return false;

  require(!taken(), "a ticket is good only once");
  return true;
}

std::string base64url(std::string_view bytes) {
  std::string text(2 * bytes.size() + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

/// The input is a line of header and then the claims, which are signed here so that they are read.
bool feed_claims(std::string_view text) {
  const std::string_view header = text.substr(0, text.find('\n'));
  const std::string message = base64url(header) + '.' + base64url(text.substr(header.size()));
  const std::string signature = base64url(secret().sign(message));
  return feed_ticket(message + '.' + signature);
}

Inputs claim_seeds() {
  return {R"({"alg": "HS256", "typ": "JWT"}
{"sub": "ann", "aud": ["x", "fray"], "iat": 1800000000, "nbf": 1800000001.5, "exp": 1800000060, "jti": "1", "scene": "a"})"};
}

bool feed_trace(std::string_view text) {
  return unless<std::runtime_error>([&] {
    const link::Trace trace{text, "trace"};
    require(trace.next(Millis{1'000'000}) >= Millis{1'000'000}, "a trace delivers nothing early");
  });
}

const Target kSaves{
    "saves",
    {{"character", Form::fields, feed_character, character_seeds},
     {"game_state", Form::bytes, feed_game_state, [] { return Inputs{staged_scripts()->save_state().bytes}; }},
     {"recording", Form::fields, feed_recording, recording_seeds},
     {"checkpoint", Form::bytes, feed_checkpoint, [] { return Inputs{short_fight().checkpoint}; }},
     {"edition", Form::bytes, feed_edition, [] { return Inputs{recording::encode_edition(staged_game())}; }},
     {"ticket", Form::text, feed_ticket, [] { return Inputs{ticket::issue(secret(), {"ann"}, kToday)}; }},
     {"claims", Form::text, feed_claims, claim_seeds},
     {"trace", Form::text, feed_trace, [] { return Inputs{"1\n1\n20\r\n35\n"}; }}}};

}  // namespace
}  // namespace fray::fuzz
