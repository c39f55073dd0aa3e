#pragma once

#include <memory>

#include "adapters/mock/serving/api_server.hpp"

namespace saunter::simulated {

std::unique_ptr<ApiServer> make_plain(Setup setup);
std::unique_ptr<ApiServer> make_twitter(Setup setup);

}  // namespace saunter::simulated
