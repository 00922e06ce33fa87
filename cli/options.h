// The command line, parsed. Each command reads the members that it offers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace systolix::cli {

struct Options {
  std::string file;                 // the model, program or assembly text
  std::vector<std::string> models;  // of `inspect` and `explore`
  std::string output;
  bool json = false;
  bool csv = false;
  bool brief = false;
  bool no_route = false;

  std::string target;  // empty if not given
  std::vector<std::string> overrides;
  std::string board;  // empty if not given

  std::vector<std::string> shapes;
  std::vector<std::string> cut_at;
  std::string rounding;  // empty if not given

  std::string engine;
  std::vector<std::string> inputs;
  uint32_t seed = 0;
  std::string dump;
  std::string rtl;  // a folder, or empty for the RTL that Systolix carries
  int stalls = 0;   // a seed, or 0 for none

  std::string report;
  std::string trace;

  // Of `run`.
  std::vector<double> range;
  std::vector<double> mean;
  std::vector<double> deviation;
  std::string labels;

  // Of `explore`.
  std::vector<std::string> vary;
  std::string fit;
  double max_latency = 0;  // in milliseconds; 0 if not given

  // Of `verify`.
  bool check_cycles = false;
  std::string junit;
  std::string waves;
  std::string waves_cycles;
  std::optional<int> waves_layer;
  int random = 0;  // how many graphs
  std::string shard;
  bool vary_target = false;
  bool keep_going = false;

  bool changes_import() const { return !shapes.empty() || !cut_at.empty() || !rounding.empty(); }
};

}  // namespace systolix::cli
