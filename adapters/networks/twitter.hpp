#pragma once

#include "adapters/adapter.hpp"

namespace saunter {

NetworkInfo twitter_network();

}  // namespace saunter
