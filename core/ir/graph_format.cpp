#include "core/ir/graph_format.h"

#include "core/ir/graph_format_generated.h"
#include "core/ir/options_codec.h"
#include "core/ir/shapes.h"
#include "core/ir/verify.h"

namespace systolix {
namespace {

namespace stored = graph_format;

// Copies vectors out of a buffer. Tables that share one vector cannot multiply its size.
class Reader {
 public:
  explicit Reader(size_t buffer_size) : budget_(buffer_size) {}

  Graph graph(const stored::Graph& source) {
    Graph result;
    for (const auto* item : *source.tensors()) result.tensors.push_back(tensor(*item));
    for (const auto* item : *source.operators()) result.operators.push_back(op(*item));
    for (const auto* item : *source.inputs()) result.inputs.push_back(port(*item));
    for (const auto* item : *source.outputs()) result.outputs.push_back(port(*item));
    return result;
  }

 private:
  template <typename T>
  std::vector<T> copy(const flatbuffers::Vector<T>* source) {
    if (source == nullptr || source->size() == 0) return {};
    const size_t bytes = source->size() * sizeof(T);
    require(bytes <= budget_, "it holds more than its size allows");
    budget_ -= bytes;
    std::vector<T> items(source->size());
    std::memcpy(items.data(), source->Data(), bytes);  // the verifier lets 64-bit items misalign
    return items;
  }

  std::string text(const flatbuffers::String* source) {
    const std::vector<char> letters = copy<char>(source);
    return {letters.begin(), letters.end()};
  }

  Tensor tensor(const stored::Tensor& source) {
    const auto type = static_cast<DataType>(source.type());
    require(type <= DataType::kBool, "tensor type {} is unknown", source.type());
    Tensor result{text(source.name()),
                  type,
                  copy(source.shape()),
                  {copy(source.scales()), copy(source.zero_points()), source.quantized_axis()},
                  {}};
    if (source.constant() != nullptr) result.constant = Bytes(copy(source.constant()));
    check_tensor(result);
    return result;
  }

  Operator op(const stored::Operator& source) {
    const std::string name = text(source.kind());
    const std::optional<OpKind> kind = op_kind_named(name);
    if (!kind) fail("invalid-graph", "operator '{}' is unknown", name);
    const auto activation = static_cast<Activation>(source.activation());
    require(activation <= Activation::kReluN1To1, "activation {} is unknown", source.activation());
    return {*kind,
            copy(source.inputs()),
            copy(source.outputs()),
            decode_options(*kind, copy(source.options())),
            activation,
            source.origin()};
  }

  Port port(const stored::Port& source) { return {source.tensor(), text(source.signature_name())}; }

  size_t budget_;
};

}  // namespace

std::vector<uint8_t> serialize_graph(const Graph& graph) {
  flatbuffers::FlatBufferBuilder builder;
  const auto write_all = [&](const auto& items, const auto& write) {
    std::vector<decltype(write(items[0]))> offsets;
    offsets.reserve(items.size());
    for (const auto& item : items) offsets.push_back(write(item));
    return builder.CreateVector(offsets);
  };
  const auto write_port = [&](const Port& port) {
    return stored::CreatePortDirect(builder, port.tensor, port.signature_name.c_str());
  };

  const auto tensors = write_all(graph.tensors, [&](const Tensor& tensor) {
    std::vector<uint8_t> constant;
    if (tensor.constant) constant.assign(tensor.constant->begin(), tensor.constant->end());
    const auto& [scales, zero_points, axis] = tensor.quantization;
    return stored::CreateTensorDirect(builder, tensor.name.c_str(),
                                      static_cast<uint8_t>(tensor.type), &tensor.shape, &scales,
                                      &zero_points, axis, tensor.constant ? &constant : nullptr);
  });
  const auto operators = write_all(graph.operators, [&](const Operator& op) {
    const std::vector<int64_t> options = encode_options(op.options);
    return stored::CreateOperatorDirect(builder, std::string(name_of(op.kind)).c_str(), &op.inputs,
                                        &op.outputs, &options, static_cast<uint8_t>(op.activation),
                                        op.origin);
  });
  const auto inputs = write_all(graph.inputs, write_port);
  const auto outputs = write_all(graph.outputs, write_port);
  stored::FinishGraphBuffer(builder,
                            stored::CreateGraph(builder, tensors, operators, inputs, outputs));
  return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

Graph deserialize_graph(std::span<const uint8_t> bytes) {
  try {
    require(bytes.size() < FLATBUFFERS_MAX_BUFFER_SIZE, "it is too large");
    const std::vector<uint8_t> aligned(bytes.begin(), bytes.end());
    flatbuffers::Verifier verifier(aligned.data(), aligned.size());
    require(stored::VerifyGraphBuffer(verifier), "its structure is damaged");
    Graph graph = Reader(aligned.size()).graph(*stored::GetGraph(aligned.data()));
    verify(graph);
    return graph;
  } catch (const UserError& error) {
    fail("invalid-graph", "a stored graph is invalid: {}", error.what());
  }
}

}  // namespace systolix
