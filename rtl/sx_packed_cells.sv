// Two rows by two columns of the array on two 25x18 multipliers, with sx_cell's latency.
//
// One multiplier gives two products if they share an operand: x * (high * 2^16 + low). In a
// convolution the cells of a row share one, and in depthwise mode those of a column do.
module sx_packed_cells
  import sx_pkg::*;
(
    input  logic                     clk_i,
    input  logic    [1:0]            load_i,             // by row
    input  weight_t [1:0]            weights_i,          // by column
    input  logic    [1:0]            swap_i,             // by row, a cycle before the operand
    input  logic                     depthwise_i,
    input  logic    [1:0][7:0]       row_operands_i,
    input  logic    [1:0][7:0]       column_operands_i,
    output logic    [1:0][1:0][15:0] products_o          // by row and column
);
  weight_t [1:0][1:0] shadows_q, weights_q;
  logic [1:0] depthwise_q;
  logic [1:0][15:0] low, high;

  always_ff @(posedge clk_i) begin
    for (int r = 0; r < 2; r++) begin
      if (load_i[r]) shadows_q[r] <= weights_i;
      if (swap_i[r]) weights_q[r] <= shadows_q[r];
    end
    depthwise_q <= {depthwise_q[0], depthwise_i};
  end

  for (genvar m = 0; m < 2; m++) begin : g_multiplier
    weight_t low_weight, high_weight;
    logic signed [7:0] operand_q;
    logic signed [24:0] pair_q;
    logic signed [31:0] product_q;

    assign low_weight  = depthwise_i ? weights_q[0][m] : weights_q[m][0];
    assign high_weight = depthwise_i ? weights_q[1][m] : weights_q[m][1];

    // A negative low half borrows one from the high half, going in and coming out.
    always_ff @(posedge clk_i) begin
      operand_q <= depthwise_i ? column_operands_i[m] : row_operands_i[m];
      pair_q <= {high_weight - 9'(low_weight[8]), 16'(low_weight)};
      product_q <= 32'(operand_q) * 32'(pair_q);
    end

    assign low[m]  = product_q[15:0];
    assign high[m] = product_q[31:16] + 16'(product_q[15]);
  end

  assign products_o[0][0] = low[0];
  assign products_o[0][1] = depthwise_q[1] ? low[1] : high[0];
  assign products_o[1][0] = depthwise_q[1] ? high[0] : low[1];
  assign products_o[1][1] = high[1];
endmodule
