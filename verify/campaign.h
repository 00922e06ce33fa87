// Verifies a run of random graphs on all cores, and shrinks each one that fails.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "verify/verification.h"

namespace systolix {

// One of several machines' parts of a campaign: every `count`th graph, from the `index`th on.
struct Shard {
  uint32_t index = 0;  // from 0
  uint32_t count = 1;
};

struct Campaign {
  uint32_t first_seed = 0;
  int graphs = 0;  // of all shards together
  Shard shard = {};
  bool keeps_going = false;  // after a failure

  // Compiles and verifies the graph of a seed, or a part of it. Called from any thread.
  std::function<Verification(const Graph& graph, uint32_t seed)> verify;
  // Told of each failure, in the order of the seeds.
  std::function<void(uint32_t seed, const Graph& shrunk, const Fault& fault)> report_failure;
  ShareDone progress = {};
};

// Of the graphs that passed.
struct CampaignTotals {
  std::vector<uint32_t> passed;  // seeds
  int64_t operators = 0;
  int64_t tensors_compared = 0;
  int64_t cycles = 0;
  std::vector<uint32_t> cycle_differences;  // seeds
};

// The result does not depend on the number of cores. A campaign without graphs is "usage".
CampaignTotals run_campaign(const Campaign& campaign);

}  // namespace systolix
