#pragma once

#include "sampling/walks/walk.hpp"

// For the descriptors. Everything else calls `make_walk`.
namespace saunter {

std::unique_ptr<Walk> make_balanced_walk(const WalkSetup& setup);
std::unique_ptr<Walk> make_mhrw(const WalkSetup& setup);
std::unique_ptr<Walk> make_fewer_stays_walk(const WalkSetup& setup);
std::unique_ptr<Walk> make_usde(const WalkSetup& setup);
std::unique_ptr<Walk> make_srw(const WalkSetup& setup);
std::unique_ptr<Walk> make_nbrw(const WalkSetup& setup);
std::unique_ptr<Walk> make_bfs(const WalkSetup& setup);
std::unique_ptr<Walk> make_uniform(const WalkSetup& setup);
std::unique_ptr<Walk> make_survey(const WalkSetup& setup);

}  // namespace saunter
