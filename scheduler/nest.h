// A loop nest is like a compute instruction, but its loops may be of any length and it may sweep
// over several operands. Layers describe their work as nests. This file prices them, and cuts them
// into instructions that fit the accumulators and the instruction's fields.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/isa/footprint.h"
#include "core/isa/isa.h"
#include "core/isa/target.h"
#include "scheduler/geometry.h"

namespace systolix {

// The output stage's multiplier / 2^shift.
struct Scaling {
  int32_t multiplier = 1;
  int32_t shift = 0;

  auto operator<=>(const Scaling&) const = default;
};

// Which taps of a depthwise kernel each pass takes, along one axis.
struct KernelPasses {
  int64_t count = 1;
  int64_t step = 1;  // from one pass's first tap to the next's
  int64_t span = 1;  // the taps of one pass
  int64_t spacing = 1;

  int64_t tap(int64_t pass, int64_t index) const { return pass * step + index * spacing; }
  auto operator<=>(const KernelPasses&) const = default;
};

// Biases that a nest brings itself: `first` for lane 0, and `step` more for each lane after it.
struct Ramp {
  int32_t first = 0;
  int32_t step = 0;

  auto operator<=>(const Ramp&) const = default;
};

// What a layer needs to know to pack the weights of one instruction.
struct WeightRecipe {
  Span channels;  // of the output
  Box taps;
  int64_t fold = 1;  // neighbouring pixels that share the columns
  Scaling shared_scaling;
  std::optional<Ramp> biases{};  // in place of the layer's

  // A convolution's rows hold consecutive bytes of an input row, starting at `first_channel`.
  int64_t first_channel = 0;
  int64_t pixel_stride = 0;
  int64_t tap_stride = 0;

  KernelPasses passes_y{}, passes_x{};  // of a depthwise layer

  // Where the instruction starts in its nest's loops.
  int64_t first_group = 0;
  int64_t first_tap_y = 0;
  int64_t first_tap_x = 0;

  // The lanes of a group that have a result, and the output channel and pixel of each.
  int64_t lanes(int64_t group, const Hardware& hardware) const {
    return std::min<int64_t>(hardware.columns, channels.count * fold - group * hardware.columns);
  }
  int64_t channel(int64_t group, int64_t lane, const Hardware& hardware) const {
    const int64_t byte = group * hardware.columns + lane;
    return channels.begin + (fold > 1 ? byte % channels.count : byte);
  }
  int64_t folded_pixel(int64_t group, int64_t lane, const Hardware& hardware) const {
    return fold > 1 ? (group * hardware.columns + lane) / channels.count : 0;
  }

  auto operator<=>(const WeightRecipe&) const = default;
};

// How a sweep moves along y or x. The meanings are those of the instruction's fields.
struct SweepAxis {
  int64_t stride = 0;
  int64_t taps = 1;
  int64_t tap_stride = 0;
  int64_t lead = 0;
  int64_t skip = 0;
  int64_t fraction = 0;
  int64_t fraction_step = 0;

  // Outside the window, a read gives the padding. It counts rows for y and bytes for x, from the
  // first read.
  Interval window;
  int64_t window_step = 0;
  int64_t window_tap_step = 0;

  int64_t steps_for(int64_t results) const { return (results - 1) * (skip + 1) + lead + 1; }
};

// A convolution's weights as a matrix in the scratchpad, with a row for each byte that it sums. The
// sweep loads each tile from there just before its pass.
struct OwnWeights {
  int64_t address = 0;
  int64_t rows = 0;
  int64_t row_stride = 0;
  bool is_unsigned = false;
  int32_t input_zero = 0;  // which the array cannot take off, so a lane register corrects for it
};

// One operation on every accumulator, repeated for each tap.
struct Sweep {
  isa::ComputeOp op = isa::ComputeOp::kAdd;
  int64_t source = 0;
  int64_t group_stride = 0;
  SweepAxis y;
  SweepAxis x;
  bool has_window = false;
  bool is_unsigned = false;
  int32_t pad = 0;
  int32_t zero = 0;
  int32_t scalar = 1;
  WeightRecipe weights;
  std::optional<OwnWeights> own_weights;
};

// A run of lane registers, with one number for each of a nest's lines.
struct Register {
  int32_t first = 0;
};

// What a nest does with the lane registers. The meanings are those of the instruction's fields.
struct RegisterUse {
  isa::RegisterMap map = isa::RegisterMap::kLanes;
  isa::Addend addend = isa::Addend::kNone;  // of the first sweep
  Register addend_register{};
  std::optional<Register> multiplier{};
  std::optional<Register> shift{};
  Register origin{};
  isa::Total total = isa::Total::kNone;
  Register total_register{};
  bool continues_total = false;
};

// What happens to a result after its scaling. Values are in the signed domain.
struct Finish {
  isa::Rounding rounding = isa::Rounding::kTwice;
  int32_t zero = 0;
  int32_t min = INT8_MIN;
  int32_t max = INT8_MAX;
  bool is_unsigned = false;
  bool lookup = false;
};

struct Nest {
  std::vector<Sweep> sweeps;
  int64_t groups = 1;
  int64_t count_y = 1;  // of results
  int64_t count_x = 1;
  isa::Init init = isa::Init::kZero;
  bool finishes = true;
  isa::Scale scale = isa::Scale::kUnit;
  Scaling shared_scaling;
  Finish finish;
  int64_t destination = 0;
  int64_t y_stride = 0;
  int64_t x_stride = 0;
  int64_t lanes = 1;
  int64_t tail_lanes = 1;
  bool tail_on_x = false;
  std::optional<RegisterUse> registers{};
  // It fills the accumulators for every chunk of its layer, so a chunk that directly follows
  // another can do without it.
  bool is_setup = false;

  bool has_total() const { return registers && registers->total != isa::Total::kNone; }

  // Whether it takes its sums from another nest, or leaves them for one. A gather only looks up.
  bool shares_sums() const {
    return !finishes || (init == isa::Init::kKeep && sweeps.front().op != isa::ComputeOp::kGather);
  }

  // Spreads `bytes` consecutive results over the lanes and the group loop, or the x loop.
  void spread_over_groups(int64_t bytes, int64_t width);
  void spread_over_x(int64_t bytes, int64_t width);
};

// From a layer's last step until the next layer can read its result.
inline int64_t drain_cycles(const Hardware& hardware) {
  return hardware.rows + isa::kPipelineLatency;
}

struct Cost {
  int64_t cycles = 0;  // of the compute engine, if it never waits for a token
  int64_t weight_bytes = 0;
  int64_t setup_cycles = 0;  // which are among the cycles

  Cost& operator+=(const Cost& more) {
    cycles += more.cycles;
    weight_bytes += more.weight_bytes;
    setup_cycles += more.setup_cycles;
    return *this;
  }
  Cost operator*(int64_t times) const {
    return {cycles * times, weight_bytes * times, setup_cycles * times};
  }
};

Cost cost_of(const Nest& nest, const Target& target);
Cost cost_of(const std::vector<Nest>& nests, const Target& target);

// Whether all results are in the accumulators at once, so that another nest can go on with them.
bool is_one_block(const Nest& nest, const Hardware& hardware);

// The instructions have no tokens yet.
using InstructionSink = std::function<void(const isa::Compute&, const WeightRecipe&)>;
void emit_instructions(const Nest& nest, const Hardware& hardware, const InstructionSink& sink);

}  // namespace systolix
