#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "adapters/http.hpp"
#include "base/units.hpp"
#include "sampling/graph/graph.hpp"

namespace saunter {

// The options of `saunter mock` (--name VALUE) and of a config's [mock] section (name = VALUE), as text.
using MockOptions = std::map<std::string, std::string, std::less<>>;

struct MockOptionInfo {
  std::string_view name;
  std::string_view help;
};

std::span<const MockOptionInfo> mock_options();

// What a simulated network has served, by its own count.
struct Tally {
  std::int64_t requests = 0;
  std::int64_t records = 0;
  Money money;
  std::int64_t over_quota = 0;      // requests that it had to refuse
  std::int64_t repeated_pages = 0;  // list pages that it served whole more than once
  std::int64_t faults = 0;          // injected at random, or by an outage or a failing account
  std::int64_t logins = 0;
  std::int64_t refreshes = 0;  // of a login's tokens
};

// A graph behind one API's wire format, paging, quotas, billing and errors: a function of request and time.
class SimulatedNetwork {
 public:
  virtual ~SimulatedNetwork() = default;

  virtual Served serve(const HttpRequest& request, WallTime now) = 0;
  virtual Tally tally() const = 0;
  // Sets options in mid-crawl. A false spell or a partial outage among them counts from `now`.
  virtual void change(const MockOptions& options, WallTime now) = 0;
};

// Throws UsageError for an unknown API, an unknown option or a wrong value.
std::unique_ptr<SimulatedNetwork> make_simulated_network(std::string_view api, std::shared_ptr<const Graph> graph,
                                                         const MockOptions& options);

}  // namespace saunter
