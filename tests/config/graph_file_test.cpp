#include "config/files/graph_file.hpp"

#include <zlib.h>

#include "lab/generators/load_graph.hpp"
#include "tests/config/support.hpp"

namespace saunter {
namespace {

using IdPairs = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

IdPairs follows_in(const Graph& graph) {
  IdPairs pairs;
  for (std::size_t index = 0; index < graph.size(); ++index) {
    for (const AccountKey target : graph.list(key_at(index), Direction::following)) {
      pairs.emplace_back(graph.id(key_at(index)), graph.id(target));
    }
  }
  return pairs;
}

Graph graph_of(const std::string& edges, const std::optional<std::string>& nodes = {}) {
  return parse_graph({"edges.csv", edges}, nodes ? std::optional{GraphText{"nodes.csv", *nodes}} : std::nullopt, false);
}

TEST(GraphFile, ReadsEverySpellingOfOneGraphAlike) {
  for (const char* text : {
           "source,target\n0,2\n2,3\n",
           "Source;Target\r\n0;2\r\n2;3",
           "target,source\n2,0\n3,2\n",
           "A graph\n\nweight,source,target\n0.5,0,2\n,,\n1,\"2\",3.0\n",
           "source,target\n0,2\n\n2, 3\n2,3\n3,3\n",
           "# Directed graph\n# FromNodeId\tToNodeId\n0\t2\n2\t3\n",
           "% asym\n 0  2 1 1700000000\r2 3 1 1700000001\r",
           "\"0\", \"2\"\n2,3 # last\n",
       }) {
    EXPECT_EQ(follows_in(graph_of(text)), (IdPairs{{0, 2}, {2, 3}})) << text;
  }
}

TEST(GraphFile, ReadsEdgesAsItsOwnHeaderSays) {
  for (const char* text : {
           "%%MatrixMarket matrix coordinate pattern symmetric\n% a comment\n3 3 2\n2 1\n3 2\n",
           "%MatrixMarket\u00A0matrix coordinate real symmetric\r\n3 3 2\r\n2 1 0.5\r\n3 2 1e3\r\n",
           "% sym unweighted\n% 2 3 3\n1 2\n2 3\n",
           "# Undirected graph: ../data/friends.txt\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n",
           "Source,Target,Type,Weight\n2,1,Undirected,1\n3,2,Directed,1\n2,3,Directed,1\n",
           "from;to;directed\n1;2;FALSE\n2;3;FALSE\n",
       }) {
    EXPECT_EQ(follows_in(graph_of(text)), (IdPairs{{1, 2}, {2, 1}, {2, 3}, {3, 2}})) << text;
  }
  EXPECT_EQ(follows_in(graph_of("# target source\n1 2\n")), (IdPairs{{2, 1}}));
  EXPECT_EQ(follows_in(graph_of("sep=|\nsource|target\n1|2\n")), (IdPairs{{1, 2}}));
  const Graph general = graph_of("%%MatrixMarket matrix coordinate pattern general\n4 4 1\n2 1\n");
  EXPECT_EQ(follows_in(general), (IdPairs{{2, 1}}));
  EXPECT_EQ(general.size(), 4);
}

TEST(GraphFile, KeepsIdsAbove2To53Distinct) {
  EXPECT_EQ(follows_in(graph_of("18446744073709551615 9007199254740993\n0 9007199254740992\n")),
            (IdPairs{{0, 9007199254740992}, {18446744073709551615U, 9007199254740993}}));
}

TEST(GraphFile, TakesStatesAttributesTextsAndLoneAccountsFromNodes) {
  const Graph graph = graph_of(
      "1,2\n2,3\n", "Label;ID;State;Posts;Description\nTRUE;3;Private;7;\"a;\nb\"\n0;1;;-2;12\n1;9;opted out;;x\n");
  using enum AccountState;
  ASSERT_EQ(graph.size(), 4);
  EXPECT_THAT(graph.states, testing::ElementsAre(ok, ok, hidden_lists, opted_out));
  EXPECT_THAT(graph.attributes.at("label"), testing::ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(graph.attributes.at("posts"), testing::ElementsAre(-2, 0, 7, 0));
  EXPECT_THAT(graph.texts.at("description"), testing::ElementsAre("12", "", "a;\nb", "x"));
}

TEST(GraphFile, RefusesBadEdges) {
  for (const Refused& refused : std::vector<Refused>{
           {"source,target\n", "edges.csv: holds no edges"},
           {"source,target\n1,2\nann,3\n", "edges.csv:3: source must be a whole number"},
           {"source,target\n1,2\n3\n", "edges.csv:3: target must be a whole number"},
           {"source,target\n1,234,5\n", "edges.csv:2: has 3 cells"},
           {"source;target\n1.000;5\n", "edges.csv:2: source must be a whole number"},
           {"source,weight\n1,2\n", "edges.csv:1: an edge list needs the columns source and target"},
           {"1 2\nx 3\n4 y\n", "\"x 3\"\nedges.csv:3: expected"},
           {"%%MatrixMarket matrix coordinate pattern general\n3 3 2\n2 1\n", "edges.csv:2: declares 2 entries"},
           {"%%MatrixMarket matrix coordinate pattern general\n3 4 1\n2 1\n", "edges.csv:2: is not a square matrix"},
           {"%%MatrixMarket matrix array real general\n2 2\n1\n", "edges.csv:1: is a full matrix"},
           {"% bip unweighted\n1 1\n1 2\n", "edges.csv:1: is a bipartite graph"},
           {"<?xml version=\"1.0\"?>\n<graphml>\n", "edges.csv:1: is XML, such as GraphML"},
           {"*Vertices 2\n1 \"ann\"\n", "edges.csv:1: is a network of Pajek's"},
           {"a,b\n1,2\n", "if these are headings, call them source and target"},
           {"1 2\n#REF! 3\n", "edges.csv:2: expected two whole numbers"},
           {"1 2\n1,234\t5\n", "edges.csv:2: expected two whole numbers"},
           {"1 2\n3 1.25E+18\n", "edges.csv:2: expected two whole numbers"},
           {"1 2\n3 18446744073709551616\n", "edges.csv:2: expected two whole numbers"},
       }) {
    EXPECT_THAT(refusal_of([&] { graph_of(refused.input); }), testing::HasSubstr(refused.message));
  }
}

TEST(GraphFile, RefusesBadNodes) {
  for (const Refused& refused : std::vector<Refused>{
           {"1,0\n", "nodes.csv:1: needs a row of headings"},
           {"id,label\n1,0\n1,1\n", "nodes.csv:3: account 1 has a row already"},
           {"id,label\n1,cat\n", "nodes.csv:2: label must be a whole number"},
           {"id,posts\n1,4\n2,n/a\n3,5\n", "nodes.csv:3: posts must be a whole number"},
           {"id,state\n1,asleep\n", "nodes.csv:2: state must be ok, private"},
       }) {
    EXPECT_THAT(refusal_of([&] { graph_of("1,2", refused.input); }), testing::HasSubstr(refused.message));
  }
}

TEST(GraphFile, LoadsAFolderAGzipFileAndAGenerator) {
  const ScratchFolder folder;
  const auto packed = folder.path() / "edges.csv.gz";
  gzFile file = gzopen(packed.c_str(), "wb");
  gzputs(file, "1\t2\n");
  gzclose(file);
  folder.write("Nodes.CSV", "id,label\n2,1\n");

  EXPECT_EQ(follows_in(load_graph(packed, true)), (IdPairs{{1, 2}, {2, 1}}));
  EXPECT_THAT(load_graph(folder.path(), false).attributes.at("label"), testing::ElementsAre(0, 1));
  EXPECT_EQ(load_graph("ba:50", true).size(), 50);
  EXPECT_THAT(refusal_of([] { load_graph("nowhere", true); }), testing::HasSubstr("is no file, no folder"));

  std::filesystem::resize_file(packed, std::filesystem::file_size(packed) - 4);
  EXPECT_THAT(refusal_of([&] { load_graph(packed, true); }), testing::HasSubstr("cut short"));
}

}  // namespace
}  // namespace saunter
