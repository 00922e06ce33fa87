#include "frontend/tflite/metadata.h"

#include <algorithm>
#include <cmath>

#include "core/ir/pixel_range.h"
#include "frontend/tflite/metadata_generated.h"

namespace systolix {
namespace {

// A copy, since a buffer need not be aligned within its file.
std::optional<std::vector<uint8_t>> metadata_of(const ModelFile& file) {
  for (const tflite::Metadata* entry : tables_of(file.model().metadata())) {
    if (entry->name() == nullptr || entry->name()->string_view() != "TFLITE_METADATA") continue;
    const Bytes bytes = file.buffer(entry->buffer());
    return std::vector<uint8_t>(bytes.begin(), bytes.end());
  }
  return std::nullopt;
}

Normalization normalization_of(const tflite_metadata::TensorMetadata& tensor) {
  for (const tflite_metadata::ProcessUnit* unit : tables_of(tensor.process_units())) {
    if (const auto* options = unit->options_as_NormalizationOptions()) {
      if (std::max(length_of(options->mean()), length_of(options->deviation())) > kMaxImageChannels)
        return damaged_normalization();
      const Normalization stated{to_vector(options->mean()), to_vector(options->deviation())};
      return is_valid(stated) ? stated : damaged_normalization();
    }
  }
  return {};
}

// One for each of the model's inputs.
std::vector<Normalization> normalizations_in(const std::vector<uint8_t>& metadata, size_t inputs) {
  std::vector<Normalization> damaged(inputs, damaged_normalization());
  flatbuffers::Verifier verifier(metadata.data(), metadata.size());
  if (!tflite_metadata::VerifyModelMetadataBuffer(verifier)) return damaged;

  std::vector<Normalization> stated;
  const auto subgraphs = tables_of(tflite_metadata::GetModelMetadata(metadata.data())->subgraphs());
  if (!subgraphs.empty()) {
    for (const auto* input : tables_of(subgraphs[0]->inputs())) {
      stated.push_back(normalization_of(*input));
    }
  }
  if (std::ranges::all_of(stated, &Normalization::empty)) stated.resize(inputs);
  return stated.size() == inputs ? stated : damaged;
}

// A quantized model inherits the normalization of its float original. Usually its quantization
// undoes that again, to within a step, and the input takes the pixels as they are.
bool adds_nothing(const Normalization& normalization, const Tensor& input) {
  constexpr double kMostSteps = 1.5;
  if (is_8bit(input.type) && input.quantization.empty()) return true;  // it holds no real values
  const std::optional<PixelRange> guess = guess_pixel_range(input.type, input.quantization);
  if (!guess || !is_valid(normalization)) return false;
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
  const std::optional<std::vector<uint8_t>> metadata = metadata_of(file);
  if (!metadata) return;
  const std::vector<Normalization> stated = normalizations_in(*metadata, graph.inputs.size());
  for (size_t i = 0; i < stated.size(); ++i) {
    Port& port = graph.inputs[i];
    if (!adds_nothing(stated[i], graph.tensors[port.tensor])) port.normalization = stated[i];
  }
}

}  // namespace systolix
