// What `inspect` finds in a model: its description, and where each operator runs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/tflite/describe.h"

namespace systolix {

struct OperatorSite {
  std::string site;  // a placement's name, "unsupported" or "unused"; empty if unknown
  std::string reason;
};

struct OperatorTotal {
  int64_t count = 0;
  int64_t macs = 0;
  bool is_custom = false;
};

struct Inspection {
  std::string file;
  ModelDescription model;
  std::vector<std::vector<OperatorSite>> sites;  // by subgraph and operator
  std::map<std::string, OperatorTotal> totals;   // by name, over all subgraphs
  std::string refusal;                           // why it cannot be compiled; empty if it can
};

// One model in detail, or an operator-by-model table of several.
std::string to_text(const std::vector<Inspection>& inspections);
std::string to_csv(const std::vector<Inspection>& inspections);
std::string to_json(const std::vector<Inspection>& inspections);

}  // namespace systolix
