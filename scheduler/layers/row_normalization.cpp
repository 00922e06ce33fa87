#include "scheduler/layers/row_normalization.h"

#include <algorithm>

#include "core/support/error.h"
#include "kernels/normalize.h"
#include "scheduler/layers/lane_functions.h"
#include "scheduler/layers/row_block.h"

namespace systolix {
namespace {

using Kind = RowNormalization::Kind;
using Work = RowNormalization::Work;

// The operands after the rows, where the layer has them.
constexpr size_t kTables = 1, kMaxima = 2;

// How many runs of registers each kind needs. The fewer, the more rows a block has.
int run_count(Kind kind) { return kind == Kind::kLogSoftmax ? 7 : kind == Kind::kSoftmax ? 5 : 4; }

// Writes the nests of one chunk, block by block.
class ChunkWriter {
 public:
  // `results` is a nest without loops or sweeps that ends in the layer's output stage.
  ChunkWriter(const RowNormalization& layer, const Chunk& chunk, Nest results,
              const Hardware& hardware)
      : layer_(layer),
        chunk_(chunk),
        results_(std::move(results)),
        hardware_(hardware),
        length_(layer.is_statistic() ? chunk.taps[kC].count
                                     : chunk.output[layer.row_axis()].count) {}

  void add(const RowBlock& block) {
    const Work work = layer_.work();
    const bool has_maximum = layer_.kind() != Kind::kL2;
    // A gather has to wait for its table, so other work goes between the two.
    if (has_maximum && (work == Work::kAll || work == Work::kSum)) hold(block, kPowers);
    if (has_maximum)
      work == Work::kAll || work == Work::kMaximum ? find_maxima(block)
                                                   : load(block, maximum(), kMaxima);
    if (work == Work::kMaximum) return store(block, maximum());
    work == Work::kResults ? load(block, sum(), layer_.inputs.size() - 1) : find_sums(block);
    if (work == Work::kSum) return store(block, sum());

    switch (layer_.kind()) {
      case Kind::kSoftmax:
        return finish_softmax(block);
      case Kind::kLogSoftmax:
        return finish_log_softmax(block);
      case Kind::kL2:
        return finish_l2(block);
    }
  }

  std::vector<Nest> take() { return std::move(nests_); }

 private:
  static constexpr int64_t kPowers = offsetof(SoftmaxTables, powers);
  static constexpr int64_t kExponents = offsetof(SoftmaxTables, exponents);

  Register run(int index) const { return run_of(index, run_count(layer_.kind())); }
  Register sum() const { return run(0); }
  Register maximum() const { return run(run_count(layer_.kind()) - 1); }

  // Depths are differences, so SOFTMAX works on stored values.
  Encoding stored() const { return {layer_.input_encoding().is_unsigned, 0}; }

  // Puts one of the tables in the accumulators, unless it is there.
  void hold(const RowBlock& block, int64_t table) {
    if (std::exchange(held_, table) == table) return;
    nests_.push_back(fill_accumulators(block.input(kTables).address + table, isa::kGatherEntries));
    nests_.back().is_setup = layer_.kind() == Kind::kSoftmax;  // which has just one table
  }

  void load(const RowBlock& block, Register result, size_t operand) {
    nests_.push_back(block.load(result, operand));
  }

  void store(const RowBlock& block, Register source) {
    if (chunk_.taps[kC].end() == layer_.taps()[kC]) block.store(source, sizeof(int32_t), nests_);
  }

  Nest& add_total(const RowBlock& block, isa::Total kind, Register result,
                  const Encoding& encoding) {
    return nests_.emplace_back(
        block.total(kind, result, encoding, {0, length_}, chunk_.taps[kC].begin > 0));
  }

  Nest& add_results(const RowBlock& block, const Encoding& encoding) {
    Nest& nest = nests_.emplace_back(results_);
    block.shape(nest, length_);
    nest.sweeps = {block.sweep(nest, 0, encoding)};
    nest.registers = {.map = block.map()};
    return nest;
  }

  // Makes the nest read the table's entry for each element's depth.
  void look_up_depths(Nest& nest) const {
    nest.init = isa::Init::kKeep;
    nest.sweeps[0].op = isa::ComputeOp::kGather;
    nest.registers.value().origin = maximum();
  }

  void find_maxima(const RowBlock& block) {
    add_total(block, isa::Total::kMaximum, maximum(), stored());
  }

