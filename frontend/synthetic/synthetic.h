// Graphs with seeded weights, from files that give only shapes. docs/layer-lists.md has the
// formats. `source` names the text in errors, which also give the line.
#pragma once

#include <string>
#include <vector>

#include "core/ir/graph.h"

namespace systolix {

// From YAML. Code: "bad-layer-list".
Graph read_layer_list(const std::string& text, const std::string& source);

struct Topology {
  Graph graph;                     // with an input and an output for each row
  std::vector<std::string> notes;  // on what was not used, or may not mean what it seems to
};

// From a SCALE-Sim topology file. Code: "bad-topology".
Topology read_topology(std::string_view text, const std::string& source);

}  // namespace systolix
