#include "daemon/io/simulated_world.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/invariant.hpp"

namespace saunter {

SimulatedWorld::SimulatedWorld(std::unique_ptr<SimulatedNetwork> network, WallTime start, Duration timeout)
    : network_(std::move(network)), now_(start), timeout_(timeout) {}

void SimulatedWorld::send(Ticket ticket, const HttpRequest& request) {
  Served served = network_->serve(request, now_);
  Arrival arrival{.ticket = ticket, .kind = Arrival::Kind::lost};
  Duration delay = std::max(served.delay, Duration{1});
  if (served.delivery == Served::Delivery::stall || delay > timeout_) {
    delay = timeout_;
    arrival.problem = "the request timed out";
  } else if (served.delivery != Served::Delivery::whole) {
    arrival.problem = "the connection broke";
  } else {
    arrival.kind = Arrival::Kind::reply;
    arrival.response = std::move(served.response);
    for (auto& header : arrival.response.headers) header.first = ascii_lower(header.first);
  }
  arrivals_.emplace(now_ + delay, std::move(arrival));
}

std::vector<Arrival> SimulatedWorld::wait(SteadyTime deadline) {
  invariant(deadline != never || !arrivals_.empty(), "the crawl waits for something");
  const WallTime wake{deadline.time_since_epoch()};
  now_ = std::max(now_, arrivals_.empty() ? wake : std::min(wake, arrivals_.begin()->first));
  std::vector<Arrival> due;
  while (!arrivals_.empty() && arrivals_.begin()->first <= now_) {
    due.push_back(std::move(arrivals_.extract(arrivals_.begin()).mapped()));
  }
  return due;
}

}  // namespace saunter
