#include "networked.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace fray::testing {
namespace {

Host::Settings with_store(Host::Settings settings, StoreQueue& store) {
  settings.store = &store;
  return settings;
}

std::string title_of(const Scene& scene) {
  return scene.definition().key + (scene.instance().empty() ? "" : "/" + scene.instance());
}

}  // namespace

Site::Site(std::string called, const Game& game, Host::Settings settings, MemoryDatabase& database, Date date)
    : name(std::move(called)), store(database.open()), host(game, *this, with_store(std::move(settings), store), date) {
  host.advertise(name, "ws://" + name);
}

Visitor& Site::connect() {
  Visitor& opened = visitors.emplace_back();
  opened.peer = PeerId{visitors.size() - 1};
  opened.site = this;
  host.opened(opened.peer);
  return opened;
}

std::string Site::title(std::size_t scene) const {
  return title_of(host.scene(scene));
}

void Site::travelled(const Host::Travelled& travelled) {
  const char* how = travelled.handed_over ? " handed to " : " to ";
  log.push_back(std::to_string(travelled.players) + (travelled.refusal ? " not to " : how) +
                std::string{travelled.scene} +
                (travelled.refusal ? ": " + std::string{fray::name(*travelled.refusal)} : ""));
}

std::optional<std::string> Site::vet(Host::Claimant& claimant) {
  if (!claimant.credential.empty()) claimant.ticket = {claimant.credential, kFirstDate + 1h};
  return std::nullopt;
}

bool Site::call(const ServiceCall& call) {
  calls.push_back(call);
  return true;
}

Networked::Networked() {
  folder.write("game.toml", "name = 'Travels'\nlogic = 'logic'\nglobal_cooldown = '1s'\n");
  folder.write("effects.toml", "[poison]\nduration = '90s'\nperiod = '30s'\ndamage = 10\n");
  folder.write("properties.toml", "[gold]\ntype = 'integer'\ninitial = 0\nsaved = true\n");
  folder.write("skills.toml", "[recall]\ncooldown = '120s'\n[jab]\n[bite]\naim = 'enemy'\nrange = 2\ndamage = 1\n");
  folder.write("archetypes.toml", R"(
    [hero]
    player = true
    skills = ['recall', 'jab']
    [wagon]
    seats = [{ offset = [0, 1, 0], driver = true }, { offset = [0, 1, -1] }, { offset = [0, 1, -2] }]
    [wolf]
    skills = ['bite']
    mind = { aggro = 5 })");
  folder.write("scenes.toml", R"(
    [yard]
    size = [60, 40]
    starts = [{ at = [10, 10] }]
    portals.gate = { at = [30, 10], radius = 2, to = 'field', to_at = [5, 6] }
    [field]
    size = [50, 50]
    max_players = 3
    starts = [{ at = [20, 20] }]
    [closet]
    size = [10, 10]
    interest = { cap = 2 }
    [crypt]
    size = [30, 30]
    max_players = 2
    starts = [{ at = [8, 8] }]
    spawns = [{ archetype = 'wolf', at = [25, 25], radius = 3, wanders = true }]
    instanced = { exit = 'yard', exit_at = [40, 30], linger = '10s', max_instances = 2 })");
  folder.write("scripts/logic.lua", R"(
    return {
      grant = function(player, _, body)
        fray.set_property(player, "gold", fray.property(player, "gold") + body.gold)
      end,
      leave = function() fray.call(nil, "farewell", fray.scene()) end,
    })");
  game = load();
}

Game Networked::load() {
  return load_game(folder.path());
}

Site& Networked::add_site(const std::string& name, Host::Settings settings) {
  Site& site = sites.emplace_back(name, game, std::move(settings), database, kFirstDate);
  gossip();
  return site;
}

void Networked::gossip() {
  pass(250ms);

  // Each marks its listing, and so can tell when the others have read that one.
  const std::string mark = std::to_string(now.time_since_epoch().count());
  for (Site& site : sites) site.host.advertise(site.name, "ws://" + site.name + '/' + mark);
  settle([&] {
    return std::ranges::all_of(sites, [&](const Site& site) {
      const auto marked = [&](const Listing& listing) { return listing.url.ends_with('/' + mark); };
      return std::ranges::count_if(site.store.listings(), marked) == std::ssize(sites);
    });
  });
  pass(250ms);
}

// ---- Time ----

void Networked::step() {
  for (Site& site : sites) {
    if (!site.paused) site.host.step(now, kFirstDate + now.time_since_epoch());
  }
}

void Networked::tick() {
  now += 50ms;
  step();
}

