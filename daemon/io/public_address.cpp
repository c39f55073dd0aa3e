#include "daemon/io/public_address.hpp"

#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace saunter {

std::string address_bytes(const sockaddr& peer) {
  if (peer.sa_family == AF_INET) {
    return {reinterpret_cast<const char*>(&reinterpret_cast<const sockaddr_in&>(peer).sin_addr), sizeof(in_addr)};
  }
  if (peer.sa_family != AF_INET6) return {};
  return {reinterpret_cast<const char*>(&reinterpret_cast<const sockaddr_in6&>(peer).sin6_addr), sizeof(in6_addr)};
}

bool is_public_address(std::string_view bytes) {
  std::uint32_t start = 0;
  for (const char byte : bytes.substr(0, 4)) start = start << 8 | static_cast<unsigned char>(byte);
  // Global unicast, without Teredo and 6to4, which carry IPv4 addresses.
  if (bytes.size() != 4) return start >> 29 == 1 && start != 0x2001'0000 && start >> 16 != 0x2002;
  // Each with the length of its prefix (RFC 6890).
  constexpr std::array<std::pair<std::uint32_t, int>, 10> reserved{{{0x0000'0000, 8},
                                                                    {0x0A00'0000, 8},
                                                                    {0x6440'0000, 10},
                                                                    {0x7F00'0000, 8},
                                                                    {0xA9FE'0000, 16},
                                                                    {0xAC10'0000, 12},
                                                                    {0xC000'0000, 24},
                                                                    {0xC0A8'0000, 16},
                                                                    {0xC612'0000, 15},
                                                                    {0xE000'0000, 3}}};
  return std::ranges::none_of(reserved,
                              [&](const auto& range) { return (start ^ range.first) >> (32 - range.second) == 0; });
}

}  // namespace saunter
