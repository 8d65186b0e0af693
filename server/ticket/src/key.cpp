// The four signatures of RFC 7518 and RFC 8037 that a ticket may have, by OpenSSL.
#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/ecdsa.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <fray/ticket/ticket.hpp>

namespace fray::ticket {
namespace {

constexpr std::size_t kShortestSecret = 32;
constexpr int kShortestRsa = 2048;
constexpr std::size_t kLongestFile = std::size_t{64} * 1024;
constexpr std::size_t kMostKeys = 16;
/// Of each of the two numbers of an ES256 signature.
constexpr int kCoordinate = 32;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

unsigned char* bytes_of(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

std::string_view trimmed(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

Owned<EVP_PKEY> read_pem(std::string_view text) {
  const auto from_start = [&] {
    return Owned<BIO>{BIO_new_mem_buf(bytes_of(text), static_cast<int>(text.size())), BIO_vfree};
  };
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };

  EVP_PKEY* key = PEM_read_bio_PrivateKey(from_start().get(), nullptr, no_passphrase, nullptr);
  if (key == nullptr) key = PEM_read_bio_PUBKEY(from_start().get(), nullptr, no_passphrase, nullptr);
  if (key == nullptr) {
    const Owned<X509> certificate{PEM_read_bio_X509(from_start().get(), nullptr, no_passphrase, nullptr), X509_free};
    if (certificate) key = X509_get_pubkey(certificate.get());
  }
  ERR_clear_error();
  return {key, EVP_PKEY_free};
}

/// Empty for a key of any other kind.
std::string_view algorithm_of(const EVP_PKEY* key) {
  if (EVP_PKEY_is_a(key, "ED25519") == 1) return "EdDSA";
  if (EVP_PKEY_is_a(key, "RSA") == 1) return EVP_PKEY_get_bits(key) >= kShortestRsa ? "RS256" : "";

  std::array<char, 64> curve{};
  EVP_PKEY_get_group_name(key, curve.data(), curve.size(), nullptr);
  return std::string_view{curve.data()} == SN_X9_62_prime256v1 ? "ES256" : "";
}

/// OpenSSL has an ECDSA signature in DER, and a token has its two numbers side by side.
std::string der_to_pair(std::string_view der) {
  const unsigned char* next = bytes_of(der);
  const Owned<ECDSA_SIG> signature{d2i_ECDSA_SIG(nullptr, &next, static_cast<long>(der.size())), ECDSA_SIG_free};

  std::string pair(std::size_t{2} * kCoordinate, '\0');
  BN_bn2binpad(ECDSA_SIG_get0_r(signature.get()), bytes_of(pair), kCoordinate);
  BN_bn2binpad(ECDSA_SIG_get0_s(signature.get()), bytes_of(pair) + kCoordinate, kCoordinate);
  return pair;
}

std::string pair_to_der(std::string_view pair) {
  if (pair.size() != std::size_t{2} * kCoordinate) return {};

  const Owned<ECDSA_SIG> signature{ECDSA_SIG_new(), ECDSA_SIG_free};
  ECDSA_SIG_set0(signature.get(), BN_bin2bn(bytes_of(pair), kCoordinate, nullptr),
                 BN_bin2bn(bytes_of(pair) + kCoordinate, kCoordinate, nullptr));

  std::string der(std::max(0, i2d_ECDSA_SIG(signature.get(), nullptr)), '\0');
  unsigned char* next = bytes_of(der);
  i2d_ECDSA_SIG(signature.get(), &next);
  return der;
}

Key read_key(const std::filesystem::path& file) {
  std::ifstream stream{file, std::ios::binary};
  if (!stream) throw std::runtime_error(file.string() + ": cannot be read: " + std::generic_category().message(errno));

  std::string text(kLongestFile + 1, '\0');
  text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > kLongestFile) throw std::runtime_error(file.string() + ": is too long to be a key");
  return {text, file.string()};
}

}  // namespace

struct Key::State {
  Owned<EVP_PKEY> key{nullptr, EVP_PKEY_free};
  std::string_view algorithm;
  std::string source;

  /// Ed25519 has its own.
  const EVP_MD* digest() const { return algorithm == "EdDSA" ? nullptr : EVP_sha256(); }
};

Key::Key(std::string_view text, const std::string& source) {
  const auto refuse = [&](const std::string& why) { throw std::runtime_error(source + ": " + why); };
  const auto state = std::make_shared<State>();
  state->source = source;
  text = trimmed(text);

  // A public key that was taken for a secret would let anyone sign.
  if (text.find("-----BEGIN") != std::string_view::npos) {
    state->key = read_pem(text);
    if (!state->key) refuse("holds no PEM key or certificate that can be read without a passphrase");
    state->algorithm = algorithm_of(state->key.get());
    if (state->algorithm.empty()) refuse("is not a P-256, an Ed25519 or an RSA key of 2,048 bits or more");
  } else {
    const auto in_a_word = [](char letter) { return letter > ' ' && letter <= '~' && letter != '{'; };
    if (!std::ranges::all_of(text, in_a_word)) refuse("is neither PEM nor a secret, which is one word of plain ASCII");
    if (text.size() < kShortestSecret) refuse("a secret needs at least 32 characters: try `openssl rand -hex 32`");
    state->key.reset(EVP_PKEY_new_raw_private_key(EVP_PKEY_HMAC, nullptr, bytes_of(text), text.size()));
    state->algorithm = "HS256";
  }
  state_ = state;
}

std::string_view Key::algorithm() const {
  return state_->algorithm;
}

std::string Key::sign(std::string_view message) const {
  const Owned<EVP_MD_CTX> context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  std::size_t size = std::max(EVP_MAX_MD_SIZE, EVP_PKEY_get_size(state_->key.get()));
  std::string signature(size, '\0');

  if (EVP_DigestSignInit(context.get(), nullptr, state_->digest(), nullptr, state_->key.get()) != 1 ||
      EVP_DigestSign(context.get(), bytes_of(signature), &size, bytes_of(message), message.size()) != 1) {
    ERR_clear_error();
    throw std::runtime_error(state_->source + ": is a public key, and it takes the private one to sign");
  }
  signature.resize(size);
  return algorithm() == "ES256" ? der_to_pair(signature) : signature;
}

bool Key::verifies(std::string_view message, std::string_view signature) const {
  if (algorithm() == "HS256") {
    const std::string right = sign(message);
    return right.size() == signature.size() && CRYPTO_memcmp(right.data(), bytes_of(signature), right.size()) == 0;
  }

  std::string given = algorithm() == "ES256" ? pair_to_der(signature) : std::string{signature};
  const Owned<EVP_MD_CTX> context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  const bool right =
      EVP_DigestVerifyInit(context.get(), nullptr, state_->digest(), nullptr, state_->key.get()) == 1 &&
      EVP_DigestVerify(context.get(), bytes_of(given), given.size(), bytes_of(message), message.size()) == 1;
  ERR_clear_error();
  return right;
}

std::vector<Key> read_keys(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error)) return {read_key(path)};

  std::vector<Key> keys;
  for (const auto& entry : std::filesystem::directory_iterator{path}) {
    if (entry.path().filename().string().starts_with('.') || entry.is_directory()) continue;
    if (keys.size() == kMostKeys) throw std::runtime_error(path.string() + ": holds more than 16 keys");
    keys.push_back(read_key(entry.path()));
  }
  if (keys.empty()) throw std::runtime_error(path.string() + ": holds no key");
  return keys;
}

}  // namespace fray::ticket
