#include "config/settings/config.hpp"

#include "tests/config/support.hpp"

namespace saunter {
namespace {

using testing::HasSubstr;

class ConfigTest : public testing::Test {
 protected:
  static constexpr std::string_view least = "[network]\napi = \"mock\"\n[budget]\nrequests = 10\n";

  void SetUp() override { TearDown(); }
  void TearDown() override {
    for (const char* name : {"SAUNTER_TOKEN", "SAUNTER_RELOADED_TOKEN", "CREDENTIALS_DIRECTORY"}) unsetenv(name);
  }

  Config load(std::string_view text, const std::vector<std::string>& overrides = {}) const {
    return load_config(folder.write("crawl.toml", text), overrides);
  }
  std::string refusal(std::string_view text, const std::vector<std::string>& overrides = {}) const {
    return refusal_of([&] { load(text, overrides); });
  }

  ScratchFolder folder;
};

TEST_F(ConfigTest, NeedsOnlyAnApiAndABudget) {
  const Config config = load(least);
  EXPECT_EQ(config.database, folder.path() / "crawl.db");
  EXPECT_EQ(config.walk.method, Method::automatic);
  EXPECT_FALSE(config.mock);
  EXPECT_EQ(config.origin("budget.requests"), (folder.path() / "crawl.toml:4").string());
}

TEST_F(ConfigTest, NamesEveryWrongKeyAtOnce) {
  EXPECT_THAT(refusal(std::string{least} + "step = 5\n[walk]\nwalkers = 0\n"),
              testing::ContainsRegex("crawl.toml:5: unknown key.*\n.*crawl.toml:7: walk.walkers must be"));
}

TEST_F(ConfigTest, RefusesAnEndlessKeyButNotDotsInTextOrComments) {
  std::string dots;
  for (int part = 0; part < 100'000; ++part) dots += "a.";
  EXPECT_THAT(refusal(dots + "a = 1"), HasSubstr("past the limit of 5,000 keys"));
  EXPECT_THAT(refusal("x = 'a\\'\n[" + dots + "a]"), HasSubstr("past the limit"));
  EXPECT_THAT(refusal(least, {"walk.seeds={" + dots + "a=1}"}), HasSubstr("past the limit"));
  EXPECT_EQ(refusal("walk.exclude = [\"\\\"" + dots + "\", '" + dots + "'] # it's " + dots + "\n" + std::string{least}),
            "(accepted)");
}

TEST_F(ConfigTest, ReadsTheNetwork) {
  folder.write("secret", "\xEF\xBB\xBFs3cret\r\n");
  folder.write("ca.pem", "-----BEGIN CERTIFICATE-----");
  const Config config = load(R"(database = "out/a.db"
    budget.steps = 1
    monitor.listen = 9090
    [network]
    api = "Bluesky"
    url = "HTTPS://example.org/"
    relay_url = "http://[::1]:80"
    directory_url = "https://plc.test/"
    token_file = "secret"
    login = "ann.test"
    contact = "ann@example.edu"
    fields = ["description", "Description"]
    ca_file = "ca.pem"
    price_per_record = 0.01
    requests_per_second = 2
    max_parallel = 3
    timeout = 1.5)");
  const NetworkConfig& network = config.network;
  EXPECT_EQ(config.database, folder.path() / "out/a.db");
  EXPECT_EQ(config.listen, "127.0.0.1:9090");
  EXPECT_THAT(network, testing::FieldsAre("bluesky", "https://example.org", "http://[::1]:80", "https://plc.test",
                                          "s3cret", "ann.test", "ann@example.edu", testing::ElementsAre("description"),
                                          folder.path() / "ca.pem", Money{10'000}, 2.0, 3U, Duration{1500}));
}

TEST_F(ConfigTest, ReadsTheWalk) {
  folder.write("out.txt", "@carl\n");
  const Config config = load(std::string{least} + R"([walk]
    method = "beta-mhrw"
    walkers = 4
    seeds = [12, "@ann"]
    exclude = ["@bob"]
    exclude_file = "out.txt"
    id_ranges = [[10, "18446744073709551615"], [1, 9]]
    random_seed = 7
    max_degree = 5e3
    burn_in = "20%"
    cost_reduction = false
    known_degrees = "live"
    phi = 0.25
    beta = 1
    warmup = 3
    delta = 1e-4
    gamma = 9)");
  const auto text = [](const char* wanted) { return testing::Field(&NamedAccount::text, wanted); };
  EXPECT_EQ(config.walk.method, Method::beta_mhrw);
  EXPECT_EQ(config.walk.walkers, 4);
  EXPECT_EQ(config.walk.max_degree, 5000);
  EXPECT_EQ(config.walk.burn_in, 0.2);
  EXPECT_THAT(config.walk.tuning, testing::FieldsAre(false, KnownDegrees::live, 0.25, 1.0, 3U, 1e-4, 9U));
  EXPECT_THAT(config.seeds, testing::ElementsAre(text("12"), text("@ann")));
  EXPECT_THAT(config.excluded, testing::ElementsAre(text("@bob"), text("@carl")));
  EXPECT_THAT(config.id_ranges, testing::ElementsAre(testing::Pair(1U, 9U), testing::Pair(10U, UINT64_MAX)));
  EXPECT_EQ(config.random_seed, 7);
  EXPECT_EQ(load(least, {"walk.max_degree=off"}).walk.max_degree, no_degree_limit);
}

TEST_F(ConfigTest, ReadsBudgetsAndTheMock) {
  const Config config = load(std::string{least} + R"(queries = 2
    records = 3_000
    money = "$12.34"
    steps = 5
    until = 2030-01-02T03:00:00+01:00
    precision = "5%"
    [mock]
    graph = "graphs/a"
    mutual = true
    faults = 0.1
    failing = [1, 2])");
  EXPECT_THAT(config.budget,
              testing::FieldsAre(10, 2, 3000, Money{12'340'000}, 5, parse_iso_time("2030-01-02T02:00:00Z"), 0.05));
  EXPECT_EQ(config.mock->graph, folder.path() / "graphs/a");
  EXPECT_TRUE(config.mock->mutual);
  EXPECT_THAT(config.mock->options,
              testing::ElementsAre(testing::Pair("failing", "1,2"), testing::Pair("faults", "0.1")));
}

TEST_F(ConfigTest, AKeyInQuotesBringsItsSection) {
  const Config config = load("'mock.graph' = 'ba:50'\n" + std::string{least});
  ASSERT_TRUE(config.mock);
  EXPECT_EQ(config.mock->graph, "ba:50");
}

TEST_F(ConfigTest, ReadsATimeAlikeInEveryZone) {
  EXPECT_EQ(iso_text(*load(least, {"budget.until=2030-01-02"}).budget.until), "2030-01-02T00:00:00Z");
  EXPECT_EQ(iso_text(*load(least, {"budget.until='2030-01-02 09:30:00-03:30'"}).budget.until), "2030-01-02T13:00:00Z");
  EXPECT_THAT(refusal(least, {"budget.until=2030-01-02T09:30:00"}), HasSubstr("a time with its zone"));
}

TEST_F(ConfigTest, TakesOverridesAsTomlOrBare) {
  const Config config = load(least, {"budget.requests=5", "budget.requests = 1e6", "database=2030", "walk.method=usde",
                                     "budget.precision=5%", "mock.graph=ba:100,m=2", "network.contact=\"a b\""});
  EXPECT_EQ(config.budget.requests, 1'000'000);
  EXPECT_EQ(config.database, std::filesystem::current_path() / "2030");
  EXPECT_EQ(config.walk.method, Method::usde);
  EXPECT_EQ(config.budget.precision, 0.05);
  EXPECT_EQ(config.mock->graph, "ba:100,m=2");
  EXPECT_EQ(config.network.contact, "a b");
  for (const char* seeds :
       {"walk.seeds=12,@ann", "walk.seeds=12,@ann,", "walk.seeds=[12, '@ann']", "walk.seeds=[12, @ann]"}) {
    const Config seeded = load(std::string{least} + "[walk]\nseeds_file = 'replaced'", {seeds});
    ASSERT_EQ(seeded.seeds.size(), 2) << seeds;
    EXPECT_EQ(seeded.seeds[0].text + seeded.seeds[1].text, "12@ann");
  }
}

TEST_F(ConfigTest, NamesTheLineAndTheFix) {
  folder.write("empty", "");
  for (const Refused& refused : std::vector<Refused>{
           {"[walk]\nwalker = 2", "crawl.toml:6: unknown key \"walk.walker\"; did you mean walk.walkers?"},
           {"[walk]\nsteps = 2", "did you mean budget.steps, which goes under [budget]?"},
           {"database = 'a'", "did you mean database, which goes above the first section?"},
           {"colour = 1", "the keys here are requests, queries"},
           {"[wlak]", "crawl.toml:5: unknown section \"wlak\"; did you mean [walk]?"},
           {"steps = '5'",
            "crawl.toml:5: budget.steps must be a whole number from 1 to 1,000,000,000, found \"5\"; leave"},
           {"steps = -1", "found -1"},
           {"steps = 2.000", "budget.steps must be a whole number"},
           {"steps = 2,000", "crawl.toml:5: not valid TOML"},
           {"requests = 3", "keep one of the two"},
           {"money = nan", "budget.money must be an amount of dollars above 0"},
           {"precision = 5", "write five percent as 0.05 or \"5%\""},
           {"until = '01/02/2030'", "budget.until must be a date"},
           {"[walk]\nmethod = 'beta_mhrw'", "did you mean \"beta-mhrw\"?"},
           {"[walk]\nmethod = mhrw", "text goes in quotes"},
           {"[walk]\nmethod = \u201Cmhrw\u201D", "use straight quotes"},
           {"[walk]\nseeds = '@ann'", "put it in brackets"},
           {"[walk]\nseeds = [\n1,\n1.25e18]", "crawl.toml:8: walk.seeds must be a list of ids"},
           {"[walk]\nseeds = ['1.25E+18']", "a spreadsheet has rewritten"},
           {"[walk]\nseeds = [1]\nseeds_file = 'a'", "keep one of the two"},
           {"[walk]\nseeds_file = 'empty'", "which lists no accounts"},
           {"[walk]\nexclude_file = 'none'", "none: cannot be read: No such file"},
           {"[walk]\nid_ranges = [[1, 5], [5, 9]]", "has ranges that overlap"},
           {"[walk]\nid_ranges = [1, 5]", "a list of [first, last] pairs"},
           {"[monitor]\nlisten = 'localhost'", "HOST:PORT"},
           {"[mock]\nmutual = true", "crawl.toml:5: mock.graph is missing"},
       }) {
    EXPECT_THAT(refusal(std::string{least} + refused.input), HasSubstr(refused.message));
  }
  EXPECT_THAT(refusal("budget.steps = 1"), HasSubstr("network.api is missing"));
  EXPECT_THAT(refusal("network.api = 'mock'"), HasSubstr("a crawl needs a budget"));
  EXPECT_THAT(refusal(least, {"budget.money="}), HasSubstr("--set takes KEY=VALUE"));
  EXPECT_THAT(refusal(least, {"walk.exclude=,@ann"}), HasSubstr("walk.exclude is empty"));
  EXPECT_THAT(refusal(least, {"walk.walkers=0"}), HasSubstr("--set walk.walkers: walk.walkers must be"));
}

TEST_F(ConfigTest, PrefersTheCredentialToTheFileAndTheFileToTheVariable) {
  const std::vector<std::string> from_file{"network.token_file=" + folder.write("file", "from-file").string()};
  setenv("SAUNTER_TOKEN", "from-variable", 1);
  EXPECT_EQ(load(least).network.token, "from-variable");
  setenv("CREDENTIALS_DIRECTORY", folder.path().c_str(), 1);
  folder.write("token", "\n");
  EXPECT_EQ(load(least, from_file).network.token, "from-file");
  folder.write("token", "from-credential\n");
  setenv("SAUNTER_RELOADED_TOKEN", (folder.path() / "reloaded").c_str(), 1);
  EXPECT_EQ(load(least, from_file).network.token, "from-credential");
  folder.write("reloaded", "from-reload");
  EXPECT_EQ(load(least, from_file).network.token, "from-reload");
}

TEST_F(ConfigTest, ShowsNoTokenWhereverItIsPut) {
  folder.write("endless", "t0psecret" + std::string(8000, 'x'));
  folder.write("two-words", "Bearer t0psecret_0123456789");
  for (const char* line : {
           "token = 't0psecret_0123456789'",
           "token = t0psecret_0123456789",
           "token = 0123456789t0psecret",
           "t0psecret_0123456789",
           "token_file = 't0psecret_0123456789'",
           "token_file = 'two-words'",
           "token_file = 'endless'",
           "timeout = 't0psecret_0123456789'",
           "url = 'https://ann:t0psecret_0123456789@example.org'",
           "url = 'https://example.org?access_token=t0psecret_0123456789'",
       }) {
    EXPECT_THAT(refusal(std::string{"budget.steps = 1\n[network]\napi = 'mock'\n"} + line),
                testing::AllOf(HasSubstr(folder.path()), Not(HasSubstr("t0p")), Not(HasSubstr("0123456789"))));
  }
  for (const char* given : {"t0psecret", "t0psecret==", "network.token=t0psecret", "network.token_file=t0psecret"}) {
    EXPECT_THAT(refusal(least, {given}), testing::AllOf(HasSubstr("--set"), Not(HasSubstr("t0p"))));
  }
}

}  // namespace
}  // namespace saunter
