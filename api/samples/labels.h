// The top classes of a classifier's output.
#pragma once

#include <string>
#include <vector>

#include "core/program/program.h"
#include "reports/run.h"

namespace systolix {

class Labels {
 public:
  // The file has a label on each line, with or without an index, or is a dict. It goes with the
  // first output that has as many classes. Code: "bad-labels".
  Labels(const std::string& file, const std::vector<ProgramTensor>& outputs);

  std::vector<TopClass> top(const std::vector<Value>& outputs) const;

 private:
  std::vector<std::string> labels_;
  size_t output_ = 0;
  Quantization quantization_;
};

}  // namespace systolix