  void find_sums(const RowBlock& block) {
    if (layer_.kind() == Kind::kL2) {
      Nest& squares = add_total(block, isa::Total::kSum, sum(), layer_.input_encoding());
      squares.sweeps[0].op = isa::ComputeOp::kDistance;
      set_scaling(squares, {1, 2 * isa::kDistanceShift});
    } else {
      Nest& powers = add_total(block, isa::Total::kSum, sum(), stored());
      look_up_depths(powers);
      set_scaling(powers, {1, SoftmaxTables::kSumShift});
    }
  }

  void finish_softmax(const RowBlock& block) {
    const Register mantissa = run(1), length = run(2);
    hold(block, kPowers);
    LaneCode code(nests_, block.registers(), hardware_);
    emit_reciprocal(code, sum(), mantissa, length, run(3));

    Nest& nest = add_results(block, stored());
    look_up_depths(nest);
    // The reciprocal's 30 bits, and those from a power over a sum in Q12 to steps of 1/256.
    set_scaling(nest, {1, 30 + SoftmaxTables::kSumShift - 8});
    nest.registers->multiplier = mantissa;
    nest.registers->shift = length;
  }

  void finish_log_softmax(const RowBlock& block) {
    hold(block, kExponents);
    LaneCode code(nests_, block.registers(), hardware_);
    emit_negated_log(code, sum(), {run(1), run(2), run(3), run(4), run(5)});

    Nest& nest = add_results(block, stored());
    look_up_depths(nest);
    set_scaling(nest, {1, SoftmaxTables::kLogShift});
    nest.finish.rounding = isa::Rounding::kOnce;
    nest.registers->addend = isa::Addend::kValue;
    nest.registers->addend_register = sum();
  }

  // Results are in steps of 1/128. TFLite's int8 kernel puts that factor in the shift, and its
  // uint8 kernel in the operand, so they round differently.
  void finish_l2(const RowBlock& block) {
    const Register mantissa = run(1), shift = run(2);
    LaneCode code(nests_, block.registers(), hardware_);
    emit_inverse_sqrt(code, sum(), mantissa, shift, run(3));

    const int32_t operand_bits = layer_.input_encoding().is_unsigned ? 7 : 0;
    Nest& nest = add_results(block, layer_.input_encoding());
    nest.sweeps[0].scalar = 1 << operand_bits;
    set_scaling(nest, {1, operand_bits});
    nest.registers->multiplier = mantissa;
    nest.registers->shift = shift;
  }

  const RowNormalization& layer_;
  const Chunk& chunk_;
  Nest results_;
  const Hardware& hardware_;
  int64_t length_;               // of the chunk's part of a row
  std::optional<int64_t> held_;  // the table in the accumulators
  std::vector<Nest> nests_;
};

}  // namespace

bool RowNormalization::fits_views() const {
  const bool is_l2 = kind_ == Kind::kL2;
  size_t operands = 1;
  if (!is_l2 && work_ != Work::kMaximum) operands += work_ == Work::kAll ? 1 : 2;
  if (work_ == Work::kResults) ++operands;
  if (inputs.size() != operands || (row_axis_ != kC && work_ != Work::kAll)) return false;
  Extent results = inputs[0].extent;
  if (is_statistic()) results[kC] = sizeof(int32_t);
  return output.extent == results;
}

Span RowNormalization::input_span(size_t operand, int axis, Span outputs, Span tap_span) const {
  if (operand == 0) return axis == kC && is_statistic() ? tap_span : outputs;
  const int64_t extent = inputs[operand].extent[axis];
  return axis == kC || extent == 1 ? Span{0, extent} : outputs;
}

bool RowNormalization::can_cut(int axis) const {
  return axis < row_axis_ || work_ == Work::kResults;
}

bool RowNormalization::can_split_taps(const Extent& chunk, const Hardware& /*hardware*/) const {
  return chunk[kY] * chunk[kX] == 1;
}

std::vector<Nest> RowNormalization::nests(const Chunk& chunk, std::span<const Placed> sources,
                                          const Placed& destination, const Target& target) const {
  const Hardware& hardware = target.hardware;
  ChunkWriter writer(*this, chunk, start_nest(chunk, destination, hardware), hardware);
  for_each_row_block(row_axis_, lines_in(run_length(run_count(kind_)), row_axis_, hardware),
                     sources, destination, hardware,
                     [&](const RowBlock& block) { writer.add(block); });
  return writer.take();
}

}  // namespace systolix
