#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace saunter {

// The ids at the ends of each follow: source, target, source, target, and so on. `name` is the file's, for messages.
std::vector<std::uint64_t> parse_edge_list(const std::string& name, std::string_view text);

}  // namespace saunter
