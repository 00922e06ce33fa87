// What `verify` found, and its three printed forms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/cycles.h"
#include "reports/inputs.h"
#include "verify/campaign.h"

namespace systolix {

// A `command` repeats a verification in a shell. Only the command line fills it in.
struct ModelReport {
  std::string file;
  CycleReport cycles;
  Verification verification;
  bool has_stalls = false;
  std::vector<InputFile> input_files = {};
  std::string command = {};
};

struct RandomReport {
  struct Failure {
    uint32_t seed = 0;
    std::vector<std::string> settings;  // of the target on which it failed
    Fault fault;                        // of the shrunk graph
    std::string file;                   // that holds the shrunk graph
    std::string graph;                  // as text
    std::string command = {};
  };

  Engine engine = Engine::kRtl;
  bool has_stalls = false;
  CampaignTotals totals = {};
  std::vector<Failure> failures = {};
};

std::string to_text(const ModelReport& report);
std::string to_text(const RandomReport& report);
std::string to_json(const ModelReport& report);
std::string to_json(const RandomReport& report);
std::string to_junit(const ModelReport& report);
std::string to_junit(const RandomReport& report);

}  // namespace systolix
