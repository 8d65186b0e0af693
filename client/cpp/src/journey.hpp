// Follows a character that is in another scene or on another shard: where to connect, when, and with what hello.
// Every journey ends, since its hops, its tries and the silence on each are all bounded.
#pragma once

#include <cstdint>
#include <string>

#include <fray/client/client.hpp>
#include <fray/proto/wire.pb.h>

#include "backoff.hpp"

namespace fray::client {

class Journey {
 public:
  explicit Journey(wire::Hello login);

  /// A shard has sent the client on. Returns false if that has happened too often with no join between.
  bool set_out(const wire::Onward& onward, Millis local);
  void arrive();
  bool under_way() const { return stage_ != Stage::none; }
  /// Whether it has no connection to where it is going.
  bool between() const { return stage_ == Stage::leaving || stage_ == Stage::waiting; }

  const Destination& destination() const { return destination_; }
  const wire::Hello& login() const { return login_; }
  wire::Hello hello() const;

  void heard_frame(Millis local) { heard_ = local; }
  bool link_dead(Millis local) const;
  /// Returns whether there is another try to come.
  bool drop(Millis local);
  bool redial(Millis local);

 private:
  /// It is `leaving` until the connection that sent it on has ended.
  enum class Stage : std::uint8_t { none, leaving, waiting, dialed };

  wire::Hello login_;
  Backoff backoff_;
  Stage stage_ = Stage::none;
  Destination destination_;
  std::string ticket_;
  int hops_ = 0;

  Millis set_out_{};
  Millis dialed_{};
  Millis heard_{};
};

}  // namespace fray::client
