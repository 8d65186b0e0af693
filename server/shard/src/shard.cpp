#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include <spdlog/spdlog.h>

#include <fray/combat/names.hpp>
#include <fray/shard/shard.hpp>

#include "advertising.hpp"
#include "combat_file.hpp"
#include "gate.hpp"
#include "overload.hpp"
#include "recordings.hpp"
#include "routes.hpp"
#include "service_routes.hpp"
#include "web_service.hpp"

namespace fray {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// TLS handshakes that a tick has put off are made before the next, while there is this much time to spare.
constexpr Millis kSparePoll{10};
/// How long a shutdown waits for clients to take their goodbyes.
constexpr Millis kFarewell{500};
/// And for the calls that are on their way to a URL.
constexpr Millis kLastCalls{3000};
/// And for a store whose writes fail.
constexpr Millis kLastSaves{20'000};

Date today() {
  return std::chrono::floor<Millis>(std::chrono::system_clock::now());
}

std::chrono::nanoseconds stopwatch() {
  return SteadyClock::now().time_since_epoch();
}

Host::Settings host_settings(const Shard::Settings& settings, StoreQueue* store) {
  return {.seed = settings.seed,
          .store = store,
          .save_every = settings.save_every,
          .grace = settings.grace,
          .idle_time = settings.idle_time,
          .limits = settings.limits,
          .scenes = settings.scenes,
          .threads = settings.threads,
          .stopwatch = stopwatch};
}

}  // namespace

class Shard::State final : private net::Handler, private Host::Handler {
 public:
  State(const Game& game, const Settings& settings)
      : gate_(settings, today()),
        store_(settings.data ? std::make_unique<StoreQueue>(open_store(*settings.data, settings.lease)) : nullptr),
        metrics_(game, settings.scenes, times_, overload_),
        combat_file_(settings.combat_log),
        exchange_(game.rules),
        host_(game, *this, host_settings(settings, store_.get()), today()),
        reloader_(host_, settings.load, settings.watch),
        admin_(settings.admin_token
                   ? std::make_unique<admin::Admin>(
                         admin::Admin::Subjects{host_, reloader_, times_, overload_, log_, store_ != nullptr},
                         *settings.admin_token)
                   : nullptr),
        routes_{host_,
                exchange_,
                metrics_,
                admin_.get(),
                settings.inspectable,
                [this] { return store_status(); },
                Pages{settings.pages}},
        network_(within_descriptors(settings.network)) {
    listen(settings);
    if (settings.recordings) recordings_.emplace(host_, *settings.recordings, settings.record_for);
  }

  void tick() {
    const auto due = began_ + host_.next_step().time_since_epoch();
    while (handshakes_wait_ && SteadyClock::now() + kSparePoll < due) handshakes_wait_ = network_.poll();
    std::this_thread::sleep_until(due);
    times_.begin_tick();

    handshakes_wait_ = network_.poll();
    deliver();
    times_.begin(TickTimes::Phase::admin);
    if (reloader_.tick(now())) metrics_.count_reload(reloader_.last()->problems.empty());
    step();

    const TickTimes::Seconds took = times_.end_tick(now());
    metrics_.count_tick(took);
    shed_load(took);

    const StoreStatus store = store_status();
    log_.watch(store);
    log_.watch(host_.animations());
    note_vitals(store.error.empty());
  }

  void shut_down() {
    note_vitals(false);
    network_.stop_listening();
    network_.poll();
    shutting_down_ = true;
    deliver(true);
    host_.shut_down(now(), today());
    if (recordings_) {
      recordings_->wait();
      recordings_->write(today());
    }

    poll_while([&] { return connections_ > 0; }, kFarewell);
    if (store_) store_->flush(kLastSaves);

    // The last receipts, and the responses that wait for them.
    step();
    network_.poll();
    poll_while([&] { return !std::ranges::all_of(web_services_, &WebService::idle); }, kLastCalls);
    if (recordings_) recordings_->wait();
  }

  void provide_at(const std::string& name, const std::string& url) {
    try {
      web_services_.emplace_back(url, [this](Reply reply) { exchange_.put(std::move(reply)); });
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument("the service \"" + name + "\": " + error.what());
    }
    exchange_.provide(name, [&service = web_services_.back()](const ServiceCall& call) { service.post(call); });
  }

