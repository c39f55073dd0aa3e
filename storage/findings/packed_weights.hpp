#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/random.hpp"

namespace saunter {

// An account's replicate weights in two printable characters each, which plain SQL can read back. As numbers they
// would take more disk than the account itself. Rounding is at random and so unbiased; it adds about a millionth to a
// variance.
struct PackedWeights {
  int shift = 0;
  std::string text;
};

void pack_weights(std::span<const float> weights, Rng& rng, PackedWeights& out);
// `out` has a weight for each two characters.
void unpack_weights(int shift, std::string_view text, std::span<float> out);
// The same in SQL, over the columns `shift`, `packed` and `replicate`, which counts from 1.
std::string unpack_weight_sql();

}  // namespace saunter
