// Draws blocks of the network's register, and reads the lists of some drawn accounts to find the large accounts that
// draws would miss: see docs/method.md. Each round gives one drawn account, and a step is a block.
#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <deque>

#include "sampling/survey/block_layout.hpp"
#include "sampling/walks/makers.hpp"

namespace saunter {
namespace {

namespace surveying = parameters::surveying;

constexpr std::uint64_t block_stream = 0x5B'0000'0000;
constexpr std::uint64_t list_stream = 0x5C'0000'0000;

// The work is a pipeline, so that each round's requests can all leave together and its batches are full: blocks are
// read, their entries looked up, some of their lists read, and the accounts found in those looked up.
class Survey final : public Walk {
 public:
  explicit Survey(const Plan& plan)
      : plan_(plan), costs_(plan.survey), seed_(Rng::stream(plan.random_seed, block_stream).key) {}

  Progress advance(GraphView& graph, std::span<Visit> round) override {
    if (drawn_.empty()) {
      const Progress progress = layout_.length == 0 ? lay_out(graph) : take_round(graph);
      if (drawn_.empty()) {
        block_ends_.clear();
        return progress;
      }
    }
    round[0] = {drawn_.front(), totals_.visits++ == 0 ? Move::start : Move::jump};
    drawn_.pop_front();
    while (!block_ends_.empty() && block_ends_.front() <= totals_.visits) block_ends_.pop_front();
    return Progress::stepped;
  }

  void archive(Archive& archive) override {
    archive(layout_, totals_, open_blocks_, entries_, chosen_, candidates_, drawn_, block_ends_, marks_);
  }

  void hand_over(Trace& trace) override {
    SurveyRecord& record = trace.survey;
    record.blocks.insert(record.blocks.end(), record_.blocks.begin(), record_.blocks.end());
    record.accounts.insert(record.accounts.end(), record_.accounts.begin(), record_.accounts.end());
    record_ = {};
  }

  std::int64_t steps_after(std::int64_t /*rounds*/) const override {
    return static_cast<std::int64_t>(totals_.blocks - block_ends_.size());
  }

  std::string_view phase() const override { return "survey"; }

 private:
  struct OpenBlock {
    RegisterBlock block;
    std::uint64_t entries;
  };
  struct Chosen {
    RegisterBlock block;
    double chance;
    std::uint64_t account;
  };
  struct Totals {
    std::uint64_t turn = 0;  // in the layout's order
    std::uint64_t blocks = 0;
    std::uint64_t visits = 0;
    std::uint64_t looked_up = 0;  // how many of `entries_`
    double spent_on_draws = 0;
    double spent_on_found = 0;
    double appeal_cost = 0;  // of all drawn accounts' lists, each times its appeal
  };
  static constexpr std::uint8_t known = 0x80;  // the other bits of a mark count the blocks whose lists showed it

  std::uint8_t& mark(AccountKey account) {
    if (index_of(account) >= marks_.size()) marks_.resize(index_of(account) + 1);
    return marks_[index_of(account)];
  }
  bool needs_look_up(AccountKey account) const {
    return index_of(account) >= marks_.size() || (marks_[index_of(account)] & known) == 0;
  }
  bool entries_carry_counts() const { return costs_.register_costs.carries_counts; }
  // In whatever the budget runs out of first.
  double cost_of(double requests, double records) const { return plan_.scarce == Scarce::records ? records : requests; }

  // Asks for the next blocks in the layout's order, from `turn` on. False while the graph answers "not yet".
  bool read_blocks(GraphView& graph, const BlockLayout& layout, std::size_t count, std::uint64_t& turn,
                   std::vector<OpenBlock>& blocks, std::vector<AccountKey>& entries) const {
    bool ready = true;
    for (; count > 0 && turn < layout.turns(); ++turn) {
      const auto block = layout.block_at(turn, seed_);
      if (!block) continue;
      --count;
      const auto found = graph.entries(*block);
      ready = ready && found;
      if (!found) continue;
      blocks.push_back({*block, found->size()});
      entries.insert(entries.end(), found->begin(), found->end());
    }
    return ready;
  }

