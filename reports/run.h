// What a run on files did.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/cycles.h"
#include "reports/inputs.h"

namespace systolix {

struct TopClass {
  size_t index = 0;
  std::string label;
  double score = 0;  // dequantized
};

struct SampleResult {
  std::string name;
  std::vector<TopClass> top;  // empty without labels
};

struct RunReport {
  std::string engine;
  std::vector<InputFile> input_files;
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

}  // namespace systolix
