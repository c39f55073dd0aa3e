#pragma once

#include <map>

#include "adapters/mock/simulated_network.hpp"
#include "daemon/io/world.hpp"

namespace saunter {

// A simulated network that answers in-process, on a clock that jumps to whatever comes next.
class SimulatedWorld final : public World {
 public:
  SimulatedWorld(std::unique_ptr<SimulatedNetwork> network, WallTime start, Duration timeout);

  Now now() const override { return {SteadyTime{now_.time_since_epoch()}, now_}; }
  std::string clock_name() const override { return "simulated"; }
  void send(Ticket ticket, const HttpRequest& request) override;
  std::vector<Arrival> wait(SteadyTime deadline) override;

  Tally tally() const { return network_->tally(); }
  void change(const MockOptions& options) { network_->change(options, now_); }
  // As when the client's process dies.
  void drop_replies() { arrivals_.clear(); }

 private:
  std::unique_ptr<SimulatedNetwork> network_;
  WallTime now_;
  Duration timeout_;
  std::multimap<WallTime, Arrival> arrivals_;
};

}  // namespace saunter
