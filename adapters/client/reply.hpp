#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "adapters/adapter.hpp"
#include "adapters/client/json.hpp"

namespace saunter {

// A response while it is being read, with what led to it and what it has yielded besides its outcome.
struct Reply {
  const Question& question;
  const HttpRequest& sent;
  const HttpResponse& response;
  WallTime now;
  Json body;  // null if it is not JSON
  Reading reading;

  int status() const { return response.status; }
  bool succeeded() const { return status() == 200; }
  bool redirects() const { return status() > 300 && status() <= 308 && (status() <= 303 || status() >= 307); }
  std::string_view header(std::string_view name) const { return response.headers.find(name).value_or(""); }

  // The entries of an array of accounts, counted as records. Throws MalformedReply if it is no array.
  std::vector<Json> records_in(Json array);
  // The same, each as `read` makes it.
  template <class Read>
  std::vector<AccountRecord> accounts_in(Json array, Read read) {
    const auto entries = records_in(array);
    std::vector<AccountRecord> accounts;
    accounts.reserve(entries.size());
    for (const Json entry : entries) accounts.push_back(read(entry));
    return accounts;
  }
  // One account, counted as a record.
  Json record(Json account);

  // Notes what the headers PREFIXlimit, PREFIXremaining and PREFIXreset say of a bucket.
  void report_quota(std::string_view prefix, std::size_t bucket);
  // When the header PREFIXreset says that the window ends, in epoch seconds or as an ISO time.
  std::optional<WallTime> reset_time(std::string_view prefix) const;
  // The wait that the server asks for: Retry-After, or else until a bucket that it reports as empty is reset.
  std::optional<Duration> asked_wait() const;
  Duration wait_until(WallTime reset) const;

  // This parameter of the Link header's next page. The link itself is never requested, wherever it points.
  std::optional<std::string> next_page(std::string_view parameter) const;
};

}  // namespace saunter
