#pragma once

#include <array>
#include <string>
#include <string_view>

namespace saunter {

// Keyed BLAKE2b of an id. Without the secret, nobody can tell which id it stands for by trying them all.
class Pseudonyms {
 public:
  explicit Pseudonyms(std::string_view secret);

  // Such as "p3f9a1c0e5b7d24681ace": 80 bits, and never read as a number.
  void write(std::string_view id, std::string& out) const;

 private:
  std::array<unsigned char, 32> key_{};
};

}  // namespace saunter
