#pragma once

#include "adapters/adapter.hpp"

namespace saunter {

NetworkInfo github_network();

}  // namespace saunter
