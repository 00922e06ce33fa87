// Tells the harness what happens inside the accelerator, so that `verify` can compare tensors that
// never leave the chip and explain a hang. It drives nothing, and is no part of the design.
module sx_monitor
  import sx_pkg::*;
#(
    parameter int WIDTH = 16
) (
    input logic                  clk,
    input logic                  rst_n,
    input logic                  rst,           // of the engines: low during a run
    input access_t               writes    [2], // to the scratchpad
    input logic    [8*WIDTH-1:0] write_data[2],
    input logic                  load_done,
    input logic                  store_done,
    input logic                  compute_done,
    input logic    [STREAMS-1:0] released,
    input events_t               events
);
  import "DPI-C" function void sx_report_cycle(
    bit loaded, bit stored, bit computed, int streams_released, bit lacks_weights
  );
  import "DPI-C" function void sx_report_write(
    int port, int address, int first_lane, int last_lane, bit [511:0] data
  );

  always @(posedge clk) begin
    if (rst_n && !rst) begin
      sx_report_cycle(load_done, store_done, compute_done, int'(released), events.weight_stall);
      for (int port = 0; port < 2; port++) begin
        if (writes[port].valid) begin
          sx_report_write(port, int'(signed'(writes[port].address)), int'(writes[port].first_lane),
                          int'(writes[port].last_lane), 512'(write_data[port]));
        end
      end
    end
  end
endmodule

bind systolix sx_monitor #(.WIDTH(WIDTH)) u_monitor (.*);
