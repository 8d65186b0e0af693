#include "cipher.hpp"

#include <array>
#include <fstream>
#include <utility>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

namespace fray::net {
namespace {

using Context = std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)>;

/// Forward secrecy and authenticated encryption only. Every suite of TLS 1.3 has both.
constexpr const char* kSuites12 = "ECDHE+AESGCM:ECDHE+CHACHA20";

/// Also empties OpenSSL's queue of errors, which would otherwise be blamed on the next connection.
std::string take_error() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "an unknown error";
}

void require(bool done, const std::filesystem::path& file, const std::string& wanted) {
  if (done) return;

  const std::string why = take_error();
  if (!std::ifstream{file}) throw std::runtime_error(file.string() + ": cannot be read");
  throw std::runtime_error(file.string() + ": is not " + wanted + " (" + why + ")");
}

Context new_context(const SSL_METHOD* method) {
  Context context{SSL_CTX_new(method), SSL_CTX_free};
  if (!context) throw std::runtime_error("TLS cannot start: " + take_error());

  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context.get(), kSuites12);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  // An idle connection then holds no buffers.
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  return context;
}

Context server_context(const std::filesystem::path& certificate, const std::filesystem::path& key) {
  Context context = new_context(TLS_server_method());
  // OpenSSL would ask the terminal for a passphrase.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });

  require(SSL_CTX_use_certificate_chain_file(context.get(), certificate.c_str()) == 1, certificate,
          "a certificate in PEM form");
  require(SSL_CTX_use_PrivateKey_file(context.get(), key.c_str(), SSL_FILETYPE_PEM) == 1 &&
              SSL_CTX_check_private_key(context.get()) == 1,
          key, "the key of " + certificate.string() + ", in PEM form with no passphrase");
  return context;
}

Context client_context(const std::filesystem::path& authorities) {
  Context context = new_context(TLS_client_method());
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  if (authorities.empty()) {
    SSL_CTX_set_default_verify_paths(context.get());
  } else {
    require(SSL_CTX_load_verify_file(context.get(), authorities.c_str()) == 1, authorities, "certificates in PEM form");
  }
  return context;
}

[[noreturn]] void fail(const SSL* ssl) {
  const std::string reason = take_error();
  const long verdict = SSL_get_verify_result(ssl);
  throw CipherError("TLS failed: " + (verdict == X509_V_OK ? reason : X509_verify_cert_error_string(verdict)));
}

}  // namespace

struct Tls::State {
  std::filesystem::path certificates;
  /// None for a client.
  std::filesystem::path key;
  Context context{nullptr, SSL_CTX_free};
};

Tls::Tls(std::shared_ptr<State> state) : state_(std::move(state)) {}

Tls Tls::server(const std::filesystem::path& certificate, const std::filesystem::path& key) {
  return Tls{std::make_shared<State>(State{certificate, key, server_context(certificate, key)})};
}

Tls Tls::client(const std::filesystem::path& authorities) {
  return Tls{std::make_shared<State>(State{authorities, {}, client_context(authorities)})};
}

void Tls::renew() const {
  State& state = *state_;
  state.context =
      state.key.empty() ? client_context(state.certificates) : server_context(state.certificates, state.key);
}

Cipher::Cipher(const Tls& tls, const std::string& host) : ssl_(SSL_new(tls.state_->context.get()), SSL_free) {
  if (!ssl_) throw std::bad_alloc();
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  if (host.empty()) {
    SSL_set_accept_state(ssl_.get());
    return;
  }

  SSL_set_connect_state(ssl_.get());
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host.c_str()) == 1) return;

  std::string name = host;
  SSL_ctrl(ssl_.get(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
  if (SSL_set1_host(ssl_.get(), host.c_str()) != 1) throw std::bad_alloc();
}

bool Cipher::ready() const {
  return SSL_is_init_finished(ssl_.get()) == 1;
}

bool Cipher::peer_finished() const {
  return (SSL_get_shutdown(ssl_.get()) & SSL_RECEIVED_SHUTDOWN) != 0;
}

void Cipher::open(std::string_view sealed, std::string& plain) {
  ERR_clear_error();
  std::size_t size = 0;
  if (!sealed.empty() && BIO_write_ex(SSL_get_rbio(ssl_.get()), sealed.data(), sealed.size(), &size) != 1) {
    fail(ssl_.get());
  }

  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  while (SSL_read_ex(ssl_.get(), record.data(), record.size(), &size) == 1) plain.append(record.data(), size);

  const int error = SSL_get_error(ssl_.get(), 0);
  if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_ZERO_RETURN) fail(ssl_.get());
}

void Cipher::seal(std::string_view plain) {
  std::size_t size = 0;
  if (SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &size) != 1) fail(ssl_.get());
}

void Cipher::finish() {
  if (ready() && SSL_shutdown(ssl_.get()) < 0) ERR_clear_error();
}

void Cipher::take_output(std::string& sealed) {
  // A buffer in memory keeps the size of the most that it ever held.
  constexpr std::size_t kWorthKeeping = 4096;

  BIO* output = SSL_get_wbio(ssl_.get());
  sealed.resize(BIO_ctrl_pending(output));
  std::size_t size = 0;
  if (!sealed.empty()) BIO_read_ex(output, sealed.data(), sealed.size(), &size);
  if (size > kWorthKeeping && ready()) SSL_set0_wbio(ssl_.get(), BIO_new(BIO_s_mem()));
}

}  // namespace fray::net
