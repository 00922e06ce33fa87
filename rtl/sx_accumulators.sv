// The accumulators and the vector lanes. Each step with a result updates the next accumulator of
// its tile, either with the array's sums or with its own operands.
//
//     cycle -1  decode the step                       cycle 3  multiply and compare
//     cycle 0   read the accumulator                  cycle 4  add; sums_i is due
//     cycle 1   choose the start; operands_i is due   cycle 5  write it back, or hand it on
//     cycle 2   choose the factors
//
// Tiles are at least five cycles apart, so a read may meet the write that it needs, but never comes
// before it. The value then goes round the RAM.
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
  logic [4:0] result_q, finish_q, from_array_q;
  logic [3:0] compares_q, replaces_q, keeps_q, minimum_q;
  logic [2:0] squares_q;
  logic takes_bias_q, clears_bias_q, writes_q, forwards_q;
  logic signed [7:0] zero_0_q, zero_1_q;
  logic signed [21:0] scalar_0_q, scalar_1_q, scalar_2_q;
  index_t index_q, write_index;

  always_ff @(posedge clk_i) begin
    index_q <= starts_tile_i ? '0 : index_q + index_t'(result_q[0]);
    takes_bias_q <= starts_tile_i;
    clears_bias_q <= starts_tile_i && step_i.init != INIT_BIAS;
    result_q <= rst_i ? '0 : {result_q[3:0], result_i};
    finish_q <= {finish_q[3:0], step_i.finish};
    from_array_q <= {from_array_q[3:0], uses_array(step_i.op)};
    compares_q <= {compares_q[2:0], step_i.op inside {COMPUTE_OP_MAXIMUM, COMPUTE_OP_MINIMUM}};
    replaces_q <= {replaces_q[2:0], step_i.op inside {COMPUTE_OP_MULTIPLY, COMPUTE_OP_SQUARE}};
    keeps_q <= {keeps_q[2:0], step_i.init == INIT_KEEP};
    minimum_q <= {minimum_q[2:0], step_i.op == COMPUTE_OP_MINIMUM};
    squares_q <= {squares_q[1:0], step_i.op == COMPUTE_OP_SQUARE};
    zero_0_q <= step_i.zero;
    zero_1_q <= zero_0_q;
    scalar_0_q <= step_i.scalar;
    scalar_1_q <= compares_q[0] ? 22'sd1 : scalar_0_q;
    scalar_2_q <= scalar_1_q;
    forwards_q <= keeps_q[0] && writes_q && write_index == index_q;
    writes_q <= result_q[4] && !finish_q[4];
    finished_o <= result_q[4] && finish_q[4];
  end

  sx_delay #(
      .BITS  ($bits(index_t)),
      .CYCLES(5)
  ) u_write_index (
      .clk_i,
      .data_i(index_q),
      .data_o(write_index)
  );

  for (genvar c = 0; c < COLUMNS; c++) begin : g_lane
    logic signed [31:0] bias_shadow_q, bias_q, stored, written_q;
    logic signed [31:0] start_2_q, start_3_q, base_q, product, value_q;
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
        .write_data_i(value_q),
        .read_i(keeps_q[0]),
        .read_index_i(index_q),
        .read_data_o(stored)
    );

    assign multiplies = !from_array_q[3];
    assign wins = !keeps_q[3] || (signed'(left_q[8:0]) > signed'(start_3_q[8:0])) != minimum_q[3];
    assign values_o[c] = value_q;

    always_ff @(posedge clk_i) begin
      if (load_bias_i) bias_shadow_q <= {row_i[8*c+:8], bias_shadow_q[31:8]};
      if (clears_bias_q) bias_q <= '0;
      else if (takes_bias_q) bias_q <= bias_shadow_q;
      written_q <= value_q;

      start_2_q <= forwards_q ? written_q : keeps_q[1] ? stored : bias_q;
      if (!from_array_q[1]) operand_q <= 9'(signed'(operands_i[8*c+:8])) - 9'(zero_1_q);

      start_3_q <= start_2_q;
      if (!from_array_q[2]) begin
        left_q  <= squares_q[2] ? start_2_q[15:0] : 16'(operand_q);
        right_q <= replaces_q[2] ? start_2_q[21:0] : scalar_2_q;
      end

      base_q <= replaces_q[3] || (compares_q[3] && wins) ? '0 : start_3_q;
      if (multiplies) takes_product_q <= !compares_q[3] || wins;

      value_q <= base_q + (from_array_q[4] ? sums_i[c] : takes_product_q ? product : '0);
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