void Networked::pass(Millis time) {
  for (const Time end = now + time; now < end;) tick();
}

void Networked::settle(const std::function<bool()>& done) {
  const auto give_up = std::chrono::steady_clock::now() + 60s;
  while (!done()) {
    if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("what was waited for never came");
    std::this_thread::sleep_for(200us);
    step();
  }
}

// ---- Clients ----

void Networked::say(const Visitor& visitor, const wire::ClientFrame& frame) {
  visitor.site->host.received(visitor.peer, frame.SerializeAsString());
}

Visitor& Networked::dial(Site& site, const wire::ClientFrame& frame) {
  Visitor& visitor = site.connect();
  visitor.character = frame.hello().character();
  say(visitor, frame);
  return visitor;
}

Visitor& Networked::enter(Visitor& visitor) {
  tick();
  settle([&] { return visitor.welcome || visitor.goodbye; });
  if (visitor.goodbye) return visitor;

  say(visitor, join());
  tick();
  return visitor;
}

Visitor& Networked::log_in(Site& site, const std::string& character, const std::string& scene) {
  return enter(dial(site, hello(character, "", scene)));
}

void Networked::log_out(const Visitor& visitor) {
  wire::ClientFrame frame;
  frame.set_logout(true);
  say(visitor, frame);
  tick();
  settle([&] { return !database.holder(visitor.character); });
}

Visitor& Networked::resume(const Visitor& dropped) {
  wire::ClientFrame frame = hello(dropped.character);
  frame.mutable_hello()->mutable_resume()->set_token(dropped.session.token());
  frame.mutable_hello()->mutable_resume()->set_attempt(1);
  return dial(*dropped.site, frame);
}

// ---- Travel ----

void Networked::send(const Visitor& visitor, const deed::Travel& travel) {
  EXPECT_TRUE(visitor.site->host.travel(visitor.character, travel));
  tick();
}

wire::ClientFrame Networked::ticketed(const Visitor& visitor) {
  settle([&] { return visitor.goodbye.has_value(); });
  const wire::Goodbye goodbye = visitor.goodbye.value_or(wire::Goodbye{});
  if (goodbye.reason() != wire::Goodbye::REASON_MOVED) throw std::runtime_error("not moved: " + goodbye.message());

  wire::ClientFrame frame = hello(visitor.character);
  frame.mutable_hello()->set_onward_ticket(goodbye.onward().ticket());
  return frame;
}

Site& Networked::site_for(const Visitor& visitor) {
  const std::string address = visitor.goodbye.value_or(wire::Goodbye{}).onward().address();
  return address.empty() ? *visitor.site : *std::ranges::find(sites, address, &Site::name);
}

Visitor& Networked::follow(const Visitor& visitor) {
  const wire::ClientFrame frame = ticketed(visitor);
  return enter(dial(site_for(visitor), frame));
}

wire::Stay::Reason Networked::refusal(const Visitor& visitor) {
  const std::vector<std::string>& log = visitor.site->log;
  settle([&] { return !log.empty() && log.back().find(" not to ") != std::string::npos; });
  tick();
  return visitor.stays.size() == 1 && !visitor.goodbye ? visitor.stays[0].reason() : wire::Stay::REASON_UNKNOWN;
}

EntityId Networked::board(const std::vector<const Visitor*>& riders) {
  Scene& scene = scene_of(*riders.front());
  const EntityId wagon = scene.spawn("wagon", place_of(*riders.front()));
  std::uint32_t seat = 0;
  for (const Visitor* rider : riders) EXPECT_TRUE(scene.seat(rider->entity, wagon, seat++));
  return wagon;
}

// ---- Looking ----

Scene& Networked::scene_of(const Visitor& visitor) {
  const auto number = visitor.site->host.scene_of(visitor.character);
  if (!number) throw std::runtime_error(visitor.character + " is not in play: " + visitor.dismissed.value_or(""));
  return visitor.site->host.scene(*number);
}

std::string Networked::where(const std::string& character) {
  std::string found;
  for (const Site& site : sites) {
    for (const std::size_t number : site.host.scenes()) {
      const Scene& scene = site.host.scene(number);
      for (const EntityId entity : scene.world().entities()) {
        if (site.host.character(number, entity) == character) found += site.name + ' ' + title_of(scene);
      }
    }
  }
  return found;
}

stored::Character Networked::saved(const std::string& character) {
  for (Site& site : sites) site.store.flush();

  stored::Character record;
  EXPECT_TRUE(record.ParseFromString(database.record(character).value_or("no record")));
  return record;
}

}  // namespace fray::testing
