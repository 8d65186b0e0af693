// Connects any number of Clients to shards, on the caller's thread. No call blocks.
#pragma once

#include <unordered_map>

#include <fray/client/client.hpp>
#include <fray/net/network.hpp>

namespace fray::client {

/// The steady clock that a Transport gives its clients. Give Client::update() the same.
Millis local_time();

class Transport final : private net::Handler {
 public:
  Transport();

  /// A failure closes the client. It must last until it is disconnected, a flush() has found it closed, or the
  /// Transport is gone.
  void connect(Client& client, const net::Address& address, net::Transport kind = net::Transport::tcp);
  /// Sends what the client still has to say, and closes it.
  void disconnect(Client& client);

  /// Gives each client the frames that have come for it, and sends its replies.
  void poll();
  /// Sends what each client has to say, and hangs up for those that are closed. Call it after acting.
  void flush();

 private:
  void opened(net::ConnectionId connection) override;
  void received(net::ConnectionId connection, std::string_view frame) override;
  void violated(net::ConnectionId connection, std::string_view reason) override;
  void closed(net::ConnectionId connection, std::string_view reason) override;

  void send(net::ConnectionId connection, Client& client);
  void end(net::ConnectionId connection, std::string_view reason);

  std::unordered_map<net::ConnectionId, Client*> clients_;
  net::Network network_;
};

}  // namespace fray::client
