#include "daemon/io/http_server.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/rfc7230.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/beast/http/string_body.hpp>
#include <unordered_set>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/units.hpp"
#include "daemon/io/log.hpp"

namespace saunter {
namespace serving_http {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

// Bound to the loop's own executor, since the polymorphic one costs time in every operation.
using Executor = asio::io_context::executor_type;
using Socket = tcp::socket::rebind_executor<Executor>::other;
using Timer = asio::steady_timer::rebind_executor<Executor>::other;

namespace {

constexpr std::uint32_t most_header_bytes = 64 * 1024;
constexpr std::uint64_t most_body_bytes = 1024 * 1024;
constexpr std::size_t read_size = 16 * 1024;
// For a whole request or reply. Longer than libcurl keeps an idle connection, so that it never meets a closed one.
constexpr std::chrono::minutes patience{5};

tcp::endpoint endpoint_named(asio::io_context& loop, const std::string& listen) {
  const std::size_t colon = listen.rfind(':');
  if (colon == std::string::npos || colon == 0 || parse_whole(listen.substr(colon + 1)).value_or(UINT64_MAX) > 65535) {
    throw UsageError(fmt::format("cannot listen on \"{}\": give HOST:PORT, such as 127.0.0.1:8080", listen));
  }
  const bool bracketed = listen.front() == '[' && listen[colon - 1] == ']';
  const std::string host = bracketed ? listen.substr(1, colon - 2) : listen.substr(0, colon);
  return tcp::resolver{loop}.resolve(host, listen.substr(colon + 1), tcp::resolver::numeric_service)->endpoint();
}

Served plain_error(int status, std::string_view cause) {
  return {{status, {{"content-type", "text/plain"}}, fmt::format("{}\n", cause)}};
}

bool accepts_gzip(boost::beast::string_view header) {
  for (const auto& [coding, parameters] : http::ext_list{header}) {
    if (!boost::beast::iequals(coding, "gzip")) continue;
    return parameters.begin() == parameters.end() || parse_number(parameters.begin()->second) != 0.0;
  }
  return false;
}

}  // namespace

// One zlib stream at its fastest level, kept between replies.
class Gzip {
 public:
  Gzip() {
    constexpr int with_gzip_header = 16;
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc{};
    }
  }
  Gzip(const Gzip&) = delete;
  Gzip& operator=(const Gzip&) = delete;
  ~Gzip() { deflateEnd(&stream_); }

  void compress(std::string& text) {
    deflateReset(&stream_);
    std::string packed(deflateBound(&stream_, text.size()), '\0');
    stream_.next_in = reinterpret_cast<Bytef*>(text.data());
    stream_.avail_in = static_cast<uInt>(text.size());
    stream_.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream_.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream_, Z_FINISH);
    packed.resize(stream_.total_out);
    text = std::move(packed);
  }

 private:
  z_stream stream_{};
};

}  // namespace serving_http

struct HttpServer::Listener : std::enable_shared_from_this<Listener> {
  Listener(boost::asio::io_context& loop, const serving_http::tcp::endpoint& endpoint, Handler answer)
      : acceptor(loop.get_executor(), endpoint), pause(loop.get_executor()), handler(std::move(answer)) {
    const auto bound = acceptor.local_endpoint();
    const std::string host = bound.address().to_string();
    authority = fmt::format("{}:{}", bound.address().is_v6() ? "[" + host + "]" : host, bound.port());
  }

  void accept();

  serving_http::tcp::acceptor::rebind_executor<serving_http::Executor>::other acceptor;
  serving_http::Timer pause;
  Handler handler;
  std::string authority;
  std::optional<serving_http::Gzip> gzip;
  std::unordered_set<Connection*> connections;
};

// Kept alive by the operation that it is waiting for.
class HttpServer::Connection : public std::enable_shared_from_this<Connection> {
  using error_code = serving_http::error_code;
  using Parser = boost::beast::http::request_parser<boost::beast::http::string_body>;

 public:
  Connection(std::shared_ptr<Listener> listener, serving_http::Socket socket)
      : listener_(std::move(listener)),
        socket_(std::move(socket)),
        delay_(socket_.get_executor()),
        watchdog_(socket_.get_executor()) {
    listener_->connections.insert(this);
  }
  ~Connection() { listener_->connections.erase(this); }

  void start() {
    error_code ignored;
    ignored = socket_.set_option(serving_http::tcp::no_delay{true}, ignored);
    next_request();
    watch();
  }

  void close() {
    error_code ignored;
    ignored = socket_.close(ignored);
    delay_.cancel();
  }

 private:
  void watch() {
    watchdog_.expires_at(deadline_);
    watchdog_.async_wait([weak = weak_from_this()](error_code) {
      const auto self = weak.lock();
      if (self) std::chrono::steady_clock::now() < self->deadline_ ? self->watch() : self->close();
    });
  }

  void next_request() {
    deadline_ = std::chrono::steady_clock::now() + serving_http::patience;
    parser_.emplace();
    parser_->header_limit(serving_http::most_header_bytes);
    parser_->body_limit(serving_http::most_body_bytes);
    parse();
  }

  void parse() {
    namespace http = serving_http::http;
    error_code error;
    while (!error && !parser_->is_done() && input_.size() > 0) input_.consume(parser_->put(input_.data(), error));
    if (error == http::error::body_limit) return refuse(413, "The request's body is over 1 MiB.");
    if (error == http::error::header_limit || input_.size() > serving_http::most_body_bytes) {
      return refuse(431, "The request's URL and headers are over 64 KiB.");
    }
    if (error && error != http::error::need_more) return refuse(400, "This is not a valid HTTP/1.1 request.");
    if (parser_->is_done()) return answer();
    socket_.async_read_some(input_.prepare(serving_http::read_size),
                            [self = shared_from_this()](error_code failed, std::size_t size) {
                              if (failed || !self->socket_.is_open()) return;
                              self->input_.commit(size);
                              self->parse();
                            });
  }

