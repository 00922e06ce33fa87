// Moves one tile's rows from the weight ring to the shadow registers, one slot a cycle:
//
//     slot  0 .. ROWS-1  |  BIAS_ROWS  |  SCALE_ROWS
//           weights      |  biases     |  multipliers and shifts
//
// That is the order in which a step meets them, so each shadow is rewritten just behind the swap
// that empties it. For the same reason a slot that the tile does not use still takes its cycle.
module sx_weight_loader
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int ROWS = 16,
    parameter int COLUMNS = 16
) (
    input  logic                       clk_i,
    input  logic                       rst_i,
    input  logic                       prepare_i,
    input  tile_rows_t                 rows_i,
    input  logic signed [         7:0] zero_i,
    input  logic                       depthwise_i,
    output logic                       ready_o,
    output logic                       read_o,
    output logic                       last_row_o,
    input  logic        [8*COLUMNS-1:0] row_i,
    output row_kind_t                  kind_o,               // of row_i
    output logic        [    ROWS-1:0] weight_row_o,         // one-hot, a cycle after row_i
    output logic                       depthwise_o,          // the mode of those weights
    output weight_t                    weights_o   [COLUMNS]
);
  localparam int SLOT_BITS = 7;
  typedef logic [SLOT_BITS-1:0] slot_t;

  tile_rows_t in_slot_q;  // what this slot reads, if anything
  slot_t slot_q, next_to_last_q;
  logic busy_q, has_bias_q, has_scale_q, depthwise_q, ends_weights, ends_bias;
  logic signed [7:0] zero_q;

  assign ends_weights = slot_q == slot_t'(ROWS - 1);
  assign ends_bias = slot_q == slot_t'(ROWS + BIAS_ROWS - 1);
  assign read_o = in_slot_q != '0;
  assign ready_o = !busy_q || last_row_o;

  always_ff @(posedge clk_i) begin
    slot_q <= prepare_i ? '0 : slot_q + 1'b1;
    if (prepare_i) begin
      {has_bias_q, has_scale_q} <= {rows_i.bias, rows_i.scale};
      zero_q <= zero_i;
      depthwise_q <= depthwise_i;
      if (rows_i.entries) next_to_last_q <= slot_t'(TABLE_ROWS - 2);
      else if (rows_i.scale) next_to_last_q <= slot_t'(ROWS + BIAS_ROWS + SCALE_ROWS - 2);
      else if (rows_i.bias) next_to_last_q <= slot_t'(ROWS + BIAS_ROWS - 2);
      else next_to_last_q <= slot_t'(ROWS - 2);
    end
    busy_q <= !rst_i && (prepare_i ? rows_i != '0 : !ready_o);
    last_row_o <= !rst_i && !ready_o && slot_q == next_to_last_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || (ready_o && !prepare_i)) begin
      in_slot_q <= '0;
    end else if (prepare_i) begin
      in_slot_q <= '{weights: rows_i.weights, entries: rows_i.entries, default: 1'b0};
    end else if (ends_weights) begin
      {in_slot_q.weights, in_slot_q.bias} <= {1'b0, has_bias_q};
    end else if (ends_bias) begin
      {in_slot_q.bias, in_slot_q.scale} <= {1'b0, has_scale_q};
    end
  end

  // The ring answers two cycles after a read.
  tile_rows_t arrived;
  logic [5:0] index;
  logic signed [7:0] zero;
  logic depthwise;

  sx_delay #(
      .BITS  ($bits(tile_rows_t) + 6 + 8 + 1),
      .CYCLES(2)
  ) u_ring_latency (
      .clk_i,
      .data_i({in_slot_q, slot_q[5:0], zero_q, depthwise_q}),
      .data_o({arrived, index, zero, depthwise})
  );

  assign kind_o = '{arrived.bias, arrived.scale, arrived.entries, index};

  always_ff @(posedge clk_i) begin
    weight_row_o <= ROWS'(arrived.weights) << index;
    depthwise_o  <= depthwise;
  end

  for (genvar c = 0; c < COLUMNS; c++) begin : g_column
    always_ff @(posedge clk_i) begin
      if (arrived.weights) weights_o[c] <= weight_t'(signed'(row_i[8*c+:8])) - weight_t'(zero);
    end
  end
endmodule
