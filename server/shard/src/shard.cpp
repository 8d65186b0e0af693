#include <charconv>
#include <thread>

#include <fray/shard/shard.hpp>

#include "combat_file.hpp"
#include "incident_log.hpp"
#include "metrics.hpp"
#include "pages.hpp"
#include "spectator.hpp"

namespace fray {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// How long a shutdown waits for clients to take their goodbyes.
constexpr Millis kFarewell{500};

Date today() {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now());
}

/// Another site's page can make a browser reach loopback, but not make it send loopback's name as the Host.
bool names_loopback(const std::string& host_header) {
  // An address with no host would stand for loopback.
  if (host_header.empty() || host_header.starts_with(':')) return false;

  try {
    const bool has_port = host_header.find(':') != std::string::npos && !host_header.ends_with(']');
    return net::Address::parse(has_port ? host_header : host_header + ":80").loopback();
  } catch (const std::invalid_argument&) {
    return false;
  }
}

net::HttpResponse serve_asset(const Assets& assets, std::string_view hex) {
  std::uint64_t hash = 0;
  const bool whole = std::from_chars(hex.data(), hex.data() + hex.size(), hash, 16).ptr == hex.data() + hex.size();

  const std::string* asset = whole ? assets.find(hash) : nullptr;
  if (asset == nullptr) return {.status = 404, .body = "no such asset\n"};
  return {.content_type = "application/x-protobuf", .body = *asset};
}

}  // namespace

class Shard::State final : private net::Handler, private Host::Handler {
 public:
  State(const Game& game, const Settings& settings)
      : public_page_(settings.public_page),
        store_(settings.data ? std::make_unique<StoreQueue>(open_rocks_store(*settings.data)) : nullptr),
        metrics_(game),
        combat_file_(settings.combat_log),
        spectator_(game),
        pages_(settings.pages),
        host_(game, *this, {settings.seed, store_.get(), settings.save_every}, today()),
        listen_(network_.listen_tcp(settings.listen, *this)),
        http_(network_.listen_http(settings.http, [this](const auto& request) { return route(request); }, *this)) {}

  void tick() {
    std::this_thread::sleep_until(began_ + host_.next_step().time_since_epoch());
    const auto woke = SteadyClock::now();

    network_.poll();
    host_.step(now(), today());

    metrics_.count_tick(SteadyClock::now() - woke);
    log_.watch(store_status());
  }

  void shut_down() {
    network_.stop_listening();
    network_.poll();
    shutting_down_ = true;
    host_.shut_down(now(), today());

    for (const Time deadline = now() + kFarewell; connections_ > 0 && now() < deadline;) {
      std::this_thread::sleep_for(Millis{5});
      network_.poll();
    }
    if (store_) store_->flush();
  }

 private:
  friend Shard;

  Time now() const { return Time{std::chrono::floor<Millis>(SteadyClock::now() - began_)}; }
  StoreStatus store_status() const { return store_ ? store_->status() : StoreStatus{}; }

  net::HttpResponse route(const net::HttpRequest& request) {
    const std::string_view path = request.path;
    if (path == "/healthz") return {.body = "ok\n"};
    if (path == "/readyz") {
      if (store_status().error.empty()) return {.body = "ready\n"};
      return {.status = 503, .body = "the store cannot save\n"};
    }
    if (path == "/metrics") {
      return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
              .body = metrics_.render(host_, store_status())};
    }
    if (path.starts_with("/assets/")) return serve_asset(host_.assets(), path.substr(path.find('/', 1) + 1));
    if (!path.starts_with("/api/")) return pages_.answer(request.path);

    if (public_page_ || (http_.loopback() && names_loopback(request.host))) {
      return spectator_.answer(host_, request, metrics_.tick_seconds());
    }
    return {.status = 403, .body = "this shard shows its scenes only on loopback; --public-page shows them to all\n"};
  }

  static PeerId peer(net::ConnectionId connection) { return static_cast<PeerId>(connection); }
  static net::ConnectionId connection(PeerId peer) { return static_cast<net::ConnectionId>(peer); }

  void opened(net::ConnectionId connection) override {
    ++connections_;
    if (!shutting_down_) host_.opened(peer(connection));
  }
  void received(net::ConnectionId connection, std::string_view frame) override {
    host_.received(peer(connection), frame);
  }
  void violated(net::ConnectionId connection, std::string_view reason) override {
    host_.violated(peer(connection), reason);
  }
  void closed(net::ConnectionId connection, std::string_view /*reason*/) override {
    --connections_;
    host_.closed(peer(connection));
  }

  void send(PeerId peer, std::string_view frame) override {
    metrics_.count_frame(frame.size());
    network_.send(connection(peer), frame);
  }
  void dismiss(PeerId peer, std::string_view reason) override {
    metrics_.count_dismissal();
    if (!shutting_down_) log_.dismissed(reason);
    network_.close(connection(peer));
  }
  void stepped(std::size_t scene, const Events& events) override {
    metrics_.count_step(scene, events);
    log_.stepped(host_, scene, events);
    combat_file_.stepped(host_, scene, events);
    spectator_.note(scene, host_.scene(scene).world().now(), events);
  }

  bool public_page_;
  std::unique_ptr<StoreQueue> store_;
  Metrics metrics_;
  IncidentLog log_;
  CombatFile combat_file_;
  Spectator spectator_;
  Pages pages_;
  SteadyClock::time_point began_ = SteadyClock::now();
  Host host_;
  net::Network network_;
  net::Address listen_;
  net::Address http_;
  std::size_t connections_ = 0;
  bool shutting_down_ = false;
};

Shard::Shard(const Game& game, const Settings& settings) : state_(std::make_unique<State>(game, settings)) {}

Shard::~Shard() = default;

net::Address Shard::listen_address() const {
  return state_->listen_;
}

net::Address Shard::http_address() const {
  return state_->http_;
}

Host& Shard::host() {
  return state_->host_;
}

void Shard::tick() {
  state_->tick();
}

void Shard::shut_down() {
  state_->shut_down();
}

}  // namespace fray
