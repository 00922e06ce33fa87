#include "frontend/tflite/describe.h"

#include "core/ir/shapes.h"
#include "frontend/tflite/model_file.h"
#include "frontend/tflite/read_tensor.h"

namespace systolix {
namespace {

TensorDescription describe_tensor(const ModelFile& file, const tflite::Tensor& tensor) {
  return {to_text(tensor.name()),       name_of(tensor.type()),
          to_vector(tensor.shape()),    to_vector(tensor.shape_signature()),
          stored_quantization(tensor),  std::ssize(file.data_of(tensor)),
          tensor.sparsity() != nullptr, tensor.is_variable()};
}

// Counts from the stored shapes, or gives 0 if they make no sense.
int64_t stored_macs(const tflite::Operator& source, const OperatorDescription& op,
                    const std::vector<TensorDescription>& tensors) {
  const std::optional<OpKind> kind = op.is_custom ? std::nullopt : op_kind_named(op.name);
  if (!kind || family_of(*kind) != OpFamily::kProduct) return 0;
  const size_t data = kind == OpKind::kTransposeConv ? 2 : 0;
  if (op.inputs.size() <= std::max<size_t>(data, 1) || op.outputs.empty()) return 0;

  Graph shapes;
  for (const TensorId id : {op.inputs[data], op.inputs[1], op.outputs[0]}) {
    if (id < 0 || !is_within_limits(tensors[id].shape)) return 0;
    shapes.add_tensor({{}, {}, tensors[id].shape, {}, {}});
  }
  const bool is_matrix = kind == OpKind::kFullyConnected || kind == OpKind::kBatchMatMul;
  if (shapes.tensors[kind == OpKind::kBatchMatMul ? 0 : 1].rank() < (is_matrix ? 2 : 4)) return 0;
  const tflite::BatchMatMulOptions* matmul = source.options_as_BatchMatMulOptions();
  return mac_count(shapes,
                   {*kind, {0, 1}, {2}, MatMulOptions{matmul != nullptr && matmul->adj_x()}});
}

SubgraphDescription describe_subgraph(const ModelFile& file, int index) {
  const tflite::SubGraph& source = *file.model().subgraphs()->Get(index);
  SubgraphDescription subgraph{to_text(source.name()), {}, {}, file.inputs_of(index),
                               file.outputs_of(index), {}};
  for (const tflite::SignatureDef* signature : tables_of(file.model().signature_defs())) {
    if (std::cmp_equal(signature->subgraph_index(), index))
      subgraph.signature_key = to_text(signature->key());
  }
  for (const tflite::Tensor* tensor : tables_of(source.tensors()))
    subgraph.tensors.push_back(describe_tensor(file, *tensor));
  for (const tflite::Operator* op : tables_of(source.operators())) {
    OperatorDescription described{file.name_of(*op),
                                  file.code_of(*op) == tflite::BuiltinOperator::CUSTOM,
                                  to_vector(op->inputs()), to_vector(op->outputs())};
    described.macs = stored_macs(*op, described, subgraph.tensors);
    subgraph.operators.push_back(std::move(described));
  }
  return subgraph;
}

}  // namespace

ModelDescription describe_model(const Bytes& model) {
  const ModelFile file(model);
  ModelDescription description{to_text(file.model().description()), std::ssize(model), {}};
  for (int index = 0; index < length_of(file.model().subgraphs()); ++index) {
    description.subgraphs.push_back(describe_subgraph(file, index));
  }
  return description;
}

void apply_inferred_shapes(ModelDescription& description, const Graph& imported) {
  SubgraphDescription& subgraph = description.subgraphs.at(0);
  const auto update = [&](TensorId id) {
    subgraph.tensors.at(id).shape = imported.tensors[id].shape;
  };
  for (const Port& port : imported.inputs) update(port.tensor);
  for (const Operator& op : imported.operators) {
    for (const TensorId id : op.outputs) update(id);
    subgraph.operators.at(op.origin).macs = mac_count(imported, op);
  }
}

}  // namespace systolix
