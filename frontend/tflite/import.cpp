#include "frontend/tflite/import.h"

#include <algorithm>

#include "core/ir/shapes.h"
#include "core/ir/verify.h"
#include "frontend/tflite/boundary.h"
#include "frontend/tflite/decode.h"
#include "frontend/tflite/metadata.h"
#include "frontend/tflite/model_bytes.h"
#include "frontend/tflite/quantized_work.h"
#include "frontend/tflite/read_tensor.h"
#include "kernels/evaluate.h"

namespace systolix {
namespace {

// Shape arithmetic works on short vectors. Larger constant expressions wait for fold_constants.
constexpr int64_t kMaxKnownElements = 64;

OpKind kind_of(const ModelFile& file, const tflite::Operator& op) {
  using enum tflite::BuiltinOperator;
  const std::string name = file.name_of(op);
  switch (file.code_of(op)) {
    case CUSTOM:
      if (name == "edgetpu-custom-op") fail("precompiled-model", "is code for a Coral Edge TPU");
      if (name == "ethos-u") fail("precompiled-model", "is code for an Arm Ethos-U");
      fail("custom-operator", "is a custom operator");
    case LSTM:
    case UNIDIRECTIONAL_SEQUENCE_LSTM:
    case BIDIRECTIONAL_SEQUENCE_LSTM:
    case RNN:
    case UNIDIRECTIONAL_SEQUENCE_RNN:
    case BIDIRECTIONAL_SEQUENCE_RNN:
      fail("recurrent-operator", "is a fused recurrent layer");
    case SVDF:
    case CALL_ONCE:
    case VAR_HANDLE:
    case READ_VARIABLE:
    case ASSIGN_VARIABLE:
      fail("stateful-model", "keeps state between runs");
    case IF:
    case WHILE:
      fail("control-flow", "is control flow");
    default:
      if (const std::optional<OpKind> kind = op_kind_named(name)) return *kind;
      fail("unsupported-operator", "is not supported");
  }
}

class Importer {
 public:
  Importer(const Bytes& model, const ImportOptions& options)
      : file_(model),
        source_(*file_.model().subgraphs()->Get(0)),
        reader_(file_),
        rounding_(options.rounding),
        states_(length_of(source_.tensors()), State::kUnread) {
    graph_.tensors.resize(states_.size());
    graph_.inputs = file_.inputs_of(0);
    graph_.outputs = file_.outputs_of(0);
    std::vector<bool> needed(length_of(source_.operators()), true);
    if (!options.cut_at.empty()) {
      graph_.outputs = cut_outputs(source_, graph_.outputs, options.cut_at);
      needed = needed_operators(source_, graph_.outputs);
    }
    const std::vector<Shape> shapes = input_shapes(source_, graph_.inputs, options.shapes);
    for (size_t i = 0; i < shapes.size(); ++i) input_shapes_[graph_.inputs[i].tensor] = shapes[i];

    for (int index = 0; index < std::ssize(needed); ++index) {
      if (needed[index]) try_operator(index);
    }
  }

  const std::vector<Obstacle>& obstacles() const { return obstacles_; }

  Graph finish() {
    if (!obstacles_.empty()) {
      throw UserError(obstacles_[0].code,
                      explain(obstacles_, suggest_cut(source_, graph_, obstacles_)));
    }
    try {
      require(!graph_.outputs.empty(), "has no outputs");
      for (const Port& port : graph_.inputs) read(port.tensor);
      for (const Port& port : graph_.outputs) read(port.tensor);
    } catch (const UserError& error) {
      fail(error.code(), "the model {}", error.what());
    }
    require_quantized_work(file_, source_);
    verify(graph_);
    read_normalizations(file_, graph_);
    return std::move(graph_);
  }

 private:
  // After an obstacle the import goes on, to find the others. The tensors behind it have only
  // their stored shapes, which may be wrong, and so are doubtful.
  enum class State : uint8_t { kUnread, kSound, kDoubtfulUnread, kDoubtful };

  void try_operator(int index) {
    const tflite::Operator& source = *source_.operators()->Get(index);
    const bool doubtful = std::ranges::any_of(to_vector(source.inputs()), [&](TensorId id) {
      return id >= 0 && states_[id] >= State::kDoubtfulUnread;
    });
    State outcome = doubtful ? State::kDoubtful : State::kSound;
    try {
      graph_.operators.push_back(import_operator(source, index));
    } catch (const UserError& error) {
      const bool may_be_consequence =
          error.code() == "invalid-model" || error.code() == "dynamic-shape";
      if (!doubtful || !may_be_consequence)
        obstacles_.push_back({index, file_.name_of(source), error.code(), error.what()});
      outcome = State::kDoubtfulUnread;
    }
    for (const TensorId id : to_vector(source.outputs())) {
      states_[id] = outcome;
      if (outcome == State::kDoubtfulUnread) known_.erase(id);
    }
  }

