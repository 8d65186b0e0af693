#include "stage.hpp"

#include <thread>

#include <fray/proto/encoding.hpp>
#include <fray/proto/wire.pb.h>

#include "support/small_game.hpp"

namespace fray::fuzz {
namespace {

constexpr PeerId kBystander{0};
constexpr const char* kBystanderName = "bystander";
constexpr Millis kTick{50};

const std::shared_ptr<client::AssetCache>& bystanders_cache() {
  static const auto cache = std::make_shared<client::AssetCache>();
  return cache;
}

}  // namespace

const Game& staged_game() {
  static const Game game = testing::rich_game("", files_in("tests/fuzz/game"));
  return game;
}

std::shared_ptr<client::AssetCache> warm_cache() {
  if (bystanders_cache()->catalogs.empty()) const Stage fetching;
  return std::make_shared<client::AssetCache>(*bystanders_cache());
}

Stage::Stage(StoreQueue* store)
    : bystander_({.character = kBystanderName}, bystanders_cache()),
      host_(staged_game(), *this, {.store = store, .grace = Millis{30'000}}, Date{}) {
  host_.opened(kBystander);
  while (bystander_.status() != client::Status::playing) {
    step_until([this, before = bystanders_frames_] { return bystanders_frames_ > before; });
  }

  // Whether or not it had assets to fetch, the peers begin at one time.
  step(Millis{1000} - now_);
}

void Stage::await_frame(std::size_t peer) {
  step_until([&] { return !peers_.at(peer).frames.empty(); });
}

void Stage::step_until(const std::function<bool()>& done) {
  for (step(2 * kTick); !done(); step({})) std::this_thread::sleep_for(std::chrono::microseconds{200});
}

void Stage::act(const Field& action) {
  if (action.number == first_sends || action.number == second_sends) {
    receive(peers_.at(action.number - first_sends), action.bytes);
  } else if (action.number == ticks) {
    for (std::uint64_t tick = 0; tick < action.value % 8; ++tick) step(kTick);
  } else if (action.number == seconds) {
    step(std::chrono::seconds{action.value % 40});
  } else if (action.number == closes) {
    if (const auto connection = std::exchange(peers_.at(action.value % 2).connection, {})) host_.closed(*connection);
  }
}

void Stage::receive(Peer& peer, std::string frame) {
  if (!peer.connection) {
    peer.connection = PeerId{++connections_};
    host_.opened(*peer.connection);
  }

  // Tokens and tickets differ in each run, so no input could hold a good one.
  if (wire::ClientFrame parsed; proto::parse(frame, parsed) && parsed.has_hello()) {
    wire::Hello& hello = *parsed.mutable_hello();
    if (!hello.resume().token().empty()) hello.mutable_resume()->set_token(peer.token);
    if (!hello.onward_ticket().empty()) hello.set_onward_ticket(peer.ticket);
    frame = parsed.SerializeAsString();
  }
  host_.received(*peer.connection, frame);
}

void Stage::step(Millis time) {
  for (auto frame = bystander_.take_frame(); !frame.empty(); frame = bystander_.take_frame()) {
    host_.received(kBystander, frame);
  }
  now_ += time;
  host_.step(Time{now_}, Date{now_});

  bystander_.update(now_);
  require(bystander_.status() != client::Status::closed,
          "the bystander can read all that it is sent: " + std::string{bystander_.close_reason()});
}

Stage::Peer* Stage::peer_on(PeerId connection) {
  auto* const found = std::ranges::find(peers_, connection, &Peer::connection);
  return found != peers_.end() ? &*found : nullptr;
}

void Stage::send(PeerId connection, std::string_view frame) {
  if (connection == kBystander) {
    ++bystanders_frames_;
    return bystander_.receive(frame, now_);
  }

  Peer* peer = peer_on(connection);
  require(peer != nullptr, "frames go only to open connections");
  wire::ServerFrame parsed;
  require(proto::parse(frame, parsed), "a Host's frames are well formed");

  joined_ = joined_ || parsed.has_self();
  if (parsed.has_session()) peer->token = parsed.session().token();
  if (parsed.goodbye().has_onward()) peer->ticket = parsed.goodbye().onward().ticket();
  peer->frames.emplace_back(frame);
}

void Stage::dismiss(PeerId connection, std::string_view reason) {
  require(connection != kBystander, "no peer can end another's session: " + std::string{reason});
  if (Peer* peer = peer_on(connection)) peer->connection.reset();
}

/// As tickets would.
std::optional<std::string> Stage::vet(Host::Claimant& claimant) {
  if (claimant.character == kBystanderName && connections_ > 0) return "that is somebody else's character";
  return std::nullopt;
}

}  // namespace fray::fuzz
