#include "frontend/tflite/import.h"

#include "core/ir/limits.h"
#include "core/ir/verify.h"
#include "core/support/file.h"
#include "frontend/passes/simplify.h"
#include "frontend/tflite/describe.h"
#include "frontend/tflite/tflite_generated.h"
#include "kernels/evaluate.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

Error refusal_of(const Bytes& model, const ImportOptions& options = {}) {
  return error_of([&] { simplify(import_model(model, options)); });
}

// A file that lists one tensor table `count` times.
Bytes model_sharing_one_tensor(size_t count, const std::string& name) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector tensors(count,
                            tflite::CreateTensorDirect(builder, nullptr, {}, 0, name.c_str()));
  const std::vector subgraphs{tflite::CreateSubGraphDirect(builder, &tensors)};
  tflite::FinishModelBuffer(builder, tflite::CreateModelDirect(builder, 3, nullptr, &subgraphs));
  return Bytes(
      std::vector(builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()));
}

struct PlainTensor {
  const char* name;
  tflite::TensorType type;  // INT8 is quantized
  Shape shape;              // -1 for an open axis
};

struct PlainOperator {
  tflite::BuiltinOperator code;
  std::vector<TensorId> inputs;
  TensorId output;
};

// The last tensor is the output.
Bytes model_of(const std::vector<PlainTensor>& plain_tensors, const std::vector<TensorId>& inputs,
               const std::vector<PlainOperator>& plain_operators) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector scales{0.5F};
  const std::vector<int64_t> zero_points{0};
  const auto quantization = tflite::CreateQuantizationDirect(builder, &scales, &zero_points);
  std::vector<flatbuffers::Offset<tflite::Tensor>> tensors;
  tensors.reserve(plain_tensors.size());
  for (const auto& [name, type, shape] : plain_tensors) {
    tensors.push_back(tflite::CreateTensorDirect(builder, &shape, type, 0, name, quantization));
  }
  std::vector<flatbuffers::Offset<tflite::OperatorCode>> codes;
  std::vector<flatbuffers::Offset<tflite::Operator>> operators;
  for (const auto& [code, operands, output] : plain_operators) {
    const std::vector results{output};
    operators.push_back(tflite::CreateOperatorDirect(builder, codes.size(), &operands, &results));
    codes.push_back(tflite::CreateOperatorCode(builder, static_cast<int8_t>(code)));
  }
  const std::vector outputs{static_cast<TensorId>(tensors.size() - 1)};
  const std::vector subgraphs{
      tflite::CreateSubGraphDirect(builder, &tensors, &inputs, &outputs, &operators)};
  const std::vector buffers{tflite::CreateBuffer(builder)};
  tflite::FinishModelBuffer(
      builder, tflite::CreateModelDirect(builder, 3, &codes, &subgraphs, nullptr, &buffers));
  return Bytes(
      std::vector(builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()));
}

}  // namespace