 private:
  friend Shard;

  Time now() const { return Time{std::chrono::floor<Millis>(SteadyClock::now() - began_)}; }
  StoreStatus store_status() const { return store_ ? store_->status() : StoreStatus{}; }

  const std::vector<std::size_t>& scenes() {
    if (std::exchange(scenes_changed_, false)) scenes_ = host_.scenes();
    return scenes_;
  }

  void step() {
    const Time time = now();
    log_.tick(time);
    if (admin_) admin_->tick(time);
    host_.step(time, today());
  }

  void shed_load(TickTimes::Seconds took) {
    const auto share_of = [this](std::size_t scene) {
      return times_.mean_step(scene) / host_.scene(scene).definition().tick;
    };
    for (const Overload::Change& change : overload_.count_tick(now(), took, scenes(), share_of)) {
      host_.set_shedding(change.load.scene, change.to);
      log_.shedding(host_, change);
    }
  }

  void note_vitals(bool ready) {
    std::size_t players = 0;
    for (const std::size_t scene : scenes()) players += host_.player_count(scene);

    const std::scoped_lock lock{vitals_mutex_};
    vitals_ = {.ticks = vitals_.ticks + 1, .ready = ready, .players = players};
  }

  void poll_while(const std::function<bool()>& waiting, Millis longest) {
    for (const Time deadline = now() + longest; waiting() && now() < deadline;) {
      std::this_thread::sleep_for(Millis{5});
      network_.poll();
    }
  }

  void deliver(bool last = false) {
    for (const std::string& error : exchange_.deliver(host_, last)) note_failed_call(error);
  }

  void note_failed_call(std::string_view error) {
    metrics_.count_failed_call();
    log_.call_failed(error);
  }

  void listen(const Settings& settings) {
    using enum Routes::Callers;
    const auto routes_for = [this](Routes::Callers callers) {
      return [this, callers](const net::HttpRequest& request) { return routes_.answer(request, callers); };
    };
    listen_address_ = network_.listen_tcp(settings.listen, *this, gate_.tls());
    http_address_ =
        network_.listen_http(settings.http, routes_for(settings.admin ? players : both), *this, gate_.tls());
    admin_address_ =
        settings.admin ? network_.listen_http(*settings.admin, routes_for(operators), gate_.tls()) : http_address_;

    if (!store_ || !store_->shared()) return;
    auto [address, url] = advertisement(settings, listen_address_, http_address_);
    host_.advertise(std::move(address), std::move(url));
  }

  static PeerId peer(net::ConnectionId connection) { return static_cast<PeerId>(connection); }
  static net::ConnectionId connection(PeerId peer) { return static_cast<net::ConnectionId>(peer); }

  void opened(net::ConnectionId connection) override {
    metrics_.set_connections(++connections_);
    if (!shutting_down_) host_.opened(peer(connection));
  }
  void received(net::ConnectionId connection, std::string_view frame) override {
    if (admin_) admin_->received(frame);
    host_.received(peer(connection), frame);
  }
  void violated(net::ConnectionId connection, std::string_view reason) override {
    host_.violated(peer(connection), reason);
  }
  void turned_away(net::ConnectionId connection, std::string_view reason) override {
    host_.turn_away(peer(connection), reason);
  }
  void closed(net::ConnectionId connection, std::string_view reason) override {
    metrics_.set_connections(--connections_);
    if (reason.starts_with(net::kTooSlow)) {
      metrics_.count_slow_peer();
      log_.dropped(reason);
    }
    host_.closed(peer(connection));
  }

