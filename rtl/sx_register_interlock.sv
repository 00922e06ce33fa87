// Says when a total is still on its way to the lane registers, so that no pass may start to use
// them. It counts cycles, and so knows nothing of the data.
module sx_register_interlock
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16
) (
    input  logic clk_i,
    input  logic rst_i,
    // A step, in the cycle of its read.
    input  logic delays_i,
    input  logic is_spread_i,
    output logic busy_o
);
  // The latency counts from a pass's start. The step comes STREAMER_READ_LATENCY cycles after
  // that, this counter takes a cycle to load, and the sequencer one to see busy_o fall.
  localparam int WAIT = REGISTER_LATENCY - STREAMER_READ_LATENCY - 2;
  localparam int SPREAD_WAIT = WAIT + $clog2(COLUMNS) + 1;

  typedef logic [$clog2(SPREAD_WAIT+1)-1:0] wait_t;

  wait_t left_q;

  assign busy_o = delays_i || left_q != '0;

  always_ff @(posedge clk_i) begin
    if (rst_i) left_q <= '0;
    else if (delays_i) left_q <= is_spread_i ? wait_t'(SPREAD_WAIT) : wait_t'(WAIT);
    else if (left_q != '0) left_q <= left_q - 1'b1;
  end
endmodule
