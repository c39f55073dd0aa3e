#pragma once

#include <cstdint>
#include <optional>

#include "base/units.hpp"

namespace saunter::simulated {

// So many points in each fixed window. A window starts with its first request, or on the clock of a time zone.
class QuotaWindow {
 public:
  QuotaWindow(std::int64_t limit, Duration length, std::optional<Duration> zone = {})
      : limit_(limit), length_(length), zone_(zone) {}

  // Opens a new window if the last has ended.
  void advance(WallTime now) {
    if (now < ends_at_) return;
    used_ = 0;
    ends_at_ = now + length_ - (zone_ ? (now.time_since_epoch() + *zone_) % length_ : Duration{0});
  }
  bool take(WallTime now, std::int64_t points) {
    advance(now);
    if (points > remaining()) return false;
    used_ += points;
    return true;
  }

  std::int64_t limit() const { return limit_; }
  std::int64_t used() const { return used_; }
  std::int64_t remaining() const { return limit_ - used_; }
  Duration length() const { return length_; }
  WallTime ends_at() const { return ends_at_; }
  // Rounded down, as real servers do: a client needs a margin.
  std::int64_t end_in_epoch_seconds() const { return ends_at_.time_since_epoch() / std::chrono::seconds{1}; }
  std::int64_t seconds_left(WallTime now) const {
    return std::chrono::ceil<std::chrono::seconds>(ends_at_ - now).count();
  }

 private:
  std::int64_t limit_;
  Duration length_;
  std::optional<Duration> zone_;
  std::int64_t used_ = 0;
  WallTime ends_at_ = WallTime::min();
};

}  // namespace saunter::simulated
