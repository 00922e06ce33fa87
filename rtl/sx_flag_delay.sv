// Delays flags by a fixed number of cycles. Reset clears those under way.
module sx_flag_delay #(
    parameter int BITS   = 1,
    parameter int CYCLES = 2
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic [BITS-1:0] flags_i,
    output logic [BITS-1:0] flags_o
);
  logic [CYCLES-1:0][BITS-1:0] stages_q;

  always_ff @(posedge clk_i) stages_q <= rst_i ? '0 : {stages_q[CYCLES-2:0], flags_i};
  assign flags_o = stages_q[CYCLES-1];
endmodule
