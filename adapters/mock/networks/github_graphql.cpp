#include <fmt/format.h>

#include <algorithm>

#include "adapters/escaping.hpp"
#include "adapters/mock/networks/github.hpp"
#include "adapters/mock/networks/github_schema.hpp"

namespace saunter::simulated {

// Writes the answer to one query.
class GithubServer::Query {
  using Step = github_schema::Step;
  using Field = github_schema::Field;

 public:
  Query(GithubServer& server, std::int64_t cost) : server_(server), roster_(server.roster()), cost_(cost) {}

  std::string answer(const std::vector<Step>& steps) {
    out_ << R"({"data":)";
    write_object(steps, "Query", [&](const Step& step) { write_root(step); });
    if (!errors_.empty()) out_ << R"(,"errors":[)" << fmt::format("{}", fmt::join(errors_, ",")) << "]";
    return (out_ << "}").take();
  }

 private:
  template <class Write>
  void write_object(const std::vector<Step>& steps, std::string_view type, Write write) {
    out_ << "{";
    for (const Step& step : steps) {
      if (!step.given->on_type.empty() && step.given->on_type != type && step.given->on_type != "Node") continue;
      out_.next() << R"(")" << step.given->key << R"(":)";
      if (step.field == Field::type_name) {
        out_ << R"(")" << type << R"(")";
      } else {
        write(step);
      }
    }
    out_ << "}";
  }

  void write_null(std::string_view type, std::string_view message) {
    out_ << "null";
    errors_.push_back(fmt::format(R"({{"type":"{}","path":[{}],"message":{}}})", type, path_, json_quoted(message)));
  }

  void write_root(const Step& step) {
    path_ = fmt::format(R"("{}")", step.given->key);
    if (step.field == Field::rate_limit) return write_quota(step);
    if (step.users > server_.most_users_in_a_query_ - std::min(users_, server_.most_users_in_a_query_)) {
      return write_null("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.");
    }
    users_ += step.users;
    if (step.field == Field::viewer) return write_user(step, key_at(0));
    if (step.field == Field::node) return write_node(step, *step.given->argument("id"));
    if (step.field == Field::user) {
      const std::string_view login = *step.given->argument("login");
      if (const auto account = server_.by_handle(login, gone | organisations)) return write_user(step, *account);
      return write_null("NOT_FOUND", fmt::format("Could not resolve to a User with the login of '{}'.", login));
    }
    const auto& ids = step.given->arguments.at("ids");
    if (ids.size() > 100) return write_null("ARGUMENT_LIMIT", "You may not provide more than 100 node ids.");
    out_.array(ids, [&](const std::string& id) {
      path_ = fmt::format(R"("{}",{})", step.given->key, &id - ids.data());
      write_node(step, id);
    });
  }

  void write_node(const Step& step, std::string_view id) {
    if (const auto account = server_.by_node_id(id)) return write_user(step, *account);
    write_null("NOT_FOUND", fmt::format("Could not resolve to a node with the global id of '{}'", id));
  }

  void write_quota(const Step& quota) {
    const QuotaWindow& window = server_.points_;
    write_object(quota.steps, "RateLimit", [&](const Step& step) {
      if (step.field == Field::cost) out_ << cost_;
      if (step.field == Field::limit) out_ << window.limit();
      if (step.field == Field::remaining) out_ << window.remaining();
      if (step.field == Field::used) out_ << window.used();
      if (step.field == Field::reset_at) out_ << R"(")" << window.ends_at() << R"(Z")";
    });
  }

  // The owner of a list is no record.
  void write_user(const Step& user, AccountKey account) {
    if (std::ranges::none_of(user.steps, &Step::lists)) server_.count_record();
    write_object(user.steps, roster_.is(account, organisations) ? "Organization" : "User",
                 [&](const Step& step) { write_attribute(step, account); });
  }

