// Two cells of the array that share their operand, on one 25x18 multiplier:
//
//     operand * (high weight * 2^16 + low weight)
//
// The products follow the operand by CELL_LATENCY cycles, as in sx_cell, but a swap comes one cycle
// before the first operand that it serves. Both additions fit a DSP block's own adders.
module sx_packed_cells
  import sx_pkg::*;
(
    input  logic               clk_i,
    input  logic        [ 1:0] load_i,         // for the high weight and the low one
    input  weight_t            high_weight_i,
    input  weight_t            low_weight_i,
    input  logic        [ 1:0] swap_i,
    input  logic signed [ 7:0] operand_i,
    output logic signed [15:0] high_product_o,
    output logic signed [15:0] low_product_o
);
  weight_t high_shadow_q, low_shadow_q, high_q, low_q;
  logic signed [7:0] operand_q;
  logic signed [24:0] weights_q;
  logic signed [31:0] products_q;

  // With 2^15 added, the low product is never negative, and so borrows nothing from the high one.
  // Flipping bit 15 takes the 2^15 off again.
  always_ff @(posedge clk_i) begin
    if (load_i[1]) high_shadow_q <= high_weight_i;
    if (load_i[0]) low_shadow_q <= low_weight_i;
    if (swap_i[1]) high_q <= high_shadow_q;
    if (swap_i[0]) low_q <= low_shadow_q;
    operand_q  <= operand_i;
    weights_q  <= signed'({high_q, 16'b0}) + 25'(low_q);
    products_q <= 32'(operand_q) * 32'(weights_q) + 32'sh8000;
  end

  assign high_product_o = products_q[31:16];
  assign low_product_o  = products_q[15:0] ^ 16'h8000;
endmodule
