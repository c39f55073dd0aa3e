#pragma once

#include <cstdint>

namespace saunter {

// SplitMix64 (Steele, Lea and Flood 2014), with our own bounded numbers: the standard distributions differ between
// libraries, and a stored crawl must go on alike everywhere.
class Rng {
 public:
  struct Stream {
    std::uint64_t key;
  };

  explicit Rng(std::uint64_t seed) : state_(mix(seed + gamma)) {}
  // Independent numbers for each position in each stream, such as a walker's step: one tried again gets the same.
  Rng(Stream stream, std::uint64_t position) : state_(mix(stream.key + position * gamma)) {}
  Rng(std::uint64_t seed, std::uint64_t number, std::uint64_t position) : Rng(stream(seed, number), position) {}

  static Stream stream(std::uint64_t seed, std::uint64_t number) { return {mix(mix(seed + gamma) + number)}; }

  std::uint64_t next() { return mix(state_ += gamma); }
  // In [0, bound), to within bound / 2^64 of uniform.
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }
  // In [0, 1).
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  static constexpr std::uint64_t gamma = 0x9E37'79B9'7F4A'7C15;
  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xBF58'476D'1CE4'E5B9;
    z = (z ^ (z >> 27)) * 0x94D0'49BB'1331'11EB;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace saunter
