// Host steps for exported programs. With core's graph and the kernels, this makes a library that
// needs only the C++ standard library.
#pragma once

#include <cstdint>
#include <exception>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

struct TensorPlace {
  int region = 0;
  uint32_t offset = 0;
};

// A graph, and where each of its inputs and outputs lies.
struct PlacedGraph {
  Graph graph;
  std::vector<TensorPlace> inputs;
  std::vector<TensorPlace> outputs;
};

void evaluate_in_place(const PlacedGraph& step, uint8_t* const* regions);

// Called from C, so a failure is `false` and not an exception. The graph is made on the first run.
template <typename Make>
bool run_host_step(uint8_t* const* regions, Make make) noexcept {
  try {
    static const PlacedGraph step = make();
    evaluate_in_place(step, regions);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace systolix
