#pragma once

#include <functional>
#include <memory>
#include <string>

#include "adapters/http.hpp"

namespace boost::asio {
class io_context;
}

namespace saunter {

// Serves HTTP/1.1 with keep-alive on an event loop, until it is destroyed.
class HttpServer {
 public:
  using Handler = std::function<Served(const HttpRequest&)>;

  // `listen` is HOST:PORT; port 0 picks a free one. Throws UsageError if it cannot listen there.
  // With `gzip`, bodies are compressed for clients that ask.
  HttpServer(boost::asio::io_context& loop, const std::string& listen, Handler handler, bool gzip = false);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  // On the loop's thread, or once the loop has stopped.
  ~HttpServer();

  std::string url() const;

 private:
  struct Listener;
  class Connection;
  std::shared_ptr<Listener> listener_;
};

}  // namespace saunter
