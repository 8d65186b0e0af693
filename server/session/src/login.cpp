#include "login.hpp"

#include <algorithm>
#include <utility>

#include <fray/proto/encoding.hpp>
#include <fray/proto/packing.hpp>

namespace fray {
namespace {

constexpr std::size_t kMaxName = 128;
constexpr std::size_t kMaxCredential = 8192;
constexpr std::size_t kChunkSize = std::size_t{128} * 1024;

Dismissal bad_frame(const std::string& message) {
  return {wire::Goodbye::REASON_BAD_FRAME, message};
}

Dismissal bad_login(const std::string& message) {
  return {wire::Goodbye::REASON_BAD_LOGIN, message};
}

void check_name(const std::string& field, const std::string& name) {
  if (name.size() > kMaxName) throw bad_login(field + " is longer than " + std::to_string(kMaxName) + " bytes");
  if (std::ranges::any_of(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; })) {
    throw bad_login(field + " holds a control character");
  }
}

}  // namespace

void Login::hello(const wire::Hello& hello) {
  if (stage_ != Stage::opened) throw bad_frame("a second hello");

  if (std::ranges::count(hello.versions(), proto::kVersion) == 0) {
    throw Dismissal(wire::Goodbye::REASON_VERSION,
                    "this shard speaks protocol version " + std::to_string(proto::kVersion));
  }
  if (std::ranges::count(hello.codecs(), wire::CODEC_PACKED_16) == 0) {
    throw Dismissal(wire::Goodbye::REASON_VERSION, "this shard needs the movement codec CODEC_PACKED_16");
  }

  if (game_.refuse_out_of_date && hello.has_animations() && hello.animations() != game_.animations->hash) {
    throw Dismissal(wire::Goodbye::REASON_OUT_OF_DATE, "the client's animations are out of date: the game's are " +
                                                           anim::hash_text(game_.animations->hash));
  }

  if (hello.character().empty()) throw bad_login("hello.character is empty");
  check_name("hello.character", hello.character());
  check_name("hello.archetype", hello.archetype());
  check_name("hello.scene", hello.scene());
  if (hello.credential().size() > kMaxCredential) throw bad_login("hello.credential is longer than 8192 bytes");

  hello_ = hello;
  hello_.clear_credential();
  stage_ = Stage::greeted;
  deadline_.reset();
}

void Login::redirect(const std::string& scene, const std::string& archetype) {
  // Found out now, so that a login that is bound to fail does not log the character out elsewhere.
  try {
    game_.scene(scene);
  } catch (const std::invalid_argument& unknown_name) {
    throw bad_login(unknown_name.what());
  }

  hello_.set_scene(scene);
  hello_.set_archetype(archetype);
}

std::optional<std::size_t> Login::wanted_scene() const {
  if (hello_.scene().empty()) return std::nullopt;
  return &game_.scene(hello_.scene()) - game_.scenes.data();
}

void Login::admitted(const Admission& admission) {
  if (admission.refusal) {
    throw Dismissal(wire::Goodbye::REASON_REFUSED,
                    admission.refusal->empty() ? "the game refused the login" : *admission.refusal);
  }
  pass_ = admission.pass;
  stage_ = Stage::admitted;
}

std::string_view Login::found_in(std::size_t scene) {
  stage_ = Stage::welcomed;
  return assets_.welcome(game_.scenes[scene]);
}

Dismissal Login::failed(const ScriptError& error) const {
  const std::string place = error.file.empty() ? "" : error.file + ':' + std::to_string(error.line) + ": ";
  return unloadable("the game could not bring it in", place + error.message);
}

std::string_view Login::loaded(const Loaded& loaded) {
  if (loaded.in_use) throw unloadable("another shard has it");
  if (!loaded.error.empty()) throw unloadable("the store failed", loaded.error);

  try {
    Character found{character(), loaded};
    const ArchetypeId archetype = pick_archetype(found);
    const std::size_t scene = pick_scene(found);
    ticket_.emplace(Ticket{std::move(found), archetype, scene, std::move(pass_)});
  } catch (const StoreError& error) {
    throw unloadable(error.what());
  } catch (const std::invalid_argument& unknown_name) {
    throw bad_login(unknown_name.what());
  }

  return found_in(ticket_->scene);
}

Dismissal Login::unloadable(const std::string& why, const std::string& detail) const {
  return {wire::Goodbye::REASON_STORE, "character \"" + character() + "\" cannot be loaded: " + why, detail};
}

Dismissal Login::timed_out() const {
  const auto within = [](Millis time) {
    return " within " + std::to_string(std::chrono::ceil<std::chrono::seconds>(time).count()) + " s";
  };

  if (stage_ == Stage::opened) return {wire::Goodbye::REASON_TIMEOUT, "no hello" + within(limits_.hello)};
  if (stage_ == Stage::greeted) return {wire::Goodbye::REASON_TIMEOUT, "not admitted" + within(limits_.join)};
  if (stage_ == Stage::welcomed) return {wire::Goodbye::REASON_TIMEOUT, "no join" + within(limits_.join)};
  return unloadable("the store did not answer" + within(limits_.join));
}

ArchetypeId Login::pick_archetype(const Character& character) const {
  const auto& archetypes = game_.rules->archetypes;
  if (!character.archetype().empty()) {
    const auto saved = archetypes.find(character.archetype());
    if (saved && archetypes[*saved].player) return *saved;
    throw StoreError("the game no longer has its archetype \"" + character.archetype() + "\" for players");
  }
  if (hello_.archetype().empty()) {
    return static_cast<ArchetypeId>(std::ranges::find_if(archetypes, &Archetype::player) - archetypes.begin());
  }

  const ArchetypeId wanted = game_.archetype(hello_.archetype());
  if (!archetypes[wanted].player) throw bad_login("archetype \"" + hello_.archetype() + "\" is not for players");
  return wanted;
}

std::size_t Login::pick_scene(const Character& character) const {
  if (const auto wanted = wanted_scene()) return *wanted;

  const auto saved = std::ranges::find_if(game_.scenes, [&](const SceneDefinition& scene) {
    return scene.key == character.scene() || std::ranges::count(scene.formerly, character.scene()) > 0;
  });
  return saved == game_.scenes.end() ? 0 : saved - game_.scenes.begin();
}

void Login::fetch(const wire::Fetch& fetch) {
  if (stage_ != Stage::welcomed) throw bad_frame("a fetch before the welcome");

  const std::string* asset = assets_.find(fetch.hash());
  if (asset == nullptr) throw bad_frame("a fetch of an asset that this shard does not have");
  if (fetch.offset() >= asset->size()) throw bad_frame("a fetch from past the end of its asset");
  fetch_ = fetch;
}

std::optional<Login::Ticket> Login::join() {
  if (stage_ != Stage::welcomed) throw bad_frame("a join before the welcome");
  return std::move(ticket_);
}

std::string Login::step(Time now) {
  if (!deadline_) deadline_ = now + (stage_ == Stage::opened ? limits_.hello : limits_.join);
  if (now > *deadline_) throw timed_out();
  if (!fetch_) return {};

  wire::ServerFrame frame;
  wire::Chunk& chunk = *frame.mutable_chunk();
  chunk.set_hash(fetch_->hash());
  chunk.set_offset(fetch_->offset());
  chunk.set_data(assets_.find(fetch_->hash())->substr(fetch_->offset(), kChunkSize));
  fetch_.reset();
  return frame.SerializeAsString();
}

}  // namespace fray
