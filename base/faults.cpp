#include "base/faults.hpp"

namespace saunter {

void Faults::add(std::string_view line) {
  if (++count_ <= most_shown) lines_.append(count_ > 1 ? "\n" : "").append(line);
}

void Faults::refuse(std::string_view advice) const {
  if (!empty()) throw UsageError(text().append(advice.empty() ? "" : "\n").append(advice));
}

}  // namespace saunter
