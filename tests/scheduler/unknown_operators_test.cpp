// A function that chooses among operators must refuse one that it does not know. Otherwise a new
// operator would silently be computed as some old one.
#include <set>

#include "core/isa/target_file.h"
#include "kernels/binary.h"
#include "kernels/normalize.h"
#include "kernels/pool.h"
#include "kernels/product.h"
#include "kernels/reduce.h"
#include "kernels/unary.h"
#include "scheduler/lowering/builder.h"
#include "scheduler/lowering/scaling.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using enum OpKind;
using Action = std::function<void(const Graph&, const Operator&, const std::vector<Value>& inputs)>;

// Does `action` on a fixture's one operator, and again with each kind that `is_known` rejects.
void check_refuses_others(std::string_view name, const std::function<bool(OpKind)>& is_known,
                          const Action& action) {
  const Fixture example = fixture(name);
  const Graph graph = example.import();
  Operator op = graph.operators.at(0);
  std::vector<Value> inputs = example.inputs;
  while (inputs.size() < op.inputs.size()) inputs.push_back(graph.input(op, inputs.size()).value());
  action(graph, op, inputs);
  for (int number = 0; number < kOpKindCount; ++number) {
    op.kind = static_cast<OpKind>(number);
    if (is_known(op.kind)) continue;
    CAPTURE(name, name_of(op.kind));
    CHECK_THROWS_AS(action(graph, op, inputs), InternalError);
  }
}

auto one_of(std::set<OpKind> kinds) {
  return [kinds = std::move(kinds)](OpKind kind) { return kinds.contains(kind); };
}

auto in_families(std::set<OpFamily> families) {
  return [all = std::move(families)](OpKind kind) { return all.contains(family_of(kind)); };
}

Action lowering(void (*lower)(Builder&, const Operator&)) {
  return [lower](const Graph& graph, const Operator& op, const std::vector<Value>&) {
    const Hardware hardware = load_target().hardware;
    Network network;
    Builder builder(graph, graph.tensors.size(), hardware, network);
    builder.begin_operator(0, 1);
    lower(builder, op);
  };
}

Action on_one_input(Value (*kernel)(const Graph&, const Operator&, const Value&)) {
  return [kernel](const Graph& graph, const Operator& op, const std::vector<Value>& inputs) {
    kernel(graph, op, inputs[0]);
  };
}

}  // namespace

TEST_CASE("no lowering takes an operator that it does not know", "[scheduler]") {
  const auto pools = one_of({kAveragePool2d, kMaxPool2d, kMean, kSum, kReduceMax, kReduceMin});
  check_refuses_others("ADD/int8",
                       one_of({kAdd, kSub, kMul, kSquaredDifference, kMaximum, kMinimum, kPrelu}),
                       lowering(lower_binary));
  check_refuses_others("CONV_2D/int8",
                       one_of({kConv2d, kDepthwiseConv2d, kTransposeConv, kFullyConnected}),
                       lowering(lower_product));
  check_refuses_others("CONV_2D.computed/int8", one_of({kConv2d, kFullyConnected, kBatchMatMul}),
                       lowering(lower_computed_product));
  check_refuses_others("SOFTMAX/int8", one_of({kSoftmax, kLogSoftmax, kL2Normalization}),
                       lowering(lower_normalization));
  check_refuses_others("ARG_MAX/int8", one_of({kArgMax, kArgMin}), lowering(lower_arg_extreme));
  check_refuses_others("MAX_POOL_2D/int8", pools, lowering(lower_pool));
  check_refuses_others("MEAN/int8", pools, lowering(lower_reduction));
  check_refuses_others("RESIZE_BILINEAR/int8", one_of({kResizeBilinear}), lowering(lower_resize));
  check_refuses_others(
      "MEAN/int8",
      one_of({kConv2d, kDepthwiseConv2d, kTransposeConv, kFullyConnected, kBatchMatMul, kAdd, kSub,
              kMul, kSquaredDifference, kPrelu, kMean, kSum}),
      [](const Graph& graph, const Operator& op, const auto&) { can_wrap_in_tflite(graph, op); });
}

TEST_CASE("no kernel takes an operator that it does not know", "[kernels]") {
  check_refuses_others("CONV_2D/int8", in_families({OpFamily::kProduct}), evaluate_product);
  check_refuses_others("MEAN/int8", in_families({OpFamily::kReduction}),
                       on_one_input(evaluate_reduction));
  for (const std::string type : {"/int8", "/float32"}) {
    const auto named = [&](const std::string& kind) { return kind + type; };
    check_refuses_others(named("MAX_POOL_2D"), in_families({OpFamily::kPool}),
                         on_one_input(evaluate_pool));
    check_refuses_others(named("SOFTMAX"), in_families({OpFamily::kNormalization}),
                         on_one_input(evaluate_normalization));
    check_refuses_others(named("TANH"), in_families({OpFamily::kUnary}),
                         on_one_input(evaluate_unary));
    check_refuses_others(named("ADD"), in_families({OpFamily::kBinary, OpFamily::kComparison}),
                         [](const Graph& graph, const Operator& op, const auto& inputs) {
                           evaluate_binary(graph, op, inputs[0], inputs[1]);
                         });
  }
}

}  // namespace systolix
