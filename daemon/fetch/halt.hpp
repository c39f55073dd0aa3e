#pragma once

#include <stdexcept>
#include <string>

#include "storage/walk/crawl_record.hpp"

namespace saunter {

// Why fetching cannot go on. It is thrown only once all that has arrived is saved, or cannot be.
struct Halt : std::runtime_error {
  Halt(CrawlStatus::State end, const std::string& reason) : runtime_error(reason), state(end) {}

  CrawlStatus::State state;
  bool is_closed_register = false;  // the server refused a question about positions
};

}  // namespace saunter
