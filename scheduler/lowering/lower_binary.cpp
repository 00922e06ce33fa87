// Elementwise operators of two tensors.
#include <algorithm>
#include <cmath>

#include "core/support/error.h"
#include "kernels/binary.h"
#include "kernels/block_copy.h"
#include "kernels/unary.h"
#include "scheduler/heuristics.h"
#include "scheduler/layers/convolution.h"
#include "scheduler/lowering/builder.h"
#include "scheduler/lowering/linear_sum.h"
#include "scheduler/lowering/scaling.h"

namespace systolix {
namespace {

using isa::ComputeOp;

// A dense tensor that broadcasts to the output.
struct Operand {
  BufferId buffer = 0;
  Shape shape;
  Encoding encoding;
};

class BinaryLowering {
 public:
  BinaryLowering(Builder& builder, const Operator& op)
      : builder_(builder),
        op_(op),
        output_(builder.graph().output(op)),
        params_(binary_params(builder.graph(), op)),
        operands_{operand(0, params_.left.zero_point), operand(1, params_.right.zero_point)} {
    if (element_count(operands_[1].shape) < element_count(operands_[0].shape)) {
      std::swap(first_, second_);
    }
    stage_.scalings = {scaling_of(params_.output_multiplier)};
    stage_.finish = finish_of(output_, params_.output_zero_point, params_.range);
  }

  // A + sign * B.
  void sum(int32_t sign) {
    if (const std::optional<LinearSum> linear = find_linear_sum(params_, output_.type)) {
      stage_.scalings = {linear->scaling};
      return finish({term(ComputeOp::kAdd, first_, linear->weights[first_]),
                     term(ComputeOp::kAdd, second_, linear->weights[second_])});
    }
    finish(scaled_operands(sign));
  }

  void squared_difference() {
    std::vector<Term> terms = scaled_operands(-1);
    terms.push_back(term(ComputeOp::kSquare, Term::kNoOperand));
    finish(terms);
  }

  void multiply() { finish({term(ComputeOp::kAdd, first_), term(ComputeOp::kMultiply, second_)}); }

  // These work on stored values.
  void extreme(ComputeOp op) {
    for (Operand& each : operands_) each.encoding = encoding_of(output_, 0);
    stage_.scalings.clear();
    stage_.finish = finish_of(output_, 0, params_.range);
    finish({term(op, first_), term(op, second_)});
  }

  // PRELU is max(x, 0) + alpha * min(x, 0), with each term rounded by itself. One of the two is
  // always zero, so their sum is exact.
  void prelu() {
    const Encoding result = encoding_of(output_, params_.output_zero_point);
    const Operand negative{builder_.temporary(output_.elements()), output_.shape, result};
    add({term(ComputeOp::kAdd, Term::kNoOperand), term(ComputeOp::kMinimum, 0),
         term(ComputeOp::kMultiply, 1)},
        negative.buffer);
    const Operand positive = look_up(operands_[0], result, [&](int32_t x) {
      return params_(std::max(x, params_.left.zero_point), params_.right.zero_point);
    });
    operands_ = {negative, positive};
    stage_.scalings.clear();
    finish({term(ComputeOp::kAdd, 0), term(ComputeOp::kAdd, 1)});
  }

 private:
  // The lanes need every operand dense along the innermost axis.
  Operand operand(size_t position, int32_t zero_point) {
    const Tensor& tensor = builder_.graph().input(op_, position);
    Operand result{0, Shape(output_.shape.size() - tensor.shape.size(), 1),
                   encoding_of(tensor, zero_point)};
    Shape& shape = result.shape;
    shape.insert(shape.end(), tensor.shape.begin(), tensor.shape.end());

    const auto rank = static_cast<int>(shape.size());
    int inner = rank - 1;
    while (inner > 0 && output_.shape[inner] == 1) --inner;
    const int64_t repeats = rank == 0 ? 1 : output_.shape[inner] / shape[inner];
    if (rank > 0) shape[inner] = output_.shape[inner];

    if (tensor.is_constant()) {
      // Repeating a short constant along a row lets the lanes span several pixels.
      if (inner > 0 && shape[inner] % builder_.hardware().columns != 0 &&
          element_count(shape) * output_.shape[inner - 1] <= heuristics::kLargestRepeatedConstant) {
        shape[inner - 1] = output_.shape[inner - 1];
      }
      result.buffer = builder_.constant(broadcast(tensor.value(), shape).bytes);
    } else if (result.buffer = builder_.buffer_of(op_.inputs[position]); repeats > 1) {
      const View source = dense_view(result.buffer, {tensor.elements(), 1, 1});
      result.buffer = builder_.temporary(element_count(shape));
      builder_.add(std::make_unique<Convolution>(Window{}, Encoding{}, Weights::ones(repeats)),
                   {source}, dense_view(result.buffer, {tensor.elements(), 1, repeats}), {});
    }
    return result;
  }

