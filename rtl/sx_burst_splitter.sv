// Cuts a run of bytes into bursts. No burst crosses a multiple of the longest burst's size, which
// keeps AXI's 4 KiB rule and makes the cuts independent of the region's base address.
//
// A burst is offered two cycles after the start, or after the grant of the one before.
module sx_burst_splitter
  import sx_pkg::*;
#(
    parameter int BURST_BYTES = 256,
    parameter int LENGTH_BITS = 24
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   start_i,
    input  logic [           31:0] offset_i,
    input  logic [LENGTH_BITS-1:0] length_i,
    output logic                   offer_o,
    output logic [           31:0] offset_o,
    output logic [  PAGE_BITS-1:0] last_o,    // low bits of the burst's last offset
    output logic                   ends_run_o,
    input  logic                   grant_i
);
  localparam int BURST_BITS = $clog2(BURST_BYTES);
  localparam int BLOCK_BITS = LENGTH_BITS + 1 - BURST_BITS;
  localparam logic [PAGE_BITS-1:0] IN_BLOCK = PAGE_BITS'(BURST_BYTES - 1);

  // The run's last byte, counted from the start of the burst-sized block that holds offset_o.
  logic [BLOCK_BITS-1:0] blocks_left_q;
  logic [BURST_BITS-1:0] last_in_block_q;
  logic sizing_q;

  assign last_o = offset_o[PAGE_BITS-1:0] & ~IN_BLOCK |
      (ends_run_o ? PAGE_BITS'(last_in_block_q) : IN_BLOCK);

  always_ff @(posedge clk_i) begin
    // The grant comes late in its cycle, so it says only when these change, and not how.
    if (start_i || grant_i) begin
      if (offer_o && !ends_run_o) begin
        offset_o <= {offset_o[31:BURST_BITS] + 1'b1, BURST_BITS'(0)};
        blocks_left_q <= blocks_left_q - 1'b1;
      end else begin
        offset_o <= offset_i;
        {blocks_left_q, last_in_block_q} <=
            {1'b0, length_i} + (LENGTH_BITS + 1)'(offset_i[BURST_BITS-1:0]) - 1'b1;
      end
    end
    if (sizing_q) ends_run_o <= blocks_left_q == '0;
    sizing_q <= !rst_i && (start_i || (grant_i && !ends_run_o));
    offer_o  <= !rst_i && (sizing_q || (offer_o && !grant_i));
  end
endmodule