  void write_attribute(const Step& step, AccountKey account) {
    if (step.field == Field::followers) return write_connection(step, account, Direction::followers);
    if (step.field == Field::following) return write_connection(step, account, Direction::following);
    if (step.field == Field::id) out_ << R"(")" << server_.node_id(account) << R"(")";
    if (step.field == Field::database_id) out_ << roster_.id(account);
    if (step.field == Field::login) out_ << R"(")" << roster_.handle(account) << R"(")";
    if (step.field == Field::name) out_ << roster_.name(account);
    if (step.field == Field::bio) out_ << roster_.description(account);
    if (step.field == Field::created_at) out_ << R"(")" << roster_.created_at(account) << R"(Z")";
    if (step.field == Field::label) out_ << roster_.label(account);
    if (step.field == Field::always_false) out_ << false;
    if (step.field == Field::always_null) out_ << "null";
    if (step.field == Field::repositories) {
      write_object(step.steps, "RepositoryConnection", [&](const Step&) { out_ << roster_.posts(account); });
    }
  }

  void write_connection(const Step& connection, AccountKey owner, Direction direction) {
    PageRequest asked{.owner = owner,
                      .direction = direction,
                      .limit = connection.first,
                      .left_out = server_.unlisted_ | organisations};
    if (const auto after = connection.given->argument("after")) {
      const auto position = server_.read_cursor(asked, *after);
      if (!position) return write_null("INVALID_CURSOR_ARGUMENTS", "`after` does not appear to be a valid cursor.");
      asked.position = *position;
    }
    const Page page = connection.lists && server_.shows(owner, direction) ? server_.cut_page(asked) : Page{};
    // A nested list would overwrite the page.
    const std::vector<AccountKey> entries{page.entries.begin(), page.entries.end()};
    const std::string_view type = direction == Direction::followers ? "FollowerConnection" : "FollowingConnection";
    write_object(connection.steps, type, [&](const Step& step) {
      if (step.field == Field::total_count) out_ << server_.shown_count(owner, direction);
      if (step.field == Field::page_info) write_page_info(step, asked, page);
      if (step.field == Field::entries) out_.array(entries, [&](AccountKey entry) { write_user(step, entry); });
      if (step.field != Field::edges) return;
      out_.array(entries, [&](AccountKey entry) {
        write_object(step.steps, "UserEdge", [&](const Step& node) { write_user(node, entry); });
      });
    });
  }

  void write_page_info(const Step& info, const PageRequest& asked, const Page& page) {
    write_object(info.steps, "PageInfo", [&](const Step& step) {
      if (step.field == Field::has_next_page) {
        out_ << page.next.has_value();
      } else if (page.entries.empty() && !page.next) {
        out_ << "null";
      } else {
        out_ << R"(")" << server_.cursor_for(asked, page.next.value_or(page.list_length)) << R"(")";
      }
    });
  }

  GithubServer& server_;
  const Roster& roster_;
  std::int64_t cost_;
  std::uint64_t users_ = 0;
  JsonText out_;
  std::string path_;
  std::vector<std::string> errors_;
};

HttpResponse GithubServer::graphql(const Request& request) {
  points_.advance(now());
  report(points_, "graphql");
  keep_secondary_limit(request, "graphql", 2000);
  try {
    const auto fields = read_graphql(request.body());
    if (!fields) return error(400, "Problems parsing JSON");
    const auto steps = github_schema::check(*fields);
    const std::int64_t cost = github_schema::points(steps, !free_counts_);
    const bool admitted = admit(points_, cost);
    report(points_, "graphql");
    if (admitted) return json_reply(200, Query{*this, cost}.answer(steps));
    return json_reply(200, fmt::format(R"({{"errors":[{{{},"message":"API rate limit exceeded."}}]}})",
                                       new_limit_type_ ? R"("type":"RATE_LIMIT","code":"graphql_rate_limit")"
                                                       : R"("type":"RATE_LIMITED")"));
  } catch (const GraphqlError& wrong) {
    return json_reply(200, fmt::format(R"({{"errors":[{{"message":{},"locations":[{{"line":1,"column":1}}]}}]}})",
                                       json_quoted(wrong.what())));
  }
}

}  // namespace saunter::simulated
