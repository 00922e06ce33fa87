#include <algorithm>
#include <iterator>

#include "scheduler/heuristics.h"
#include "scheduler/layers/convolution.h"
#include "scheduler/layers/pixelwise.h"
#include "scheduler/lowering/passes.h"

namespace systolix {
namespace {

// Whether the layer adds up each row of a whole buffer, as a MEAN over the last axis does.
bool sums_rows(const Layer& layer, const Buffer& source) {
  const auto* convolution = dynamic_cast<const Convolution*>(&layer);
  if (convolution == nullptr || layer.output.extent[kC] != 1) return false;
  const View& rows = layer.inputs[0];
  const Weights& weights = convolution->weights();
  return layer.taps() == Extent{1, 1, rows.extent[kC]} && rows.extent[kX] == 1 &&
         layer.input_box(0, {whole(layer.output.extent), whole(layer.taps())}) ==
             whole(rows.extent) &&
         layer.output.extent == Extent{rows.extent[kY], 1, 1} && is_dense(rows) &&
         volume(rows.extent) == source.bytes && weights.encoding.zero == 0 &&
         weights.sign_flip() == 0 &&
         std::ranges::all_of(weights.bytes, [](uint8_t weight) { return weight == 1; });
}

// Whether it makes just the rows that `sum` reads, a vector at a time and with no table.
bool makes_rows_of(const Elementwise& layer, const Convolution& sum) {
  const View& rows = sum.inputs[0];
  const std::vector<Term>& terms = layer.terms();
  const auto is_read_by_vectors = [&](const Term& term) {
    if (term.operand == Term::kNoOperand || term.pixel_scaling) return true;
    const View& view = layer.inputs[term.operand];
    return view.extent[kC] == rows.extent[kC] && view.stride[kC] == 1;
  };
  return layer.turn == sum.turn && !layer.stage.table && is_dense(layer.output) &&
         layer.output.extent[kC] == rows.extent[kC] &&
         layer.stage.finish.is_unsigned == sum.input_encoding().is_unsigned &&
         std::ranges::all_of(terms, is_read_by_vectors);
}

std::unique_ptr<Layer> fused(const Elementwise& summands, const Layer& sum) {
  const Extent& extent = summands.output.extent;
  const std::vector<Scaling>& scalings = summands.stage.scalings;
  auto layer = std::make_unique<ChannelSum>(
      summands.terms(), ChannelSum::Summand{extent[kC], scalings.empty() ? Scaling{} : scalings[0],
                                            summands.stage.finish});
  // The sum's column of results, in the shape of the summands' pixels.
  const auto as_pixels = [&](const View& column) {
    const int64_t stride = column.stride[kY];
    return View{column.buffer,
                column.offset,
                {extent[kY], extent[kX], 1},
                {extent[kX] * stride, stride, 1}};
  };
  layer->inputs = summands.inputs;
  layer->output = as_pixels(sum.output);
  layer->stage = sum.stage;
  layer->turn = sum.turn;
  layer->report = summands.report;
  if (sum.piece) layer->piece = {sum.piece->tensor, as_pixels(sum.piece->view)};
  return layer;
}

}  // namespace

void fuse_sums(Network& network, const Hardware& hardware) {
  if (!hardware.wide_lanes) return;
  const std::vector<BufferUsers> users = find_users(network);
  for (std::unique_ptr<Layer>& sum : network.layers) {
    if (sum->inputs.size() != 1) continue;
    const View rows = sum->inputs[0];
    const auto& [writers, readers] = users[rows.buffer];
    const Buffer& source = network.buffers[rows.buffer];
    if (!is_private(source) || writers.size() != 1 || readers.size() != 1 ||
        rows.extent[kC] < heuristics::kFewestSummedChannels.of(hardware.columns) ||
        rows.extent[kC] > heuristics::kMostSummedChannels.of(hardware.scratchpad_bytes) ||
        !sums_rows(*sum, source)) {
      continue;
    }
    std::unique_ptr<Layer>& writer = network.layers[writers.front()];
    const auto* summands = dynamic_cast<const Elementwise*>(writer.get());
    if (summands == nullptr || !makes_rows_of(*summands, static_cast<const Convolution&>(*sum)))
      continue;

    if (writer->report != sum->report) {
      std::ranges::copy(network.reports[sum->report],
                        std::back_inserter(network.reports[writer->report]));
    }
    sum = fused(*summands, *sum);
    writer.reset();
  }
  std::erase(network.layers, nullptr);
}

}  // namespace systolix
