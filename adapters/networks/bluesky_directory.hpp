#pragma once

#include <string>

#include "adapters/client/reply.hpp"
#include "adapters/client/url.hpp"

// Bluesky's register: the PLC directory's log, in which every did:plc identity has exactly one first operation.
// Position p is the operation with the sequence number p + 1.

namespace saunter {

inline constexpr std::uint32_t directory_page_size = 1000;

// Both are for ReadRegister, and for the register's Extent.
Url directory_page_url(const std::string& directory, const Question& question);
Outcome read_directory_page(Reply& reply);

}  // namespace saunter
