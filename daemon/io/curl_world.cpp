#include "daemon/io/curl_world.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fstream>
#include <map>
#include <set>

#include "base/ascii.hpp"
#include "daemon/io/public_address.hpp"
#include "daemon/io/real_clock.hpp"

namespace saunter {
namespace {

// After decompression. A page of 1,000 full profiles is about 2 MB.
constexpr std::size_t largest_reply_bytes = 64 << 20;

// All else that libcurl reports before it has sent anything is a flaw of the request or of this machine's setup.
bool is_mishap_of_network(CURLcode result, std::string_view detail) {
  constexpr std::array mishaps{CURLE_COULDNT_RESOLVE_PROXY,
                               CURLE_COULDNT_RESOLVE_HOST,
                               CURLE_COULDNT_CONNECT,
                               CURLE_OPERATION_TIMEDOUT,
                               CURLE_SSL_CONNECT_ERROR,
                               CURLE_SEND_ERROR,
                               CURLE_RECV_ERROR,
                               CURLE_GOT_NOTHING,
                               CURLE_PROXY,
                               CURLE_HTTP2,
                               CURLE_HTTP2_STREAM,
                               CURLE_OUT_OF_MEMORY};
  return std::ranges::count(mishaps, result) > 0 && !detail.starts_with("Unsupported proxy");
}

struct Transfer {
  std::unique_ptr<CURL, void (*)(CURL*)> easy{curl_easy_init(), curl_easy_cleanup};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{nullptr, curl_slist_free_all};
  Arrival arrival;
  int attempts = 0;
  std::array<char, CURL_ERROR_SIZE> detail{};  // it can hold a proxy's password
  bool public_only = false;
  bool was_barred = false;
  std::set<std::string>* configured_addresses = nullptr;  // where the user's own settings have led

  static curl_socket_t open_socket(void* self, curlsocktype, curl_sockaddr* peer) {
    auto& transfer = *static_cast<Transfer*>(self);
    const std::string address = address_bytes(peer->addr);
    if (!transfer.public_only) transfer.configured_addresses->insert(address);
    if (transfer.configured_addresses->contains(address) || is_public_address(address)) {
      return ::socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
    }
    transfer.was_barred = true;
    return CURL_SOCKET_BAD;
  }

  static std::size_t on_body(char* bytes, std::size_t, std::size_t size, void* self) {
    Arrival& arrival = static_cast<Transfer*>(self)->arrival;
    if (arrival.response.body.size() + size > largest_reply_bytes) {
      arrival.kind = Arrival::Kind::oversized;
      return 0;
    }
    arrival.response.body.append(bytes, size);
    return size;
  }

  // When a reused connection dies, libcurl sends the request again by itself, past the budget and the quota.
  static int before_request(void* self, char*, char*, int, int) {
    return ++static_cast<Transfer*>(self)->attempts == 1 ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
  }

  Arrival finish(CURLcode result) {
    if (result == CURLE_OK) {
      long status = 0;
      curl_easy_getinfo(easy.get(), CURLINFO_RESPONSE_CODE, &status);
      arrival.response.status = static_cast<int>(status);
      for (curl_header* at = nullptr; (at = curl_easy_nextheader(easy.get(), CURLH_HEADER, -1, at)) != nullptr;) {
        arrival.response.headers.emplace_back(ascii_lower(at->name), at->value);
      }
    } else if (arrival.kind == Arrival::Kind::oversized) {
      arrival.problem = fmt::format("the server sent a reply of more than {} MB, which no page of its API comes near",
                                    largest_reply_bytes >> 20);
    } else {
      const bool untrusted = result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE;
      const bool passes = !was_barred && is_mishap_of_network(result, detail.data());
      arrival.kind = attempts > 0 ? Arrival::Kind::lost
                     : untrusted  ? Arrival::Kind::untrusted
                     : passes     ? Arrival::Kind::never_sent
                                  : Arrival::Kind::unsendable;
      arrival.problem = attempts > 1 ? "the connection broke"
                        : was_barred ? "the server redirects to a private address"
                                     : curl_easy_strerror(result);
    }
    return std::move(arrival);
  }
};

// libcurl owns the socket, and says which ways to watch it.
struct WatchedSocket {
  WatchedSocket(boost::asio::io_context& context, curl_socket_t socket) : descriptor(context, socket) {}

  boost::asio::posix::stream_descriptor descriptor;
  int wanted = 0;
  int armed = 0;
};

class CurlWorld final : public World {
 public:
  CurlWorld(EventLoop& loop, Duration timeout, std::filesystem::path ca_file)
      : loop_(loop), timeout_(timeout), ca_file_(std::move(ca_file)), timer_(loop.context()) {
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot_;
    curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, on_timer);
    curl_multi_setopt(multi_, CURLMOPT_TIMERDATA, this);
    // The default follows the number of transfers, and would close connections whenever few are running.
    curl_multi_setopt(multi_, CURLMOPT_MAXCONNECTS, 256L);
  }

  ~CurlWorld() override {
    for (const auto& [easy, transfer] : running_) curl_multi_remove_handle(multi_, easy);
    curl_multi_cleanup(multi_);
    for (const auto& [socket, watched] : sockets_) watched->descriptor.release();
  }
  CurlWorld(const CurlWorld&) = delete;
  CurlWorld& operator=(const CurlWorld&) = delete;

