// What the lowerings of single operators share. Every tensor starts dense in a buffer of its own.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "core/ir/quantized.h"
#include "scheduler/layers/elementwise.h"
#include "scheduler/network.h"

namespace systolix {

class Builder {
 public:
  // Tensors from `model_tensors` on were made by rewrites.
  Builder(const Graph& graph, size_t model_tensors, const Hardware& hardware, Network& network);

  const Graph& graph() const { return graph_; }
  const Hardware& hardware() const { return hardware_; }

  // The layers added from here on belong to this operator.
  void begin_operator(int index, int turn);

  BufferId buffer_of(TensorId tensor);
  BufferId temporary(int64_t bytes) { return network_.add_buffer(bytes); }
  BufferId constant(Bytes bytes);
  Buffer& buffer(BufferId id) { return network_.buffers[id]; }

  void add(std::unique_ptr<Layer> layer, std::vector<View> inputs, const View& output,
           OutputStage stage);

  // One operand of an elementwise loop nest, with a stride for each loop.
  struct Strided {
    BufferId buffer = 0;
    int64_t offset = 0;
    std::vector<int64_t> strides;
  };

  // Adds as few layers as cover a loop nest of any depth, outermost loop first. But if the output's
  // buffer comes in parts, the nest covers it densely, and each part gets layers of its own.
  void add_elementwise(const std::vector<Term>& terms, const std::vector<int64_t>& counts,
                       std::vector<Strided> inputs, Strided output, const OutputStage& stage);

  // A table between an input and an output that are dense in `shape`. It stays one layer even if
  // the input comes in parts, so that fuse_lookups can remove it.
  void add_lookup(BufferId input, BufferId output, const Shape& shape, const LookupTable& table);

 private:
  const Graph& graph_;
  size_t model_tensors_;
  const Hardware& hardware_;
  Network& network_;
  std::set<TensorId> model_outputs_;  // of the current operator: those that the model knows
  std::map<BufferId, TensorId> model_output_in_;
  int turn_ = 0;
};

inline Extent image_of(const Shape& nhwc) { return {nhwc[1], nhwc[2], nhwc[3]}; }

// `zero_point` is a stored value of the tensor's type.
Encoding encoding_of(const Tensor& tensor, int32_t zero_point);
Finish finish_of(const Tensor& tensor, int32_t zero_point, Range range);

// For an operator that placement.cpp sends to the accelerator, but that no lowering knows.
[[noreturn]] void fail_to_lower(const Operator& op);

void lower_product(Builder& builder, const Operator& op);
void lower_computed_product(Builder& builder, const Operator& op);
void lower_normalization(Builder& builder, const Operator& op);
void lower_arg_extreme(Builder& builder, const Operator& op);
void lower_binary(Builder& builder, const Operator& op);
void lower_pool(Builder& builder, const Operator& op);
void lower_reduction(Builder& builder, const Operator& op);
void lower_resize(Builder& builder, const Operator& op);
void lower_move(Builder& builder, const Operator& op);

// A dense copy of some elements of a buffer, in a new buffer.
BufferId add_strided_read(Builder& builder, BufferId source, const Shape& shape,
                          const std::vector<int64_t>& strides, int64_t offset = 0);

// Adds the layers of one strided copy. `source` is ignored by a fill.
void add_copy(Builder& builder, BlockCopy copy, BufferId source, BufferId destination,
              const Shape& destination_shape);

}  // namespace systolix
