#include <set>
#include <utility>

#include "scheduler/lowering/passes.h"

namespace systolix {

void fuse_lookups(Network& network, const Hardware& /*hardware*/) {
  const std::vector<BufferUsers> users = find_users(network);
  std::set<std::pair<int, int>> joined;  // each report with an operator that it has gained
  // Backwards, so that a table passes through a concatenation to its producers.
  for (size_t i = network.layers.size(); i-- > 0;) {
    Layer& lookup = *network.layers[i];
    if (!lookup.stage.table || !lookup.is_copy()) continue;
    const View& source = lookup.inputs[0];
    if (!is_private(network.buffers[source.buffer]) || users[source.buffer].readers.size() > 1)
      continue;

    const LookupTable table = *std::exchange(lookup.stage.table, std::nullopt);
    const bool keeps_layout = source.offset == lookup.output.offset &&
                              source.stride == lookup.output.stride &&
                              source.extent == lookup.output.extent &&
                              volume(source.extent) == network.buffers[source.buffer].bytes;
    for (const size_t index : users[source.buffer].writers) {
      Layer& writer = *network.layers[index];
      if (std::optional<LookupTable>& own = writer.stage.table; own) {
        for (uint8_t& entry : *own) entry = table[entry];
      } else {
        own = table;
      }
      writer.piece.reset();
      if (keeps_layout && lookup.piece) writer.piece = {lookup.piece->tensor, writer.output};

      if (writer.report == lookup.report) continue;
      for (const int op : network.reports[lookup.report]) {
        if (joined.emplace(writer.report, op).second) network.reports[writer.report].push_back(op);
      }
    }
    if (keeps_layout) lookup.piece.reset();
  }
}

}  // namespace systolix
