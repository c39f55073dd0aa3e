#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "adapters/http.hpp"
#include "base/units.hpp"

namespace saunter {

// Numbers the requests of a run, in the order they are sent.
enum class Ticket : std::uint64_t {};

struct Now {
  SteadyTime steady;
  WallTime wall;
};

inline constexpr SteadyTime never = SteadyTime::max();

// How a request ended.
struct Arrival {
  enum class Kind : std::uint8_t {
    reply,
    never_sent,  // no connection, so it cost nothing
    untrusted,   // not sent, because the certificate was refused
    unsendable,  // not sent, for a reason that waiting does not mend
    lost,        // the server may have served and billed it
    oversized,
  };

  Ticket ticket{};
  Kind kind = Kind::reply;
  HttpResponse response;
  std::string problem;
};

// The clock and the network: all that a crawl waits for.
class World {
 public:
  virtual ~World() = default;

  virtual Now now() const = 0;
  // Steady times can be compared between processes that give the same name.
  virtual std::string clock_name() const = 0;
  // Each request arrives exactly once.
  virtual void send(Ticket ticket, const HttpRequest& request) = 0;
  // Returns at `deadline`, when something has arrived, or earlier for no reason.
  virtual std::vector<Arrival> wait(SteadyTime deadline) = 0;
};

}  // namespace saunter
