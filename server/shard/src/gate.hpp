// The shard's keys: who may log in, and what its listeners encrypt with.
#pragma once

#include <optional>
#include <string>

#include <fray/shard/shard.hpp>
#include <fray/ticket/ticket.hpp>

namespace fray {

class Gate {
 public:
  /// Throws for a key that will not do, and for settings that would let anyone in from beyond loopback.
  Gate(const Shard::Settings& settings, Date date);

  const std::optional<net::Tls>& tls() const { return tls_; }
  /// As Host::Handler::vet().
  std::optional<std::string> vet(Host::Claimant& claimant, Date date);
  /// Reads the files again, and logs what came of it. What cannot be read stays as it was.
  void renew();

 private:
  std::optional<Shard::Tickets> settings_;
  std::optional<ticket::Collector> tickets_;
  std::optional<net::Tls> tls_;
};

/// With no more connections than leave the store and the logs some descriptors.
net::Limits within_descriptors(net::Limits limits);

}  // namespace fray
