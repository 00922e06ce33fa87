// Builds int8 graphs from shapes alone. Weights are seeded, and scaled so that results neither die
// away nor saturate.
#pragma once

#include <random>
#include <string>

#include "core/ir/graph.h"
#include "frontend/padding.h"

namespace systolix {

// A layer that does not fit its input, or is past core/ir/limits.h, is a UserError.
class SyntheticBuilder {
 public:
  struct Layer {
    std::string name;
    TensorId input = 0;
    Activation activation = Activation::kNone;
  };

  TensorId input(const std::string& name, const Shape& shape);

  // The window's own padding is worked out here.
  TensorId convolution(const Layer& layer, Window window, Padding padding, int32_t filters);
  TensorId depthwise(const Layer& layer, Window window, Padding padding, int32_t multiplier);
  TensorId pool(const Layer& layer, OpKind kind, Window window, Padding padding);
  TensorId global_average(const Layer& layer);
  TensorId dense(const Layer& layer, int32_t units);  // over all axes but the first
  TensorId matrix_product(const Layer& layer, int32_t rows, int32_t columns);
  TensorId add(const Layer& layer, TensorId other);

  // Every result that no layer reads is an output.
  Graph finish() &&;

 private:
  const Shape& image_shape(TensorId tensor) const;
  Shape slide(TensorId input, Window& window, Padding padding, int64_t channels) const;
  TensorId activations(const std::string& name, const Shape& shape);
  TensorId product(const Layer& layer, OpKind kind, Options options, const Shape& weights,
                   const Shape& output);
  TensorId append(const Layer& layer, OpKind kind, std::vector<TensorId> inputs, Options options,
                  const Shape& output);

  Graph graph_;
  std::mt19937_64 random_;  // NOLINT(cert-msc*): the same file always gives the same graph
  int64_t weight_bytes_ = 0;
};

}  // namespace systolix