  // A few trial blocks show how many positions it takes to fill one.
  Progress lay_out(GraphView& graph) {
    const auto size = graph.register_size();
    if (!size) return Progress::waiting;
    const RegisterCosts& offer = costs_.register_costs;
    if (offer.kind == RegisterCosts::Kind::probed) {
      layout_ = {*size, offer.page_size, 1};
      return Progress::prepared;
    }
    BlockLayout runs{*size, offer.carries_counts ? offer.page_size : std::min(offer.page_size, costs_.block_entries)};
    const auto wanted = static_cast<double>(runs.length);
    while (runs.blocks() > surveying::trial_blocks) {
      std::uint64_t turn = 0;
      std::vector<OpenBlock> blocks;
      std::vector<AccountKey> entries;
      if (!read_blocks(graph, runs, surveying::trial_blocks, turn, blocks, entries)) return Progress::waiting;
      const double density =
          (static_cast<double>(entries.size()) + 1) / static_cast<double>(surveying::trial_blocks * runs.length);
      const double longer = surveying::block_filling * wanted / (density * static_cast<double>(runs.length));
      // The blocks of a dense register stay on its pages, and their trial is not wasted.
      if (longer < 1 / surveying::block_filling) break;
      runs.length = static_cast<std::uint64_t>(std::min(longer, 16.0) * static_cast<double>(runs.length));
      if (longer < 4) break;
    }
    layout_ = runs;
    return Progress::prepared;
  }

  // How many more of the entries to look up: as many as fill whole batches, unless they are the last.
  std::size_t entries_to_look_up() const {
    const auto waiting = std::span{entries_}.subspan(totals_.looked_up);
    if (entries_carry_counts() || totals_.turn == layout_.turns()) return waiting.size();
    const auto is_new = [&](AccountKey account) { return needs_look_up(account); };
    auto left_over =
        (std::ranges::count_if(candidates_, is_new) + std::ranges::count_if(waiting, is_new)) % costs_.batch_size;
    std::size_t count = waiting.size();
    while (left_over > 0 && count > 0) left_over -= is_new(waiting[--count]) ? 1 : 0;
    return count;
  }

  Progress take_round(GraphView& graph) {
    if (totals_.turn == layout_.turns() && open_blocks_.empty() && chosen_.empty()) return Progress::exhausted;
    std::uint64_t turn = totals_.turn;
    std::vector<OpenBlock> blocks;
    std::vector<AccountKey> entries;
    const std::size_t count = std::clamp<std::size_t>(totals_.blocks / surveying::blocks_for_one_more_a_round, 1,
                                                      surveying::most_blocks_a_round);
    bool ready = read_blocks(graph, layout_, count, turn, blocks, entries);
    std::vector<AccountKey> look_ups = candidates_;
    const auto due = std::span{entries_}.subspan(totals_.looked_up, entries_to_look_up());
    look_ups.insert(look_ups.end(), due.begin(), due.end());
    std::vector<Profile> profiles;
    ready = graph.profiles(look_ups, profiles) && ready;
    for (const Chosen& chosen : chosen_) ready = graph.neighbours(key_at(chosen.account)) && ready;
    if (!ready) return Progress::waiting;

    for (const AccountKey account : candidates_) {
      record_.accounts.push_back({account, 0, totals_.visits});
      if (!plan_.lists_carry_counts && needs_look_up(account))
        totals_.spent_on_found += cost_of(1.0 / costs_.batch_size, 1);
    }
    for (const AccountKey account : look_ups) mark(account) |= known;
    candidates_.clear();
    note_lists(graph);
    totals_.looked_up += due.size();
    close_blocks(graph);
    totals_.turn = turn;
    open_blocks_.insert(open_blocks_.end(), blocks.begin(), blocks.end());
    entries_.insert(entries_.end(), entries.begin(), entries.end());
    return Progress::prepared;
  }

