#include "base/errors.hpp"
#include "tests/adapters/talk.hpp"

namespace saunter::talk::references {
namespace {

using Kind = Reference::Kind;

struct Case {
  const char* api;
  const char* text;
  const char* result;  // "id 7", "handle ann", or a part of the error
  Kind column = Kind::unknown;
};

std::string parsed(const Case& given) {
  const auto named = Talk{given.api}.adapter->parse_reference({given.column, given.text});
  return (named.kind == Kind::id ? "id " : "handle ") + named.text;
}

}  // namespace

TEST(References, AreReadAsMeant) {
  for (const auto& given :
       std::initializer_list<Case>{{"twitter", "1500000000000000123", "id 1500000000000000123"},
                                   {"twitter", " @Ann_X ", "handle ann_x"},
                                   {"twitter", "Ann", "handle ann"},
                                   {"twitter", "@123", "handle 123"},
                                   {"twitter", "007", "handle 007", Kind::handle},
                                   {"twitter", "1e5", "handle 1e5"},
                                   {"twitter", "https://x.com/123?s=20", "handle 123"},
                                   {"twitter", "HTTPS://Mobile.Twitter.com/Ann/with_replies", "handle ann"},
                                   {"twitter", "twitter.com/ann/", "handle ann", Kind::id},
                                   {"twitter", "https://x.com/i/user/12", "id 12"},
                                   {"twitter", "https://twitter.com/intent/user?user_id=12", "id 12"},
                                   {"weibo", "@小安", "handle 小安"},
                                   {"weibo", "https://m.weibo.cn/u/5000000001", "id 5000000001"},
                                   {"weibo", "https://weibo.com/n/%E5%B0%8F%E5%AE%89", "handle 小安"},
                                   {"bluesky", "did:plc:aaa", "id did:plc:aaa"},
                                   {"bluesky", "Ann.Bsky.Social", "handle ann.bsky.social"},
                                   {"bluesky", "at://did:plc:aaa", "id did:plc:aaa"},
                                   {"bluesky", "https://bsky.app/profile/did:plc:aaa/", "id did:plc:aaa"},
                                   {"bluesky", "https://bsky.app/profile/Ann.example.com", "handle ann.example.com"},
                                   {"mastodon", "@Ann@API.test", "handle ann"},
                                   {"mastodon", "https://api.test/@Ann/media", "handle ann"},
                                   {"mastodon", "https://api.test/users/ann", "handle ann"},
                                   {"mastodon", "https://api.test/ap/users/11", "id 11"},
                                   {"github", "https://github.com/Ann-B?tab=followers", "handle ann-b"},
                                   {"gitea", "https://api.test/Ann.b", "handle ann.b"},
                                   {"mock", "0", "id 0"},
                                   {"mock", "U7", "handle u7"}}) {
    EXPECT_EQ(parsed(given), given.result) << given.text;
  }
}

TEST(References, AreRefusedWithTheCause) {
  for (const auto& given :
       std::initializer_list<Case>{{"twitter", "9223372036854775808", "not an id"},
                                   {"twitter", "007", "put @ before a handle"},
                                   {"twitter", "ann", "not an id", Kind::id},
                                   {"twitter", "ann smith", "not a handle"},
                                   {"twitter", "", "not a handle"},
                                   {"twitter", "https://bsky.app/profile/ann.test", "link to bsky.app"},
                                   {"twitter", "https://notx.com/ann", "link to notx.com"},
                                   {"twitter", "https://x.com/search?q=a", "not a link to a profile"},
                                   {"twitter", "https://x.com/", "not a link to a profile"},
                                   {"weibo", "https://weibo.com/vanity", "not a link to a profile"},
                                   {"bluesky", "@ann", "ann.bsky.social"},
                                   {"bluesky", "a..b", "not a handle"},
                                   {"mastodon", "@bo@other.example", "another server"},
                                   {"mastodon", "https://other.example/@bo", "link to other.example"},
                                   {"mastodon", "https://api.test/@bo@other.example", "another server"}}) {
    EXPECT_THAT([&] { parsed(given); }, testing::ThrowsMessage<UsageError>(testing::HasSubstr(given.result)))
        << given.text;
  }
}

TEST(References, ToSomethingOfAnAccountsAreNotReadAsTheAccount) {
  for (const auto& given :
       std::initializer_list<Case>{{"bluesky", "https://bsky.app/profile/u9.example.com/lists/3kabcdefgh22a"},
                                   {"bluesky", "at://u9.example.com/app.bsky.graph.starterpack/3kabcdefgh22a"},
                                   {"bluesky", "https://bsky.app/profile/did:plc:aaa/followers"},
                                   {"github", "https://github.com/ann/repo/stargazers"},
                                   {"github", "https://github.com/ann/media"},
                                   {"github", "https://github.com/orgs/club/people"},
                                   {"gitea", "https://api.test/ann/repo/stars"},
                                   {"twitter", "https://x.com/ann/status/5/retweets"},
                                   {"mastodon", "https://api.test/@ann/following"},
                                   {"mastodon", "https://api.test/users/ann/statuses/5"},
                                   {"weibo", "https://weibo.com/5000000001/Nabcdef"}}) {
    EXPECT_THAT([&] { parsed(given); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr("not a link to a profile")))
        << given.text;
  }
}

TEST(References, TakeWhateverTheNetworkAllows) {
  for (const auto& given :
       std::initializer_list<Case>{{"mastodon", "9vMAJ8rZbQ3kXyW1cK", "id 9vMAJ8rZbQ3kXyW1cK"},
                                   {"mastodon", "01F8MH1H7YV1Z7D2C8K2730QBF", "id 01F8MH1H7YV1Z7D2C8K2730QBF"},
                                   {"mastodon", "a-7", "id a-7", Kind::id},
                                   {"mastodon", "@9vMAJ8rZbQ3kXyW1cK", "handle 9vmaj8rzbq3kxyw1ck"},
                                   {"mastodon", "TheLongestNameEver", "handle thelongestnameever"},
                                   {"gitea", "ann+lab@example.org", "handle ann+lab@example.org"},
                                   {"gitea", "Zoë", "handle zoë"},
                                   {"gitea", "https://www.api.test/ann", "handle ann"},
                                   {"github", "dependabot[bot]", "handle dependabot[bot]"},
                                   {"twitter", "@a_name_of_18_chars", "handle a_name_of_18_chars"}}) {
    EXPECT_EQ(parsed(given), given.result) << given.text;
  }
}

TEST(References, ProfileLinksLeadBackToTheAccount) {
  for (const auto& network : networks()) {
    const auto account = network.api == "bluesky" ? Subject{"did:plc:aaa", "ann.test"} : Subject{"12", "ann"};
    const auto named =
        Talk{network.api}.adapter->parse_reference({.text = network.profile_link("https://api.test", account)});
    EXPECT_EQ(named.text, named.kind == Kind::id ? account.id : account.handle) << network.api;
  }
}

}  // namespace saunter::talk::references
