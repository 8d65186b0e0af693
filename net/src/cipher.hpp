// One connection's TLS, as a function from bytes to bytes. It touches no socket.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include <fray/net/tls.hpp>

struct ssl_st;

namespace fray::net {

/// The connection cannot go on. Its output may still hold an alert for the peer.
struct CipherError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Cipher {
 public:
  /// `host` is whom a client has dialled, and empty for a server.
  Cipher(const Tls& tls, const std::string& host);

  bool ready() const;
  bool peer_finished() const;

  /// Appends to `plain` all that has now arrived whole. It drives the handshake, which a client begins with no bytes.
  void open(std::string_view sealed, std::string& plain);
  /// Only once it is ready.
  void seal(std::string_view plain);
  void finish();
  /// Replaces `sealed` with what is to be sent.
  void take_output(std::string& sealed);

 private:
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
};

}  // namespace fray::net
