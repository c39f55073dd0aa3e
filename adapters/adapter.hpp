#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/http.hpp"
#include "adapters/question.hpp"
#include "adapters/reading.hpp"
#include "sampling/graph/costs.hpp"

namespace saunter {

// A quota: so many points in each window. These figures hold only until the server reports its own.
struct Bucket {
  std::string name;
  std::int64_t limit = 0;
  Duration window{0};
  bool polled = false;  // reported only in answer to a QuotaPoll, which is asked once in each window
  bool pace = false;    // only our own politeness, which `network.requests_per_second` replaces
};

struct IdRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

enum class Draws : std::uint8_t {
  by_default,  // uniform draws work, and supply the seeds when none are given
  on_request,  // they cover only part of the network, so the config must ask for them
  seeds_only,  // they are not uniform: good enough for seeds, but not for the `uniform` method
};

struct Traits {
  CostModel costs;
  std::uint32_t resolve_batch = 1;
  bool resizable_pages = true;  // whether the page size may change within a list
  bool small_pages_save_quota = false;
  bool hides_lists_silently = false;  // a hidden list can come back as an empty one
  bool caps_lists = false;            // long lists end early, at no round length
  bool positions_are_ids = true;
  std::uint32_t max_parallel = 16;
  std::vector<Bucket> buckets;
  Draws draws = Draws::by_default;
  std::vector<IdRange> id_ranges;  // positions to probe; if empty, 0 up to the answer to Extent
};

struct Charge {
  std::size_t bucket = 0;
  std::int64_t points = 1;
};

struct Call {
  HttpRequest request;
  std::string_view endpoint;  // `costs.endpoint`; refers to a constant
  std::vector<Charge> charges;
  std::int64_t most_records = 0;  // the most that the reply can hold
  std::optional<Stop> forbidden;  // by robots.txt, so it must not be sent
};

// How a user named an account.
struct Reference {
  enum class Kind : std::uint8_t { unknown, id, handle };

  Kind kind = Kind::unknown;
  std::string text;
};

// A client of one network. It builds requests and reads replies, and never waits. Several calls can be in flight.
class Adapter {
 public:
  virtual ~Adapter() = default;

  virtual const Traits& traits() const = 0;
  // Changes nothing, since the call may never be sent.
  virtual Call call(const Question& question) const = 0;
  // Never throws on what a server sent, and puts no secret in a reason. `now` is the reply's Date, where it has one.
  virtual Reading read(const Question& question, const HttpRequest& sent, const HttpResponse& response,
                       WallTime now) = 0;
  virtual bool needs_login() const { return false; }
  // Lets what it has learnt grow old.
  virtual void note_time(SteadyTime /*now*/) {}
  // Turns an id, a handle or a profile link into an id or a lower-case handle. A kind that is given comes from the
  // heading of a column. Throws UsageError with the cause.
  virtual Reference parse_reference(const Reference& given) const = 0;
};

struct AdapterSettings {
  std::string url;            // empty: the real service
  std::string relay_url;      // Bluesky; empty: `url` if that is set, else the real relay
  std::string directory_url;  // the same, for the PLC directory
  std::string token;
  std::string login;    // Bluesky: the handle whose app password `token` is. X: the client id of a refresh token
  std::string session;  // the last `Reading::session`
  std::string contact;
  std::vector<std::string> fields;  // each is one of `NetworkInfo::fields`
};

// What is known of a network without a client.
struct NetworkInfo {
  std::string_view api;
  std::string_view title;
  std::string_view default_url;  // empty where every server has its own
  bool needs_token = false;
  std::vector<std::string_view> fields;  // the choices for `network.fields`; each is a plain SQL column name
  std::string_view population;           // a sentence on whom a walk describes
  std::string_view everyone;             // the same for draws
  // A link to the profile, given `network.url`; empty if none can be made.
  std::string (*profile_link)(std::string_view url, const Subject& account) = nullptr;
  // Throws UsageError for settings that cannot work.
  std::unique_ptr<Adapter> (*make)(const AdapterSettings& settings) = nullptr;
};

std::span<const NetworkInfo> networks();
// Throws UsageError, which lists the choices.
const NetworkInfo& network_named(std::string_view api);

}  // namespace saunter