TEST_CASE("each fault in a model is named", "[frontend]") {
  struct Fault {
    std::string model, code, message;
  };
  const std::vector<Fault> faults{
      {"float_layer", "float-model", "converter.representative_dataset"},
      {"float_sum", "float-model", "none of its work is quantized"},
      {"float_sum_with_bytes", "float-model", "converter.representative_dataset"},
      {"integer_sum", "unsupported-type", "no part of the model is quantized"},
      {"float_sum_with_quantized_constant", "float-model", "none of its work is quantized"},
      {"zero_scale_addend", "unsupported-quantization", "ADD (operator 1) has an 8-bit operand"},
      {"quant_spec", "unsupported-quantization", "FULLY_CONNECTED (operator 0) has a quant_spec"},
      {"bilinear_both_ways", "invalid-model", "has both align_corners and half_pixel_centers"},
      {"hybrid_layer", "hybrid-model",
       "FULLY_CONNECTED (operator 0) has 8-bit weights but float32"},
      {"sixteen_bits", "16-bit-model", "QUANTIZE (operator 1) has 16-bit activations"},
      {"custom_quantization", "unsupported-quantization", "uses CustomQuantization"},
      {"variable_tensor", "stateful-model", "keeps state between runs"},
      {"shape_from_data", "dynamic-shape", "takes its shape from 't4'"},
      {"huge_tensor", "limit-exceeded", "int8[1,120000,120000,4]"},
      {"huge_constant", "limit-exceeded", "FILL (operator 0)"},
      {"wrong_depth", "invalid-model", "weights [4,1,1,3] that do not fit its input [1,4,4,4]"},
      {"missing_options", "invalid-model", "stride 0"},
      {"short_constant", "invalid-model", "of 2 bytes, too few for int8[4]"},
      {"tensor_out_of_range", "invalid-model", "tensor 99 of 5"},
      {"cycle", "invalid-model", "uses 't4' before anything writes it"},
      {"open_axes", "open-shape", "ImportOptions::shapes 1,D1,D2,3"},
  };
  for (const Fault& fault : faults) {
    CAPTURE(fault.model);
    const Error error = refusal_of(unusual_fixture(fault.model).model);
    CHECK(error.code() == fault.code);
    CHECK(error.exit_status() == 2);
    CHECK_THAT(error.what(), contains(fault.message));
  }
}

TEST_CASE("a model of plain bytes needs no scales", "[frontend]") {
  CHECK(import_model(unusual_fixture("plain_bytes").model).operators.size() == 1);
}

TEST_CASE("conversions at its ends do not make a float model quantized", "[frontend]") {
  using enum tflite::BuiltinOperator;
  const PlainTensor bytes{"q", tflite::TensorType::INT8, {4}};
  const PlainTensor reals{"x", tflite::TensorType::FLOAT32, {4}};
  for (const Bytes& model :
       {model_of({bytes, reals, reals}, {0}, {{DEQUANTIZE, {0}, 1}, {ADD, {1, 1}, 2}}),
        model_of({reals, reals, bytes}, {0}, {{ADD, {0, 0}, 1}, {QUANTIZE, {1}, 2}}),
        model_of({reals, bytes, reals, reals}, {0},
                 {{QUANTIZE, {0}, 1}, {DEQUANTIZE, {1}, 2}, {ADD, {2, 2}, 3}})}) {
    CHECK(refusal_of(model).code() == "float-model");
  }
  const Bytes float_end = model_of({bytes, bytes, reals, reals}, {0},
                                   {{RELU, {0}, 1}, {DEQUANTIZE, {1}, 2}, {ADD, {2, 2}, 3}});
  CHECK(import_model(float_end).operators.size() == 3);
}

TEST_CASE("shapes that could trade places need a name or an index", "[frontend]") {
  const auto shapes_of = [](const Shape& a, const Shape& b,
                            const std::vector<ShapeOverride>& given) {
    constexpr auto kType = tflite::TensorType::INT8;
    const Bytes model = model_of({{"1", kType, a}, {"b", kType, b}, {"y", kType, a}}, {0, 1},
                                 {{tflite::BuiltinOperator::RELU, {0}, 2}});
    const Graph graph = import_model(model, {given, {}});
    return std::vector{graph.tensors[0].shape, graph.tensors[1].shape};
  };
  const Shape open{-1, -1};
  const Shape small{1, 2};
  const Shape large{4, 3};
  const std::vector<ShapeOverride> in_order{{"", small}, {"", large}};
  const auto could_trade = contains("could be that of input '1' or 'b'");
  CHECK_THAT(error_of([&] { shapes_of(open, open, in_order); }).what(), could_trade);
  CHECK_THAT(error_of([&] { shapes_of({1, 3}, {1, 2}, in_order); }).what(), could_trade);
  CHECK_THAT(error_of([&] { shapes_of({-1, 3}, {-1, 3}, {{"", large}}); }).what(), could_trade);

  CHECK(shapes_of({1, 2}, {1, 3}, in_order) == std::vector{small, large});
  CHECK(shapes_of(open, open, {{"", large}, {"", large}}) == std::vector{large, large});
  CHECK(shapes_of(open, open, {{"", large}, {"0", small}}) == std::vector{small, large});
  CHECK(shapes_of(open, open, {{"#1", large}, {"1", small}}) == std::vector{small, large});
  CHECK(error_of([&] { shapes_of(open, open, {{"2", small}}); }).code() == "unknown-tensor");
}

