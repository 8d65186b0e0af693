// A Host of one scene and its Clients, joined by simulated links. It does for both what their sockets would.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <fray/client/client.hpp>
#include <fray/link/link.hpp>
#include <fray/session/host.hpp>

namespace fray::sim {

class Network final : private Host::Handler {
 public:
  /// The reason that a client is given when its connection ends with no word from the shard.
  static constexpr std::string_view kLost = "the link was lost";

  class Watcher {
   public:
    virtual ~Watcher() = default;

    virtual void stepped(const Events& events) = 0;
    /// The client has the frame of the step that is under way, and nothing is on its way to or from it.
    virtual void caught_up(std::size_t /*line*/) {}
    /// A frame is about to reach the Host.
    virtual void arriving(const link::Packet& /*packet*/) {}
  };

  /// A player's machine, and its way to the shard.
  struct Line {
    client::Client* client = nullptr;
    link::Link link;
    /// Its steady clock reads the true time by `rate`, plus `offset`.
    double rate = 1;
    Millis offset{};
    /// Its client has been altered, and does not put its clock right when it is told of a bad stamp.
    bool cheats = false;
    /// It neither sends nor receives.
    bool asleep = false;
    std::optional<PeerId> peer;
  };

  /// Who learns at once of a broken connection. The other must find out by its silence.
  enum class Told : std::uint8_t { both, client, nobody };

  /// Throws std::invalid_argument if the game has no such scene.
  Network(Game game, const std::string& scene, const Host::Settings& settings, Watcher& watcher);

  Host& host() { return host_; }
  Scene& scene() { return host_.scene(0); }
  Millis now() const { return now_; }
  Millis local(std::size_t line) const;
  std::deque<Line>& lines() { return lines_; }

  /// Connects a client on a line, which is made if it is the next. Any former client must have been hung up.
  void connect(std::size_t line, client::Client& client);
  /// Sends what the client still has to say, and closes its end.
  void hang_up(std::size_t line);
  /// Loses whatever is on its way.
  void cut(std::size_t line, Told told);
  /// Each call to one of these services gets its value, a tick later.
  void answer(std::map<std::string, Value> answers) { answers_ = std::move(answers); }
  /// The shard does nothing for this long.
  void stall(Millis time) { stalled_until_ = now_ + time; }

  /// Sends what the clients have to say, and lets up to `most` pass. Returns whether the scene then stepped.
  bool advance(Millis most);

 private:
  struct Connection {
    std::size_t line = 0;
    link::Pipe up;
    link::Pipe down;
    /// When its handshake is over.
    Millis ready{};
    bool accepted = false;
    bool broken = false;
  };

  void dial(std::size_t line);
  void speak(std::size_t line);
  void flush(std::size_t line);
  void push(PeerId peer, link::Way way, std::optional<std::string> frame);
  void deliver_up();
  void deliver_down(std::size_t line);
  /// Closes the client's end, and tells the client.
  void lose(std::size_t line);

  void send(PeerId peer, std::string_view frame) override;
  void dismiss(PeerId peer, std::string_view /*reason*/) override { hang_up(peer); }
  void hang_up(PeerId peer) override { push(peer, link::Way::down, std::nullopt); }
  void stepped(std::size_t /*scene*/, const Events& events) override { watcher_.stepped(events); }
  bool call(const ServiceCall& call) override;

  Watcher& watcher_;
  std::map<std::string, Value> answers_;
  std::vector<Reply> replies_;
  Host host_;
  std::deque<Line> lines_;
  std::map<PeerId, Connection> connections_;
  std::uint64_t peers_ = 0;
  Millis now_{};
  Millis stalled_until_{};
};

}  // namespace fray::sim
