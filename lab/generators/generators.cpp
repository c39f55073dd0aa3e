#include "lab/generators/generators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "base/units.hpp"
#include "lab/generators/models.hpp"
#include "sampling/graph/untidy.hpp"

namespace saunter {
namespace generators {
namespace {

constexpr std::int64_t most_accounts = 50'000'000;
constexpr std::int64_t most_follows = 250'000'000;

// "social:1000,degree=20", taken apart. Reading a key marks it as one that the generator knows.
class Recipe {
 public:
  explicit Recipe(std::string_view text) : text_(text) {
    const std::size_t colon = text.find(':');
    const auto parts = split_at(colon == std::string_view::npos ? "" : text.substr(colon + 1), ',');
    accounts_ = parts.empty() ? 0 : parse_whole(parts.front()).value_or(0);
    if (accounts_ < 2 || accounts_ > most_accounts) {
      refuse(fmt::format("give a number of accounts from 2 to {}, in digits alone, as in {}:10000",
                         count_text(most_accounts), text.substr(0, colon)));
    }
    for (const std::string_view part : std::span{parts}.subspan(1)) {
      if (part.empty()) continue;
      const std::size_t equals = part.find('=');
      if (equals == std::string_view::npos) refuse(fmt::format("expected KEY=VALUE, found \"{}\"", part));
      if (!given_.emplace(part.substr(0, equals), part.substr(equals + 1)).second) {
        refuse(fmt::format("{} is given twice", part.substr(0, equals)));
      }
    }
  }

  std::size_t accounts() const { return accounts_; }

  double number(std::string_view key, double fallback, double least, double most) {
    return read(key, parse_number, fallback, least, most, "a number");
  }
  std::uint64_t whole(std::string_view key, std::uint64_t fallback, std::uint64_t least, std::uint64_t most) {
    return read(key, parse_whole, fallback, least, most, "a whole number");
  }
  // A number of ties or follows for each account, which a small graph holds down.
  double degree(double fallback, double least, double share_of_accounts) {
    const double most = std::clamp(std::floor(static_cast<double>(accounts_) * share_of_accounts), least, 500.0);
    return number("degree", std::min(fallback, most), least, most);
  }

  // Call it after reading the keys, and before the work.
  void check(double follows_each) const {
    for (const auto& [key, value] : given_) {
      if (std::ranges::find(known_, key) != known_.end()) continue;
      refuse(fmt::format("unknown key \"{}\"; the keys are {}", key, fmt::join(known_, ", ")));
    }
    if (follows_each * static_cast<double>(accounts_) > most_follows) {
      refuse(fmt::format("it would have over {} follows; lower its size or its degree", count_text(most_follows)));
    }
  }

 private:
  template <class Number>
  Number read(std::string_view key, std::optional<Number> (*parse)(std::string_view), Number fallback, Number least,
              Number most, std::string_view kind) {
    known_.push_back(key);
    const auto found = given_.find(key);
    if (found == given_.end()) return fallback;
    const auto value = parse(found->second);
    if (!value || *value < least || *value > most) {
      refuse(fmt::format("{} takes {} from {} to {}, found \"{}\"", key, kind, least, most, found->second));
    }
    return *value;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw UsageError(fmt::format("graph \"{}\": {}", text_, cause));
  }

  std::string_view text_;
  std::size_t accounts_ = 0;
  std::map<std::string_view, std::string_view> given_;
  std::vector<std::string_view> known_;
};

Graph make_ba(Recipe& recipe, bool /*mutual*/, Rng& rng) {
  const std::size_t ties_each = recipe.whole("m", 3, 1, 250);
  recipe.check(2 * static_cast<double>(ties_each));
  return barabasi_albert(recipe.accounts(), ties_each, rng);
}

Graph make_power_law(Recipe& recipe, bool /*mutual*/, Rng& rng) {
  const double degree = recipe.degree(30, 1, 1.0 / 4);
  const double exponent = recipe.number("exponent", 2.5, 1.5, 5);
  recipe.check(degree);
  return power_law(recipe.accounts(), degree, exponent, rng);
}

Graph make_barbell(Recipe& recipe, bool /*mutual*/, Rng& rng) {
  const double degree = recipe.degree(20, 1, 1.0 / 8);
  recipe.check(1.5 * degree);
  return barbell(recipe.accounts(), degree, rng);
}

Graph make_social(Recipe& recipe, bool mutual, Rng& rng) {
  const SocialShape shape{recipe.accounts(), recipe.degree(20, 2, 1.0 / 2), recipe.number("mixing", 0.25, 0, 1),
                          recipe.number("reciprocity", 0.4, 0, 1)};
  recipe.check(shape.degree / 2);
  return social(shape, mutual, rng);
}

Graph make_bluesky(Recipe& recipe, bool mutual, Rng& rng) {
  recipe.check(56);
  return bluesky(recipe.accounts(), mutual, rng);
}

Graph make_star(Recipe& recipe, bool /*mutual*/, Rng& /*rng*/) {
  recipe.check(2);
  return star(recipe.accounts());
}

struct Generator {
  std::string_view name;
  Graph (*make)(Recipe& recipe, bool mutual, Rng& rng);
};

constexpr std::array<Generator, 6> all{{{"ba", make_ba},
                                        {"powerlaw", make_power_law},
                                        {"barbell", make_barbell},
                                        {"social", make_social},
                                        {"bluesky", make_bluesky},
                                        {"star", make_star}}};

}  // namespace
}  // namespace generators

std::optional<Graph> generate_graph(std::string_view name, bool mutual) {
  const auto* found = std::ranges::find(generators::all, name.substr(0, name.find(':')), &generators::Generator::name);
  if (found == generators::all.end()) return std::nullopt;
  generators::Recipe recipe{name};
  const std::uint64_t seed = recipe.whole("seed", 1, 0, UINT64_MAX);
  const double untidy = recipe.number("untidy", 0, 0, 1);
  Rng rng{seed};
  Graph graph = found->make(recipe, mutual, rng);
  make_untidy(graph, untidy, seed);
  return graph;
}

}  // namespace saunter
