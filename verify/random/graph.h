// Random graphs, which find faults in the compiler and the RTL.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "runtime/ports.h"

namespace systolix {

// A valid graph over the accelerator's operators, with now and then one for the host. It is
// quantized so that, on random_inputs of the same seed, results are neither saturated nor constant.
Graph random_graph(uint32_t seed);

// Bytes over their whole range, floats in [-1, 1), and 0 or 1 for other types, which may be
// indices.
Value random_value(DataType type, const Shape& shape, std::mt19937& random);

// An input's value does not depend on the inputs after it.
std::vector<Value> random_inputs(const std::vector<ProgramTensor>& inputs, uint32_t seed);
std::vector<Value> random_inputs(const Graph& graph, uint32_t seed);

}  // namespace systolix
