#pragma once

#include "api/samples/labels.h"
#include "cli/reports.h"

namespace systolix::cli {

struct SampleResult {
  std::string name;
  std::vector<TopClass> top;  // empty without --labels
};

struct RunReport {
  std::string engine;
  std::vector<std::string> images;  // how each input that takes images was made
  std::vector<SampleResult> samples;
  std::vector<ProgramTensor> outputs;  // with the shapes of the files
  std::vector<std::string> files;
  std::string dump_folder;
  int dumped_tensors = 0;
  std::optional<CycleReport> cycles;  // of one sample; the reference has none
};

std::string to_text(const RunReport& report);
std::string to_json(const RunReport& report);

}  // namespace systolix::cli
