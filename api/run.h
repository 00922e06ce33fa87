// Runs a model or a program from files to files. For arrays in memory there is Session.
#pragma once

#include "api/choices.h"
#include "api/samples/image.h"
#include "frontend/load.h"
#include "reports/run.h"

namespace systolix {

// A path that is empty is not asked for.
struct RunOptions {
  ImportOptions import = {};
  TargetChoice target = {};
  EngineChoice engine = {};

  std::vector<std::string> inputs = {};  // as find_samples takes them
  PixelOptions pixels = {};
  std::filesystem::path labels = {};

  std::filesystem::path folder = {};  // for output_K.npy
  std::filesystem::path dump = {};    // for tensor_INDEX.npy
  std::filesystem::path trace = {};

  ShareDone progress = {};
  Notify notify = {};
};

// Writes nothing until every sample has run. Its files then take the place of an earlier run's.
RunReport run_files(const std::filesystem::path& file, const RunOptions& options);

}  // namespace systolix
