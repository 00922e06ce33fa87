// Moves one pass's rows from the weight ring to the shadow registers, one slot a cycle:
//
//     slot  0 .. ROWS-1  |  BIAS_ROWS  |  SCALE_ROWS
//           the tile     |  biases     |  multipliers and shifts
//
// A step meets the array's rows, the accumulators and the output stage in that same order and at
// that same pace. So the load can follow just behind the first step of the pass before, refilling
// each shadow register as that step empties it. To keep this timing, a slot that the pass does not
// use still takes its cycle, unless no later slot is used either.
//
// The lookup table loads in TABLE_ROWS slots of its own.
//
// An own tile comes from the scratchpad instead, a row with each step of a pass. No tile from the
// ring is under way then: that pass is prepared only once the loader is free.
module sx_weight_loader
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int ROWS = 16,
    parameter int COLUMNS = 16
) (
    input  logic                         clk_i,
    input  logic                         rst_i,
    // Slot 0 is the cycle after prepare_i.
    input  logic                         prepare_i,
    input  row_kinds_t                   rows_i,
    input  logic signed  [          7:0] zero_i,
    input  logic                         depthwise_i,
    output logic                         ready_o,
    // The ring.
    output logic                         read_o,
    output logic                         last_row_o,
    input  logic         [8*COLUMNS-1:0] row_i,
    output row_strobes_t                 strobes_o,             // for row_i
    // A row of an own tile.
    input  logic                         own_i,
    input  tile_step_t                   own_step_i,
    input  logic         [8*COLUMNS-1:0] own_row_i,
    // The array, one cycle after either row.
    output logic         [     ROWS-1:0] weight_row_o,          // one-hot
    output logic                         depthwise_o,           // the mode of those weights
    output weight_t                      weights_o   [COLUMNS]
);
  // The first slot after each kind of row.
  localparam int WEIGHTS_END = ROWS;
  localparam int BIAS_END = WEIGHTS_END + BIAS_ROWS;
  localparam int SCALE_END = BIAS_END + SCALE_ROWS;

  typedef logic [$clog2(max(SCALE_END, TABLE_ROWS))-1:0] slot_t;

  // last_row_o is a register, so it is decided in the slot before the last.
  slot_t next_to_last_d;

  always_comb begin
    next_to_last_d = slot_t'(WEIGHTS_END - 2);
    if (rows_i.bias) next_to_last_d = slot_t'(BIAS_END - 2);
    if (rows_i.scale) next_to_last_d = slot_t'(SCALE_END - 2);
    if (rows_i.entries) next_to_last_d = slot_t'(TABLE_ROWS - 2);
  end

  slot_t slot_q, next_to_last_q;
  logic has_bias_q, has_scale_q, depthwise_q;
  logic signed [7:0] zero_q;

  always_ff @(posedge clk_i) begin
    slot_q <= prepare_i ? '0 : slot_q + 1'b1;
    if (prepare_i) begin
      has_bias_q <= rows_i.bias;
      has_scale_q <= rows_i.scale;
      zero_q <= zero_i;
      depthwise_q <= depthwise_i;
      next_to_last_q <= next_to_last_d;
    end
  end

  row_kinds_t in_slot_d, in_slot_q;  // what this slot reads, if anything
  logic busy_d, busy_q, last_row_d, last_row_q;

  assign read_o = in_slot_q != '0;
  assign last_row_o = last_row_q;
  assign ready_o = !busy_q || last_row_q;

  assign busy_d = prepare_i ? rows_i != '0 : !ready_o;
  assign last_row_d = !ready_o && slot_q == next_to_last_q;

  always_comb begin
    in_slot_d = in_slot_q;
    if (prepare_i) begin
      in_slot_d = '{weights: rows_i.weights, entries: rows_i.entries, default: 1'b0};
    end else if (ready_o) begin
      in_slot_d = '0;
    end else if (slot_q == slot_t'(WEIGHTS_END - 1)) begin
      in_slot_d.weights = 1'b0;
      in_slot_d.bias = has_bias_q;
    end else if (slot_q == slot_t'(BIAS_END - 1)) begin
      in_slot_d.bias  = 1'b0;
      in_slot_d.scale = has_scale_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      in_slot_q <= '0;
      busy_q <= 1'b0;
      last_row_q <= 1'b0;
    end else begin
      in_slot_q <= in_slot_d;
      busy_q <= busy_d;
      last_row_q <= last_row_d;
    end
  end

  // What describes a row waits for the ring's answer.
  row_kinds_t arrived;
  row_index_t index;
  logic signed [7:0] zero;
  logic depthwise;

  sx_delay #(
      .BITS  ($bits({arrived, index, zero, depthwise})),
      .CYCLES(RING_LATENCY)
  ) u_ring_latency (
      .clk_i,
      .data_i({in_slot_q, row_index_t'(slot_q), zero_q, depthwise_q}),
      .data_o({arrived, index, zero, depthwise})
  );

  assign strobes_o = '{
          bias: arrived.bias,
          scale: arrived.scale,
          entries: arrived.entries,
          index: index
      };

  logic loads;
  tile_step_t step;
  logic [8*COLUMNS-1:0] bytes;

  assign loads = own_i || arrived.weights;
  assign step  = own_i ? own_step_i : tile_step_t'{row: index, zero: zero};
  assign bytes = own_i ? own_row_i : row_i;

  always_ff @(posedge clk_i) begin
    weight_row_o <= loads ? ROWS'(1) << step.row : '0;
    depthwise_o  <= depthwise && !own_i;
  end

  for (genvar c = 0; c < COLUMNS; c++) begin : g_column
    always_ff @(posedge clk_i) begin
      if (loads) weights_o[c] <= weight_t'(signed'(bytes[8*c+:8])) - weight_t'(step.zero);
    end
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (prepare_i) loads_do_not_overlap : assert (ready_o);
      // A program breaks this if its set_table asks for biases too.
      slot_reads_one_kind_of_row : assert ($onehot0(in_slot_q));
      // And this, if it takes a tile from the ring before it has used its own.
      tiles_take_turns : assert (!(own_i && arrived.weights));
      if (last_row_o) last_slot_reads_a_row : assert (read_o);
    end
  end
  // synthesis translate_on
`endif
endmodule
