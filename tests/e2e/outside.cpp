#include "outside.hpp"

#include <array>
#include <chrono>
#include <csignal>
#include <iterator>
#include <memory>
#include <system_error>
#include <thread>

#include <arpa/inet.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/read_file.hpp"

namespace fray::testing {
namespace {

void require(bool worked, const char* call) {
  if (!worked) throw std::system_error(errno, std::generic_category(), call);
}

int open_socket() {
  const int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  require(descriptor >= 0, "socket");
  return descriptor;
}

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
}

}  // namespace

void nap() {
  std::this_thread::sleep_for(std::chrono::milliseconds{5});
}

void wait_until(const std::function<bool()>& done, const Turn& turn) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds{120};
  while (!done()) {
    if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("what the test waits for never came");
    turn();
  }
}

namespace {

Response exchange(std::uint16_t port, const std::string& request, const Turn& turn) {
  const int descriptor = open_socket();
  const std::unique_ptr<const int, void (*)(const int*)> closer{&descriptor, [](const int* open) { close(*open); }};

  const sockaddr_in to = loopback(port);
  require(connect(descriptor, reinterpret_cast<const sockaddr*>(&to), sizeof to) == 0, "connect");
  require(send(descriptor, request.data(), request.size(), MSG_NOSIGNAL) == std::ssize(request), "send");

  std::string response;
  const auto read_more = [&] {
    std::array<char, 65536> buffer{};
    const auto size = recv(descriptor, buffer.data(), buffer.size(), MSG_DONTWAIT);
    require(size >= 0 || errno == EAGAIN, "recv");
    if (size > 0) response.append(buffer.data(), size);
    return size == 0;
  };
  wait_until(read_more, turn);

  const std::size_t gap = response.find("\r\n\r\n");
  return {std::stoi(response.substr(response.find(' '))), response.substr(0, gap), response.substr(gap + 4)};
}

}  // namespace

Response http_get(std::uint16_t port, const std::string& target, const std::string& host, const Turn& turn) {
  return exchange(port, "GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n", turn);
}

Response http_post(std::uint16_t port, const std::string& target, const std::string& body, const std::string& headers,
                   const Turn& turn) {
  return exchange(port,
                  "POST " + target + " HTTP/1.1\r\n" + headers + "Content-Length: " + std::to_string(body.size()) +
                      "\r\nConnection: close\r\n\r\n" + body,
                  turn);
}

DeadPort::DeadPort() : socket_(open_socket()) {
  sockaddr_in bound = loopback(0);
  socklen_t size = sizeof bound;
  require(bind(socket_, reinterpret_cast<const sockaddr*>(&bound), size) == 0, "bind");
  require(getsockname(socket_, reinterpret_cast<sockaddr*>(&bound), &size) == 0, "getsockname");
  address_ = "127.0.0.1:" + std::to_string(ntohs(bound.sin_port));
}

DeadPort::~DeadPort() {
  close(socket_);
}

void DeadPort::occupy() const {
  require(listen(socket_, 1) == 0, "listen");
}

Process::Process(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t index = 0; index < arguments.size(); ++index) argv[index] = arguments[index].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, output_.write("err", "").c_str(), O_WRONLY, 0);
  const int error = posix_spawn(&pid_, program.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);

  if (error != 0) throw std::system_error(error, std::generic_category(), program);
}

Process::~Process() {
  if (status_) return;

  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string Process::first_line() {
  wait_until([&] { return ended() || read("out").find('\n') != std::string::npos; });

  const std::string out = read("out");
  if (out.empty()) throw std::runtime_error("the program printed nothing, and logged: " + read("err"));
  return out.substr(0, out.find('\n'));
}

void Process::signal(int number) const {
  if (!status_) require(kill(pid_, number) == 0, "kill");
}

Process::Outcome Process::wait() {
  wait_until([&] { return ended(); });
  return {*status_, read("out"), read("err")};
}

bool Process::ended() {
  if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

std::string Process::read(const char* name) const {
  return read_file(output_.path() / name);
}

Process::Outcome run(const Arguments& arguments) {
  return Process{FRAY_PROGRAM, arguments}.wait();
}

std::filesystem::path write_quick_game(const TempFolder& folder) {
  folder.write("game/game.toml", "name = 'Quick'\nglobal_cooldown = 50\n");
  folder.write("game/effects.toml", "[brand]\nduration = '1h'\n");
  folder.write("game/animations.toml", "[human.actions.roll]\nduration = 200\nroot = [[200, 0, 0, 4]]\n");
  folder.write("game/skills.toml", R"(
    [roll]
    cooldown = 500
    dash = 'roll'
    [shove]
    cooldown = 300
    aim = 'enemy'
    range = 25
    damage = 30
    effects = ['brand']
    knockback = { distance = 3, duration = 100 }
    [recall]
    cooldown = '1h')");
  folder.write("game/archetypes.toml", R"(
    [blue]
    player = true
    faction = 'blue'
    skills = ['roll', 'shove', 'recall']
    animation = 'human'
    respawn = 200
    [red]
    player = true
    faction = 'red'
    skills = ['roll', 'shove']
    animation = 'human'
    respawn = 200
    [wagon]
    faction = 'blue'
    attributes = { speed = 20, max_health = 1e9 }
    seats = [{ driver = true }, { offset = [0, 1, -1] }])");
  folder.write("game/scenes.toml", R"(
    [yard]
    size = [60, 40]
    tick = 10
    frame = 20
    lag = { window = '60s' }
    interest = { cell = 64 }
    starts = [{ archetype = 'blue', at = [10, 10] }, { archetype = 'red', at = [30, 10] }]
    spawns = [{ archetype = 'wagon', at = [12, 10] }]
    [cellar]
    size = [20, 20]
    lag = { window = '60s' })");
  return folder.path() / "game";
}

}  // namespace fray::testing
