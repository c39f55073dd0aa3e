#pragma once

#include "adapters/adapter.hpp"

namespace saunter {

NetworkInfo plain_mock_network();

}  // namespace saunter
