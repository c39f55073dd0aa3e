// The input is a config, the text of every file that it names, and then overrides. Nothing is read from disk.
#include "config/settings/config.hpp"

#include "base/errors.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace saunter;
  std::string_view input = fuzz_text(data, size);
  const std::string_view toml = take_part(input), named_file = take_part(input);
  std::vector<std::string> overrides;
  while (!input.empty()) overrides.emplace_back(take_part(input));
  const auto read = [&](const std::filesystem::path& file, std::size_t) {
    if (file == "crawl.toml") return std::string{toml};
    if (named_file.empty()) throw UsageError(file.string() + ": cannot be read");
    return std::string{named_file};
  };
  try {
    const Config config = load_config("crawl.toml", overrides, read);
    insist(config.network.token.find_first_of(" \r\n") == std::string::npos, "a token is one word");
    insist(config.budget.requests.value_or(1) > 0 && config.budget.money.value_or(Money{1}) > Money{},
           "budgets are positive");
  } catch (const UsageError& error) {
    insist(*error.what() != '\0', "a refusal has a message");
  }
  return 0;
}
