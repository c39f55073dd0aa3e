#pragma once

#include <cstdint>
#include <span>

#include "sampling/graph/account_record.hpp"

namespace saunter {

// How far a well-formed reply falls short of what was expected. A server that lies shows too little, never too much.
struct Surprise {
  enum class Level : std::uint8_t {
    none,
    slight,  // part is lacking, as with a stale count or a few deleted accounts
    blank,   // there is nothing, where there need not be anything
    gross,   // it contradicts what the server has said before
  };

  Level level = Level::none;
  // A lie can be a cap, so a witness must show more than the reply in doubt did. Both count entries or accounts.
  std::int64_t proves = 0;
  std::int64_t needs = 1;
  std::int64_t gist = 0;  // equal for two replies that say the same
  bool is_usual = false;  // as among drawn accounts, so that only a spot check is worth its cost
};

// Whether it shows an account with follows.
inline bool has_follows(const AccountRecord& record) {
  return record.counts && (record.counts->followers > 0 || record.counts->following > 0);
}
// Whether none of them has any follows or, if they are many, none has any in one of the two directions.
bool has_blank_counts(std::span<const AccountRecord> records);
// `if_blank` is the level where none of them is there. Without `with_counts`, an id is all that is expected.
Surprise surprise_at(std::span<const AccountRecord> records, Surprise::Level if_blank, bool with_counts);

}  // namespace saunter