TEST_CASE("only weights may have a scale of 0", "[frontend]") {
  Graph graph = fixture("FULLY_CONNECTED.zero_scale/int8").import();
  Operator& op = graph.operators.front();
  op = {OpKind::kAdd, {op.inputs[1], op.inputs[1]}, op.outputs, {}};
  CHECK_THAT(error_of([&] { verify(graph); }).what(), contains("only weights may have"));
}

TEST_CASE("one error lists every obstacle, and the cut that it suggests works", "[frontend]") {
  const Bytes model = unusual_fixture("several_obstacles").model;
  CHECK_THAT(refusal_of(model).what(),
             contains("MyDecoder (operator 1) is a custom operator") &&
                 contains("CUMSUM (operator 3) is not supported") && contains("unroll=True") &&
                 contains("ImportOptions::cut_at t3") && !contains("RESHAPE"));
  CHECK(find_obstacles(model).size() == 3);

  for (const char* name : {"t3", "3"}) {
    const Graph graph = import_model(model, {{}, {name}});
    CHECK(to_string(graph) ==
          "t3:int8[1,4,4,4] = CONV_2D(t0:int8[1,6,6,3], c1:int8[4,3,3,3], c2:int32[4])\n");
    CHECK(graph.outputs.at(0).tensor == 3);
  }
  CHECK(refusal_of(model, {{}, {"nowhere"}}).code() == "unknown-tensor");
}

TEST_CASE("an input's shape can be given by position, signature name or tensor name",
          "[frontend]") {
  const Bytes model = unusual_fixture("open_axes").model;
  for (const char* name : {"", "image", "t0"}) {
    const Graph graph = import_model(model, {{{name, {2, 9, 5, 3}}}, {}});
    CHECK(graph.inputs.at(0).signature_name == "image");
    CHECK(graph.tensors[graph.outputs.at(0).tensor].shape == Shape{2, 7, 3, 4});
  }
  CHECK(refusal_of(model, {{{"", {9, 5, 3}}}, {}}).code() == "bad-shape");
  CHECK_THAT(refusal_of(model, {{{"picture", {1, 9, 5, 3}}}, {}}).what(),
             contains("inputs are 'image'"));
  CHECK_THAT(refusal_of(model, {{{"", {1, 2, 5, 3}}}, {}}).what(),
             contains("window of 3 on an axis of only 2"));
}

TEST_CASE("a larger batch flows through the shape arithmetic of a Keras model", "[frontend]") {
  const Graph graph =
      import_model(fixture("keras/layer_normalization").model, {{{"", {5, 6, 8}}}, {}});
  CHECK(graph.tensors[graph.outputs.at(0).tensor].shape == Shape{5, 9});
}

TEST_CASE("files of other frameworks get a recipe", "[frontend]") {
  const TemporaryFolder folder;
  const auto message_for = [&](const char* name, std::string_view content = "some other format") {
    write_file(folder / name, content);
    const Error error = error_of([&] { import_model(folder / name); });
    CHECK(error.code() == "not-tflite");
    return std::string(error.what());
  };
  CHECK_THAT(message_for("a.keras"),
             contains("from_keras_model") && contains("TFLITE_BUILTINS_INT8"));
  CHECK_THAT(message_for("a.h5"), contains("from_keras_model"));
  CHECK_THAT(message_for("a.onnx"), contains("onnx2tf"));
  CHECK_THAT(message_for("a.pt"), contains("torch.onnx.export"));
  CHECK_THAT(message_for("a.tflite"), contains("a.tflite: this is no TFLite model"));
  CHECK_THAT(message_for("b.tflite", ""), contains("the file is empty"));
  CHECK_THAT(message_for("c.tflite", "version https://git-lfs.github.com/spec/v1"),
             contains("git lfs pull"));
}

