// From a .tflite file to a checked graph.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/ir/graph.h"
#include "frontend/tflite/obstacle.h"

namespace systolix {

struct ShapeOverride {
  std::string input;  // a name, or an index as "1" or "#1"; empty for the next input without one
  Shape shape;
};

struct ImportOptions {
  std::vector<ShapeOverride> shapes;
  std::vector<std::string> cut_at;  // names or indices of tensors that become the outputs
  Rounding rounding = Rounding::kDouble;
};

// The model's first subgraph, operator for operator, with its shapes inferred. The graph obeys
// core/ir/verify.h and shares the model's bytes. A model with obstacles is refused in one UserError
// that lists them all and has the code of the first. So is a model of which no part is quantized.
Graph import_model(const Bytes& model, const ImportOptions& options = {});
Graph import_model(const std::filesystem::path& path, const ImportOptions& options = {});

// What import_model would list. Other errors, such as a damaged file, are thrown as it throws them.
std::vector<Obstacle> find_obstacles(const Bytes& model, const ImportOptions& options = {});

}  // namespace systolix
