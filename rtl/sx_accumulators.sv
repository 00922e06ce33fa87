// The accumulators and the vector lanes. Each step with a result updates the next accumulator of
// its tile, either with the array's sums or with its own operands.
//
//     cycle 0  read the accumulator      cycle 3  add; sums_i is due
//     cycle 1  choose the factors        cycle 4  write it back, or hand it to the output stage
//     cycle 2  multiply and compare
//
// A result can be read again five cycles after it was read, which is the least gap between tiles.
module sx_accumulators
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16,
    parameter int DEPTH   = 512
) (
    input  logic                       clk_i,
    input  logic                       rst_i,
    input  logic                       starts_tile_i,
    input  logic                       result_i,
    input  sum_step_t                  step_i,
    input  logic        [8*COLUMNS-1:0] operands_i,
    input  logic signed [        31:0] sums_i     [COLUMNS],
    input  logic                       load_bias_i,
    input  logic        [8*COLUMNS-1:0] row_i,
    output logic                       finished_o,
    output logic signed [        31:0] values_o   [COLUMNS]
);
  typedef logic [$clog2(DEPTH)-1:0] index_t;

  index_t next_index_q, index, write_index;
  logic [4:1] result_q, finish_q;
  logic [3:1] from_array_q;
  logic [2:1] compares_q, replaces_q, keeps_q, minimum_q;
  logic squares_q, from_array, compares, replaces;
  logic signed [21:0] scalar_q;

  assign index = starts_tile_i ? '0 : next_index_q;
  assign from_array = step_i.op == COMPUTE_OP_CONVOLVE || step_i.op == COMPUTE_OP_DEPTHWISE;
  assign compares = step_i.op == COMPUTE_OP_MAXIMUM || step_i.op == COMPUTE_OP_MINIMUM;
  assign replaces = step_i.op == COMPUTE_OP_MULTIPLY || step_i.op == COMPUTE_OP_SQUARE;
  assign finished_o = result_q[4] && finish_q[4];

  always_ff @(posedge clk_i) begin
    next_index_q <= index + index_t'(result_i);
    result_q <= rst_i ? '0 : {result_q[3:1], result_i};
    finish_q <= {finish_q[3:1], step_i.finish};
    from_array_q <= {from_array_q[2:1], from_array};
    compares_q <= {compares_q[1], compares};
    replaces_q <= {replaces_q[1], replaces};
    keeps_q <= {keeps_q[1], step_i.init == INIT_KEEP};
    minimum_q <= {minimum_q[1], step_i.op == COMPUTE_OP_MINIMUM};
    squares_q <= step_i.op == COMPUTE_OP_SQUARE;
    scalar_q <= compares ? 22'sd1 : step_i.scalar;
  end

  sx_delay #(
      .BITS  ($bits(index_t)),
      .CYCLES(4)
  ) u_write_index (
      .clk_i,
      .data_i(index),
      .data_o(write_index)
  );

  for (genvar c = 0; c < COLUMNS; c++) begin : g_lane
    logic signed [31:0] bias_shadow_q, bias_q, stored, start, start_q, base_q, product_q;
    logic signed [8:0] operand_q;
    logic signed [15:0] left_q;
    logic signed [21:0] right_q;
    logic wins, takes_product_q;

    sx_ram #(
        .BYTES(4),
        .DEPTH(DEPTH)
    ) u_ram (
        .clk_i,
        .write_i(result_q[4] && !finish_q[4]),
        .write_index_i(write_index),
        .write_mask_i('1),
        .write_data_i(values_o[c]),
        .read_i(result_i),
        .read_index_i(index),
        .read_data_o(stored)
    );

    assign start = keeps_q[1] ? stored : bias_q;
    assign wins  = !keeps_q[2] || (signed'(left_q[8:0]) > signed'(start_q[8:0])) != minimum_q[2];

    always_ff @(posedge clk_i) begin
      if (load_bias_i) bias_shadow_q <= {row_i[8*c+:8], bias_shadow_q[31:8]};
      if (starts_tile_i) bias_q <= step_i.init == INIT_BIAS ? bias_shadow_q : '0;
      if (!from_array) operand_q <= 9'(signed'(operands_i[8*c+:8])) - 9'(step_i.zero);

      start_q <= start;
      if (!from_array_q[1]) begin
        left_q  <= squares_q ? start[15:0] : 16'(operand_q);
        right_q <= replaces_q[1] ? start[21:0] : scalar_q;
      end

      base_q <= start_q;
      if (!from_array_q[2]) begin
        product_q <= 32'(left_q) * 32'(right_q);
        takes_product_q <= !compares_q[2] || wins;
        if (replaces_q[2] || (compares_q[2] && wins)) base_q <= '0;
      end

      values_o[c] <= base_q + (from_array_q[3] ? sums_i[c] : takes_product_q ? product_q : '0);
    end
  end
endmodule
