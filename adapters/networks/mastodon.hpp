#pragma once

#include "adapters/adapter.hpp"

namespace saunter {

NetworkInfo mastodon_network();

}  // namespace saunter