  Operator import_operator(const tflite::Operator& source, int index) {
    Operator op{kind_of(file_, source),
                to_vector(source.inputs()),
                to_vector(source.outputs()),
                {},
                {},
                index};
    for (const TensorId id : op.inputs) {
      if (id >= 0) read(id);
    }
    require(!op.outputs.empty(), "has no output");
    for (const TensorId id : op.outputs) declare_output(id);

    Decoder decoder(source, op, graph_, known_, reader_);
    const OpFamily family = family_of(op.kind);
    if (family == OpFamily::kReshape || family == OpFamily::kMove ||
        family == OpFamily::kGenerator) {
      decode_move(decoder);
    } else {
      decode_arithmetic(decoder, rounding_);
    }
    require(std::ranges::find(op.inputs, -1) == op.inputs.end(), "lacks an input");
    if (family == OpFamily::kProduct && op.inputs.size() > 1) {
      const TensorId weights = op.inputs[1];
      restore_zero_scale(*source_.tensors()->Get(weights), graph_.tensors[weights]);
    }
    check_operands(graph_, op);
    std::vector<Shape> shapes = infer_shapes(graph_, op);
    for (size_t i = 0; i < shapes.size(); ++i) {
      decoder.set_output_shape(std::move(shapes[i]), i);
      check_tensor(graph_.output(op, i));
    }
    learn_values(op);
    return op;
  }

  // Makes a tensor ready to be an operand.
  void read(TensorId id) {
    if (states_[id] == State::kSound || states_[id] == State::kDoubtful) return;
    const auto input = input_shapes_.find(id);
    Tensor tensor = reader_.read(*source_.tensors()->Get(id), input == input_shapes_.end());
    if (input != input_shapes_.end()) {
      tensor.shape = input->second;
      tensor.constant.reset();
      check_tensor(tensor);
    } else if (states_[id] == State::kUnread) {
      require(tensor.is_constant(), "uses '{}' before anything writes it", tensor.name);
    }
    graph_.tensors[id] = std::move(tensor);
    states_[id] = states_[id] == State::kUnread ? State::kSound : State::kDoubtful;
  }

  void declare_output(TensorId id) {
    Tensor tensor = reader_.read(*source_.tensors()->Get(id), false);
    require(states_[id] == State::kUnread && !tensor.is_constant() && !input_shapes_.contains(id),
            "overwrites '{}'", tensor.name);
    graph_.tensors[id] = std::move(tensor);
    states_[id] = State::kSound;
  }

  // Follows the arithmetic on shapes that converters leave for an open batch size.
  void learn_values(const Operator& op) {
    const auto is_large = [&](TensorId id) {
      return graph_.tensors[id].elements() > kMaxKnownElements;
    };
    if (std::ranges::any_of(op.outputs, is_large)) return;
    std::vector<Value> inputs(op.inputs.size());
    for (size_t i = 0; i < inputs.size() && !reads_only_shape(op); ++i) {
      const TensorId id = op.inputs[i];
      if (is_large(id) || !(graph_.tensors[id].is_constant() || known_.contains(id))) return;
      inputs[i] = known_.contains(id) ? known_[id] : graph_.tensors[id].value();
    }
    std::vector<Value> results = evaluate(graph_, op, inputs);
    for (size_t i = 0; i < results.size(); ++i) known_[op.outputs[i]] = std::move(results[i]);
  }

  ModelFile file_;
  const tflite::SubGraph& source_;
  TensorReader reader_;
  Rounding rounding_;
  std::vector<State> states_;
  std::map<TensorId, Shape> input_shapes_;
  KnownValues known_;
  Graph graph_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace

Graph import_model(const Bytes& model, const ImportOptions& options) {
  return Importer(model, options).finish();
}

Graph import_model(const std::filesystem::path& path, const ImportOptions& options) {
  const Bytes model = read_model_bytes(path);
  try {
    return import_model(model, options);
  } catch (const UserError& error) {
    fail(error.code(), "{}: {}", path.string(), error.what());
  }
}

std::vector<Obstacle> find_obstacles(const Bytes& model, const ImportOptions& options) {
  return Importer(model, options).obstacles();
}

}  // namespace systolix
