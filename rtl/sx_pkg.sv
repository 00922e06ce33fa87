// The constants and types that the accelerator's blocks share. Types are as wide as the instruction
// set allows; synthesis drops the bits that a smaller target does not use.
//
//     tile   one ROWS x COLUMNS block of weights, as the array holds it
//     group  the output channels that share the array's columns at one time
//     tap    one of the terms that a compute instruction sums, such as one position of a kernel
//     pass   a walk over an instruction's pixels for one group and one tap, with one tile or none
//     step   one pixel of a pass, which takes one cycle
//     line   one turn of a pass's outer loop over pixels
//     lane   one byte of a vector, and the hardware that works on it
//     token  the news that an instruction has finished, which another engine may wait for
package sx_pkg;
  import sx_isa_pkg::*;

  localparam int REGIONS = REG_REGION_BASE_COUNT;
  localparam int PAGE_BITS = $clog2(REGION_ALIGNMENT);
  localparam int DSP_BITS = 17;  // the widest unsigned operand that every DSP block takes

  // The instruction streams, in the order of their registers.
  localparam int WEIGHT_STREAM = 0;
  localparam int TRANSFER_STREAM = 1;
  localparam int COMPUTE_STREAM = 2;
  localparam int STREAMS = REG_STREAM_START_COUNT;

  // The arbiter's requesters: first each stream's instruction queue, and then these two engines.
  localparam int WEIGHT_REQUESTER = STREAMS;
  localparam int TRANSFER_REQUESTER = STREAMS + 1;
  localparam int REQUESTERS = STREAMS + 2;

  // Latencies, in cycles. Each is a fact about one block, from which its neighbours derive their
  // delays. sx_compute_engine adds them up, and checks the sum against the timing model's.
  localparam int RAM_LATENCY = 1;  // from a read to its data
  localparam int FIFO_LATENCY = 1;  // from a push to the head
  localparam int ISSUE_LATENCY = 1;  // from a burst's grant to its tag, if the bus is not stalled
  localparam int RING_LATENCY = RAM_LATENCY + 1;  // from a read of the weight ring to its row
  localparam int STREAMER_READ_LATENCY = 2;  // from a pass's start to its first read
  localparam int STREAMER_CONTROL_LATENCY = 4;  // and to its first step's control
  localparam int PADDER_LATENCY = 1;
  localparam int CELL_LATENCY = 2;  // from an operand to its product
  localparam int ACCUMULATOR_OPERANDS_DUE = 2;  // from a step's control to its vector operands,
  localparam int ACCUMULATOR_ADDENDS_DUE = 3;  // to its addends and transposed operands,
  localparam int ACCUMULATOR_SUMS_DUE = 5;  // to the array's sums,
  localparam int ACCUMULATOR_LATENCY = 6;  // and to its result
  localparam int REQUANTIZER_LATENCY = 7;
  localparam int SCALED_LATENCY = REQUANTIZER_LATENCY + 1;  // from a finished sum to its scaling,
  localparam int OUTPUT_LATENCY = SCALED_LATENCY + 3;  // and to its write
  localparam int REGISTER_LEAD = 3;  // the lane registers get control before the accumulators
  localparam int TOTAL_LATENCY = 2;  // from a line's last scaled sum to the write of its total
  localparam int CONTROL_LEAD = 1;  // the array and the output stage get control before data

  // The fewest cycles from the start of one pass to the start of the next.
  localparam int PASS_SPACING = PREPARE_DELAY + PREPARE_LEAD;

  typedef logic [23:0] address_t;  // a byte of the scratchpad
  typedef logic [5:0] lane_t;  // a byte of one scratchpad access
  typedef logic [5:0] beat_t;  // a beat of one burst
  typedef logic [11:0] count_t;  // a loop counter, or a number of tokens
  typedef logic signed [8:0] weight_t;  // a weight less its zero point
  typedef logic signed [21:0] scalar_t;  // the factor of a vector step
  typedef logic signed [20:0] window_lane_t;  // an edge of the window, counted from a step's lane 0
  typedef logic [$clog2(LINE_DEPTH)-1:0] line_index_t;  // an entry of a line buffer
  typedef logic [$clog2(TABLE_ROWS)-1:0] row_index_t;  // a row of a tile or of the lookup table

  typedef logic [$clog2(LANE_REGISTERS)-1:0] register_index_t;
  typedef logic [5:0] shift_t;  // of the requantizer
  typedef logic signed [32:0] scaled_t;  // a scaled sum; if it overflows 32 bits, only its sign holds

  function automatic int max(int a, int b);
    return a > b ? a : b;
  endfunction

  function automatic int min(int a, int b);
    return a < b ? a : b;
  endfunction

  function automatic logic uses_array(compute_op_e op);
    return op inside {COMPUTE_OP_CONVOLVE, COMPUTE_OP_DEPTHWISE};
  endfunction

  // Whose data a burst carries. The first three are the instruction streams, in their order.
  typedef enum logic [2:0] {
    CLIENT_WEIGHT_QUEUE,
    CLIENT_TRANSFER_QUEUE,
    CLIENT_COMPUTE_QUEUE,
    CLIENT_WEIGHTS,
    CLIENT_LOAD,
    CLIENT_STORE
  } client_e;

  // A burst, as it is offered to the arbiter.
  typedef struct packed {
    client_e client;
    region_e region;
    logic retires;  // the last burst of its transfer
    address_t address;  // of the first byte in the scratchpad, for loads and stores
    logic [PAGE_BITS-1:0] last;  // low bits of the last byte's offset
    logic [31:0] offset;  // of the first byte, in the region
  } burst_t;

  // What is remembered of a burst while it is on the bus.
  typedef struct packed {
    client_e client;
    address_t address;  // of lane 0 of the first beat
    beat_t last_beat;
    lane_t first_lane;  // of the first beat
    lane_t last_lane;  // of the last beat
    logic retires;
  } burst_tag_t;

  // A scratchpad read or write: lanes first_lane to last_lane of the vector at any byte address.
  typedef struct packed {
    logic valid;
    address_t address;
    lane_t first_lane;
    lane_t last_lane;
  } access_t;

  // The kinds of row that a pass takes from the weight stream.
  typedef struct packed {
    logic weights;  // a tile
    logic bias;
    logic scale;
    logic entries;  // of the lookup table
  } row_kinds_t;

  // Where a row of the weight stream goes, if not to the array.
  typedef struct packed {
    logic bias;
    logic scale;
    logic entries;
    row_index_t index;  // of the table's row
  } row_strobes_t;

  // Where a pass starts, and its place in its instruction's loops.
  typedef struct packed {
    address_t row_address;  // source address of the first line of pixels
    address_t column;  // bytes from there to the first read
    count_t row;  // of the first line, for the window test
    logic second_y;  // not the first tap in y: an interpolation's lower neighbour
    logic second_x;  // not the first tap in x: its right neighbour
    address_t destination;
    logic first_tap;
    logic last_tap;
    logic last_group;
  } pass_t;

  // Which lanes of a step's read lie inside the image, and what the others read as.
  typedef struct packed {
    logic rows_inside;
    window_lane_t first_lane;
    window_lane_t end_lane;
    logic is_unsigned;
    logic [7:0] pad;
  } window_t;

  // A step's control comes in three parts, for the array, the accumulators and the output stage.
  // Each part is delayed to meet the step's data at its block.
  typedef struct packed {
    logic swap;  // the first step of a pass: the tile in the shadow registers comes into use
    logic own_tile;  // which, unlike one from the ring, may serve several passes
    logic depthwise;
    line_index_t line_length;
  } array_step_t;

  typedef struct packed {
    compute_op_e op;
    init_e init;
    logic finish;
    logic signed [7:0] zero;
    scalar_t scalar;
  } sum_step_t;

  typedef struct packed {
    logic unit_scale;
    rounding_e rounding;
    logic signed [7:0] zero;
    logic signed [7:0] lowest;
    logic signed [7:0] highest;
    logic is_unsigned;
    logic lookup;
    logic register_multiplies;
    logic totals;  // and so writes nothing to the scratchpad
    logic totals_bytes;
    address_t destination;
    lane_t last_lane;
  } output_step_t;

  // What the wide lanes need of a step.
  typedef struct packed {
    register_use_t fields;  // all zero unless the instruction uses registers
    register_index_t offset;  // of the line's registers from those that the fields name
    lane_t lane;  // that holds them, if they are spread
    logic begins_total;
    logic ends_total;
    logic broadcasts;
    lane_t last_lane;
  } register_step_t;

  typedef struct packed {
    row_index_t row;
    logic signed [7:0] zero;
  } tile_step_t;

  typedef struct packed {
    logic uses_registers;  // or their path to the accumulators, as a broadcast does
    logic delays_registers;  // this step starts the wait for a total anew
    logic loads_tile;
    logic transposes;
  } wide_flags_t;

  typedef struct packed {
    wide_flags_t flags;
    register_step_t registers;
    tile_step_t tile;
    lane_t pixel;  // of its line
  } wide_step_t;

  // The bits of a step that make something happen. Only these are reset; the rest is ignored
  // without them.
  typedef struct packed {
    logic starts_pass;
    logic result;  // the step updates an accumulator
    logic retires;  // the last step of its instruction
  } step_flags_t;

  // One-cycle pulses for the counters. Bit 0 belongs to the counter with the lowest address.
  typedef struct packed {
    logic store_beat;
    logic load_beat;
    logic activation_stall;
    logic weight_stall;
    logic vector_step;
    logic array_step;
  } events_t;

  localparam int COUNTERS = $bits(events_t);

  typedef logic [47:0] cycles_t;

  // One-cycle pulses from a write to the control register.
  typedef struct packed {
    logic starts;
    logic aborts;
    logic acknowledges;
  } command_t;

  typedef struct packed {
    logic busy;
    logic done;
    fault_e fault;
  } status_t;
endpackage
