#include <gtest/gtest.h>

#include <map>

#include "base/random.hpp"
#include "sampling/walks/usde/ranked_bits.hpp"
#include "sampling/walks/usde/shelved_array.hpp"
#include "tests/walks/fixtures.hpp"

namespace saunter::walk_tests {
namespace {

struct MapShelf final : Shelf {
  void put(std::uint64_t label, std::span<const std::byte> block) override {
    EXPECT_TRUE(blocks.try_emplace(label, block.begin(), block.end()).second);
  }
  void get(std::uint64_t label, std::span<std::byte> block) override {
    std::ranges::copy(blocks.at(label), block.begin());
    ++reads;
  }

  std::map<std::uint64_t, std::vector<std::byte>> blocks;
  std::size_t reads = 0;
};

TEST(RankedBits, CountsAndFindsOnesAtEveryDensity) {
  for (const double density : {0.002, 0.5, 0.99, 1.0}) {
    Rng rng{1};
    RankedBits bits;
    std::vector<std::uint32_t> ones;
    for (std::uint32_t place = 0; place < 600'000; ++place) {
      bits.push_back(rng.unit() < density);
      ASSERT_EQ(bits.rank(place), ones.size());
      if (!bits[place]) continue;
      ones.push_back(place);
      ASSERT_EQ(bits.select(bits.rank(place)), place);
    }
    EXPECT_NEAR(static_cast<double>(ones.size()) / bits.size(), density, 0.003);
    for (std::uint32_t rank = 0; rank < ones.size(); ++rank) ASSERT_EQ(bits.select(rank), ones[rank]);
  }
}

TEST(ShelvedArray, GivesBackMoreThanItKeepsInMemory) {
  constexpr std::uint64_t size = 400'123;
  MapShelf shelf;
  ShelvedArray<std::uint64_t> squares{&shelf, 0}, triples{&shelf, 1};
  for (std::uint64_t number = 0; number < size; ++number) {
    squares.push_back(number * number);
    triples.push_back(3 * number);
  }
  Rng rng{1};
  for (int read = 0; read < 20'000; ++read) {
    const std::uint64_t place = rng.below(size);
    ASSERT_EQ(squares[place], place * place);
    ASSERT_EQ(triples[place], 3 * place);
  }
  EXPECT_GT(shelf.reads, shelf.blocks.size());

  for (const std::uint64_t least : {0UL, 1497UL, 1498UL, 1500UL, 600'001UL, 3 * size - 3}) {
    const std::size_t reads = shelf.reads;
    EXPECT_EQ(triples.first_not([&](std::uint64_t value) { return value < least; }), (least + 2) / 3 * 3);
    EXPECT_LE(shelf.reads, reads + 1);
  }
  EXPECT_FALSE(triples.first_not([](std::uint64_t) { return true; }));
}

TEST(ShelvedArray, AShelfChangesNoVisitOfUsde) {
  const Graph graph = generated("social:20000,degree=8");
  const ServedGraph served{graph};
  const Plan plan = plan_of(Method::usde, 4, {.warmup = 5});
  const auto visits = [&](Shelf* shelf) {
    MemoryGraph view{served, {free_counts}};
    const auto walk = make_walk(plan, *choose_starts(plan, {}, view), shelf);
    return crawl_in_memory(*walk, plan, view, {.steps = 2000}).trace.visits;
  };
  MapShelf shelf;
  EXPECT_TRUE(visits(&shelf) == visits(nullptr));
  EXPECT_GT(shelf.reads, 10U);
}

}  // namespace
}  // namespace saunter::walk_tests
