#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "adapters/adapter.hpp"
#include "daemon/io/world.hpp"

namespace saunter {

// Says when a request may leave, so that the server never has to refuse one. It counts for itself, and believes the
// server wherever that reports less.
class Quota {
 public:
  // A request in flight.
  struct Permit {
    struct Share {
      Charge charge;
      std::uint64_t window = 0;
      std::int64_t unreported = 0;
    };
    std::vector<Share> shares;
    SteadyTime sent_at;
  };

  struct Wait {
    SteadyTime until = never;  // `never`: until a reply comes
    std::string_view bucket;
  };

  // `requests_per_second` replaces any pace among the buckets.
  Quota(std::span<const Bucket> buckets, std::optional<double> requests_per_second);

  bool needs_poll(SteadyTime now);
  // Empty if the request may leave now.
  std::optional<Wait> wait_for(std::span<const Charge> charges, SteadyTime now);
  Permit take(std::span<const Charge> charges, SteadyTime now);

  void refund(const Permit& permit);
  // The request may have been served, but nothing was learnt.
  void lose(const Permit& permit, SteadyTime now);
  // `server_now` is the reply's Date, or else our own clock.
  void settle(const Permit& permit, const Reading& reading, SteadyTime now, WallTime server_now, bool dated);
  // Gives a window to each polled bucket that the poll did not report.
  void polled(SteadyTime now);

  // Requests in flight are saved as spent.
  std::string save(Now now, const std::string& clock_name) const;
  void restore(const std::string& saved, Now now, const std::string& clock_name);
  bool has_unsaved() const { return unsaved_; }
  void mark_saved() { unsaved_ = false; }

 private:
  struct Meter {
    Bucket bucket;
    bool enforced = true;
    bool answered = false;           // until then, requests of a window go one at a time
    std::uint64_t window = 0;        // counts the windows
    std::optional<SteadyTime> ends;  // empty until a request of this window has finished
    std::optional<WallTime> reset;   // as the server names this window
    std::int64_t counted = 0;        // what is left, by our count of finished requests
    std::int64_t reported = 0;       // the least that the server has said is left
    std::int64_t in_flight = 0;
    std::int64_t unreported = 0;  // all points ever finished without a report
    SteadyTime paused_at;
    SteadyTime paused_until;
    int pauses = 0;

    std::int64_t left() const { return std::min(counted, reported) - in_flight; }
    void roll(SteadyTime now);
    void finish_unreported(std::int64_t points, SteadyTime now);
    void believe(const QuotaReport& report, const Permit::Share& share, SteadyTime window_end);
    void pause(const Limited& limited, SteadyTime sent_at, SteadyTime now);
  };

  std::vector<Charge> with_own_pace(std::span<const Charge> charges) const;

  std::vector<Meter> meters_;  // the adapter's buckets, then one that every request is charged to
  bool unsaved_ = false;
};

}  // namespace saunter
