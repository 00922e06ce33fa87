// The map from layers back to the model: one line for each operator that has work left to do.
#pragma once

#include <vector>

#include "core/program/program.h"
#include "scheduler/network.h"

namespace systolix {

class LayerReports {
 public:
  // `graph` is `imported`, simplified.
  LayerReports(const Graph& imported, const Graph& graph, const Network& network);

  int32_t line_of(const Layer& layer) const { return line_of_report_[layer.report]; }
  std::vector<LayerInfo> take_lines() { return std::move(lines_); }

 private:
  std::vector<int32_t> line_of_report_;
  std::vector<LayerInfo> lines_;
};

}  // namespace systolix
