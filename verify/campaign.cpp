#include "verify/campaign.h"

#include <atomic>

#include "core/support/arithmetic.h"
#include "core/support/error.h"
#include "core/support/parallel.h"
#include "verify/random/graph.h"
#include "verify/shrink.h"

namespace systolix {
namespace {

// Enough to keep the cores busy, and few enough to hold in memory.
constexpr size_t kGraphsPerCore = 64;

struct Trial {
  uint32_t seed = 0;
  Graph graph;
  Verification verification;
};

size_t count_graphs(const Campaign& campaign) {
  const auto [index, count] = campaign.shard;
  if (campaign.graphs < 1) fail("usage", "at least one random graph is needed");
  if (index >= count) fail("usage", "there is no shard {} of {}", index + 1, count);
  const int64_t graphs = ceil_div(campaign.graphs - int64_t{index}, count);
  if (graphs <= 0) {
    fail("usage", "shard {} of {} has none of the {} graphs", index + 1, count, campaign.graphs);
  }
  return graphs;
}

// A smaller graph counts only if it fails in the same way.
void shrink_and_report(const Campaign& campaign, const Trial& trial) {
  Fault fault = trial.verification.fault.value();
  const Graph shrunk = shrink(trial.graph, [&](const Graph& part) {
    const std::optional<Fault> found = campaign.verify(part, trial.seed).fault;
    if (!found || found->culprit != fault.culprit || found->code != fault.code) return false;
    fault = *found;
    return true;
  });
  campaign.report_failure(trial.seed, shrunk, fault);
}

void add_to(CampaignTotals& totals, const Trial& trial) {
  totals.passed.push_back(trial.seed);
  totals.operators += std::ssize(trial.graph.operators);
  totals.tensors_compared += trial.verification.checks.front().comparison.compared;
  totals.cycles += trial.verification.cycles;
  if (trial.verification.difference) totals.cycle_differences.push_back(trial.seed);
}

}  // namespace

// All cores verify a round of graphs, which are then counted in order.
CampaignTotals run_campaign(const Campaign& campaign) {
  const size_t total = count_graphs(campaign);
  const size_t round = kGraphsPerCore * available_cores();
  ProgressCounter progress(campaign.progress, total);
  CampaignTotals totals;
  for (size_t first = 0; first < total; first += round) {
    std::vector<Trial> trials(std::min(round, total - first));
    std::atomic<size_t> last_needed = trials.size();
    for_each_in_parallel(trials.size(), [&](size_t i) {
      if (i > last_needed) return;
      Trial& trial = trials[i];
      trial.seed = campaign.first_seed + campaign.shard.index + (first + i) * campaign.shard.count;
      trial.graph = random_graph(trial.seed);
      trial.verification = campaign.verify(trial.graph, trial.seed);
      if (trial.verification.fault && !campaign.keeps_going) last_needed = i;
      progress.finish_one();
    });
    for (const Trial& trial : trials) {
      if (!trial.verification.fault) {
        add_to(totals, trial);
        continue;
      }
      shrink_and_report(campaign, trial);
      if (!campaign.keeps_going) return totals;
    }
  }
  return totals;
}

}  // namespace systolix
