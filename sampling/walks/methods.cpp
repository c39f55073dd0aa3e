#include "sampling/walks/methods.hpp"

#include "sampling/walks/makers.hpp"

namespace saunter {
namespace {

constexpr Citation cite_gjoka{"Gjoka et al. 2010",
                              "Gjoka, M., Kurant, M., Butts, C. T. and Markopoulou, A. (2010). Walking in Facebook: a "
                              "case study of unbiased sampling of OSNs. IEEE INFOCOM."};
constexpr Citation cite_hasegawa{"Hasegawa et al. 2024",
                                 "Hasegawa, T., Hironaka, S. and Shudo, K. (2024). Estimation of graph features based "
                                 "on random walks using neighbors' properties. arXiv:2409.08599."};
constexpr Citation cite_lee{"Lee et al. 2012",
                            "Lee, C.-H., Xu, X. and Eun, D. Y. (2012). Beyond random walk and Metropolis-Hastings "
                            "samplers: why you should not backtrack for unbiased graph sampling. ACM SIGMETRICS."};
constexpr Citation cite_matsumura{"Matsumura and Shudo 2019",
                                  "Matsumura, T. and Shudo, K. (2019). Metropolis-Hastings random walk with a reduced "
                                  "number of self-loops. IEEE SocialCom."};
constexpr Citation cite_owen{"Owen 1995",
                             "Owen, A. B. (1995). Randomly permuted (t,m,s)-nets and (t,s)-sequences. In Monte Carlo "
                             "and Quasi-Monte Carlo Methods in Scientific Computing. Springer."};
constexpr Citation cite_wang{"Wang et al.",
                             "Wang, D., Li, Z., Tyson, G., Li, Z. and Xie, G. Unbiased sampling of social media "
                             "networks for well-connected subgraphs."};

// In the order of `Method`.
constexpr auto descriptors = std::to_array<WalkDescriptor>({
    {.name = "auto"},
    {.name = "balanced",
     .make = make_balanced_walk,
     .weighting = WalkDescriptor::Weighting::tours,
     .has_burn_in = false,
     .description = "saunter's balanced walk, which makes random tours from the accounts seen so far into those not "
                    "yet seen, chooses each follow by the degrees at its two ends, and gives weight to every neighbour "
                    "of a visited account (compare {})",
     .citation = cite_hasegawa},
    {.name = "mhrw",
     .make = make_mhrw,
     .proposal = WalkDescriptor::Proposal::uniform,
     .description = "a Metropolis-Hastings random walk ({})",
     .citation = cite_gjoka},
    {.name = "beta-mhrw",
     .make = make_fewer_stays_walk,
     .proposal = WalkDescriptor::Proposal::by_degree,
     .keys = {"beta"},
     .description = "β-MHRW, a Metropolis-Hastings random walk whose proposals favour low degrees ({})",
     .citation = cite_matsumura},
    {.name = "reselect-mhrw",
     .make = make_fewer_stays_walk,
     .proposal = WalkDescriptor::Proposal::by_degree,
     .description =
         "Reselecting-MHRW, a Metropolis-Hastings random walk that proposes the lower degree of two neighbours ({})",
     .citation = cite_matsumura},
    {.name = "usde",
     .make = make_usde,
     .proposal = WalkDescriptor::Proposal::uniform,
     .has_dummy_edges = true,
     .keys = {"warmup", "delta", "gamma"},
     .bias = "USDE gives a connected sample with few repeats, but its dummy edges keep changing the walk, so estimates "
             "lean towards well-connected accounts.",
     .description = "USDE, a Metropolis-Hastings random walk that moves its stays onto dummy edges ({}), which is not "
                    "unbiased at finite length",
     .citation = cite_wang},
    {.name = "srw",
     .make = make_srw,
     .weighting = WalkDescriptor::Weighting::inverse_degree,
     .description = "a simple random walk, re-weighted by inverse degree ({})",
     .citation = cite_gjoka},
    {.name = "nbrw",
     .make = make_nbrw,
     .weighting = WalkDescriptor::Weighting::inverse_degree,
     .description = "a non-backtracking random walk, re-weighted by inverse degree ({})",
     .citation = cite_lee},
    {.name = "bfs",
     .make = make_bfs,
     .has_burn_in = false,
     .bias = "Breadth-first search favours well-connected accounts near the seeds, and no budget short of the whole "
             "network cures that.",
     .description = "breadth-first search, which favours accounts of high degree ({})",
     .citation = cite_gjoka},
    {.name = "uniform",
     .make = make_uniform,
     .follows_ties = false,
     .has_burn_in = false,
     .description = "uniform draws of ids, rejecting unused ones ({})",
     .citation = cite_gjoka},
    {.name = "survey",
     .make = make_survey,
     .weighting = WalkDescriptor::Weighting::survey,
     .follows_ties = false,
     .has_burn_in = false,
     .description = "a survey of the network's register of accounts, in blocks spread evenly over it at random ({})",
     .citation = cite_owen},
});

constexpr auto descriptor_names = [] {
  std::array<std::string_view, descriptors.size()> names;
  std::ranges::transform(descriptors, names.begin(), &WalkDescriptor::name);
  return names;
}();

}  // namespace

const WalkDescriptor& descriptor_of(Method method) { return descriptors.at(static_cast<std::size_t>(method)); }

std::span<const WalkDescriptor> all_descriptors() { return descriptors; }

std::span<const std::string_view> method_names() { return descriptor_names; }

}  // namespace saunter
