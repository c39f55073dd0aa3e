#include "daemon/io/event_loop.hpp"

#include <unistd.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

namespace saunter {

struct EventLoop::Parts {
  boost::asio::io_context context{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keep_waiting{context.get_executor()};
  boost::asio::posix::stream_descriptor event{context};
  std::uint64_t event_count = 0;

  void read_event() {
    event.async_read_some(boost::asio::buffer(&event_count, sizeof event_count),
                          [this](boost::system::error_code error, std::size_t) {
                            if (!error) read_event();
                          });
  }
};

EventLoop::EventLoop() : parts_(std::make_unique<Parts>()) {}
EventLoop::~EventLoop() = default;

boost::asio::io_context& EventLoop::context() { return parts_->context; }

void EventLoop::run_for(Duration longest_wait) {
  if (longest_wait > Duration{0}) parts_->context.run_one_for(longest_wait);
  parts_->context.poll();
}

void EventLoop::wake_on(int event_descriptor) {
  parts_->event.assign(::dup(event_descriptor));
  parts_->read_event();
}

}  // namespace saunter
