#pragma once

#include <sys/socket.h>

#include <string>
#include <string_view>

namespace saunter {

// 4 bytes or 16, without the port.
std::string address_bytes(const sockaddr& peer);
// Whether these bytes name a host on the Internet, and none on this machine or in a private network.
bool is_public_address(std::string_view bytes);

}  // namespace saunter
