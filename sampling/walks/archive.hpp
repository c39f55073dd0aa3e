#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace saunter {

// Saves or restores a walk's state, so that one list of members serves both ways. Values are copied as bytes: give
// them fixed-width types and no pointers.
class Archive {
 public:
  virtual ~Archive() = default;
  virtual bool restoring() const = 0;

  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

 private:
  virtual void transfer_bytes(std::span<std::byte> bytes) = 0;

  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  void transfer(Value& value) {
    transfer_bytes(std::as_writable_bytes(std::span{&value, 1}));
  }

  // A vector or a deque.
  template <class Sequence>
    requires requires(Sequence sequence) { sequence.resize(0); }
  void transfer(Sequence& values) {
    std::uint64_t size = values.size();
    transfer(size);
    values.resize(size);
    if constexpr (requires { values.data(); } && std::is_trivially_copyable_v<typename Sequence::value_type>) {
      transfer_bytes(std::as_writable_bytes(std::span{values}));
    } else {
      for (auto& value : values) transfer(value);
    }
  }
};

}  // namespace saunter
