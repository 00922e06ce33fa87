// Where the imported graph begins and ends, by ImportOptions::shapes and ImportOptions::cut_at.
// Private to the frontend.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "frontend/tflite/import.h"
#include "frontend/tflite/model_file.h"

namespace systolix {

// The shape of each of `inputs`. Codes: "bad-shape", "open-shape" and "unknown-tensor".
std::vector<Shape> input_shapes(const tflite::SubGraph& source, const std::vector<Port>& inputs,
                                std::span<const ShapeOverride> overrides);

// The outputs that `names` ask for. Code: "unknown-tensor".
std::vector<Port> cut_outputs(const tflite::SubGraph& source, const std::vector<Port>& outputs,
                              std::span<const std::string> names);

// For each operator, whether `outputs` depend on it.
std::vector<bool> needed_operators(const tflite::SubGraph& source,
                                   const std::vector<Port>& outputs);

// The value of ImportOptions::cut_at that keeps everything before the obstacles; empty if that
// would be nothing worth compiling.
std::string suggest_cut(const tflite::SubGraph& source, const Graph& partial,
                        std::span<const Obstacle> obstacles);

}  // namespace systolix
