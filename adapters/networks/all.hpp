#pragma once

#include "adapters/adapter.hpp"

namespace saunter {

NetworkInfo bluesky_network();
NetworkInfo gitea_network();
NetworkInfo github_network();
NetworkInfo mastodon_network();
NetworkInfo plain_mock_network();
NetworkInfo twitter_network();
NetworkInfo weibo_network();

}  // namespace saunter
