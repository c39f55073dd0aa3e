#pragma once

#include "adapters/adapter.hpp"

namespace saunter {

NetworkInfo gitea_network();

}  // namespace saunter