  // Whether an account is found must not depend on whether it was drawn, so it waits a round for its profile even if
  // that is known.
  void note_lists(GraphView& graph) {
    const auto finds_needed = static_cast<int>(costs_.finds_needed);
    for (auto chosen = chosen_.begin(); chosen != chosen_.end();) {
      const RegisterBlock block = chosen->block;
      boost::unordered_flat_set<AccountKey> counted;
      for (; chosen != chosen_.end() && chosen->block == block; ++chosen) {
        record_.accounts.push_back({key_at(chosen->account), chosen->chance, totals_.visits});
        const Neighbours list = *graph.neighbours(key_at(chosen->account));
        for (const AccountKey far : list.slots) {
          if ((mark(far) & ~known) >= finds_needed || !counted.insert(far).second) continue;
          if ((++mark(far) & ~known) == finds_needed) candidates_.push_back(far);
        }
      }
    }
    chosen_.clear();
  }

  void close_blocks(GraphView& graph) {
    std::size_t closed = 0;
    for (; !open_blocks_.empty() && closed + open_blocks_.front().entries <= totals_.looked_up;
         open_blocks_.pop_front()) {
      const auto& [block, entries] = open_blocks_.front();
      const auto size = static_cast<double>(entries);
      totals_.spent_on_draws += cost_of(1 + (entries_carry_counts() ? 0 : size / costs_.batch_size), size);
      const auto accounts = std::span{entries_}.subspan(std::exchange(closed, closed + entries), entries);
      std::ranges::copy_if(accounts, std::back_inserter(drawn_),
                           [&](AccountKey account) { return graph.profile(account)->counted; });
      record_.blocks.push_back({block.first, block.count, layout_.register_size, totals_.visits + drawn_.size()});
      block_ends_.push_back(totals_.visits + drawn_.size());
      choose_lists(graph, block, accounts);
      ++totals_.blocks;
    }
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(closed));
    totals_.looked_up -= closed;
  }

  double cost_of_lists(const Profile& profile) const {
    return cost_of(2 + std::floor(1.0 * profile.degree / costs_.page_size), profile.degree);
  }
  // The slots that an account's lists give for their price.
  double appeal_of(const Profile& profile) const {
    return profile.state == AccountState::ok && profile.degree > 0 ? profile.degree / cost_of_lists(profile) : 0;
  }

  // Chances are in proportion to appeal, at the rate that gives lists their share of the spending so far.
  void choose_lists(GraphView& graph, const RegisterBlock& block, std::span<const AccountKey> accounts) {
    for (const AccountKey account : accounts)
      totals_.appeal_cost += appeal_of(*graph.profile(account)) * cost_of_lists(*graph.profile(account));
    const double allowed = totals_.spent_on_draws * surveying::share_on_lists / (1 - surveying::share_on_lists);
    const double first_lists =
        cost_of(surveying::first_list_requests, surveying::first_list_requests * parameters::planning::typical_degree);
    const double rate = (std::max(allowed - totals_.spent_on_found, allowed / 2) +
                         first_lists / static_cast<double>(totals_.blocks + 1)) /
                        totals_.appeal_cost;
    Rng rng{plan_.random_seed, list_stream, totals_.blocks};
    for (const AccountKey account : accounts) {
      const double appeal = appeal_of(*graph.profile(account));
      if (const double chance = std::min(rate * appeal, 1.0); rng.unit() < chance && appeal > 0)
        chosen_.push_back({block, chance, index_of(account)});
    }
  }

  Plan plan_;
  SurveyPlan costs_;
  std::uint64_t seed_;
  BlockLayout layout_;
  Totals totals_;
  std::deque<OpenBlock> open_blocks_;     // read, with entries that are not looked up yet
  std::vector<AccountKey> entries_;       // of those blocks
  std::vector<Chosen> chosen_;            // their lists are read in the next round
  std::vector<AccountKey> candidates_;    // found, and looked up in the next round
  std::deque<AccountKey> drawn_;          // the next visits
  std::deque<std::uint64_t> block_ends_;  // the visits after which their blocks are complete
  std::vector<std::uint8_t> marks_;       // by key
  SurveyRecord record_;
};

}  // namespace

std::unique_ptr<Walk> make_survey(const WalkSetup& setup) { return std::make_unique<Survey>(setup.plan); }

}  // namespace saunter
