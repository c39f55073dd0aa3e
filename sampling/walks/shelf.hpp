#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace saunter {

// Keeps, outside memory, blocks of a walk's state that will never change. They are saved with the checkpoint.
class Shelf {
 public:
  // Fills one page of a database.
  static constexpr std::size_t block_bytes = 4000;

  virtual ~Shelf() = default;
  virtual void put(std::uint64_t label, std::span<const std::byte> block) = 0;
  virtual void get(std::uint64_t label, std::span<std::byte> block) = 0;
};

}  // namespace saunter
