// Builds int8 graphs from shapes alone. Weights are seeded, and scaled so that results neither die
// away nor saturate.
#pragma once

#include <map>
#include <random>
#include <string>

#include "core/ir/graph.h"
#include "frontend/padding.h"
#include "frontend/synthetic/spread.h"

namespace systolix {

// A layer that does not fit its input, or is past core/ir/limits.h, is a UserError.
class SyntheticBuilder {
 public:
  struct Layer {
    std::string name;
    TensorId input = 0;
    Activation activation = Activation::kNone;

    // One of the operators of a layer that has several.
    Layer part(const std::string& role, TensorId operand) const {
      return {name.empty() ? "" : name + '/' + role, operand};
    }
  };

  TensorId input(const std::string& name, const Shape& shape);

  // The window's own padding is worked out here.
  TensorId convolution(const Layer& layer, Window window, Padding padding, int32_t filters);
  TensorId depthwise(const Layer& layer, Window window, Padding padding, int32_t multiplier);
  TensorId pool(const Layer& layer, OpKind kind, Window window, Padding padding);
  TensorId global_average(const Layer& layer);
  TensorId dense(const Layer& layer, int32_t units);  // on each token, or else on each sample
  TensorId token_dense(const Layer& layer, int32_t units, float gain = 1);  // of the values' size
  TensorId matrix_product(const Layer& layer, int32_t rows, int32_t columns);
  TensorId add(const Layer& layer, TensorId other);

  // For layers of several operators. An operator's first operand is the layer's input.
  TensorId append(const Layer& layer, OpKind kind, std::vector<TensorId> other_operands,
                  Options options, const Shape& output, Spread spread);
  TensorId binary(const Layer& layer, OpKind kind, TensorId other, const Spread& spread);
  TensorId weights(const std::string& name, const Shape& shape, const Quantization& quantization);
  TensorId scalar(float positive);

  // Copies, since the graph grows.
  Shape shape(TensorId tensor) const { return graph_.tensors[tensor].shape; }
  Shape image_shape(TensorId tensor) const;
  Spread spread(TensorId tensor) const;  // of an input or a result

  // Every result that no layer reads is an output.
  Graph finish() &&;

 private:
  Shape slide(TensorId input, Window& window, Padding padding, int64_t channels) const;
  TensorId activations(const std::string& name, const Shape& shape, Spread spread);
  TensorId product(const Layer& layer, OpKind kind, Options options, const Shape& filter,
                   const Shape& output, float gain = 1);

  Graph graph_;
  std::map<TensorId, float> sizes_;  // of the inputs' and results' values
  std::mt19937_64 random_;           // NOLINT(cert-msc*): the same file always gives the same graph
  int64_t weight_bytes_ = 0;
};

}  // namespace systolix
