// Graphs as bytes. A program file stores each host step in this form.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// Equal graphs give equal bytes. Every tensor is stored, so see extract_subgraph first.
std::vector<uint8_t> serialize_graph(const Graph& graph);

// Takes untrusted bytes at any alignment, and gives a verified graph that does not refer to them.
// Code: "invalid-graph".
Graph deserialize_graph(std::span<const uint8_t> bytes);

}  // namespace systolix
