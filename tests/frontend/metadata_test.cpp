#include "api/compile.h"
#include "core/ir/pixel_range.h"
#include "core/isa/target_file.h"
#include "core/program/assembly.h"
#include "core/program/program_file.h"
#include "frontend/tflite/import.h"
#include "frontend/tflite/metadata_generated.h"
#include "frontend/tflite/tflite_generated.h"
#include "runtime/ports.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using Buffer = std::vector<uint8_t>;

Buffer contents_of(const flatbuffers::FlatBufferBuilder& builder) {
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Buffer metadata_with(const Normalization& normalization) {
  using namespace tflite_metadata;
  flatbuffers::FlatBufferBuilder builder;
  const auto options =
      CreateNormalizationOptionsDirect(builder, &normalization.mean, &normalization.deviation);
  const std::vector units{
      CreateProcessUnit(builder, ProcessUnitOptions::NormalizationOptions, options.Union())};
  const std::vector inputs{CreateTensorMetadataDirect(builder, &units)};
  const std::vector subgraphs{CreateSubGraphMetadataDirect(builder, &inputs)};
  FinishModelMetadataBuffer(builder, CreateModelMetadataDirect(builder, &subgraphs));
  return contents_of(builder);
}

// A RELU of an int8 image.
Graph model_with(const Buffer& metadata, float scale) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector shape{1, 2, 2, 3};
  const std::vector scales{scale};
  const std::vector<int64_t> zero_points{0};
  const auto quantization = tflite::CreateQuantizationDirect(builder, &scales, &zero_points);
  const std::vector tensors(2, tflite::CreateTensorDirect(builder, &shape, tflite::TensorType::INT8,
                                                          0, "x", quantization));
  const std::vector inputs{0};
  const std::vector outputs{1};
  const std::vector operators{tflite::CreateOperatorDirect(builder, 0, &inputs, &outputs)};
  const std::vector codes{
      tflite::CreateOperatorCode(builder, static_cast<int8_t>(tflite::BuiltinOperator::RELU))};
  const std::vector subgraphs{
      tflite::CreateSubGraphDirect(builder, &tensors, &inputs, &outputs, &operators)};
  const std::vector buffers{tflite::CreateBuffer(builder),
                            tflite::CreateBufferDirect(builder, &metadata)};
  const std::vector entries{tflite::CreateMetadataDirect(builder, "min_runtime_version", 0),
                            tflite::CreateMetadataDirect(builder, "TFLITE_METADATA", 1)};
  tflite::FinishModelBuffer(builder, tflite::CreateModelDirect(builder, 3, &codes, &subgraphs,
                                                               nullptr, &buffers, &entries));
  return import_model(Bytes(contents_of(builder)));
}

}  // namespace

TEST_CASE("a model's normalization survives its program's file and listing", "[frontend]") {
  const Normalization stated{{123.675F, 116.28F, 103.53F}, {57.3F}};
  const Graph graph = model_with(metadata_with(stated), 0.02F);
  CHECK(tensors_at(graph, graph.inputs).at(0).normalization == stated);

  const Target target = load_target("tiny");
  Program program = deserialize_program(serialize_program(compile(graph, target)));
  CHECK(program.inputs.at(0).normalization == stated);
  CHECK(assemble(disassemble(program, Listing::kWhole), "", target).inputs == program.inputs);

  program.inputs[0].normalization.deviation = {0};
  CHECK(error_of([&] { check_program(program); }).code() == "invalid-program");
}

TEST_CASE("metadata that adds nothing is left out", "[frontend]") {
  const auto is_kept = [](const Buffer& metadata, float scale) {
    return !model_with(metadata, scale).inputs.at(0).normalization.empty();
  };
  CHECK_FALSE(is_kept(metadata_with({{127.5}, {127.5}}), 1 / 128.0F));
  CHECK(is_kept(metadata_with({{0}, {255}}), 1 / 128.0F));
  CHECK(is_kept(metadata_with({{128}, {50}}), 0.02F));  // the whole range, but no usual one
}

TEST_CASE("a model with damaged metadata compiles, and its program tells of the damage",
          "[frontend]") {
  Buffer cut = metadata_with({{128}, {50}});
  cut.resize(cut.size() / 2);
  for (const Buffer& metadata : {metadata_with({{128}, {0}}), metadata_with({{}, {50}}),
                                 metadata_with({{1, 2, 3, 4, 5}, {50}}), cut, Buffer()}) {
    const Program program = compile(model_with(metadata, 1 / 128.0F), load_target("tiny"));
    CHECK(deserialize_program(serialize_program(program)).inputs.at(0).normalization ==
          damaged_normalization());
  }
}

}  // namespace systolix
