// The instruction set and the control registers.
// Generated from core/isa/isa.yaml by the build target regenerate-isa. Do not edit.
package sx_isa_pkg;
  // Some constants are there for the software.
  // verilator lint_off UNUSEDPARAM

  localparam int ISA_VERSION = 2;
  localparam int QUEUE_DEPTH = 16;  // Instructions that each stream fetches ahead.
  localparam int READS_IN_FLIGHT = 16;  // Read bursts outstanding on the bus.
  localparam int PREFETCH_READS = 4;  // Weights far ahead of their use wait until fewer reads than this are outstanding.
  localparam int WRITES_IN_FLIGHT = 8;  // Write bursts outstanding on the bus.
  localparam int REGION_ALIGNMENT = 4096;  // Every region's base address is a multiple of this.
  localparam int LINE_DEPTH = 64;  // Entries of a line buffer; a depthwise line is at most this less `line_taps` long.
  localparam int BIAS_ROWS = 4;  // Weight-stream rows that hold a group's int32 biases, low byte first.
  localparam int SCALE_ROWS = 5;  // Rows that hold a group's int32 multipliers, low byte first, and then its shifts.
  localparam int TABLE_ROWS = 64;  // Rows that hold a lookup table, four entries in the first bytes of each.
  localparam int FRACTION_BITS = 10;  // Fraction bits of an interpolated coordinate.
  localparam int SCRATCHPAD_LATENCY = 4;  // Cycles from a scratchpad read's request to its data.
  localparam int STORE_LATENCY = 8;  // Cycles from the grant of a write burst to its first beat.
  localparam int PREPARE_DELAY = 3;  // Cycles from the start of a pass until the next one's weights may load.
  localparam int PREPARE_LEAD = 2;  // Cycles from the start of a pass's weight load until the pass may start.
  localparam int PIPELINE_LATENCY = 21;  // Cycles from a step's issue to its write, besides one for each array row.
  localparam int LANE_REGISTERS = 64;  // 32-bit registers that each wide lane has.
  localparam int REGISTER_LATENCY = 19;  // Cycles from the step that ends a total until a pass may use the registers.
  localparam int GATHER_ENTRIES = 256;  // Accumulators that `gather` chooses among.
  localparam int DISTANCE_SHIFT = 6;  // Bits by which `distance` shifts its operand.

  typedef enum logic [1:0] {
    REGION_CONSTANTS = 2'd0,  // The program's instructions, weights and constant tensors.
    REGION_SCRATCH = 2'd1,  // Tensors between layers that do not stay on chip.
    REGION_INPUTS = 2'd2,  // The model's inputs.
    REGION_OUTPUTS = 2'd3  // The model's outputs.
  } region_e;

  typedef enum logic [2:0] {
    TRANSFER_OP_WAIT = 3'd0,  // Only takes its tokens.
    TRANSFER_OP_LOAD = 3'd1,  // Copies external memory to the scratchpad.
    TRANSFER_OP_STORE = 3'd2  // Copies the scratchpad to external memory.
  } transfer_op_e;

  typedef enum logic [3:0] {
    COMPUTE_OP_WAIT = 4'd0,  // Only takes its tokens.
    COMPUTE_OP_SET_TABLE = 4'd1,  // Loads the lookup table from the weight stream.
    COMPUTE_OP_CONVOLVE = 4'd2,  // `acc[c] += sum over r of x[r] * (w[r][c] - zero)`
    COMPUTE_OP_DEPTHWISE = 4'd3,  // `acc[c] += sum over g, j of x(y - g, x + j)[c] * (w[g * line_taps + j][c] - zero)`
    COMPUTE_OP_ADD = 4'd4,  // `acc[c] += (x[c] - zero) * scalar`
    COMPUTE_OP_INTERPOLATE = 4'd5,  // `acc[c] += (x[c] - zero) * wy * wx`, with bilinear weights from the fractions.
    COMPUTE_OP_MULTIPLY = 4'd6,  // `acc[c] = s22(acc[c]) * (x[c] - zero)`
    COMPUTE_OP_SQUARE = 4'd7,  // `acc[c] = s16(acc[c]) * s22(acc[c])`
    COMPUTE_OP_MAXIMUM = 4'd8,  // `acc[c] = max(acc[c], x[c] - zero)`, comparing the low 9 bits as signed.
    COMPUTE_OP_MINIMUM = 4'd9,  // `acc[c] = min(acc[c], x[c] - zero)`, comparing the low 9 bits as signed.
    COMPUTE_OP_DISTANCE = 4'd10,  // `acc[c] = s16(d) * s22(d)`, where `d = acc[c] - ((x[c] - zero) << distance_shift)`
    COMPUTE_OP_TRANSPOSE = 4'd11,  // `acc[c] +=` byte `x` of what the line's pixel `c` reads.
    COMPUTE_OP_BROADCAST = 4'd12,  // `acc[c] +=` the little-endian int32 in `x[0]` to `x[3]`.
    COMPUTE_OP_GATHER = 4'd13  // `acc[c] =` accumulator number `(origin - x[c]) mod gather_entries` of lane `c`.
  } compute_op_e;

  typedef enum logic [1:0] {
    INIT_KEEP = 2'd0,  // Continues from what an earlier instruction left in the accumulators.
    INIT_ZERO = 2'd1,  // Starts from zero; `maximum` and `minimum` start from their first operand.
    INIT_BIAS = 2'd2  // Starts from biases in the weight stream; `maximum` and `minimum` ignore them.
  } init_e;

  typedef enum logic [1:0] {
    SCALE_UNIT = 2'd0,  // Multiplier 1 and shift 0.
    SCALE_SHARED = 2'd1,  // The first group's multipliers and shifts, from the weight stream, serve every group.
    SCALE_PER_GROUP = 2'd2  // Each group has its own in the weight stream.
  } scale_e;

  typedef enum logic [0:0] {
    ROUNDING_TWICE = 1'd0,  // TFLite's double rounding: ties up at bit 31, then away from zero at a larger shift.
    ROUNDING_ONCE = 1'd1  // One rounding, with ties away from zero.
  } rounding_e;

  typedef enum logic [1:0] {
    REGISTER_MAP_LANES = 2'd0,  // Line `y` uses register `r + y`, each lane its own.
    REGISTER_MAP_SPREAD = 2'd1,  // Line `y` uses register `r + y / C` of lane `y % C`, for all lanes.
    REGISTER_MAP_PASS = 2'd2  // Every line uses register `r`, each lane its own.
  } register_map_e;

  typedef enum logic [1:0] {
    ADDEND_NONE = 2'd0,  // Nothing.
    ADDEND_VALUE = 2'd1,  // The register.
    ADDEND_LENGTH = 2'd2,  // The number of bits up to and with its highest 1, from 0 to 32.
    ADDEND_BYTES = 2'd3  // For lane `c`, its byte `c` as an int8; zero from lane 4 on.
  } addend_e;

  typedef enum logic [2:0] {
    TOTAL_NONE = 3'd0,  // Results go to the scratchpad.
    TOTAL_SUM = 3'd1,  // Their sum goes to a register. It saturates to 32 bits.
    TOTAL_MAXIMUM = 3'd2,  // The greatest goes to a register.
    TOTAL_SUM_OF_BYTES = 3'd3  // Like `sum`, but of the results after their zero point and clamp.
  } total_e;

  typedef enum logic [2:0] {
    FAULT_NONE = 3'd0,  // The run ended normally.
    FAULT_BUS = 3'd1,  // The bus answered with an error.
    FAULT_ADDRESS = 3'd2,  // An address lay outside its region.
    FAULT_INSTRUCTION = 3'd3,  // An instruction had an unknown operation, a reserved bit set or a count of zero.
    FAULT_ABORTED = 3'd4  // The host stopped the run.
  } fault_e;

  // Appends a run of the constants region to the weight stream.
  localparam int WEIGHT_FETCH_BYTES = 8;
  typedef struct packed {
    logic [31:0] length;  // Bytes, a multiple of the weight word.
    logic [31:0] offset;  // First byte, a multiple of the weight word.
  } weight_fetch_t;

  // Moves planes of rows between strided external memory and a dense run of the scratchpad.
  localparam int TRANSFER_BYTES = 32;
  typedef struct packed {
    logic [60:0] reserved;
    logic [15:0] planes;  // Planes.
    logic [15:0] rows;  // Rows in a plane.
    logic [23:0] length;  // Bytes in a row.
    logic [23:0] address;  // First byte in the scratchpad.
    logic signed [31:0] plane_stride;  // External bytes from one plane to the next.
    logic signed [31:0] row_stride;  // External bytes from one row to the next.
    logic [31:0] offset;  // First byte in the region.
    logic [11:0] compute_tokens;  // Starts once this many further compute instructions have finished.
    logic after_stores;  // Starts once every earlier store has finished.
    logic after_loads;  // Starts once every earlier load has finished.
    region_e region;  // The external region.
    transfer_op_e op;  // What to do.
  } transfer_t;

  // Runs one loop nest over the scratchpad, through the array or the vector lanes.
  localparam int COMPUTE_BYTES = 64;
  typedef struct packed {
    logic [10:0] reserved;
    logic uses_registers;  // The fields of `register_use` take the place of the fractions.
    logic own_tile;  // `add` also loads its operands as a tile, and `convolve` uses that tile.
    logic tail_on_x;  // `tail_lanes` applies to the last inner pixel, and not to the last group.
    logic [6:0] tail_lanes;  // Bytes that a result of the last group writes.
    logic [6:0] lanes;  // Bytes that a result writes, and destination bytes between groups.
    logic signed [23:0] output_x_stride;  // Destination bytes between inner pixels.
    logic signed [23:0] output_y_stride;  // Destination bytes between outer pixels.
    logic [23:0] destination;  // Scratchpad address of the first result.
    logic lookup;  // Then replaces the byte by its entry in the table.
    logic output_unsigned;  // Adds 128 after the clamp.
    logic signed [7:0] output_max;  // Upper end of the clamp.
    logic signed [7:0] output_min;  // Lower end of the clamp.
    logic signed [7:0] output_zero;  // Added after rounding.
    rounding_e rounding;  // How the output stage rounds.
    scale_e scale;  // Where the output stage's multipliers and shifts come from.
    logic finish;  // A group's last tap goes to the output stage and not to the accumulators.
    init_e init;  // Where a group's first tap finds its accumulators.
    logic [9:0] fraction_x_step;  // Added for each inner pixel; a carry adds `tap_x_stride` to the source.
    logic [9:0] fraction_x;  // Fraction of the first column's coordinate.
    logic [9:0] fraction_y_step;  // Added for each outer pixel; a carry adds `tap_y_stride` to the source.
    logic [9:0] fraction_y;  // Fraction of the first row's coordinate.
    logic [2:0] skip_x;  // Depthwise pixels without a result after each one with.
    logic [2:0] skip_y;  // Depthwise lines without results after each one with.
    logic [2:0] lead_x;  // Depthwise pixels at the end of a line that give no result.
    logic [2:0] lead_y;  // Depthwise lines read before the first one that gives results.
    logic signed [21:0] scalar;  // The factor of `add`.
    logic signed [7:0] zero;  // Zero point of the weights (array) or of the source (vector).
    logic signed [7:0] pad;  // The value outside the window.
    logic [19:0] end_column;  // First byte column after it.
    logic [19:0] first_column;  // First byte column inside the window.
    logic [11:0] end_row;  // First row after it.
    logic [11:0] first_row;  // First row inside the window.
    logic [5:0] tap_rows;  // Window rows between outer taps.
    logic [5:0] y_rows;  // Window rows between outer pixels.
    logic window;  // Bytes outside the rows and columns below read as `pad`.
    logic source_unsigned;  // Source bytes are uint8; reading subtracts 128.
    logic signed [23:0] x_stride;  // Source bytes between inner pixels.
    logic signed [23:0] y_stride;  // Source bytes between outer pixels.
    logic signed [23:0] tap_x_stride;  // Source bytes between inner taps.
    logic signed [23:0] tap_y_stride;  // Source bytes between outer taps.
    logic [11:0] group_stride;  // Source bytes between groups.
    logic signed [23:0] source;  // Scratchpad address of the first read.
    logic [11:0] count_x;  // Inner loop over pixels.
    logic [11:0] count_y;  // Outer loop over pixels.
    logic [11:0] taps_x;  // Inner loop over the taps that are summed.
    logic [7:0] taps_y;  // Outer loop over the taps that are summed.
    logic [11:0] groups;  // Outermost loop, over groups of output lanes.
    logic [3:0] overlap;  // Starts once at most this many earlier compute instructions are unfinished.
    logic [7:0] store_tokens;  // Starts once this many further stores have finished.
    logic [7:0] load_tokens;  // Starts once this many further loads have finished.
    compute_op_e op;  // What each step does to its accumulators.
  } compute_t;

  // What a compute instruction holds from this bit on, if `uses_registers` is set.
  localparam int REGISTER_USE_BIT = 340;
  typedef struct packed {
    logic continues_total;  // The total includes what that register held.
    logic [5:0] total_register;  // The register that takes the total.
    total_e total;  // What becomes of the results of a line.
    logic [5:0] origin_register;  // The register that holds the `origin` of `gather`.
    logic [5:0] shift_register;  // That register.
    logic register_shifts;  // The low 6 bits of a register add to the output stage's shift.
    logic [5:0] multiplier_register;  // That register.
    logic register_multiplies;  // The output stage's multiplier comes from a register.
    logic [5:0] addend_register;  // Its register.
    addend_e addend;  // What each step adds to its accumulator first.
    register_map_e register_map;  // Which register a line means by the number `r`.
  } register_use_t;

  localparam logic [7:0] REG_ISA_VERSION = 8'h00;  // The instruction set's version.
  localparam logic [7:0] REG_TARGET_ID = 8'h04;  // The identity of the hardware's parameters.
  localparam logic [7:0] REG_CONTROL = 8'h08;  // Commands.
  localparam int CONTROL_START_BIT = 0;  // Starts a run, unless one is under way.
  localparam int CONTROL_ABORT_BIT = 1;  // Stops the run once the bursts in flight have ended.
  localparam int CONTROL_ACKNOWLEDGE_BIT = 2;  // Clears `done` and the interrupt.
  localparam logic [7:0] REG_STATUS = 8'h0c;  // The state of the run.
  localparam int STATUS_BUSY_BIT = 0;  // A run is under way.
  localparam int STATUS_DONE_BIT = 1;  // A run has ended; the interrupt line follows this bit.
  localparam logic [7:0] REG_FAULT = 8'h10;  // Why the last run stopped, as a `fault` value.
  localparam logic [7:0] REG_NARROW_TARGET_ID = 8'h14;  // The identity of the same hardware without wide lanes, whose programs it runs too.
  localparam logic [7:0] REG_REGION_BASE = 8'h20;  // Bus address of each region.
  localparam int REG_REGION_BASE_COUNT = 4;
  localparam logic [7:0] REG_REGION_SIZE = 8'h30;  // Bytes in each region, a multiple of the bus width.
  localparam int REG_REGION_SIZE_COUNT = 4;
  localparam logic [7:0] REG_STREAM_START = 8'h40;  // Offset in the constants of the weight, transfer and compute streams, a multiple of 64.
  localparam int REG_STREAM_START_COUNT = 3;
  localparam logic [7:0] REG_STREAM_END = 8'h50;  // Offset just after each stream.
  localparam int REG_STREAM_END_COUNT = 3;
  localparam logic [7:0] REG_CYCLES = 8'h60;  // Cycles of the last run, low word first.
  localparam int REG_CYCLES_COUNT = 2;
  localparam logic [7:0] REG_ARRAY_CYCLES = 8'h68;  // Cycles that issued a step to the array.
  localparam logic [7:0] REG_VECTOR_CYCLES = 8'h6c;  // Cycles that issued any other step.
  localparam logic [7:0] REG_WEIGHT_STALLS = 8'h70;  // Cycles in which a pass waited for its weights.
  localparam logic [7:0] REG_ACTIVATION_STALLS = 8'h74;  // Cycles in which it waited for tokens or lane registers.
  localparam logic [7:0] REG_LOAD_BEATS = 8'h78;  // Bus beats read.
  localparam logic [7:0] REG_STORE_BEATS = 8'h7c;  // Bus beats written.

  // verilator lint_on UNUSEDPARAM
endpackage
