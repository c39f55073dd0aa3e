#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace saunter {

// Asks for huge pages. A random read of a large graph otherwise spends most of its time on finding the page.
template <class Value>
struct HugePageAllocator {
  using value_type = Value;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>&) {}

  Value* allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(Value);
    void* memory = ::operator new(bytes, alignment_for(count));
    if (bytes >= huge_page) ::madvise(memory, bytes, MADV_HUGEPAGE);
    return static_cast<Value*>(memory);
  }
  void deallocate(Value* memory, std::size_t count) { ::operator delete(memory, alignment_for(count)); }
  friend bool operator==(HugePageAllocator, HugePageAllocator) = default;

 private:
  static constexpr std::size_t huge_page = 2 << 20;
  static std::align_val_t alignment_for(std::size_t count) {
    return std::align_val_t{count * sizeof(Value) >= huge_page ? huge_page : alignof(Value)};
  }
};

template <class Value>
using LargeVector = std::vector<Value, HugePageAllocator<Value>>;

}  // namespace saunter