  void refuse(int status, std::string_view cause) {
    keep_alive_ = false;
    head_only_ = false;
    served_ = serving_http::plain_error(status, cause);
    send();
  }

  void answer() {
    auto& message = parser_->get();
    HttpRequest request{.method = message.method_string(), .url = message.target(), .body = std::move(message.body())};
    for (const auto& field : message) {
      request.headers.emplace_back(ascii_lower(field.name_string()), field.value());
    }
    const std::string_view host = request.headers.find("host").value_or(listener_->authority);
    if (host.find_first_of("/?#<> ") != std::string_view::npos) return refuse(400, "The Host header is malformed.");
    if (request.url.starts_with('/')) request.url = fmt::format("http://{}{}", host, request.url);
    keep_alive_ = message.keep_alive() && message.version() == 11;
    head_only_ = request.method == "HEAD";
    try {
      served_ = listener_->handler(request);
    } catch (const std::exception& error) {
      log_error(fmt::format("cannot answer a request: {}", error.what()));
      served_ = serving_http::plain_error(500, "The server failed; see its log.");
    }
    if (listener_->gzip && !served_.response.body.empty() && serving_http::accepts_gzip(message["accept-encoding"])) {
      listener_->gzip->compress(served_.response.body);
      served_.response.headers.emplace_back("content-encoding", "gzip");
    }
    if (served_.delay.count() <= 0) return send();
    deadline_ += served_.delay;
    delay_.expires_after(served_.delay);
    delay_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled) self->send();
    });
  }

  void write_head() {
    namespace http = serving_http::http;
    const HttpResponse& response = served_.response;
    const auto reason = http::obsolete_reason(http::int_to_status(static_cast<unsigned>(response.status)));
    head_ = fmt::format("HTTP/1.1 {} {}\r\n", response.status, std::string_view{reason});
    for (const auto& [name, value] : response.headers) head_.append(name).append(": ").append(value).append("\r\n");
    if (response.status != 204 && response.status != 304) {
      // A body that is to be withheld must not be complete when empty.
      const std::size_t least = served_.delivery == Served::Delivery::whole ? 0 : 1;
      head_ += fmt::format("content-length: {}\r\n", std::max(response.body.size(), least));
    }
    head_ += keep_alive_ ? "\r\n" : "connection: close\r\n\r\n";
  }

  void send() {
    if (served_.delivery == Served::Delivery::reset) {
      error_code ignored;
      ignored = socket_.set_option(boost::asio::socket_base::linger{true, 0}, ignored);
      return close();
    }
    write_head();
    std::size_t size = served_.response.body.size();
    if (served_.delivery == Served::Delivery::cut_body) size /= 2;
    if (served_.delivery == Served::Delivery::stall || head_only_) size = 0;
    const std::array<boost::asio::const_buffer, 2> pieces{boost::asio::buffer(head_),
                                                          boost::asio::buffer(served_.response.body.data(), size)};
    boost::asio::async_write(socket_, pieces, [self = shared_from_this()](error_code failed, std::size_t) {
      if (!failed && self->socket_.is_open()) self->after_sending();
    });
  }

  void after_sending() {
    served_.response = {};
    if (served_.delivery == Served::Delivery::whole && keep_alive_) return next_request();
    if (served_.delivery != Served::Delivery::stall) {
      error_code ignored;
      ignored = socket_.shutdown(serving_http::Socket::shutdown_send, ignored);
    }
    wait_for_hang_up();
  }

  // Closing with input unread would reset the connection, and the client might never see the reply.
  void wait_for_hang_up() {
    socket_.async_read_some(input_.prepare(serving_http::read_size),
                            [self = shared_from_this()](error_code failed, std::size_t) {
                              if (!failed) self->wait_for_hang_up();
                            });
  }

  std::shared_ptr<Listener> listener_;
  serving_http::Socket socket_;
  serving_http::Timer delay_;
  serving_http::Timer watchdog_;
  std::chrono::steady_clock::time_point deadline_;
  boost::beast::flat_buffer input_;
  std::optional<Parser> parser_;
  Served served_;
  std::string head_;
  bool keep_alive_ = false;
  bool head_only_ = false;
};

void HttpServer::Listener::accept() {
  acceptor.async_accept([self = shared_from_this()](serving_http::error_code failed, serving_http::Socket socket) {
    if (!self->acceptor.is_open()) return;
    if (!failed) {
      std::make_shared<Connection>(self, std::move(socket))->start();
      return self->accept();
    }
    // Most likely out of descriptors, and trying again at once would spin.
    self->pause.expires_after(std::chrono::milliseconds{100});
    self->pause.async_wait([self](serving_http::error_code) { self->accept(); });
  });
}

HttpServer::HttpServer(boost::asio::io_context& loop, const std::string& listen, Handler handler, bool gzip) {
  try {
    listener_ = std::make_shared<Listener>(loop, serving_http::endpoint_named(loop, listen), std::move(handler));
  } catch (const boost::system::system_error& error) {
    throw UsageError(fmt::format("cannot listen on {}: {}", listen, error.code().message()));
  }
  if (gzip) listener_->gzip.emplace();
  listener_->accept();
}

// NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer cannot fail, whatever its signature says.
HttpServer::~HttpServer() {
  serving_http::error_code ignored;
  ignored = listener_->acceptor.close(ignored);
  for (Connection* connection : listener_->connections) connection->close();
}

std::string HttpServer::url() const { return "http://" + listener_->authority; }

}  // namespace saunter
