// The papers' model of an API: one query gives an account's attributes and all its neighbours' ids.

#include "adapters/mock/networks/all.hpp"

namespace saunter::simulated {
namespace {

class PlainServer : public ApiServer {
 public:
  using ApiServer::ApiServer;

 private:
  static HttpResponse error(int status, std::string_view name) {
    JsonText out;
    return json_reply(status, (out << R"({"error":")" << name << R"("})").take());
  }

  HttpResponse failure(const Request& /*request*/, int status) override {
    return error(status, status == 402 ? "out_of_credit" : status == 429 ? "rate_limited" : "server_error");
  }

  HttpResponse answer(const Request& request) override {
    const bool needs_token = settings().token || settings().token_lifetime;
    if (needs_token && check_token(request.credentials("Bearer")) != TokenState::valid) {
      return error(401, "unauthorized");
    }
    if (settings().quota) {
      const bool admitted = admit(window_);
      report_quota("x-rate-limit-", window_);
      if (!admitted) return failure(request, 429);
    }
    if (request.is_get("accounts/*")) return account(request.part(1));
    if (!request.is_get("info")) return error(404, "no_such_endpoint");
    JsonText out;
    out << R"({"max_id":")" << roster().id(key_at(roster().graph().size() - 1)) << R"("})";
    return json_reply(200, out.take());
  }

  HttpResponse account(std::string_view name) {
    const auto found = name.starts_with('@') ? by_handle(name.substr(1), {}) : by_id(name, {});
    const AccountState state = found ? roster().state(*found) : AccountState::missing;
    if (gone.contains(state)) return error(404, name_of(state));
    count_record();
    JsonText out;
    out << R"({"id":")" << roster().id(*found) << R"(","handle":")" << roster().handle(*found)
        << R"(","followers_count":)" << roster().count(*found, Direction::followers) << R"(,"following_count":)"
        << roster().count(*found, Direction::following) << R"(,"created_at":")" << roster().created_at(*found)
        << R"(Z","posts":)" << roster().posts(*found) << R"(,"verified":)" << roster().label(*found)
        << R"(,"protected":)" << (state == AccountState::hidden_lists) << R"(,"opted_out":)"
        << (state == AccountState::opted_out) << R"(,"description":)" << roster().description(*found);
    for (const auto& [attribute, values] : roster().graph().attributes) {
      if (values.empty() || (attribute != "g_attribute" && attribute != "p_attribute")) continue;
      out << R"(,")" << attribute << R"(":)" << values[index_of(*found)];
    }
    if (state != AccountState::hidden_lists) {
      write_list(out << R"(,"followers":)", *found, Direction::followers);
      write_list(out << R"(,"following":)", *found, Direction::following);
    }
    return json_reply(200, (out << "}").take());
  }

  void write_list(JsonText& out, AccountKey owner, Direction direction) {
    const Page page = cut_page({.owner = owner, .direction = direction, .limit = unlimited, .always_full = true});
    out << "[";
    for (const AccountKey entry : page.entries) out.next() << R"(")" << roster().id(entry) << R"(")";
    out << "]";
  }

  QuotaWindow window_ = quota(unlimited, std::chrono::seconds{60});
};

}  // namespace

std::unique_ptr<ApiServer> make_plain(Setup setup) { return std::make_unique<PlainServer>(std::move(setup)); }

}  // namespace saunter::simulated
