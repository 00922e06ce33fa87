// Tells the harness what happens inside the accelerator, so that `verify` can compare tensors that
// never leave the chip and explain a hang. It drives nothing, and is no part of the design.
import "DPI-C" function void sx_report_cycle(
  bit loaded, bit stored, bit computed, int started, int released, bit lacks_weights
);
import "DPI-C" function void sx_report_write(
  int port, int address, int first_lane, int last_lane, bit [511:0] data
);

`ifndef SYSTOLIX_NETLIST  // synthesis keeps none of the nets that it reads
module sx_monitor
  import sx_pkg::*;
#(
    parameter int COLUMNS   = 16,
    parameter int BUS_BYTES = 16
) (
    input logic                      clk,
    input logic                      rst_n,
    input logic                      rst,           // of the engines: low during a run
    input access_t                   result_write,  // to the scratchpad
    input logic    [  8*COLUMNS-1:0] result,
    input access_t                   load_write,
    input logic    [8*BUS_BYTES-1:0] load_data,
    input logic                      load_done,
    input logic                      store_done,
    input logic                      compute_done,
    input logic                      transfer_starts,
    input logic                      pass_starts,
    input logic    [    STREAMS-1:0] fresh,
    input logic    [    STREAMS-1:0] released,
    input events_t                   events
);
  // Streams. They are numbered again here, since RTL that a user exported earlier has no such names.
  localparam int WEIGHTS = 0, COMPUTES = 2;

  function automatic void report_write(int port, access_t access, logic [511:0] data);
    sx_report_write(port, int'(signed'(access.address)), int'(access.first_lane),
                    int'(access.last_lane), data);
  endfunction

  // A compute instruction starts with its first pass.
  logic before_first_pass;
  logic [STREAMS-1:0] started;

  assign started = {pass_starts && before_first_pass, transfer_starts, fresh[WEIGHTS]};

  always @(posedge clk) begin
    before_first_pass <= fresh[COMPUTES] || (before_first_pass && !pass_starts);
    if (rst_n && !rst) begin
      sx_report_cycle(load_done, store_done, compute_done, int'(started), int'(released),
                      events.weight_stall);
      if (result_write.valid) report_write(0, result_write, 512'(result));
      if (load_write.valid) report_write(1, load_write, 512'(load_data));
    end
  end
endmodule

bind systolix sx_monitor #(.COLUMNS(COLUMNS), .BUS_BYTES(BUS_BYTES)) u_monitor (
    .transfer_starts(u_transfers.go),
    .pass_starts(u_compute.u_sequencer.start_o),
    .*
);
`endif