  void send(PeerId peer, std::string_view frame) override { send_all(std::array{Host::Outgoing{peer, frame}}); }
  void send_all(std::span<const Host::Outgoing> frames) override {
    outgoing_.clear();
    for (const auto& [peer, frame] : frames) {
      metrics_.count_frame(frame.size());
      if (admin_) admin_->sent(frame);
      outgoing_.push_back({connection(peer), frame});
    }
    network_.send(outgoing_);
  }
  void dismiss(PeerId peer, std::string_view reason) override {
    metrics_.count_dismissal();
    if (!shutting_down_) log_.dismissed(reason);
    network_.close(connection(peer));
  }
  void hang_up(PeerId peer) override { network_.close(connection(peer)); }
  std::optional<std::string> vet(Host::Claimant& claimant) override { return gate_.vet(claimant, today()); }
  bool call(const ServiceCall& call) override {
    const bool provided = exchange_.call(call);
    metrics_.count_call(provided ? call.service : "");
    if (!provided) note_failed_call("there is no service " + call.service);
    return provided;
  }
  void receipt(std::uint64_t request, const Receipt& receipt) override {
    metrics_.count_receipt(name(receipt.outcome));
    exchange_.receipt(request, receipt);
  }
  void began(Host::Phase phase) override { times_.begin(phase); }
  void stepped(std::size_t scene, const Events& events) override {
    const std::string& key = host_.scene(scene).definition().key;
    metrics_.count_step(key, events, times_.count_step(scene, host_.cost(scene)));
    log_.stepped(host_, scene, events);
    for (const lua::HeapEvent& event : host_.scene(scene).scripts().events()) {
      metrics_.count_heap_event(key, event);
      log_.heap_event(host_, scene, event);
    }
    combat_file_.stepped(host_, scene, events);
    if (admin_) admin_->stepped(scene, events);
  }
  void scene_began(std::size_t scene) override {
    scenes_changed_ = true;
    metrics_.count_instance(host_.scene(scene).definition().key);
    if (recordings_) recordings_->began(scene);
  }
  void scene_ended(std::size_t scene) override {
    scenes_changed_ = true;
    times_.forget(scene);
    overload_.forget(scene);
    if (admin_) admin_->ended(scene);
    if (recordings_) recordings_->ended(scene, today());
  }
  void travelled(const Host::Travelled& travelled) override {
    metrics_.count_travel(travelled);
    log_.travelled(travelled);
  }

  Gate gate_;
  std::unique_ptr<StoreQueue> store_;
  TickTimes times_;
  Overload overload_;
  /// The host's, which it would allocate anew each time.
  std::vector<std::size_t> scenes_;
  bool scenes_changed_ = true;
  Metrics metrics_;
  IncidentLog log_;
  CombatFile combat_file_;
  Exchange exchange_;
  std::deque<WebService> web_services_;
  SteadyClock::time_point began_ = SteadyClock::now();
  Host host_;
  std::optional<Recordings> recordings_;
  Reloader reloader_;
  std::unique_ptr<admin::Admin> admin_;
  Routes routes_;
  net::Network network_;
  std::vector<net::Outgoing> outgoing_;
  net::Address listen_address_;
  net::Address http_address_;
  net::Address admin_address_;
  std::size_t connections_ = 0;
  bool handshakes_wait_ = false;
  bool shutting_down_ = false;
  std::mutex vitals_mutex_;
  Vitals vitals_;
};

Shard::Shard(const Game& game, const Settings& settings) : state_(std::make_unique<State>(game, settings)) {}

Shard::~Shard() = default;

net::Address Shard::listen_address() const {
  return state_->listen_address_;
}

net::Address Shard::http_address() const {
  return state_->http_address_;
}

net::Address Shard::admin_address() const {
  return state_->admin_address_;
}

Host& Shard::host() {
  return state_->host_;
}

void Shard::provide(const std::string& name, Service service) {
  state_->exchange_.provide(name, std::move(service));
}

void Shard::provide_at(const std::string& name, const std::string& url) {
  state_->provide_at(name, url);
}

bool Shard::reply(Reply reply) {
  return state_->exchange_.put(std::move(reply));
}

bool Shard::notify(Notice notice) {
  return state_->exchange_.put(std::move(notice));
}

bool Shard::grant(Grant grant, OnReceipt on_receipt) {
  return state_->exchange_.put(Exchange::AwaitedGrant{std::move(grant), std::move(on_receipt)});
}

void Shard::tick() {
  state_->tick();
}

Shard::Vitals Shard::vitals() const {
  const std::scoped_lock lock{state_->vitals_mutex_};
  return state_->vitals_;
}

void Shard::write_recordings() {
  if (!state_->recordings_)
    return spdlog::warn("recordings were asked for, but the shard was started without --record");
  state_->recordings_->write(today());
}

void Shard::renew_keys() {
  state_->gate_.renew();
}

void Shard::shut_down() {
  state_->shut_down();
}

}  // namespace fray
