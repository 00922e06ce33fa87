// Elementwise operators of two tensors.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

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
        by_pixel_(operand_by_pixel()),
        operands_{operand(0, params_.left.zero_point), operand(1, params_.right.zero_point)} {
    if (by_pixel_ ? by_pixel_ == 1
                  : element_count(operands_[1].shape) < element_count(operands_[0].shape)) {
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
    // TFLite scales the operand with the coarser steps by exactly what a distance does.
    if (builder_.hardware().wide_lanes) {
      for (const auto& [coarse, fine] : {std::pair{second_, first_}, {first_, second_}}) {
        if (coarse == by_pixel_ || !is_scaled_as_distance(side(coarse))) continue;
        std::vector<Term> terms = scaled_operand(fine, 1);
        terms.push_back(term(ComputeOp::kDistance, coarse));
        return finish(terms);
      }
    }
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
  static bool is_scaled_as_distance(const BinaryParams::Operand& side) {
    return side.multiplier.mantissa == 1 << 30 && side.scaled(1) == 1 << isa::kDistanceShift;
  }

  const BinaryParams::Operand& side(int index) const {
    return index == 0 ? params_.left : params_.right;
  }

  // A computed operand with one value for each pixel, such as a layer norm's mean, that the wide
  // lanes can hold in their registers.
  std::optional<int> operand_by_pixel() const {
    const Hardware& hardware = builder_.hardware();
    const bool starts_with_add = op_.kind == OpKind::kAdd || op_.kind == OpKind::kSub ||
                                 op_.kind == OpKind::kMul || op_.kind == OpKind::kSquaredDifference;
    if (!hardware.wide_lanes || !starts_with_add || output_.shape.empty() ||
        output_.shape.back() < heuristics::kLeastChannelsByPixel.of(hardware.columns)) {
      return std::nullopt;
    }
    for (const int index : {0, 1}) {
      const Tensor& tensor = builder_.graph().input(op_, index);
      const bool has_one_channel = tensor.shape.empty() || tensor.shape.back() == 1;
      const bool has_every_pixel = tensor.elements() * output_.shape.back() == output_.elements();
      if (!tensor.is_constant() && has_one_channel && has_every_pixel) return index;
    }
    return std::nullopt;
  }

  // The lanes need every other operand dense along the innermost axis.
  Operand operand(int position, int32_t zero_point) {
    const Tensor& tensor = builder_.graph().input(op_, position);
    Operand result{0, Shape(output_.shape.size() - tensor.shape.size(), 1),
                   encoding_of(tensor, zero_point)};
    Shape& shape = result.shape;
    shape.insert(shape.end(), tensor.shape.begin(), tensor.shape.end());
    if (position == by_pixel_) {
      result.buffer = builder_.buffer_of(op_.inputs[position]);
      return result;
    }

    const auto rank = static_cast<int>(shape.size());
    int inner = rank - 1;
    while (inner > 0 && output_.shape[inner] == 1) --inner;
    const int64_t repeats = rank == 0 ? 1 : output_.shape[inner] / shape[inner];
    if (rank > 0) shape[inner] = output_.shape[inner];

    if (tensor.is_constant()) {
      // Repeating a short constant along a row lets the lanes span several pixels.
      if (!by_pixel_ && inner > 0 && shape[inner] % builder_.hardware().columns != 0 &&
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
    Term result{op, operand, operand == Term::kNoOperand ? Encoding{} : operands_[operand].encoding,
                scalar};
    if (operand == by_pixel_) result.pixel_scaling.emplace();
    return result;
  }

  // `function` maps the operand's stored numbers to the result's.
  template <typename Function>
  Operand look_up(const Operand& source, const Encoding& encoding, const Function& function) {
    Operand result{builder_.temporary(element_count(source.shape)), source.shape, encoding};
    builder_.add_lookup(source.buffer, result.buffer, source.shape,
                        tabulate(output_.type, function));
    return result;
  }

  // Terms for `factor`, which is 1 or -1, times an operand as TFLite scales and rounds it. That is
  // a whole multiple of the input, plus a rounding error. The error depends only on the input byte
  // and fits a byte, so a table gives it. An operand in the registers is simply scaled.
  std::vector<Term> scaled_operand(int index, int32_t factor) {
    const BinaryParams::Operand& own = side(index);
    if (index == by_pixel_) {
      Term scaled = term(ComputeOp::kAdd, index, 1 << own.left_shift);
      Scaling& scaling = scaled.pixel_scaling.emplace(scaling_of(own.multiplier));
      scaling.multiplier *= factor;
      return {scaled};
    }
    const auto slope = static_cast<int32_t>(std::lround(
        std::ldexp(own.multiplier.mantissa, own.multiplier.shift + own.left_shift - 31)));
    const auto error = [&](int32_t x) {
      return own.scaled(x - own.zero_point) - slope * (x - own.zero_point);
    };
    std::vector<Term> terms{term(ComputeOp::kAdd, index, factor * slope)};

    const Range values = range_of(output_.type);
    Range errors;
    for (int32_t x = values.min; x <= values.max; ++x) {
      errors = {std::min(errors.min, error(x)), std::max(errors.max, error(x))};
    }
    if (errors == Range{}) return terms;
    SYSTOLIX_CHECK(errors.max - errors.min <= UINT8_MAX);
    const int32_t zero = INT8_MIN - errors.min;
    operands_.push_back(
        look_up(operands_[index], {false, zero}, [&](int32_t x) { return error(x) + zero; }));
    terms.push_back(term(ComputeOp::kAdd, static_cast<int>(operands_.size()) - 1, factor));
    return terms;
  }

  // Terms for A + sign * B.
  std::vector<Term> scaled_operands(int32_t sign) {
    std::vector<Term> terms;
    const int first = by_pixel_.value_or(0);
    for (const int index : {first, 1 - first}) {
      std::ranges::copy(scaled_operand(index, index == 0 ? 1 : sign), std::back_inserter(terms));
    }
    return terms;
  }

  void add(const std::vector<Term>& terms, BufferId destination) {
    const Shape& shape = output_.shape;
    std::vector<Builder::Strided> inputs;
    inputs.reserve(operands_.size());
    for (const Operand& each : operands_) {
      inputs.push_back({each.buffer, 0, broadcast_strides(each.shape, shape.size())});
      const int64_t part_bytes = builder_.buffer(each.buffer).part_bytes;
      if (part_bytes > 0 && each.shape == shape)
        builder_.buffer(destination).part_bytes = part_bytes;
    }
    builder_.add_elementwise(terms, {shape.begin(), shape.end()}, std::move(inputs),
                             {destination, 0, strides_of(shape)}, stage_);
  }

  void finish(const std::vector<Term>& terms) { add(terms, builder_.buffer_of(op_.outputs[0])); }

  Builder& builder_;
  const Operator& op_;
  const Tensor& output_;
  BinaryParams params_;
  std::optional<int> by_pixel_;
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
