#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/errors.hpp"

namespace saunter {

// Gathers what is wrong with an input, so that the user learns all of it at once.
class Faults {
 public:
  void add(std::string_view line);
  // Runs `act`, and adds the message of a UsageError that it throws. Returns whether it went through.
  template <class Act>
  bool attempt(Act act) {
    try {
      act();
      return true;
    } catch (const UsageError& error) {
      add(error.what());
      return false;
    }
  }

  bool empty() const { return count_ == 0; }
  // Whether no more would be shown, so that the search may end.
  bool is_full() const { return count_ > most_shown; }
  // A line for each.
  std::string text() const { return is_full() ? lines_ + "\n(and more)" : lines_; }
  // Throws UsageError if there are any, with `advice` as its last line.
  void refuse(std::string_view advice = {}) const;

 private:
  static constexpr std::size_t most_shown = 200;

  std::string lines_;
  std::size_t count_ = 0;
};

}  // namespace saunter
