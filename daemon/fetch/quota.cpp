#include "daemon/fetch/quota.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace saunter {
namespace {

// Servers round both their Date and their reset time down to a second.
constexpr Duration reset_margin = std::chrono::seconds{1};
constexpr Duration longest_pause = std::chrono::hours{25};
constexpr Duration longest_back_off = std::chrono::minutes{15};

Bucket own_pace(double requests_per_second) {
  const double requests = std::max(1.0, std::floor(requests_per_second));
  return {.name = "network.requests_per_second",
          .limit = static_cast<std::int64_t>(requests),
          .window = Duration{static_cast<std::int64_t>(std::ceil(1000 * requests / requests_per_second))}};
}

}  // namespace

Quota::Quota(std::span<const Bucket> buckets, std::optional<double> requests_per_second) {
  const auto add = [&](const Bucket& bucket, bool enforced) {
    meters_.push_back({.bucket = bucket, .enforced = enforced, .counted = bucket.limit, .reported = bucket.limit});
  };
  for (const Bucket& bucket : buckets) add(bucket, bucket.limit > 0 && !(bucket.pace && requests_per_second));
  add(requests_per_second ? own_pace(*requests_per_second) : Bucket{.name = "all"}, requests_per_second.has_value());
}

std::vector<Charge> Quota::with_own_pace(std::span<const Charge> charges) const {
  std::vector<Charge> all(charges.begin(), charges.end());
  all.push_back({.bucket = meters_.size() - 1});
  return all;
}

void Quota::Meter::roll(SteadyTime now) {
  if (!ends || now < *ends) return;
  ++window;
  ends.reset();
  reset.reset();
  answered = !enforced;
  counted = reported = bucket.limit;
}

bool Quota::needs_poll(SteadyTime now) {
  return std::ranges::any_of(meters_, [&](Meter& meter) {
    meter.roll(now);
    return meter.bucket.polled && !meter.ends;
  });
}

void Quota::polled(SteadyTime now) {
  for (Meter& meter : meters_) {
    if (meter.bucket.polled) meter.finish_unreported(0, now);
  }
}

std::optional<Quota::Wait> Quota::wait_for(std::span<const Charge> charges, SteadyTime now) {
  std::optional<Wait> longest;
  for (const Charge& charge : with_own_pace(charges)) {
    Meter& meter = meters_.at(charge.bucket);
    meter.roll(now);
    SteadyTime until = meter.paused_until;
    if (meter.enforced && meter.left() < std::min(charge.points, meter.bucket.limit)) {
      until = std::max(until, meter.ends.value_or(never));
    } else if (!meter.answered && meter.in_flight > 0) {
      until = never;
    }
    if (until > now && (!longest || until > longest->until)) longest = {until, meter.bucket.name};
  }
  return longest;
}

Quota::Permit Quota::take(std::span<const Charge> charges, SteadyTime now) {
  unsaved_ = true;
  Permit permit{.sent_at = now};
  for (const Charge& charge : with_own_pace(charges)) {
    Meter& meter = meters_[charge.bucket];
    meter.in_flight += charge.points;
    permit.shares.push_back({charge, meter.window, meter.unreported});
  }
  return permit;
}

void Quota::refund(const Permit& permit) {
  unsaved_ = true;
  for (const auto& share : permit.shares) meters_[share.charge.bucket].in_flight -= share.charge.points;
}

void Quota::Meter::finish_unreported(std::int64_t points, SteadyTime now) {
  roll(now);
  counted -= points;
  unreported += points;
  if (!ends && bucket.window > Duration{0}) ends = now + bucket.window;
}

void Quota::lose(const Permit& permit, SteadyTime now) {
  refund(permit);
  for (const auto& share : permit.shares) meters_[share.charge.bucket].finish_unreported(share.charge.points, now);
}

void Quota::Meter::believe(const QuotaReport& report, const Permit::Share& share, SteadyTime window_end) {
  enforced = answered = true;
  bucket.limit = std::max({report.limit.value_or(bucket.limit), report.remaining, std::int64_t{1}});
  if (reset && std::chrono::abs(report.resets_at - *reset) <= reset_margin) {
    ends = report.resets_at > *reset ? std::max(*ends, window_end) : *ends;
    reset = std::max(*reset, report.resets_at);
    counted -= share.charge.points;
    reported = std::min(reported, report.remaining);
  } else if (!reset || report.resets_at > *reset || share.window == window) {
    ++window;
    ends = window_end;
    reset = report.resets_at;
    reported = report.remaining;
    // Requests that were lost meanwhile may have been served after this one.
    counted = report.remaining - (unreported - share.unreported);
  }
}

