#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/client/json.hpp"
#include "adapters/question.hpp"
#include "adapters/reading.hpp"

namespace saunter {

// Both throw MalformedReply where an account has no usable id.
std::string decimal_id(Json value);
std::string opaque_id(Json value);

std::optional<Counts> counts_of(Json followers, Json following);

// Whom a question names, in its order: ids, handles in lower case, or positions as decimal ids.
std::vector<std::string> names_asked(const Question& question);
std::string comma_list(const std::vector<std::string>& names);

// One record for each name asked, whatever the order, repeats and strangers in `found`. Of two records for one name
// the first counts, and a name without any is missing.
Profiles matched_to(const Question& question, const std::vector<AccountRecord>& found);
// The answer to a question about one account.
Profiles answer_of(AccountRecord account);
// The server has nothing to show for what was asked, be it a list or profiles.
Outcome nobody_there(const Question& question, AccountState state = AccountState::missing);

}  // namespace saunter
