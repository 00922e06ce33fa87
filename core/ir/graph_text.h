// Graphs as text, for people and for tests of passes. docs/stages.md describes the form.
#pragma once

#include <string>
#include <string_view>

#include "core/ir/graph.h"
#include "core/support/text_keys.h"

namespace systolix {

// Tensors that nothing refers to are left out, and so are the values of long constants.
std::string to_text(const Graph& graph);

// A constant without values is all zeros. The result is not verified. Code: "bad-assembly".
Graph parse_graph(std::string_view text);

// A constant with more values than this is written without them.
constexpr int64_t kMostValuesInText = 64;

// For other IRs that have windows.
void window_keys(auto& line, auto& window) {
  number_pair(line, "kernel", window.height.size, window.width.size, 1);
  number_pair(line, "strides", window.height.stride, window.width.stride, 1);
  number_pair(line, "dilations", window.height.dilation, window.width.dilation, 1);
  number_pair(line, "padding", window.height.padding, window.width.padding);
}

}  // namespace systolix
