// Counts the tokens that one engine has given and another has not yet taken.
//
// An instruction takes all its tokens when it arrives, even those not given yet, so the balance may
// fall below zero. The instruction may start once the balance is back at zero or above:
//
//     give, give     balance  2   covered
//     take 3         balance -1
//     give           balance  0   covered
module sx_token_counter
  import sx_pkg::*;
(
    input  logic   clk_i,
    input  logic   rst_i,
    input  logic   give_i,
    input  logic   take_i,
    input  count_t amount_i,
    output logic   covered_o
);
  localparam int BITS = 25;  // a sign, and a stream of fewer than 2^24 instructions

  logic [BITS-1:0] balance_d, balance_q, taken;

  assign taken = take_i ? BITS'(amount_i) : '0;
  assign balance_d = balance_q - taken + BITS'(give_i);
  assign covered_o = !balance_q[BITS-1];

  always_ff @(posedge clk_i) begin
    if (rst_i) balance_q <= '0;
    else balance_q <= balance_d;
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (take_i) earlier_instruction_was_covered : assert (!balance_q[BITS-1]);
      if (give_i) never_overflows : assert (balance_q != {1'b0, {BITS - 1{1'b1}}});
    end
  end
  // synthesis translate_on
`endif
endmodule
