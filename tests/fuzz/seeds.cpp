// The input is a seed file.
#include "base/errors.hpp"
#include "config/files/account_list.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace saunter;
  try {
    for (const NamedAccount& account : parse_account_list("seeds", fuzz_text(data, size))) {
      insist(!account.text.empty(), "an entry has text");
    }
  } catch (const UsageError& error) {
    insist(std::string_view{error.what()}.starts_with("seeds:"), "a refusal names its place");
  }
  return 0;
}
