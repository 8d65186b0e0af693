// What one side of TLS 1.2 or 1.3 needs. Copies share it, and must stay with one thread.
#pragma once

#include <filesystem>
#include <memory>

namespace fray::net {

class Tls {
 public:
  /// From PEM files: the certificate with its chain, and a key with no passphrase.
  /// Throws std::runtime_error naming the file that will not do.
  static Tls server(const std::filesystem::path& certificate, const std::filesystem::path& key);
  /// It trusts the certificates in a PEM file, or with none the system's, and checks the name or address that it dials.
  static Tls client(const std::filesystem::path& authorities = {});

  /// Reads the files again, for the connections still to come. If it throws, nothing has changed.
  void renew() const;

 private:
  friend class Cipher;
  struct State;

  explicit Tls(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace fray::net
