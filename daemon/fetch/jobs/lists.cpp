#include <algorithm>

#include "daemon/fetch/job.hpp"
#include "daemon/fetch/jobs/canaries.hpp"
#include "daemon/fetch/jobs/paging.hpp"
#include "daemon/fetch/needs.hpp"

namespace saunter {
namespace {

constexpr int most_list_restarts = 1;
// Where records cost money, a canary reads no more than this.
constexpr std::int64_t longest_paid_witness = 10;

// What the jobs for an account's two lists share, since together they are one query.
struct ListQuery {
  int open_lists = 0;
  bool counts_follows = false;
  bool has_entries = false;
  bool closed = false;
};

// Pages through one list.
class ListJob final : public Job {
 public:
  ListJob(FetchState& state, const StoredAccount& owner, Paging paging, std::shared_ptr<ListQuery> query)
      : Job(state, {ListPage{{owner.id, owner.handle}, paging.direction, 1, paging.stated}}),
        paging_(std::move(paging)),
        query_(std::move(query)) {}

  Lane lane() const override {
    return {question.as<ListPage>()->name(), question.kind.index(), !paging_.list.cursor.empty()};
  }
  std::size_t size() const override { return 1; }
  bool is_moot() const override { return query_->closed || state_.cache.graph().is_anonymous(paging_.owner); }
  std::unique_ptr<Job> canary(std::int64_t wanted, std::uint64_t /*choice*/) const override {
    return list_canary(state_, paging_.direction, wanted);
  }

  void prepare(std::int64_t most_records) override {
    const Traits& traits = state_.traits();
    std::int64_t limit = traits.costs.page_size;
    const bool fitted = state_.ledger.records_matter() || traits.small_pages_save_quota || paging_.first_page_only;
    if (traits.resizable_pages) limit = std::min({limit, most_records, fitted ? fitted_page_size(paging_) : limit});
    std::get<ListPage>(question.kind).limit = static_cast<std::uint32_t>(limit);
    question.cursor = paging_.list.cursor;
  }

  Surprise assess(const Answer& answer) const override {
    Surprise surprise = surprise_at_page(paging_, std::get<Page>(answer), state_);
    const std::int64_t longest =
        state_.ledger.records_matter() ? longest_paid_witness : state_.traits().costs.page_size + 1;
    surprise.needs = std::min(surprise.needs, longest);
    return surprise;
  }

  bool take(Answer answer, const Receipt& receipt) override {
    store_page(state_, paging_, std::get<Page>(std::move(answer)), receipt.now.wall);
    const bool done = paging_.list.outcome || (paging_.first_page_only && paging_.list.length > 0);
    if (done) close(receipt);
    return done;
  }

  bool restart(const Receipt& receipt) override {
    if (paging_.list.restarts >= most_list_restarts) {
      give_up(AccountState::incomplete, receipt);
      return true;
    }
    paging_.list = {.restarts = paging_.list.restarts + 1};
    paging_.seen.clear();
    paging_.stagnation = 0;
    state_.cache.drop_pages(paging_.owner, paging_.direction);
    state_.cache.put_list(paging_.owner, paging_.direction, paging_.list);
    return false;
  }

  void give_up(AccountState state, const Receipt& receipt) override {
    set_outcome(state);
    close(receipt);
  }

 private:
  void set_outcome(AccountState state) {
    paging_.list.outcome = state;
    state_.cache.put_list(paging_.owner, paging_.direction, paging_.list);
  }

  // One list that cannot be read ends the query, and makes the other's job moot.
  void close(const Receipt& receipt) {
    if (query_->closed) return;
    const bool is_whole = paging_.list.outcome == AccountState::ok;
    query_->has_entries |= paging_.list.length > 0;
    if (--query_->open_lists > 0 && is_whole) return;
    const bool may_hide = state_.traits().hides_lists_silently && query_->counts_follows;
    if (may_hide && !query_->has_entries && is_whole) set_outcome(AccountState::hidden_lists);
    query_->closed = true;
    state_.ledger.add(receipt.endpoint, {.queries = 1});
  }

  Paging paging_;
  std::shared_ptr<ListQuery> query_;
};

void add_list_jobs(JobList& jobs, AccountKey owner, std::optional<Direction> first_page_of) {
  ResponseCache& cache = jobs.state.cache;
  const StoredAccount account = cache.account(owner);
  const auto query = std::make_shared<ListQuery>();
  query->counts_follows = account.counts.followers > 0 || account.counts.following > 0;
  // An account that states no follows at all was reached by one, so its counts are wrong.
  const bool trust_zero = !cache.counts_trail() && query->counts_follows;
  for (const Direction direction : {Direction::followers, Direction::following}) {
    if (direction != first_page_of.value_or(direction)) continue;
    const std::int64_t stated = direction == Direction::followers ? account.counts.followers : account.counts.following;
    auto list = cache.list(owner, direction);
    if (!list) {
      // Written now, so that a resumed crawl makes the same choice.
      list = ListState{.outcome = stated == 0 && trust_zero ? std::optional{AccountState::ok} : std::nullopt};
      cache.put_list(owner, direction, *list);
    }
    query->has_entries |= list->length > 0 || first_page_of;
    if (list->outcome) continue;
    ++query->open_lists;
    jobs.jobs.push_back(std::make_unique<ListJob>(
        jobs.state, account, Paging{owner, direction, stated, *list, first_page_of.has_value()}, query));
  }
}

}  // namespace

Need need_lists(std::vector<AccountKey> owners) {
  return [owners = std::move(owners)](JobList& list) {
    for (const AccountKey owner : list.affordable(owners)) add_list_jobs(list, owner, std::nullopt);
  };
}

Need need_first_page(AccountKey owner, Direction direction) {
  return [=](JobList& list) { add_list_jobs(list, owner, direction); };
}

}  // namespace saunter
