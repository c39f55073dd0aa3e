#pragma once

#include "sampling/walks/walk.hpp"

// For the descriptors. Everything else calls `make_walk`.
namespace saunter {

std::unique_ptr<Walk> make_balanced_walk(WalkSetup setup);
std::unique_ptr<Walk> make_mhrw(WalkSetup setup);
std::unique_ptr<Walk> make_fewer_stays_walk(WalkSetup setup);
std::unique_ptr<Walk> make_usde(WalkSetup setup);
std::unique_ptr<Walk> make_srw(WalkSetup setup);
std::unique_ptr<Walk> make_nbrw(WalkSetup setup);
std::unique_ptr<Walk> make_bfs(WalkSetup setup);
std::unique_ptr<Walk> make_uniform(WalkSetup setup);
std::unique_ptr<Walk> make_survey(WalkSetup setup);

}  // namespace saunter
