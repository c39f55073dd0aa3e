#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "adapters/http.hpp"

namespace saunter::simulated {

// A request with its URL taken apart and decoded. It refers to the original.
class Request {
 public:
  explicit Request(const HttpRequest& http);

  // A pattern such as "2/users/*/followers", in which * stands for one part of the path.
  bool is_get(std::string_view pattern) const { return http_.method == "GET" && has_path(pattern); }
  bool is_post(std::string_view pattern) const { return http_.method == "POST" && has_path(pattern); }
  bool has_path(std::string_view pattern) const;
  const std::string& part(std::size_t index) const { return parts_[index]; }
  std::string_view origin() const { return origin_; }
  std::string_view path() const { return path_; }
  // The path with the query.
  std::string_view target() const { return std::string_view{http_.url}.substr(origin_.size()); }

  std::optional<std::string_view> parameter(std::string_view name) const;
  std::vector<std::string_view> parameters(std::string_view name) const;
  // The fallback if the parameter is absent; empty if it is no whole number.
  std::optional<std::uint64_t> whole(std::string_view name, std::uint64_t fallback) const;

  const Headers& headers() const { return http_.headers; }
  const std::string& body() const { return http_.body; }
  // What follows a scheme such as "Bearer" in the Authorization header; empty if the scheme is another.
  std::string_view credentials(std::string_view scheme) const;

 private:
  const HttpRequest& http_;
  std::string_view origin_;
  std::string_view path_;
  std::vector<std::string> parts_;
  std::vector<std::pair<std::string, std::string>> parameters_;
};

}  // namespace saunter::simulated
