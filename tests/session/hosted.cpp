#include "hosted.hpp"

#include <thread>

namespace fray::testing {
namespace {

std::map<std::string, std::string> trial_game() {
  return {
      {"game.toml", "name = 'Trial'\nglobal_cooldown = '1s'\n"},
      {"attributes.toml", "[satchel]\nbase = 5\n"},
      {"resources.toml", "[potions]\nmax = 'satchel'\n"},
      {"effects.toml", "[poison]\nduration = '9s'\nperiod = '3s'\ndamage = 10\n"},
      {"properties.toml", "[gold]\ntype = 'integer'\nsaved = true\n[title]\ntype = 'text'\nsaved = true\n"},
      {"schools.toml", "[fire]\n"},
      {"gear.toml", "[amulet]\nskills = ['wish']\nmodifiers = [{ attribute = 'max_health', flat = 50 }]\n"},
      {"talents.toml", "[homesick]\nchanges = [{ skill = 'recall', cooldown = '-50%' }]\n"},
      {"skills.toml", R"(
        [wish]
        cooldown = '120s'
        group = 'relics'
        group_cooldown = '60s'
        [drink]
        cost = { potions = 1 }
        [recall]
        cooldown = '120s'
        [sting]
        aim = 'enemy'
        range = 10
        effects = ['poison']
        [toss]
        aim = 'enemy'
        range = 10
        knock_up = { height = 3, duration = '1s' }
        [shove]
        aim = 'enemy'
        range = 10
        knockback = { distance = 8, duration = '1s' }
        [slay]
        aim = 'enemy'
        range = 10
        damage = 1000)"},
      {"archetypes.toml", R"(
        [wolf]
        skills = ['sting', 'toss', 'shove', 'slay']
        [hero]
        player = true
        skills = ['drink', 'recall']
        [squire]
        player = true
        [wagon]
        seats = [{ offset = [1, 2, 0], driver = true }])"},
      {"scenes.toml", R"(
        [yard]
        size = [60, 40]
        starts = [{ at = [10, 10] }]
        [cellar]
        size = [50, 50]
        starts = [{ at = [30, 30] }])"},
  };
}

}  // namespace

Hosted::Hosted()
    : store(std::make_unique<StoreQueue>(disk.open())), settings{.store = store.get()}, files_(trial_game()) {
  restart();
}

Hosted::~Hosted() {
  disk.set_loads(Disk::Calls::work);
}

void Hosted::edit(const std::string& file, const std::string& piece, const std::string& with) {
  std::string& text = files_.at(file);
  text.replace(text.find(piece), piece.size(), with);
}

void Hosted::restart(Millis away) {
  if (host) host->shut_down(now, date);
  host.reset();

  for (const auto& [file, text] : files_) folder_.write(file, text);
  game = load_game(folder_.path());
  game.logic = logic;
  now = {};
  date += away;
  host.emplace(game, static_cast<Host::Handler&>(*this), settings, date);
  host->step(now, date);
}

void Hosted::pass(Millis time) {
  for (const Time end = now + time; now < end;) jump(50ms);
}

void Hosted::jump(Millis time) {
  now += time;
  date += time;
  host->step(now, date);
}

Guest& Hosted::connect() {
  const PeerId peer{guests_.size() + 1};
  guests_[peer].peer = peer;
  host->opened(peer);
  return guests_[peer];
}

void Hosted::say(const Guest& guest, const wire::ClientFrame& frame) {
  host->received(guest.peer, frame.SerializeAsString());
}

Guest& Hosted::greet(const wire::ClientFrame& frame) {
  Guest& guest = connect();
  say(guest, frame);
  tick();
  await_answer(guest);
  return guest;
}

void Hosted::await_answer(const Guest& guest) {
  const auto give_up = std::chrono::steady_clock::now() + 60s;
  while (!guest.welcome && !guest.goodbye) {
    if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("a hello was never answered");
    std::this_thread::yield();
    host->step(now, date);
  }
}

Guest& Hosted::log_in(const std::string& character, const std::string& archetype, const std::string& scene) {
  Guest& guest = greet(hello(character, archetype, scene));
  say(guest, join());
  tick();
  if (!guest.entity) throw std::runtime_error(character + " did not get in: " + guest.dismissed.value_or(""));
  return guest;
}

void Hosted::log_out(const Guest& guest) {
  wire::ClientFrame frame;
  frame.set_logout(true);
  say(guest, frame);
  host->closed(guest.peer);
  tick();
}

void Hosted::move(const Guest& guest, Pose to) {
  wire::ClientFrame frame;
  wire::Move& move = *frame.add_commands()->mutable_move();
  move.set_stamp(now.time_since_epoch().count());
  move.set_x(static_cast<float>(to.position.x));
  move.set_y(static_cast<float>(to.position.y));
  move.set_z(static_cast<float>(to.position.z));
  move.set_yaw(static_cast<float>(to.yaw));
  move.set_epoch(guest.control.epoch());
  move.set_speed_serial(guest.control.speed_serial());
  say(guest, frame);
}

void Hosted::cast(const Guest& guest, std::string_view skill, EntityId target) {
  wire::ClientFrame frame;
  wire::Cast& cast = *frame.add_commands()->mutable_cast();
  cast.set_stamp(now.time_since_epoch().count());
  cast.set_skill(static_cast<std::uint32_t>(game.skill(skill)));
  cast.set_target(target.value);
  say(guest, frame);
}

std::map<std::string, std::string> Hosted::records() {
  store->flush();
  return disk.records();
}

stored::Character Hosted::saved(const std::string& character) {
  stored::Character record;
  EXPECT_TRUE(record.ParseFromString(records().at(character)));
  return record;
}

void Hosted::send(PeerId peer, std::string_view bytes) {
  guests_.at(peer).receive(bytes);
}

void Hosted::dismiss(PeerId peer, std::string_view reason) {
  Guest& guest = guests_.at(peer);
  EXPECT_FALSE(guest.dismissed) << "dismissed twice";
  guest.dismissed = reason;
}

void Hosted::hang_up(PeerId peer) {
  guests_.at(peer).hung_up = true;
}

bool Hosted::call(const ServiceCall& call) {
  if (call.service != "nobody") calls.push_back(call);
  return call.service != "nobody";
}

void Hosted::receipt(std::uint64_t request, const Receipt& receipt) {
  EXPECT_TRUE(receipts.emplace(request, receipt.outcome).second) << "a second receipt";
}

void Hosted::stepped(std::size_t /*scene*/, const Events& events) {
  suspicions.insert(suspicions.end(), events.suspicions.begin(), events.suspicions.end());
}

}  // namespace fray::testing
