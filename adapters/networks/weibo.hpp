#pragma once

#include "adapters/adapter.hpp"

namespace saunter {

NetworkInfo weibo_network();

}  // namespace saunter
