// The instruction set. core/isa/codec.h encodes it, and core/isa/text.h prints it.
// Generated from core/isa/isa.yaml by the build target regenerate-isa. Do not edit.
// clang-format off
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace systolix::isa {

// Some bits hold one set of fields while their instruction's overlay flag is set, and another while
// it is clear. A field that is absent is zero.
enum class Present : uint8_t { kAlways, kWithFlag, kWithoutFlag };

// Where a field lies in its instruction, and the values that it may hold.
template <int Offset, int Bits, int64_t Min, int64_t Max, Present When = Present::kAlways>
struct Field {
  static constexpr int kOffset = Offset;
  static constexpr int kBits = Bits;
  static constexpr int64_t kMin = Min;
  static constexpr int64_t kMax = Max;
  static constexpr Present kWhen = When;
  std::string_view name;
};

constexpr int kVersion = 2;
constexpr int kQueueDepth = 16;  // Instructions that each stream fetches ahead.
constexpr int kReadsInFlight = 16;  // Read bursts outstanding on the bus.
constexpr int kPrefetchReads = 4;  // Weights far ahead of their use wait until fewer reads than this are outstanding.
constexpr int kWritesInFlight = 8;  // Write bursts outstanding on the bus.
constexpr int kRegionAlignment = 4096;  // Every region's base address is a multiple of this.
constexpr int kLineDepth = 64;  // Entries of a line buffer; a depthwise line is at most this less `line_taps` long.
constexpr int kBiasRows = 4;  // Weight-stream rows that hold a group's int32 biases, low byte first.
constexpr int kScaleRows = 5;  // Rows that hold a group's int32 multipliers, low byte first, and then its shifts.
constexpr int kTableRows = 64;  // Rows that hold a lookup table, four entries in the first bytes of each.
constexpr int kFractionBits = 10;  // Fraction bits of an interpolated coordinate.
constexpr int kScratchpadLatency = 4;  // Cycles from a scratchpad read's request to its data.
constexpr int kStoreLatency = 8;  // Cycles from the grant of a write burst to its first beat.
constexpr int kPrepareDelay = 3;  // Cycles from the start of a pass until the next one's weights may load.
constexpr int kPrepareLead = 2;  // Cycles from the start of a pass's weight load until the pass may start.
constexpr int kPipelineLatency = 21;  // Cycles from a step's issue to its write, besides one for each array row.
constexpr int kLaneRegisters = 64;  // 32-bit registers that each wide lane has.
constexpr int kRegisterLatency = 19;  // Cycles from the step that ends a total until a pass may use the registers.
constexpr int kGatherEntries = 256;  // Accumulators that `gather` chooses among.
constexpr int kDistanceShift = 6;  // Bits by which `distance` shifts its operand.

enum class Region : uint8_t {
  kConstants,  // The program's instructions, weights and constant tensors.
  kScratch,  // Tensors between layers that do not stay on chip.
  kInputs,  // The model's inputs.
  kOutputs,  // The model's outputs.
};
constexpr std::array<std::string_view, 4> value_names(Region) {
  return {"constants", "scratch", "inputs", "outputs"};
}
constexpr std::string_view name_of(Region value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class TransferOp : uint8_t {
  kWait,  // Only takes its tokens.
  kLoad,  // Copies external memory to the scratchpad.
  kStore,  // Copies the scratchpad to external memory.
};
constexpr std::array<std::string_view, 3> value_names(TransferOp) {
  return {"wait", "load", "store"};
}
constexpr std::string_view name_of(TransferOp value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class ComputeOp : uint8_t {
  kWait,  // Only takes its tokens.
  kSetTable,  // Loads the lookup table from the weight stream.
  kConvolve,  // `acc[c] += sum over r of x[r] * (w[r][c] - zero)`
  kDepthwise,  // `acc[c] += sum over g, j of x(y - g, x + j)[c] * (w[g * line_taps + j][c] - zero)`
  kAdd,  // `acc[c] += (x[c] - zero) * scalar`
  kInterpolate,  // `acc[c] += (x[c] - zero) * wy * wx`, with bilinear weights from the fractions.
  kMultiply,  // `acc[c] = s22(acc[c]) * (x[c] - zero)`
  kSquare,  // `acc[c] = s16(acc[c]) * s22(acc[c])`
  kMaximum,  // `acc[c] = max(acc[c], x[c] - zero)`, comparing the low 9 bits as signed.
  kMinimum,  // `acc[c] = min(acc[c], x[c] - zero)`, comparing the low 9 bits as signed.
  kDistance,  // `acc[c] = s16(d) * s22(d)`, where `d = acc[c] - ((x[c] - zero) << distance_shift)`
  kTranspose,  // `acc[c] +=` byte `x` of what the line's pixel `c` reads.
  kBroadcast,  // `acc[c] +=` the little-endian int32 in `x[0]` to `x[3]`.
  kGather,  // `acc[c] =` accumulator number `(origin - x[c]) mod gather_entries` of lane `c`.
};
constexpr std::array<std::string_view, 14> value_names(ComputeOp) {
  return {"wait", "set_table", "convolve", "depthwise", "add", "interpolate", "multiply", "square", "maximum", "minimum", "distance", "transpose", "broadcast", "gather"};
}
constexpr std::string_view name_of(ComputeOp value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class Init : uint8_t {
  kKeep,  // Continues from what an earlier instruction left in the accumulators.
  kZero,  // Starts from zero; `maximum` and `minimum` start from their first operand.
  kBias,  // Starts from biases in the weight stream; `maximum` and `minimum` ignore them.
};
constexpr std::array<std::string_view, 3> value_names(Init) {
  return {"keep", "zero", "bias"};
}
constexpr std::string_view name_of(Init value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class Scale : uint8_t {
  kUnit,  // Multiplier 1 and shift 0.
  kShared,  // The first group's multipliers and shifts, from the weight stream, serve every group.
  kPerGroup,  // Each group has its own in the weight stream.
};
constexpr std::array<std::string_view, 3> value_names(Scale) {
  return {"unit", "shared", "per_group"};
}
constexpr std::string_view name_of(Scale value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class Rounding : uint8_t {
  kTwice,  // TFLite's double rounding: ties up at bit 31, then away from zero at a larger shift.
  kOnce,  // One rounding, with ties away from zero.
};
constexpr std::array<std::string_view, 2> value_names(Rounding) {
  return {"twice", "once"};
}
constexpr std::string_view name_of(Rounding value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class RegisterMap : uint8_t {
  kLanes,  // Line `y` uses register `r + y`, each lane its own.
  kSpread,  // Line `y` uses register `r + y / C` of lane `y % C`, for all lanes.
  kPass,  // Every line uses register `r`, each lane its own.
};
constexpr std::array<std::string_view, 3> value_names(RegisterMap) {
  return {"lanes", "spread", "pass"};
}
constexpr std::string_view name_of(RegisterMap value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class Addend : uint8_t {
  kNone,  // Nothing.
  kValue,  // The register.
  kLength,  // The number of bits up to and with its highest 1, from 0 to 32.
  kBytes,  // For lane `c`, its byte `c` as an int8; zero from lane 4 on.
};
constexpr std::array<std::string_view, 4> value_names(Addend) {
  return {"none", "value", "length", "bytes"};
}
constexpr std::string_view name_of(Addend value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class Total : uint8_t {
  kNone,  // Results go to the scratchpad.
  kSum,  // Their sum goes to a register. It saturates to 32 bits.
  kMaximum,  // The greatest goes to a register.
  kSumOfBytes,  // Like `sum`, but of the results after their zero point and clamp.
};
constexpr std::array<std::string_view, 4> value_names(Total) {
  return {"none", "sum", "maximum", "sum_of_bytes"};
}
constexpr std::string_view name_of(Total value) {
  return value_names(value).at(static_cast<size_t>(value));
}

enum class Fault : uint8_t {
  kNone,  // The run ended normally.
  kBus,  // The bus answered with an error.
  kAddress,  // An address lay outside its region.
  kInstruction,  // An instruction had an unknown operation, a reserved bit set or a count of zero.
  kAborted,  // The host stopped the run.
};
constexpr std::array<std::string_view, 5> value_names(Fault) {
  return {"none", "bus", "address", "instruction", "aborted"};
}
constexpr std::string_view name_of(Fault value) {
  return value_names(value).at(static_cast<size_t>(value));
}

// Appends a run of the constants region to the weight stream.
struct WeightFetch {
  int64_t offset = 0;  // First byte, a multiple of the weight word.
  int64_t length = 0;  // Bytes, a multiple of the weight word.

  bool operator==(const WeightFetch&) const = default;

  static constexpr std::string_view kName = "weight_fetch";
  static constexpr int kBytes = 8;
  static constexpr int kUsedBits = 64;
  static constexpr int64_t kMaxOffset = 4294967295;
  static constexpr int64_t kMaxLength = 4294967295;

  // Calls visit(Field, that member of each of the instructions) for each field in turn.
  template <typename Visit, typename... Self>
  static constexpr void for_each_field(Visit visit, Self&... self) {
    visit(Field<0, 32, 0, 4294967295>{"offset"}, self.offset...);
    visit(Field<32, 32, 0, 4294967295>{"length"}, self.length...);
  }
};

// Moves planes of rows between strided external memory and a dense run of the scratchpad.
struct Transfer {
  TransferOp op = {};  // What to do.
  Region region = {};  // The external region.
  bool after_loads = false;  // Starts once every earlier load has finished.
  bool after_stores = false;  // Starts once every earlier store has finished.
  int32_t compute_tokens = 0;  // Starts once this many further compute instructions have finished.
  int64_t offset = 0;  // First byte in the region.
  int64_t row_stride = 0;  // External bytes from one row to the next.
  int64_t plane_stride = 0;  // External bytes from one plane to the next.
  int32_t address = 0;  // First byte in the scratchpad.
  int32_t length = 1;  // Bytes in a row.
  int32_t rows = 1;  // Rows in a plane.
  int32_t planes = 1;  // Planes.

  bool operator==(const Transfer&) const = default;

  static constexpr std::string_view kName = "transfer";
  static constexpr int kBytes = 32;
  static constexpr int kUsedBits = 195;
  static constexpr int32_t kMaxComputeTokens = 4095;
  static constexpr int64_t kMaxOffset = 4294967295;
  static constexpr int64_t kMaxRowStride = 2147483647;
  static constexpr int64_t kMaxPlaneStride = 2147483647;
  static constexpr int32_t kMaxAddress = 16777215;
  static constexpr int32_t kMaxLength = 16777215;
  static constexpr int32_t kMaxRows = 65535;
  static constexpr int32_t kMaxPlanes = 65535;

  // Calls visit(Field, that member of each of the instructions) for each field in turn.
  template <typename Visit, typename... Self>
  static constexpr void for_each_field(Visit visit, Self&... self) {
    visit(Field<0, 3, 0, 2>{"op"}, self.op...);
    visit(Field<3, 2, 0, 3>{"region"}, self.region...);
    visit(Field<5, 1, 0, 1>{"after_loads"}, self.after_loads...);
    visit(Field<6, 1, 0, 1>{"after_stores"}, self.after_stores...);
    visit(Field<7, 12, 0, 4095>{"compute_tokens"}, self.compute_tokens...);
    visit(Field<19, 32, 0, 4294967295>{"offset"}, self.offset...);
    visit(Field<51, 32, -2147483648, 2147483647>{"row_stride"}, self.row_stride...);
    visit(Field<83, 32, -2147483648, 2147483647>{"plane_stride"}, self.plane_stride...);
    visit(Field<115, 24, 0, 16777215>{"address"}, self.address...);
    visit(Field<139, 24, 1, 16777215>{"length"}, self.length...);
    visit(Field<163, 16, 1, 65535>{"rows"}, self.rows...);
    visit(Field<179, 16, 1, 65535>{"planes"}, self.planes...);
  }
};

// Runs one loop nest over the scratchpad, through the array or the vector lanes.
struct Compute {
  ComputeOp op = {};  // What each step does to its accumulators.
  int32_t load_tokens = 0;  // Starts once this many further loads have finished.
  int32_t store_tokens = 0;  // Starts once this many further stores have finished.
  int32_t overlap = 0;  // Starts once at most this many earlier compute instructions are unfinished.
  int32_t groups = 1;  // Outermost loop, over groups of output lanes.
  int32_t taps_y = 1;  // Outer loop over the taps that are summed.
  int32_t taps_x = 1;  // Inner loop over the taps that are summed.
  int32_t count_y = 1;  // Outer loop over pixels.
  int32_t count_x = 1;  // Inner loop over pixels.
  int32_t source = 0;  // Scratchpad address of the first read.
  int32_t group_stride = 0;  // Source bytes between groups.
  int32_t tap_y_stride = 0;  // Source bytes between outer taps.
  int32_t tap_x_stride = 0;  // Source bytes between inner taps.
  int32_t y_stride = 0;  // Source bytes between outer pixels.
  int32_t x_stride = 0;  // Source bytes between inner pixels.
  bool source_unsigned = false;  // Source bytes are uint8; reading subtracts 128.
  bool window = false;  // Bytes outside the rows and columns below read as `pad`.
  int32_t y_rows = 0;  // Window rows between outer pixels.
  int32_t tap_rows = 0;  // Window rows between outer taps.
  int32_t first_row = 0;  // First row inside the window.
  int32_t end_row = 0;  // First row after it.
  int32_t first_column = 0;  // First byte column inside the window.
  int32_t end_column = 0;  // First byte column after it.
  int32_t pad = 0;  // The value outside the window.
  int32_t zero = 0;  // Zero point of the weights (array) or of the source (vector).
  int32_t scalar = 0;  // The factor of `add`.
  int32_t lead_y = 0;  // Depthwise lines read before the first one that gives results.
  int32_t lead_x = 0;  // Depthwise pixels at the end of a line that give no result.
  int32_t skip_y = 0;  // Depthwise lines without results after each one with.
  int32_t skip_x = 0;  // Depthwise pixels without a result after each one with.
  int32_t fraction_y = 0;  // Fraction of the first row's coordinate.
  int32_t fraction_y_step = 0;  // Added for each outer pixel; a carry adds `tap_y_stride` to the source.
  int32_t fraction_x = 0;  // Fraction of the first column's coordinate.
  int32_t fraction_x_step = 0;  // Added for each inner pixel; a carry adds `tap_x_stride` to the source.
  Init init = {};  // Where a group's first tap finds its accumulators.
  bool finish = false;  // A group's last tap goes to the output stage and not to the accumulators.
  Scale scale = {};  // Where the output stage's multipliers and shifts come from.
  Rounding rounding = {};  // How the output stage rounds.
  int32_t output_zero = 0;  // Added after rounding.
  int32_t output_min = -128;  // Lower end of the clamp.
  int32_t output_max = 127;  // Upper end of the clamp.
  bool output_unsigned = false;  // Adds 128 after the clamp.
  bool lookup = false;  // Then replaces the byte by its entry in the table.
  int32_t destination = 0;  // Scratchpad address of the first result.
  int32_t output_y_stride = 0;  // Destination bytes between outer pixels.
  int32_t output_x_stride = 0;  // Destination bytes between inner pixels.
  int32_t lanes = 1;  // Bytes that a result writes, and destination bytes between groups.
  int32_t tail_lanes = 1;  // Bytes that a result of the last group writes.
  bool tail_on_x = false;  // `tail_lanes` applies to the last inner pixel, and not to the last group.
  bool own_tile = false;  // `add` also loads its operands as a tile, and `convolve` uses that tile.
  bool uses_registers = false;  // The fields of `register_use` take the place of the fractions.
  RegisterMap register_map = {};  // Which register a line means by the number `r`.
  Addend addend = {};  // What each step adds to its accumulator first.
  int32_t addend_register = 0;  // Its register.
  bool register_multiplies = false;  // The output stage's multiplier comes from a register.
  int32_t multiplier_register = 0;  // That register.
  bool register_shifts = false;  // The low 6 bits of a register add to the output stage's shift.
  int32_t shift_register = 0;  // That register.
  int32_t origin_register = 0;  // The register that holds the `origin` of `gather`.
  Total total = {};  // What becomes of the results of a line.
  int32_t total_register = 0;  // The register that takes the total.
  bool continues_total = false;  // The total includes what that register held.

  bool operator==(const Compute&) const = default;

  static constexpr std::string_view kName = "compute";
  static constexpr int kBytes = 64;
  static constexpr int kUsedBits = 501;
  static constexpr Field<500, 1, 0, 1> kOverlayFlag{"uses_registers"};
  constexpr bool has_overlay() const { return uses_registers; }
  static constexpr int32_t kMaxLoadTokens = 255;
  static constexpr int32_t kMaxStoreTokens = 255;
  static constexpr int32_t kMaxOverlap = 15;
  static constexpr int32_t kMaxGroups = 4095;
  static constexpr int32_t kMaxTapsY = 255;
  static constexpr int32_t kMaxTapsX = 4095;
  static constexpr int32_t kMaxCountY = 4095;
  static constexpr int32_t kMaxCountX = 4095;
  static constexpr int32_t kMaxSource = 8388607;
  static constexpr int32_t kMaxGroupStride = 4095;
  static constexpr int32_t kMaxTapYStride = 8388607;
  static constexpr int32_t kMaxTapXStride = 8388607;
  static constexpr int32_t kMaxYStride = 8388607;
  static constexpr int32_t kMaxXStride = 8388607;
  static constexpr int32_t kMaxYRows = 63;
  static constexpr int32_t kMaxTapRows = 63;
  static constexpr int32_t kMaxFirstRow = 4095;
  static constexpr int32_t kMaxEndRow = 4095;
  static constexpr int32_t kMaxFirstColumn = 1048575;
  static constexpr int32_t kMaxEndColumn = 1048575;
  static constexpr int32_t kMaxPad = 127;
  static constexpr int32_t kMaxZero = 127;
  static constexpr int32_t kMaxScalar = 2097151;
  static constexpr int32_t kMaxLeadY = 7;
  static constexpr int32_t kMaxLeadX = 7;
  static constexpr int32_t kMaxSkipY = 7;
  static constexpr int32_t kMaxSkipX = 7;
  static constexpr int32_t kMaxFractionY = 1023;
  static constexpr int32_t kMaxFractionYStep = 1023;
  static constexpr int32_t kMaxFractionX = 1023;
  static constexpr int32_t kMaxFractionXStep = 1023;
  static constexpr int32_t kMaxOutputZero = 127;
  static constexpr int32_t kMaxOutputMin = 127;
  static constexpr int32_t kMaxOutputMax = 127;
  static constexpr int32_t kMaxDestination = 16777215;
  static constexpr int32_t kMaxOutputYStride = 8388607;
  static constexpr int32_t kMaxOutputXStride = 8388607;
  static constexpr int32_t kMaxLanes = 127;
  static constexpr int32_t kMaxTailLanes = 127;
  static constexpr int32_t kMaxAddendRegister = 63;
  static constexpr int32_t kMaxMultiplierRegister = 63;
  static constexpr int32_t kMaxShiftRegister = 63;
  static constexpr int32_t kMaxOriginRegister = 63;
  static constexpr int32_t kMaxTotalRegister = 63;

  // Calls visit(Field, that member of each of the instructions) for each field in turn.
  template <typename Visit, typename... Self>
  static constexpr void for_each_field(Visit visit, Self&... self) {
    visit(Field<0, 4, 0, 13>{"op"}, self.op...);
    visit(Field<4, 8, 0, 255>{"load_tokens"}, self.load_tokens...);
    visit(Field<12, 8, 0, 255>{"store_tokens"}, self.store_tokens...);
    visit(Field<20, 4, 0, 15>{"overlap"}, self.overlap...);
    visit(Field<24, 12, 1, 4095>{"groups"}, self.groups...);
    visit(Field<36, 8, 1, 255>{"taps_y"}, self.taps_y...);
    visit(Field<44, 12, 1, 4095>{"taps_x"}, self.taps_x...);
    visit(Field<56, 12, 1, 4095>{"count_y"}, self.count_y...);
    visit(Field<68, 12, 1, 4095>{"count_x"}, self.count_x...);
    visit(Field<80, 24, -8388608, 8388607>{"source"}, self.source...);
    visit(Field<104, 12, 0, 4095>{"group_stride"}, self.group_stride...);
    visit(Field<116, 24, -8388608, 8388607>{"tap_y_stride"}, self.tap_y_stride...);
    visit(Field<140, 24, -8388608, 8388607>{"tap_x_stride"}, self.tap_x_stride...);
    visit(Field<164, 24, -8388608, 8388607>{"y_stride"}, self.y_stride...);
    visit(Field<188, 24, -8388608, 8388607>{"x_stride"}, self.x_stride...);
    visit(Field<212, 1, 0, 1>{"source_unsigned"}, self.source_unsigned...);
    visit(Field<213, 1, 0, 1>{"window"}, self.window...);
    visit(Field<214, 6, 0, 63>{"y_rows"}, self.y_rows...);
    visit(Field<220, 6, 0, 63>{"tap_rows"}, self.tap_rows...);
    visit(Field<226, 12, 0, 4095>{"first_row"}, self.first_row...);
    visit(Field<238, 12, 0, 4095>{"end_row"}, self.end_row...);
    visit(Field<250, 20, 0, 1048575>{"first_column"}, self.first_column...);
    visit(Field<270, 20, 0, 1048575>{"end_column"}, self.end_column...);
    visit(Field<290, 8, -128, 127>{"pad"}, self.pad...);
    visit(Field<298, 8, -128, 127>{"zero"}, self.zero...);
    visit(Field<306, 22, -2097152, 2097151>{"scalar"}, self.scalar...);
    visit(Field<328, 3, 0, 7>{"lead_y"}, self.lead_y...);
    visit(Field<331, 3, 0, 7>{"lead_x"}, self.lead_x...);
    visit(Field<334, 3, 0, 7>{"skip_y"}, self.skip_y...);
    visit(Field<337, 3, 0, 7>{"skip_x"}, self.skip_x...);
    visit(Field<340, 10, 0, 1023, Present::kWithoutFlag>{"fraction_y"}, self.fraction_y...);
    visit(Field<350, 10, 0, 1023, Present::kWithoutFlag>{"fraction_y_step"}, self.fraction_y_step...);
    visit(Field<360, 10, 0, 1023, Present::kWithoutFlag>{"fraction_x"}, self.fraction_x...);
    visit(Field<370, 10, 0, 1023, Present::kWithoutFlag>{"fraction_x_step"}, self.fraction_x_step...);
    visit(Field<380, 2, 0, 2>{"init"}, self.init...);
    visit(Field<382, 1, 0, 1>{"finish"}, self.finish...);
    visit(Field<383, 2, 0, 2>{"scale"}, self.scale...);
    visit(Field<385, 1, 0, 1>{"rounding"}, self.rounding...);
    visit(Field<386, 8, -128, 127>{"output_zero"}, self.output_zero...);
    visit(Field<394, 8, -128, 127>{"output_min"}, self.output_min...);
    visit(Field<402, 8, -128, 127>{"output_max"}, self.output_max...);
    visit(Field<410, 1, 0, 1>{"output_unsigned"}, self.output_unsigned...);
    visit(Field<411, 1, 0, 1>{"lookup"}, self.lookup...);
    visit(Field<412, 24, 0, 16777215>{"destination"}, self.destination...);
    visit(Field<436, 24, -8388608, 8388607>{"output_y_stride"}, self.output_y_stride...);
    visit(Field<460, 24, -8388608, 8388607>{"output_x_stride"}, self.output_x_stride...);
    visit(Field<484, 7, 1, 127>{"lanes"}, self.lanes...);
    visit(Field<491, 7, 1, 127>{"tail_lanes"}, self.tail_lanes...);
    visit(Field<498, 1, 0, 1>{"tail_on_x"}, self.tail_on_x...);
    visit(Field<499, 1, 0, 1>{"own_tile"}, self.own_tile...);
    visit(Field<500, 1, 0, 1>{"uses_registers"}, self.uses_registers...);
    visit(Field<340, 2, 0, 2, Present::kWithFlag>{"register_map"}, self.register_map...);
    visit(Field<342, 2, 0, 3, Present::kWithFlag>{"addend"}, self.addend...);
    visit(Field<344, 6, 0, 63, Present::kWithFlag>{"addend_register"}, self.addend_register...);
    visit(Field<350, 1, 0, 1, Present::kWithFlag>{"register_multiplies"}, self.register_multiplies...);
    visit(Field<351, 6, 0, 63, Present::kWithFlag>{"multiplier_register"}, self.multiplier_register...);
    visit(Field<357, 1, 0, 1, Present::kWithFlag>{"register_shifts"}, self.register_shifts...);
    visit(Field<358, 6, 0, 63, Present::kWithFlag>{"shift_register"}, self.shift_register...);
    visit(Field<364, 6, 0, 63, Present::kWithFlag>{"origin_register"}, self.origin_register...);
    visit(Field<370, 3, 0, 3, Present::kWithFlag>{"total"}, self.total...);
    visit(Field<373, 6, 0, 63, Present::kWithFlag>{"total_register"}, self.total_register...);
    visit(Field<379, 1, 0, 1, Present::kWithFlag>{"continues_total"}, self.continues_total...);
  }
};

}  // namespace systolix::isa
