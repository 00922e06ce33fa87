// Delays flags by a fixed number of cycles, two or more. Reset clears those under way.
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

  assign flags_o = stages_q[CYCLES-1];

  always_ff @(posedge clk_i) begin
    if (rst_i) stages_q <= '0;
    else stages_q <= {stages_q[CYCLES-2:0], flags_i};
  end
endmodule
