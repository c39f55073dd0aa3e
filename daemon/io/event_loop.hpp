#pragma once

#include <memory>

#include "base/units.hpp"

namespace boost::asio {
class io_context;
}

namespace saunter {

// The process's one Asio loop, behind a header that is quick to compile.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  boost::asio::io_context& context();
  // Runs what is ready, after waiting at most this long for something to be.
  void run_for(Duration longest_wait);
  // Makes `run_for` return whenever this eventfd is written to.
  void wake_on(int event_descriptor);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace saunter
