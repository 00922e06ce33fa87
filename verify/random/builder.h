// A random graph under construction. It evaluates each operator as it comes, to quantize the result
// as a converter would.
#pragma once

#include <vector>

#include "core/ir/graph.h"
#include "verify/random/dice.h"

namespace systolix::random_graphs {

// Thrown where an operator does not suit its operands, or would be too large or too dull.
struct Misfit {};
inline void need(bool condition) {
  if (!condition) throw Misfit();
}

class Builder {
 public:
  explicit Builder(uint32_t seed);

  // Calls `maker`, and undoes its work if it throws a Misfit.
  bool attempt(void (*maker)(Builder&));
  size_t operator_count() const { return graph_.operators.size(); }
  Graph finish() &&;

  Dice& dice() { return dice_; }
  int budget() const { return budget_; }  // about the elements of a tensor
  bool is_extreme();                      // true now and then: time for an outlandish parameter
  void afford(int64_t operations) const;  // a Misfit if that is too much for one operator

  // Copies, since the graph grows.
  Tensor tensor(TensorId id) const { return graph_.tensors[id]; }
  Shape shape(TensorId id) const { return graph_.tensors[id].shape; }

  // Computed 8-bit tensors and inputs, but no scalars. The newest is the likeliest operand.
  std::vector<TensorId> operands() const;
  TensorId pick();
  TensorId pick_image();  // of four axes

  Shape shape_of_size(int elements, int rank);
  float any_scale();
  Quantization any_quantization(DataType type);

  TensorId input(DataType type, Shape shape, Quantization quantization);
  TensorId constant(DataType type, Shape shape, Quantization quantization);
  TensorId constant(Tensor tensor);
  TensorId integers(Shape shape, std::vector<int32_t> elements);

  // Each adds an operator. The results are as given, ...
  std::vector<TensorId> add(Operator op, std::vector<Tensor> results);
  // ... have the first input's type and quantization, ...
  TensorId add_alike(Operator op, Shape shape);
  // ... or are quantized to fit their values, for which `step` is a first guess at the scale.
  TensorId add_fitted(Operator op, Shape shape, DataType type, float step);
  // Gives the newest operator's result another quantization.
  void requantize_last(Quantization quantization);

 private:
  void append(Operator& op, std::vector<Tensor> results);
  void evaluate_last();
  void fit_quantization(TensorId id);
  TensorId add_tensor(Tensor tensor);
  float styled(float scale) const;

  uint32_t seed_;
  Dice dice_;
  int budget_;
  bool is_dyadic_;  // scales are powers of two, so that sums often fall on ties
  bool is_wild_;
  Graph graph_;
  std::vector<Value> values_;  // of each tensor
};

Operator operation(OpKind kind, std::vector<TensorId> inputs, Options options = {},
                   Activation activation = Activation::kNone);

}  // namespace systolix::random_graphs
