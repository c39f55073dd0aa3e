#pragma once

#include "adapters/adapter.hpp"

namespace saunter {

NetworkInfo bluesky_network();

}  // namespace saunter
