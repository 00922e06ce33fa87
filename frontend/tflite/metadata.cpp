#include "frontend/tflite/metadata.h"

#include <algorithm>
#include <cmath>

#include "core/ir/pixel_range.h"
#include "frontend/tflite/metadata_generated.h"

namespace systolix {
namespace {

// A copy, since a buffer need not be aligned within its file.
std::vector<uint8_t> metadata_of(const ModelFile& file) {
  for (const tflite::Metadata* entry : tables_of(file.model().metadata())) {
    if (entry->name() == nullptr || entry->name()->string_view() != "TFLITE_METADATA") continue;
    const Bytes bytes = file.buffer(entry->buffer());
    return {bytes.begin(), bytes.end()};
  }
  return {};
}

Normalization normalization_of(const tflite_metadata::TensorMetadata& tensor) {
  for (const tflite_metadata::ProcessUnit* unit : tables_of(tensor.process_units())) {
    if (const auto* options = unit->options_as_NormalizationOptions()) {
      if (std::max(length_of(options->mean()), length_of(options->deviation())) > kMaxImageChannels)
        break;
      return {to_vector(options->mean()), to_vector(options->deviation())};
    }
  }
  return {};
}

// A quantized model inherits the normalization of its float original. Usually its quantization
// undoes that again, to within a step, and the input takes the pixels as they are.
bool adds_nothing(const Normalization& normalization, const Tensor& input) {
  constexpr double kMostSteps = 1.5;
  if (is_8bit(input.type) && input.quantization.empty()) return true;  // it holds no real values
  const std::optional<PixelRange> guess = guess_pixel_range(input.type, input.quantization);
  if (!guess) return false;
  for (const double mean : normalization.mean) {
    for (const double deviation : normalization.deviation) {
      const double error = std::max(std::abs(-mean / deviation - guess->low),
                                    std::abs((kWhite - mean) / deviation - guess->high));
      if (error > kMostSteps * input.scale()) return false;
    }
  }
  return true;
}

}  // namespace

void read_normalizations(const ModelFile& file, Graph& graph) {
  const std::vector<uint8_t> bytes = metadata_of(file);
  flatbuffers::Verifier verifier(bytes.data(), bytes.size());
  if (!tflite_metadata::VerifyModelMetadataBuffer(verifier)) return;
  const auto subgraphs = tables_of(tflite_metadata::GetModelMetadata(bytes.data())->subgraphs());
  if (subgraphs.empty()) return;
  const auto inputs = tables_of(subgraphs[0]->inputs());
  if (inputs.size() != graph.inputs.size()) return;

  for (size_t i = 0; i < inputs.size(); ++i) {
    Port& port = graph.inputs[i];
    const Normalization normalization = normalization_of(*inputs[i]);
    if (is_valid(normalization) && !adds_nothing(normalization, graph.tensors[port.tensor])) {
      port.normalization = normalization;
    }
  }
}

}  // namespace systolix
