// The command line, parsed. Each command reads the members that it offers.
#pragma once

#include <string>
#include <vector>

#include "api/explore.h"
#include "api/run.h"
#include "api/verify.h"

namespace systolix::cli {

// A path that is empty was not given.
struct Options {
  std::vector<std::string> files;  // the models, or the one model, program or assembly text
  ImportOptions import;
  TargetChoice target;
  EngineChoice engine;
  std::vector<std::string> inputs;
  uint32_t seed = 0;

  std::filesystem::path output;
  std::filesystem::path dump;
  std::filesystem::path report;
  std::filesystem::path trace;
  std::filesystem::path junit;
  bool force = false;
  bool json = false;
  bool csv = false;

  // Of one command each.
  PixelOptions pixels;
  std::filesystem::path labels;
  ExploreOptions explore;
  bool check_cycles = false;
  WaveOptions waves;
  RandomOptions random;
  std::string board;
  bool brief = false;
  bool no_route = false;

  const std::string& file() const { return files.at(0); }
};

}  // namespace systolix::cli
