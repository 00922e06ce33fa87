// The accumulators and the vector lanes. Each step with a result updates the next accumulator of
// its tile, either with the array's sums or with its own operands.
//
//     cycle -1  decode the step                 cycle 2  multiply and compare
//     cycle 0   read it; operands_i is due      cycle 3  add; sums_i is due
//     cycle 1   choose the factors              cycle 4  write it back, or hand it on
//
// A result can be read again five cycles after it was read, which is the least gap between tiles.
module sx_accumulators
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16,
    parameter int DEPTH = 512,
    parameter bit WIDE_DSP = 0  // a DSP block has 25x18 bits, and not only 18x18
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    input  logic                        starts_tile_i,
    input  logic                        result_i,
    input  sum_step_t                   step_i,
    input  logic        [8*COLUMNS-1:0] operands_i,
    input  logic signed [         31:0] sums_i       [COLUMNS],
    input  logic                        load_bias_i,
    input  logic        [8*COLUMNS-1:0] row_i,
    output logic                        finished_o,
    output logic signed [         31:0] values_o     [COLUMNS]
);
  typedef logic [$clog2(DEPTH)-1:0] index_t;

  // The lanes lie all over the chip, so their controls come straight from registers. Bit n of each
  // belongs to the step in cycle n.
  logic [3:0] result_q, finish_q, from_array_q;
  logic [2:0] compares_q, replaces_q, keeps_q, minimum_q;
  logic [1:0] squares_q;
  logic takes_bias_q, clears_bias_q, writes_q;
  logic signed [7:0] zero_q;
  logic signed [21:0] scalar_0_q, scalar_1_q;
  index_t index_q, write_index;

  always_ff @(posedge clk_i) begin
    index_q <= starts_tile_i ? '0 : index_q + index_t'(result_q[0]);
    takes_bias_q <= starts_tile_i;
    clears_bias_q <= starts_tile_i && step_i.init != INIT_BIAS;
    result_q <= rst_i ? '0 : {result_q[2:0], result_i};
    finish_q <= {finish_q[2:0], step_i.finish};
    from_array_q <= {from_array_q[2:0], uses_array(step_i.op)};
    compares_q <= {compares_q[1:0], step_i.op inside {COMPUTE_OP_MAXIMUM, COMPUTE_OP_MINIMUM}};
    replaces_q <= {replaces_q[1:0], step_i.op inside {COMPUTE_OP_MULTIPLY, COMPUTE_OP_SQUARE}};
    keeps_q <= {keeps_q[1:0], step_i.init == INIT_KEEP};
    minimum_q <= {minimum_q[1:0], step_i.op == COMPUTE_OP_MINIMUM};
    squares_q <= {squares_q[0], step_i.op == COMPUTE_OP_SQUARE};
    zero_q <= step_i.zero;
    scalar_0_q <= step_i.scalar;
    scalar_1_q <= compares_q[0] ? 22'sd1 : scalar_0_q;
    writes_q <= result_q[3] && !finish_q[3];
    finished_o <= result_q[3] && finish_q[3];
  end

  sx_delay #(
      .BITS  ($bits(index_t)),
      .CYCLES(4)
  ) u_write_index (
      .clk_i,
      .data_i(index_q),
      .data_o(write_index)
  );

  for (genvar c = 0; c < COLUMNS; c++) begin : g_lane
    logic signed [31:0] bias_shadow_q, bias_q, stored, start, start_q, base_q, product;
    logic signed [8:0] operand_q;
    logic signed [15:0] left_q;
    logic signed [21:0] right_q;
    logic multiplies, wins, takes_product_q;

    sx_ram #(
        .BYTES(4),
        .DEPTH(DEPTH)
    ) u_ram (
        .clk_i,
        .write_i(writes_q),
        .write_index_i(write_index),
        .write_data_i(values_o[c]),
        .read_i(keeps_q[0]),
        .read_index_i(index_q),
        .read_data_o(stored)
    );

    assign start = keeps_q[1] ? stored : bias_q;
    assign multiplies = !from_array_q[2];
    assign wins = !keeps_q[2] || (signed'(left_q[8:0]) > signed'(start_q[8:0])) != minimum_q[2];

    always_ff @(posedge clk_i) begin
      if (load_bias_i) bias_shadow_q <= {row_i[8*c+:8], bias_shadow_q[31:8]};
      if (clears_bias_q) bias_q <= '0;
      else if (takes_bias_q) bias_q <= bias_shadow_q;
      if (!from_array_q[0]) operand_q <= 9'(signed'(operands_i[8*c+:8])) - 9'(zero_q);

      start_q <= start;
      if (!from_array_q[1]) begin
        left_q  <= squares_q[1] ? start[15:0] : 16'(operand_q);
        right_q <= replaces_q[1] ? start[21:0] : scalar_1_q;
      end

      base_q <= replaces_q[2] || (compares_q[2] && wins) ? '0 : start_q;
      if (multiplies) takes_product_q <= !compares_q[2] || wins;

      values_o[c] <= base_q + (from_array_q[3] ? sums_i[c] : takes_product_q ? product : '0);
    end

    if (WIDE_DSP) begin : g_whole
      always_ff @(posedge clk_i) if (multiplies) product <= 32'(left_q) * 32'(right_q);
    end else begin : g_halves
      // Two DSP blocks and their adder do not fit one cycle.
      logic signed [31:0] low_q;
      logic signed [31-DSP_BITS:0] high_q;

      always_ff @(posedge clk_i) begin
        if (multiplies) begin
          low_q  <= 32'(left_q) * 32'(signed'({1'b0, right_q[DSP_BITS-1:0]}));
          high_q <= $bits(high_q)'(left_q) * $bits(high_q)'(right_q >>> DSP_BITS);
        end
      end
      assign product = {low_q[31:DSP_BITS] + high_q, low_q[DSP_BITS-1:0]};
    end
  end
endmodule