TEST_CASE("a truncated model is refused", "[frontend]") {
  const Bytes model = fixture("CONV_2D/int8/0").model;
  // The last bytes are padding.
  for (size_t size = 8; size < model.size() - 8; size += 7) {
    CHECK_THAT(refusal_of(model.slice(0, size)).what(), contains("truncated"));
  }
}

TEST_CASE("shared tables cannot make a small file large", "[frontend]") {
  CHECK_THAT(refusal_of(model_sharing_one_tensor(kMaxTensors + 1, "")).what(),
             contains("more than 400000 tensors"));
  CHECK(refusal_of(model_sharing_one_tensor(1000, std::string(100'000, 'x'))).code() ==
        "limit-exceeded");
}

TEST_CASE("a model with any one byte changed runs or is refused", "[frontend]") {
  constexpr int64_t kSmall = 1 << 16;
  int ran = 0;
  int refused = 0;
  for (const char* name :
       {"SPACE_TO_BATCH_ND.dilation/int8/1", "DENSIFY/int8/1", "STRIDED_SLICE/int8/4"}) {
    const Fixture example = fixture(name);
    for (size_t at = 0; at < example.model.size(); ++at) {
      std::vector<uint8_t> bytes(example.model.begin(), example.model.end());
      bytes[at] ^= 1 << at % 7;
      try {
        const Graph graph = simplify(import_model(Bytes(std::move(bytes))));
        REQUIRE_NOTHROW(verify(graph));
        const auto is_large = [&](const Tensor& tensor) { return tensor.elements() > kSmall; };
        if (std::ranges::any_of(graph.tensors, is_large)) continue;
        std::vector<Value> inputs;
        for (const Port& port : graph.inputs) {
          const Tensor& tensor = graph.tensors[port.tensor];
          inputs.push_back(
              {tensor.type, tensor.shape, Bytes(std::vector<uint8_t>(tensor.byte_size()))});
        }
        evaluate_graph(graph, inputs);
        ++ran;
      } catch (const UserError&) {
        ++refused;
      }
    }
  }
  CHECK(ran > 0);
  CHECK(refused > 0);
}

TEST_CASE("any model can be described", "[frontend]") {
  const SubgraphDescription refused =
      describe_model(unusual_fixture("several_obstacles").model).subgraphs.at(0);
  CHECK(refused.operators.at(1).name == "MyDecoder");
  CHECK(refused.operators.at(1).is_custom);
  CHECK(refused.operators.at(3).name == "CUMSUM");
  CHECK(refused.tensors.at(1).data_bytes == 108);
  CHECK(refused.tensors.at(1).quantization.scales.size() == 4);

  const SubgraphDescription real =
      describe_model(unusual_fixture("float_layer").model).subgraphs.at(0);
  CHECK(real.tensors.at(0).type == "float32");
  CHECK(real.operators.at(0).macs == 24);
}

TEST_CASE("a description takes the shapes of the imported graph", "[frontend]") {
  const Bytes model = unusual_fixture("open_axes").model;
  ModelDescription description = describe_model(model);
  apply_inferred_shapes(description, import_model(model, {{{"", {1, 3, 4, 3}}}, {}}));
  CHECK(description.subgraphs.at(0).tensors.at(3).shape == Shape{1, 1, 2, 4});
  CHECK(description.subgraphs.at(0).operators.at(0).macs == 216);
}

}  // namespace systolix
