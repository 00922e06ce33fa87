// Types that pass between the accelerator's blocks. They are as wide as the instruction set
// allows; synthesis drops the bits that a smaller target does not use.
package sx_pkg;
  import sx_isa_pkg::*;

  localparam int REGIONS = 4;
  localparam int STREAMS = 3;
  localparam int PAGE_BITS = $clog2(REGION_ALIGNMENT);
  localparam int DSP_BITS = 17;  // the widest unsigned operand that every DSP block takes

  typedef logic [23:0] address_t;  // a byte of the scratchpad
  typedef logic [5:0] lane_t;  // a byte of one scratchpad access
  typedef logic signed [8:0] weight_t;  // a weight less its zero point

  function automatic int max(int a, int b);
    return a > b ? a : b;
  endfunction

  function automatic logic uses_array(compute_op_e op);
    return op inside {COMPUTE_OP_CONVOLVE, COMPUTE_OP_DEPTHWISE};
  endfunction

  // Who asks for a burst. The first three are the instruction streams, in register order.
  typedef enum logic [2:0] {
    CLIENT_WEIGHT_QUEUE,
    CLIENT_TRANSFER_QUEUE,
    CLIENT_COMPUTE_QUEUE,
    CLIENT_WEIGHTS,
    CLIENT_LOAD,
    CLIENT_STORE
  } client_e;

  typedef struct packed {
    client_e client;
    region_e region;
    logic [31:0] offset;  // of the first byte, in the region
    logic [PAGE_BITS-1:0] last;  // low bits of the last byte's offset
    address_t address;  // of the first byte, for loads and stores
    logic retires;  // the last burst of its transfer
  } burst_t;

  // What is remembered of a burst while it is on the bus.
  typedef struct packed {
    client_e client;
    address_t address;  // of lane 0 of the first beat
    logic [5:0] last_beat;
    lane_t first_lane;  // of the first beat
    lane_t last_lane;  // of the last beat
    logic retires;
  } burst_tag_t;

  // Lanes first_lane to last_lane of the vector at any byte address.
  typedef struct packed {
    logic valid;
    address_t address;
    lane_t first_lane;
    lane_t last_lane;
  } access_t;

  // What a tile takes from the weight stream.
  typedef struct packed {
    logic weights;
    logic bias;
    logic scale;
    logic entries;  // of the lookup table
  } tile_rows_t;

  // Strobes that say where a row of the weight stream goes.
  typedef struct packed {
    logic bias;
    logic scale;
    logic entries;
    logic [5:0] index;
  } row_kind_t;

  // One pass over an instruction's pixels: one group and one tap.
  typedef struct packed {
    address_t row_address;  // source of the tap's first row
    address_t column;
    logic [11:0] row;
    logic second_y;  // the far tap of an interpolation
    logic second_x;
    address_t destination;
    logic first_tap;
    logic last_tap;
    logic last_group;
  } tile_t;

  // The window test of one step.
  typedef struct packed {
    logic rows_inside;
    logic signed [20:0] first_lane;
    logic signed [20:0] end_lane;
    logic is_unsigned;
    logic [7:0] pad;
  } window_t;

  // The control of one step, in three parts that travel with its data as far as they are needed.
  typedef struct packed {
    logic swap;  // the first step of a tile
    logic depthwise;
    logic [5:0] line_length;
  } array_step_t;

  typedef struct packed {
    compute_op_e op;
    init_e init;
    logic finish;
    logic signed [7:0] zero;
    logic signed [21:0] scalar;
  } sum_step_t;

  typedef struct packed {
    logic unit_scale;
    rounding_e rounding;
    logic signed [7:0] zero;
    logic signed [7:0] lowest;
    logic signed [7:0] highest;
    logic is_unsigned;
    logic lookup;
    address_t destination;
    lane_t last_lane;
  } output_step_t;

  // The bits of a step that start work, and so the only ones that are reset.
  typedef struct packed {
    logic starts_tile;
    logic result;
    logic retires;  // the last step of its instruction
  } step_flags_t;

  // One-cycle pulses for the counters.
  typedef struct packed {
    logic store_beat;
    logic load_beat;
    logic activation_stall;
    logic weight_stall;
    logic vector_step;
    logic array_step;
  } events_t;
endpackage
