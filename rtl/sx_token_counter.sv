// Tokens that one engine has given and another has not yet taken. An instruction takes its tokens
// at once, on credit, and may start when the balance is no longer negative.
module sx_token_counter (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        give_i,
    input  logic        take_i,
    input  logic [11:0] amount_i,
    output logic        covered_o
);
  localparam int BITS = 25;  // a stream has fewer than 2^24 instructions

  logic [BITS-1:0] balance_q, change;

  assign change = take_i ? BITS'(amount_i) : '0;
  always_ff @(posedge clk_i) balance_q <= rst_i ? '0 : balance_q - change + BITS'(give_i);
  assign covered_o = !balance_q[BITS-1];
endmodule
