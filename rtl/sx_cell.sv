// One multiplier of the array, with a shadow weight that loads while the active one is in use.
// The product follows the operand by CELL_LATENCY cycles. A swap brings the shadow weight into use,
// starting with the operand of the same cycle.
module sx_cell
  import sx_pkg::*;
(
    input  logic               clk_i,
    input  logic               load_i,
    input  weight_t            weight_i,
    input  logic               swap_i,
    input  logic               depthwise_i,
    input  logic signed [ 7:0] row_operand_i,
    input  logic signed [ 7:0] column_operand_i,
    output logic signed [15:0] product_o
);
  // The factors are stored sign-extended, which saves a simulator from extending them every cycle.
  // Synthesis merges the copies of the sign bit, so it costs no flip-flops.
  logic signed [15:0] shadow_q, weight_q, operand_q;

  always_ff @(posedge clk_i) begin
    if (load_i) shadow_q <= 16'(weight_i);
    if (swap_i) weight_q <= shadow_q;
    operand_q <= depthwise_i ? 16'(column_operand_i) : 16'(row_operand_i);
    product_o <= operand_q * weight_q;
  end
endmodule
