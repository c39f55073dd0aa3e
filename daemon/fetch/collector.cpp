#include "daemon/fetch/collector.hpp"

#include <algorithm>

#include "daemon/fetch/paging.hpp"

namespace saunter {
namespace {

constexpr int most_list_restarts = 1;
// A list this short that is longer than its count shows that a count of 0 cannot be trusted either.
constexpr std::int64_t small_count = 10;

std::int64_t count_of(const Counts& counts, Direction direction) {
  return direction == Direction::followers ? counts.followers : counts.following;
}

}  // namespace

Collector::Collector(const SQLite::Database& db, ResponseCache& cache, DrawSequence& draws, Ledger& ledger)
    : cache_(cache), draws_(draws), ledger_(ledger), counts_trail_(read_meta(db, "counts_trail").has_value()) {
  Sql(db, "SELECT place, account FROM seed").each_row([&](const Sql& row) {
    seeds_[row.whole<std::uint64_t>(0)] = row.whole<AccountKey>(1);
  });
}

std::optional<AccountKey> Collector::seed(std::uint64_t place) const {
  const auto found = seeds_.find(place);
  return found == seeds_.end() ? std::nullopt : std::optional{found->second};
}

std::optional<std::list<Job>> Collector::jobs_for(Needs needs, const Traits& traits) {
  if (traits.costs.profile_carries_lists) {
    needs.profiles.insert(needs.profiles.end(), needs.lists.begin(), needs.lists.end());
    needs.lists.clear();
  }
  auto room = static_cast<std::size_t>(ledger_.queries_left());
  if (room == 0) return std::nullopt;
  const auto affordable = [&](const auto& wanted) {
    const std::size_t count = std::min(room, wanted.size());
    room -= count;
    return std::span{wanted}.first(count);
  };

  std::list<Job> jobs;
  open_lists_.clear();
  for (const AccountKey owner : affordable(needs.lists)) add_list_jobs(jobs, owner, std::nullopt);
  for (const auto& [owner, direction] : affordable(needs.first_pages)) add_list_jobs(jobs, owner, direction);

  Job profiles{.purpose = Job::Purpose::accounts};
  for (const AccountKey account : affordable(needs.profiles)) profiles.items.push_back(index_of(account));
  Job probes{.purpose = Job::Purpose::draws, .question = {.kind = Question::Kind::probe}};
  for (const std::uint64_t position : affordable(needs.positions)) probes.items.push_back(position);
  Job by_id{.purpose = Job::Purpose::seeds};
  Job by_handle{.purpose = Job::Purpose::seeds, .question = {.kind = Question::Kind::resolve}};
  for (const auto& [place, seed] : affordable(needs.seeds)) {
    const bool is_id = seed.kind == Reference::Kind::id;
    Job& job = is_id ? by_id : by_handle;
    job.items.push_back(place);
    job.question.subjects.push_back(is_id ? Subject{.id = seed.text} : Subject{.handle = seed.text});
  }
  for (Job* job : {&profiles, &probes, &by_id, &by_handle}) {
    // Batches are cut from the end, and the first needs should go first.
    std::ranges::reverse(job->items);
    std::ranges::reverse(job->question.subjects);
    if (!job->items.empty()) jobs.push_back(std::move(*job));
  }
  if (needs.extent) jobs.push_back({.purpose = Job::Purpose::draws, .question = {.kind = Question::Kind::extent}});
  if (!needs.canaries) return jobs;
  const auto add_canary = [&](Question::Kind kind, Direction direction) {
    if (auto canary = canary_for({.question = {.kind = kind, .direction = direction}}, 0)) jobs.push_back(*canary);
  };
  add_canary(Question::Kind::look_up, Direction::followers);
  if (traits.costs.profile_carries_lists) return jobs;
  for (const Direction direction : {Direction::followers, Direction::following})
    add_canary(Question::Kind::list, direction);
  return jobs;
}

void Collector::add_list_jobs(std::list<Job>& jobs, AccountKey owner, std::optional<Direction> first_page_of) {
  const StoredAccount account = cache_.account(owner);
  // An account that states no follows at all was reached by one, so its counts are wrong.
  const bool trust_zero = !counts_trail_ && (account.counts.followers > 0 || account.counts.following > 0);
  for (const Direction direction : {Direction::followers, Direction::following}) {
    if (direction != first_page_of.value_or(direction)) continue;
    const std::int64_t stated = count_of(account.counts, direction);
    auto list = cache_.list(owner, direction);
    if (!list) {
      // Written now, so that a resumed crawl makes the same choice.
      list = ListState{.outcome = stated == 0 && trust_zero ? std::optional{AccountState::ok} : std::nullopt};
      cache_.put_list(owner, direction, *list);
    }
    OpenLists& open = open_lists_[owner];
    open.has_entries |= list->length > 0 || first_page_of;
    if (list->outcome) continue;
    ++open.directions;
    jobs.push_back({.question = {Question::Kind::list, {{account.id, account.handle}}, direction},
                    .items = {index_of(owner)},
                    .paging = {.list = *list, .stated = stated, .first_page_only = first_page_of.has_value()}});
  }
}

void Collector::fill_in(Job& job, const Traits& traits) {
  Question& question = job.question;
  if (question.kind == Question::Kind::probe) question.positions = job.items;
  if (question.kind == Question::Kind::look_up && question.subjects.empty()) {
    for (const std::uint64_t item : job.items) {
      StoredAccount account = cache_.account(key_at(item));
      question.subjects.push_back({std::move(account.id), std::move(account.handle)});
    }
  }
  if (question.kind != Question::Kind::list) return;
  question.cursor = job.paging.list.cursor;
  question.limit = traits.costs.page_size;
  const bool fitted = ledger_.records_matter() || traits.small_pages_save_quota || job.paging.first_page_only;
  if (job.purpose == Job::Purpose::canary) {
    question.limit = 1;
  } else if (fitted && traits.resizable_pages) {
    question.limit = static_cast<std::uint32_t>(std::min<std::int64_t>(question.limit, fitted_page_size(job.paging)));
  }
}

std::optional<Job> Collector::canary_for(const Job& job, std::uint64_t choice) {
  const bool of_list = job.question.kind == Question::Kind::list;
  const auto proven = of_list ? cache_.proven_list(job.question.direction, choice) : cache_.proven_profile(choice);
  if (!proven) return std::nullopt;
  const StoredAccount account = cache_.account(*proven);
  return Job{.purpose = Job::Purpose::canary,
             .question = {of_list ? Question::Kind::list : Question::Kind::look_up,
                          {{account.id, account.handle}},
                          job.question.direction},
             .items = {index_of(*proven)}};
}

bool Collector::is_moot(const Job& job) const {
  return job.purpose == Job::Purpose::accounts && job.question.kind == Question::Kind::list &&
         !open_lists_.contains(job.owner());
}

void Collector::store_page(Job& job, Answer page, WallTime now) {
  turn_page(job.paging, page);
  std::erase_if(page.accounts, [](const AccountRecord& entry) { return entry.id.empty(); });
  cache_.put_page(job.owner(), job.question.direction, cache_.put_accounts(std::move(page.accounts), now));
  cache_.put_list(job.owner(), job.question.direction, job.paging.list);
  if (!counts_trail_ && job.paging.stated < small_count && job.paging.list.length > job.paging.stated) {
    counts_trail_ = true;
    cache_.put_meta("counts_trail", "1");
  }
}

void Collector::store_whole_lists(AccountKey owner, const Counts& counts, Answer& answer, WallTime now) {
  if (cache_.list(owner, Direction::followers)) return;
  for (const Direction direction : {Direction::followers, Direction::following}) {
    Job list{.question = {.direction = direction},
             .items = {index_of(owner)},
             .paging = {.stated = count_of(counts, direction)}};
    store_page(list, {.accounts = std::move(direction == Direction::followers ? answer.followers : answer.following)},
               now);
  }
}

// Both directions together are one query.
void Collector::close_list(Job& job, std::string_view endpoint) {
  const auto open = open_lists_.find(job.owner());
  if (open == open_lists_.end()) return;
  ListState& list = job.paging.list;
  open->second.has_entries |= list.length > 0;
  if (--open->second.directions > 0 && list.outcome == AccountState::ok) return;
  // It was reached by a follow, or counts some, and yet shows none: that is how some servers hide lists.
  if (!open->second.has_entries && list.outcome == AccountState::ok) {
    list.outcome = AccountState::hidden_lists;
    cache_.put_list(job.owner(), job.question.direction, list);
  }
  open_lists_.erase(open);
  ledger_.add(endpoint, {.queries = 1});
}

bool Collector::take(Job& job, Answer answer, std::string_view endpoint, const Traits& traits, WallTime now) {
  if (job.question.kind == Question::Kind::list) {
    store_page(job, std::move(answer), now);
    const bool done = job.paging.list.outcome || (job.paging.first_page_only && job.paging.empty_pages == 0);
    if (done) close_list(job, endpoint);
    return done;
  }
  if (job.question.kind == Question::Kind::extent) draws_.learn_extent(answer.extent);

  answer.accounts.resize(job.items.size(), {.state = AccountState::missing});
  for (std::size_t i = 0; i < job.items.size(); ++i) {
    AccountRecord& record = answer.accounts[i];
    // Asking again would bring no counts either.
    if (job.question.kind == Question::Kind::look_up && record.state == AccountState::ok && !record.counts) {
      record.state = AccountState::unreachable;
    }
    const auto counts = record.state == AccountState::ok ? record.counts : std::nullopt;
    AccountKey account = no_account;
    if (job.purpose == Job::Purpose::accounts) {
      account = key_at(job.items[i]);
      record.id = job.question.subjects[i].id;
      cache_.put_profile(account, std::move(record), now);
    } else if (!record.id.empty() && record.state != AccountState::missing) {
      account = cache_.put_account(std::move(record), now);
    }
    if (counts && account != no_account && traits.costs.profile_carries_lists) {
      store_whole_lists(account, *counts, answer, now);
    }
    if (job.purpose == Job::Purpose::draws) draws_.learn_position(job.items[i], account);
    if (job.purpose != Job::Purpose::seeds) continue;
    seeds_[job.items[i]] = account;
    if (account != no_account) cache_.put_seed(job.items[i], account);
  }
  ledger_.add(endpoint, {.queries = static_cast<std::int64_t>(job.items.size())});
  return true;
}

bool Collector::restart(Job& job, std::string_view endpoint) {
  ListState& list = job.paging.list;
  if (list.restarts >= most_list_restarts) {
    list.outcome = AccountState::incomplete;
    close_list(job, endpoint);
  } else {
    list = {.restarts = list.restarts + 1};
    job.paging.cursors.clear();
    cache_.drop_pages(job.owner(), job.question.direction);
  }
  cache_.put_list(job.owner(), job.question.direction, list);
  return list.outcome.has_value();
}

void Collector::give_up(Job& job, AccountState state, std::string_view endpoint, const Traits& traits, WallTime now) {
  if (job.question.kind != Question::Kind::list) {
    take(job, {.accounts = std::vector(job.items.size(), AccountRecord{.state = state})}, endpoint, traits, now);
    return;
  }
  job.paging.list.outcome = state;
  cache_.put_list(job.owner(), job.question.direction, job.paging.list);
  close_list(job, endpoint);
}

}  // namespace saunter
