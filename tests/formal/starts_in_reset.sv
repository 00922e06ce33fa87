// Every proof starts with one cycle of reset, from any state. Reset may come again at any time.
module starts_in_reset (
    input logic clk_i,
    input logic rst_i
);
  logic is_first_cycle_q = 1'b1;

  always @(posedge clk_i) is_first_cycle_q <= 1'b0;

  first_cycle_resets :
  assume property (@(posedge clk_i) is_first_cycle_q -> rst_i);
endmodule