  Now now() const override { return real_now(); }
  std::string clock_name() const override { return "boot-" + boot_; }

  void send(Ticket ticket, const HttpRequest& request) override {
    std::unique_ptr<Transfer> transfer = idle_transfer();
    transfer->arrival = {.ticket = ticket};
    transfer->attempts = 0;
    transfer->public_only = request.public_only;
    transfer->was_barred = false;
    curl_slist* headers = curl_slist_append(nullptr, "Expect:");
    for (const auto& [name, value] : request.headers) {
      headers = curl_slist_append(headers, fmt::format("{}: {}", name, value).c_str());
    }
    transfer->headers.reset(headers);
    CURL* easy = transfer->easy.get();
    curl_easy_setopt(easy, CURLOPT_URL, request.url.c_str());
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    if (request.method == "POST") {
      curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, static_cast<long>(request.body.size()));
      curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request.body.c_str());
    } else {
      curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    }
    running_[easy] = std::move(transfer);
    curl_multi_add_handle(multi_, easy);
  }

  std::vector<Arrival> wait(SteadyTime deadline) override {
    // Others run the loop too, so something may have arrived already.
    if (arrived_.empty()) loop_.run_for(std::min<Duration>(deadline - now().steady, std::chrono::seconds{1}));
    return std::exchange(arrived_, {});
  }

 private:
  std::unique_ptr<Transfer> idle_transfer() {
    if (!idle_.empty()) {
      auto transfer = std::move(idle_.back());
      idle_.pop_back();
      return transfer;
    }
    auto transfer = std::make_unique<Transfer>();
    CURL* easy = transfer->easy.get();
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 128L << 10);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout_.count()));
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, Transfer::on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer.get());
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, Transfer::before_request);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer.get());
    transfer->configured_addresses = &configured_addresses_;
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, Transfer::open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer.get());
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->detail.data());
    if (!ca_file_.empty()) curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file_.c_str());
    return transfer;
  }

  static int on_socket(CURL*, curl_socket_t socket, int what, void* self, void*) {
    auto& world = *static_cast<CurlWorld*>(self);
    auto& watched = world.sockets_[socket];
    if (what == CURL_POLL_REMOVE) {
      if (watched) watched->descriptor.release();
      world.sockets_.erase(socket);
      return 0;
    }
    if (!watched) watched = std::make_shared<WatchedSocket>(world.loop_.context(), socket);
    watched->wanted = what;
    world.arm(watched);
    return 0;
  }

  static int on_timer(CURLM*, long milliseconds, void* self) {
    auto& world = *static_cast<CurlWorld*>(self);
    world.timer_.expires_after(Duration{milliseconds});
    if (milliseconds < 0) return 0;
    world.timer_.async_wait([&world, alive = std::weak_ptr{world.alive_}](boost::system::error_code error) {
      if (!error && !alive.expired()) world.act(CURL_SOCKET_TIMEOUT, 0);
    });
    return 0;
  }

  void arm(const std::shared_ptr<WatchedSocket>& watched) {
    using Descriptor = boost::asio::posix::stream_descriptor;
    for (const int way : {CURL_POLL_IN, CURL_POLL_OUT}) {
      if ((watched->wanted & way) == 0 || (watched->armed & way) != 0) continue;
      watched->armed |= way;
      const auto on_ready = [this, way, weak = std::weak_ptr{watched}](boost::system::error_code) {
        const auto ready = weak.lock();
        if (!ready) return;
        ready->armed &= ~way;
        if ((ready->wanted & way) == 0) return;
        act(ready->descriptor.native_handle(), way == CURL_POLL_IN ? CURL_CSELECT_IN : CURL_CSELECT_OUT);
        if (ready->descriptor.is_open()) arm(ready);
      };
      watched->descriptor.async_wait(way == CURL_POLL_IN ? Descriptor::wait_read : Descriptor::wait_write, on_ready);
    }
  }

  void act(curl_socket_t socket, int events) {
    int remaining = 0;
    curl_multi_socket_action(multi_, socket, events, &remaining);
    while (const CURLMsg* done = curl_multi_info_read(multi_, &remaining)) {
      auto transfer = std::move(running_.extract(done->easy_handle).mapped());
      arrived_.push_back(transfer->finish(done->data.result));
      curl_multi_remove_handle(multi_, transfer->easy.get());
      idle_.push_back(std::move(transfer));
    }
  }

  EventLoop& loop_;
  Duration timeout_;
  std::filesystem::path ca_file_;
  std::string boot_;
  std::set<std::string> configured_addresses_;
  boost::asio::steady_timer timer_;
  std::shared_ptr<int> alive_ = std::make_shared<int>();  // the loop can outlive this
  CURLM* multi_ = curl_multi_init();
  std::map<curl_socket_t, std::shared_ptr<WatchedSocket>> sockets_;
  std::map<CURL*, std::unique_ptr<Transfer>> running_;
  std::vector<std::unique_ptr<Transfer>> idle_;
  std::vector<Arrival> arrived_;
};

}  // namespace

std::unique_ptr<World> make_curl_world(EventLoop& loop, Duration timeout, const std::filesystem::path& ca_file) {
  if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw std::runtime_error("cannot start libcurl");
  return std::make_unique<CurlWorld>(loop, timeout, ca_file);
}

}  // namespace saunter
