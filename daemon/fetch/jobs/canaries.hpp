#pragma once

#include <cstdint>
#include <memory>

#include "daemon/fetch/job.hpp"

namespace saunter {

// Each asks again for something that the cache holds, and is null if that has nothing of the kind. See Job::canary.
std::unique_ptr<Job> profile_canary(FetchState& state, std::int64_t strength, std::uint64_t choice);
std::unique_ptr<Job> probe_canary(FetchState& state, std::int64_t strength, std::uint64_t choice);
std::unique_ptr<Job> register_canary(FetchState& state, std::uint64_t choice);
std::unique_ptr<Job> list_canary(FetchState& state, Direction direction, std::int64_t strength);

}  // namespace saunter
