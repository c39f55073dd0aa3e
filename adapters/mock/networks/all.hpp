#pragma once

#include <memory>

#include "adapters/mock/serving/api_server.hpp"

namespace saunter::simulated {

std::unique_ptr<ApiServer> make_plain(Setup setup);
std::unique_ptr<ApiServer> make_twitter(Setup setup);
std::unique_ptr<ApiServer> make_weibo(Setup setup);
std::unique_ptr<ApiServer> make_bluesky(Setup setup);
std::unique_ptr<ApiServer> make_mastodon(Setup setup);
std::unique_ptr<ApiServer> make_github(Setup setup);
std::unique_ptr<ApiServer> make_gitea(Setup setup);

}  // namespace saunter::simulated