void Quota::Meter::pause(const Limited& limited, SteadyTime sent_at, SteadyTime now) {
  // Requests that left together are refused together, and count as one refusal.
  if (sent_at > paused_at) ++pauses;
  const Duration back_off = std::min(limited.back_off_from * (1 << std::clamp(pauses - 1, 0, 10)), longest_back_off);
  // A server that keeps naming a short wait and then refusing again is not believed for ever.
  const Duration floor = std::min(reset_margin * (1 << std::clamp(pauses - 1, 0, 10)), longest_back_off);
  paused_at = now;
  paused_until = std::max(paused_until, now + std::clamp(limited.wait.value_or(back_off), floor, longest_pause));
}

void Quota::settle(const Permit& permit, const Reading& reading, SteadyTime now, WallTime server_now, bool dated) {
  refund(permit);
  bool reported_empty = false;
  for (const QuotaReport& report : reading.quotas) {
    Meter& meter = meters_.at(report.bucket);
    const auto share = std::ranges::find(permit.shares, report.bucket, [](auto& one) { return one.charge.bucket; });
    // Without a Date the wait rests on our clock, which may be hours off.
    const Duration ceiling = dated ? longest_pause : std::max<Duration>(meter.bucket.window, longest_back_off);
    const Duration wait = std::clamp(report.resets_at - server_now, Duration{0}, ceiling) + reset_margin;
    const Permit::Share uncharged{{report.bucket, 0}, meter.window, meter.unreported};
    meter.believe(report, share == permit.shares.end() ? uncharged : *share, now + wait);
    reported_empty |= report.remaining <= 0 && report.resets_at >= server_now;
  }

  const auto* limited = std::get_if<Limited>(&reading.outcome);
  for (const auto& share : permit.shares) {
    Meter& meter = meters_[share.charge.bucket];
    if (std::ranges::count(reading.quotas, share.charge.bucket, &QuotaReport::bucket) == 0) {
      meter.finish_unreported(share.charge.points, now);
    }
    if (std::holds_alternative<Fault>(reading.outcome)) continue;
    meter.answered = true;
    const bool at_fault = &meter != &meters_.back() || permit.shares.size() == 1;
    if (limited == nullptr && permit.sent_at > meter.paused_at) meter.pauses = 0;
    if (limited != nullptr && at_fault && (limited->wait || !reported_empty))
      meter.pause(*limited, permit.sent_at, now);
  }
}

std::string Quota::save(Now now, const std::string& clock_name) const {
  const auto from_now = [&](SteadyTime time) { return (std::max(time, now.steady) - now.steady).count(); };
  std::string saved = fmt::format("{} {} {} {}", clock_name, now.steady.time_since_epoch().count(),
                                  now.wall.time_since_epoch().count(), meters_.size());
  for (const Meter& meter : meters_) {
    // Whatever is in flight may open a window of its own.
    const SteadyTime ends =
        meter.ends.value_or(meter.in_flight > 0 ? now.steady + meter.bucket.window + reset_margin : now.steady);
    saved += fmt::format(" {} {} {} {} {}", meter.bucket.limit, meter.left(), from_now(ends),
                         from_now(meter.paused_until), meter.pauses);
  }
  return saved;
}

void Quota::restore(const std::string& saved, Now now, const std::string& clock_name) {
  std::istringstream fields(saved);
  std::string name;
  std::int64_t steady = 0, wall = 0;
  std::size_t count = 0;
  if (!(fields >> name >> steady >> wall >> count) || count > meters_.size()) return;
  const Duration since = name == clock_name ? now.steady - SteadyTime{Duration{steady}}
                                            : std::max(now.wall - WallTime{Duration{wall}}, Duration{0});
  for (std::size_t index = 0; index < count; ++index) {
    // A later release may have added buckets.
    Meter& meter = index + 1 < count ? meters_[index] : meters_.back();
    std::int64_t limit = 0, left = 0, ends_in = 0, paused_for = 0;
    fields >> limit >> left >> ends_in >> paused_for >> meter.pauses;
    meter.paused_until = now.steady + Duration{paused_for} - since;
    if (&meter == &meters_.back() || limit <= 0) continue;
    meter.enforced |= meter.bucket.limit <= 0;
    meter.counted = meter.reported = meter.bucket.limit = limit;
    if (Duration{ends_in} <= since) continue;
    meter.counted = left;
    meter.ends = now.steady + Duration{ends_in} - since;
  }
}

}  // namespace saunter
