#include "verify/random/graph.h"

#include <cmath>
#include <cstring>
#include <numeric>

#include "core/ir/verify.h"
#include "core/support/error.h"
#include "verify/random/makers.h"

namespace systolix {
namespace random_graphs {
namespace {

struct Recipe {
  void (*maker)(Builder&);
  int weight;
};

constexpr Recipe kRecipes[] = {
    {make_convolution, 24},
    {make_computed_convolution, 6},
    {make_depthwise, 14},
    {make_transposed_convolution, 7},
    {make_fully_connected, 6},
    {make_computed_fully_connected, 4},
    {make_matmul, 3},
    {make_computed_matmul, 10},
    {make_attention, 6},
    {make_pool, 9},
    {make_resize, 6},
    {make_lookup, 10},
    {make_binary, 12},
    {make_residual, 6},
    {make_gate, 2},
    {make_add_n, 1},
    {make_reduction, 5},
    {make_softmax, 12},
    {make_log_softmax, 2},
    {make_l2_normalization, 2},
    {make_arg_extreme, 7},
    {make_row_arithmetic, 10},
    {make_layer_norm, 3},
    {make_host_step, 3},
    {make_reshape, 2},
    {make_concatenation, 4},
    {make_branches, 6},
    {make_split, 4},
    {make_pack, 1},
    {make_unpack, 1},
    {make_slice, 3},
    {make_pad, 5},
    {make_transpose, 3},
    {make_reverse, 1},
    {make_repeat, 2},
    {make_depth_blocks, 5},
    {make_batch_blocks, 1},
    {make_gather, 2},
};

// Each maker as often as its weight says.
std::vector<void (*)(Builder&)> urn() {
  std::vector<void (*)(Builder&)> makers;
  for (const Recipe& recipe : kRecipes) makers.insert(makers.end(), recipe.weight, recipe.maker);
  return makers;
}

Shape first_shape(Builder& builder) {
  Dice& dice = builder.dice();
  int left = builder.budget();
  const auto take = [&](int wanted) {
    const int extent = std::clamp(wanted, 1, left);
    left /= extent;
    return extent;
  };
  const int batches = take(dice.one_in(6) ? dice.between(2, 4) : 1);
  if (builder.is_extreme() || builder.is_extreme()) {  // one very long axis
    Shape rest{take(dice.any_size(4)), take(dice.any_size(8)), left};
    dice.shuffle(rest);
    return {batches, rest[0], rest[1], rest[2]};
  }
  const int channels = take(dice.one_in(3) ? 4 * dice.any_size(16) : dice.any_size(70));
  const int height = take(dice.between(1, static_cast<int>(2 * std::sqrt(left))));
  return {batches, height, left, channels};
}

}  // namespace
}  // namespace random_graphs

Graph random_graph(uint32_t seed) {
  random_graphs::Builder builder(seed);
  Dice& dice = builder.dice();
  const DataType type = dice.one_in(3) ? DataType::kUint8 : DataType::kInt8;
  const Shape shape = random_graphs::first_shape(builder);
  builder.input(type, shape, builder.any_quantization(type));

  const auto makers = random_graphs::urn();
  const size_t wanted = dice.one_in(8) ? dice.between(10, 24) : dice.between(1, 9);
  // A long pattern, such as attention, must not crowd the other makers out.
  constexpr size_t kMostOfOneMaker = 3;
  for (size_t counted = 0; counted < wanted;) {
    const size_t before = builder.operator_count();
    builder.attempt(dice.of(makers));
    counted += std::min(builder.operator_count() - before, kMostOfOneMaker);
  }
  Graph graph = std::move(builder).finish();
  try {
    verify(graph);
  } catch (const UserError& error) {
    fail_internal("random graph {} is not valid: {}", seed, error.what());
  }
  return graph;
}

Value random_value(DataType type, const Shape& shape, std::mt19937& random) {
  std::vector<uint8_t> bytes(element_count(shape) * size_of(type));
  for (size_t at = 0; at < bytes.size(); at += size_of(type)) {
    if (type == DataType::kFloat32) {
      const float value = static_cast<float>(random() >> 8) * 0x1p-23F - 1;
      std::memcpy(&bytes[at], &value, sizeof(value));
    } else {
      bytes[at] = random() % (is_8bit(type) ? 256 : 2);
    }
  }
  return {type, shape, Bytes(std::move(bytes))};
}

std::vector<Value> random_inputs(const std::vector<ProgramTensor>& inputs, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Value> values;
  values.reserve(inputs.size());
  for (const ProgramTensor& input : inputs) {
    values.push_back(random_value(input.type, input.shape, random));
  }
  return values;
}

std::vector<Value> random_inputs(const Graph& graph, uint32_t seed) {
  return random_inputs(tensors_at(graph, graph.inputs), seed);
}

}  // namespace systolix
