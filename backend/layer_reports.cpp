#include "backend/layer_reports.h"

#include <set>

namespace systolix {

LayerReports::LayerReports(const Graph& imported, const Graph& graph, const Network& network)
    : line_of_report_(network.reports.size(), -1) {
  for (const std::unique_ptr<Layer>& layer : network.layers) {
    int32_t& line = line_of_report_[layer->report];
    if (line < 0) {
      line = static_cast<int32_t>(lines_.size());
      LayerInfo& info = lines_.emplace_back();
      const Report& report = network.reports[layer->report];
      std::set<int32_t> origins;
      for (const int index : report) {
        const int32_t origin = graph.operators[index].origin;
        if (!origins.insert(origin).second) continue;
        info.operators.push_back({origin, std::string(name_of(imported.operators[origin].kind))});
      }
      const Operator& main = graph.operators[report.front()];
      info.name = imported.output(imported.operators[main.origin]).name;
      info.output_shape = graph.output(main).shape;
      info.macs = mac_count(graph, main);
    }
    // An operator's last layer does its main work; those before it prepare operands.
    lines_[line].mapping = layer->mapping();
  }
}

}  // namespace systolix
