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

void Login::check(const wire::ClientFrame& frame, std::size_t bytes, Time now) {
  allowance_.spend(frame, bytes, now, limits_);

  if (!frame.has_hello() && stage_ == Stage::opened) throw bad_frame("a first frame with no hello");
  if (frame.commands_size() > 0) throw bad_frame("a command before joining");
  if (frame.actions_size() > 0) throw bad_frame("an action asked for before joining");
  // Refused before the hello takes the character from another session.
  if (frame.has_hello() && (frame.has_fetch() || frame.join())) throw bad_frame("a fetch or join along with the hello");
}

void Login::greet(const wire::Hello& hello) {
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
  stage_ = hello.onward_ticket().empty() ? Stage::greeted : Stage::following;
  deadline_.reset();
}

void Login::vetted(const Host::Claimant& claimant) {
  const std::string& scene = claimant.scene;
  // Found out now, so that a login that is bound to fail does not log the character out elsewhere.
  try {
    const SceneDefinition& named = game_.scene(scene);
    if (named.instanced) throw bad_login("the scene \"" + scene + "\" is instanced, and is entered only by travel");
    hello_.set_scene(scene.empty() ? scene : named.key);
  } catch (const std::invalid_argument& unknown_name) {
    throw bad_login(unknown_name.what());
  }
  hello_.set_archetype(claimant.archetype);
  ticket_ = claimant.ticket;
}

void Login::require_unused_ticket(const Character& owner) const {
  if (ticket_ && owner.has_used(*ticket_)) throw Dismissal(wire::Goodbye::REASON_TICKET, "the ticket has been used");
}

void Login::use_ticket(Character& owner, Date date) const {
  if (ticket_) owner.use(*ticket_, date);
}

void Login::admitted(const Admission& admission) {
  if (admission.refusal) {
    throw Dismissal(wire::Goodbye::REASON_REFUSED,
                    admission.refusal->empty() ? "the game refused the login" : *admission.refusal);
  }
  pass_ = admission.pass;
  stage_ = Stage::admitted;
}

std::string_view Login::found_in(const Room& room) {
  stage_ = Stage::welcomed;
  room_ = room.number();
  return assets_.welcome(room.definition());
}

std::string_view Login::bound_for(const Room& room, Entrant entrant) {
  entrant_ = std::move(entrant);
  return found_in(room);
}

void Login::leave(wire::Onward onward, std::uint64_t release) {
  stage_ = Stage::leaving;
  onward_ = std::move(onward);
  release_ = release;
}

void Login::leave_once_free(const StoreQueue& store) const {
  // Any sooner, the other shard would find the character held here, and send the client back.
  if (store.fate(release_) != StoreQueue::Fate::waiting) throw Dismissal(onward_);
}

Dismissal Login::failed(const ScriptError& error) const {
  const std::string place = error.file.empty() ? "" : error.file + ':' + std::to_string(error.line) + ": ";
  return unloadable("the game could not bring it in", place + error.message);
}

Login::Entrant Login::read(const Loaded& loaded) {
  if (loaded.in_use) throw unloadable("another shard has it");
  if (!loaded.error.empty()) throw unloadable("the store failed", loaded.error);

  try {
    Character found{character(), loaded};
    require_unused_ticket(found);
    const ArchetypeId archetype = pick_archetype(found);
    return {std::move(found), archetype, std::move(pass_)};
  } catch (const StoreError& error) {
    throw unloadable(error.what());
  } catch (const std::invalid_argument& unknown_name) {
    throw bad_login(unknown_name.what());
  }
}

Dismissal Login::unloadable(const std::string& why, const std::string& detail) const {
  return {wire::Goodbye::REASON_STORE, "character \"" + character() + "\" cannot be loaded: " + why, detail};
}

Dismissal Login::timed_out() const {
  const auto within = [](Millis time) {
    return " within " + std::to_string(std::chrono::ceil<std::chrono::seconds>(time).count()) + " s";
  };

  if (stage_ == Stage::opened) return {wire::Goodbye::REASON_TIMEOUT, "no hello" + within(limits_.hello_time)};
  if (stage_ == Stage::greeted) return {wire::Goodbye::REASON_TIMEOUT, "not admitted" + within(limits_.join_time)};
  if (stage_ == Stage::welcomed) return {wire::Goodbye::REASON_TIMEOUT, "no join" + within(limits_.join_time)};
  return unloadable("the store did not answer" + within(limits_.join_time));
}

ArchetypeId Login::pick_archetype(const Character& character) const {
  const auto& archetypes = game_.rules->archetypes;
  if (!character.archetype().empty()) {
    if (const auto saved = character.archetype_in(*game_.rules)) return *saved;
    throw StoreError("the game no longer has its archetype \"" + character.archetype() + "\" for players");
  }
  if (hello_.archetype().empty()) {
    return static_cast<ArchetypeId>(std::ranges::find_if(archetypes, &Archetype::player) - archetypes.begin());
  }

  const ArchetypeId wanted = game_.archetype(hello_.archetype());
  if (!archetypes[wanted].player) throw bad_login("archetype \"" + hello_.archetype() + "\" is not for players");
  return wanted;
}

void Login::fetch(const wire::Fetch& fetch) {
  if (stage_ != Stage::welcomed) throw bad_frame("a fetch before the welcome");

  const std::string* asset = assets_.find(fetch.hash());
  if (asset == nullptr) throw bad_frame("a fetch of an asset that this shard does not have");
  if (fetch.offset() >= asset->size()) throw bad_frame("a fetch from past the end of its asset");
  fetch_ = fetch;
}

std::optional<Login::Entrant> Login::join() {
  if (stage_ != Stage::welcomed) throw bad_frame("a join before the welcome");
  return std::move(entrant_);
}

std::string Login::step(Time now) {
  if (!deadline_) deadline_ = now + (stage_ == Stage::opened ? limits_.hello_time : limits_.join_time);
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
