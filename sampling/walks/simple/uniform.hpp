#pragma once

#include <memory>

#include "sampling/walks/walk.hpp"

namespace saunter {

// Independent uniform draws, the UNI of Gjoka and others (2010). It fetches no lists.
std::unique_ptr<Walk> make_uniform(WalkSetup setup);

}  // namespace saunter
