// The public models in the folder that SYSTOLIX_MODELS names, with TFLite's results for them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

struct PublicCase {
  std::string name;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  std::map<TensorId, std::string> fingerprints;  // of every operator's result
};

struct PublicModel {
  Graph graph;  // as imported, with the input shapes of the cases
  std::vector<PublicCase> cases;
};

// The folder of each model, in order of name. Without SYSTOLIX_MODELS there are none, and the test
// is marked as skipped.
std::vector<std::filesystem::path> public_model_folders();

PublicModel load_public_model(const std::filesystem::path& folder);

// Type, shape and CRC-32.
std::string fingerprint(const Value& value);

}  // namespace systolix
