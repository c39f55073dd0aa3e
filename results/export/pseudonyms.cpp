#include "results/export/pseudonyms.hpp"

#include <sodium.h>

#include <stdexcept>

namespace saunter {

Pseudonyms::Pseudonyms(std::string_view secret) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
  const std::string purpose = "saunter pseudonyms " + std::string{secret};
  crypto_generichash(key_.data(), key_.size(), reinterpret_cast<const unsigned char*>(purpose.data()), purpose.size(),
                     nullptr, 0);
}

void Pseudonyms::write(std::string_view id, std::string& out) const {
  constexpr std::size_t kept_bytes = 10;
  std::array<unsigned char, crypto_generichash_BYTES_MIN> hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(id.data()), id.size(),
                     key_.data(), key_.size());
  std::array<char, 2 * kept_bytes + 1> hex{};
  out.assign("p").append(sodium_bin2hex(hex.data(), hex.size(), hash.data(), kept_bytes));
}

}  // namespace saunter