  Term term(ComputeOp op, int operand, int32_t scalar = 1) const {
    return {op, operand, operand == Term::kNoOperand ? Encoding{} : operands_[operand].encoding,
            scalar};
  }

  // `function` maps the operand's stored numbers to the result's.
  template <typename Function>
  Operand look_up(const Operand& source, const Encoding& encoding, const Function& function) {
    Operand result{builder_.temporary(element_count(source.shape)), source.shape, encoding};
    builder_.add_lookup(source.buffer, result.buffer, source.shape,
                        tabulate(output_.type, function));
    return result;
  }

  // Terms for A + sign * B, where A and B are the operands as TFLite scales and rounds them. Each
  // is a whole multiple of its input, plus a rounding error. The error depends only on the input
  // byte and fits a byte, so a table gives it.
  std::vector<Term> scaled_operands(int32_t sign) {
    std::vector<Term> terms;
    const Range values = range_of(output_.type);
    for (const auto& [index, side, factor] :
         {std::tuple{0, params_.left, 1}, {1, params_.right, sign}}) {
      const auto slope = static_cast<int32_t>(std::lround(
          std::ldexp(side.multiplier.mantissa, side.multiplier.shift + side.left_shift - 31)));
      const auto error = [side = side, slope](int32_t x) {
        return side.scaled(x - side.zero_point) - slope * (x - side.zero_point);
      };
      terms.push_back(term(ComputeOp::kAdd, index, factor * slope));

      Range errors;
      for (int32_t x = values.min; x <= values.max; ++x) {
        errors = {std::min(errors.min, error(x)), std::max(errors.max, error(x))};
      }
      if (errors == Range{}) continue;
      SYSTOLIX_CHECK(errors.max - errors.min <= UINT8_MAX);
      const int32_t zero = INT8_MIN - errors.min;
      operands_.push_back(
          look_up(operands_[index], {false, zero}, [&](int32_t x) { return error(x) + zero; }));
      terms.push_back(term(ComputeOp::kAdd, static_cast<int>(operands_.size()) - 1, factor));
    }
    return terms;
  }

  void add(const std::vector<Term>& terms, BufferId destination) {
    const Shape& shape = output_.shape;
    std::vector<Builder::Strided> inputs;
    inputs.reserve(operands_.size());
    for (const Operand& each : operands_) {
      inputs.push_back({each.buffer, 0, broadcast_strides(each.shape, shape.size())});
    }
    builder_.add_elementwise(terms, {shape.begin(), shape.end()}, std::move(inputs),
                             {destination, 0, strides_of(shape)}, stage_);
  }

  void finish(const std::vector<Term>& terms) { add(terms, builder_.buffer_of(op_.outputs[0])); }

  Builder& builder_;
  const Operator& op_;
  const Tensor& output_;
  BinaryParams params_;
  std::vector<Operand> operands_;
  int first_ = 0, second_ = 1;  // a broadcast operand goes first, so that it can be read just once
  OutputStage stage_;
};

}  // namespace

void lower_binary(Builder& builder, const Operator& op) {
  BinaryLowering lowering(builder, op);
  switch (op.kind) {
    case OpKind::kAdd:
      return lowering.sum(1);
    case OpKind::kSub:
      return lowering.sum(-1);
    case OpKind::kSquaredDifference:
      return lowering.squared_difference();
    case OpKind::kMul:
      return lowering.multiply();
    case OpKind::kMaximum:
      return lowering.extreme(ComputeOp::kMaximum);
    case OpKind::kMinimum:
      return lowering.extreme(ComputeOp::kMinimum);
    case OpKind::kPrelu:
      return lowering.prelu();
    default:
      fail_to_lower(op);
  }
}

}  // namespace systolix
