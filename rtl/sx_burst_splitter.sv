// Cuts a run of bytes into bursts. Think of the region as blocks of BURST_BYTES: each burst is the
// part of the run that lies in one block.
//
//     blocks   |0            |256          |512          |768
//     run              [160 ........................ 699]
//     bursts           [ 96 ][    256     ][    188     ]
//
// A region starts on a 4 KiB boundary and a block divides 4 KiB, so no burst crosses one.
//
// A burst is offered two cycles after the start, or after the grant of the one before, and stays on
// offer until its grant. The next run may start in the cycle of this run's last grant.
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
    input  logic [LENGTH_BITS-1:0] length_i,    // not zero
    output logic                   offer_o,
    output logic [           31:0] offset_o,    // of the burst's first byte
    output logic [  PAGE_BITS-1:0] last_o,      // low bits of its last byte's offset
    output logic                   ends_run_o,
    input  logic                   grant_i
);
  localparam int BURST_BITS = $clog2(BURST_BYTES);
  localparam int BLOCK_BITS = LENGTH_BITS + 1 - BURST_BITS;
  localparam logic [PAGE_BITS-1:0] IN_BLOCK = PAGE_BITS'(BURST_BYTES - 1);

  // Each burst spends one cycle in sizing, to find out whether it is the last, and is then offered.
  logic sizing_d, sizing_q, offer_d, offer_q, ends_run_q;

  assign sizing_d = start_i || (grant_i && !ends_run_q);
  assign offer_d  = sizing_q || (offer_q && !grant_i);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      sizing_q <= 1'b0;
      offer_q  <= 1'b0;
    end else begin
      sizing_q <= sizing_d;
      offer_q  <= offer_d;
    end
  end

  // The run ends blocks_left_q blocks after the present one, at byte last_in_block_q of its block.
  logic [31:0] offset_q;
  logic [BLOCK_BITS-1:0] blocks_left_q;
  logic [BURST_BITS-1:0] last_in_block_q;

  // The grant settles late in its cycle. So it only enables these registers, and the choice between
  // the next block and a new run is made without it.
  always_ff @(posedge clk_i) begin
    if (start_i || grant_i) begin
      if (offer_q && !ends_run_q) begin
        offset_q <= {offset_q[31:BURST_BITS] + 1'b1, BURST_BITS'(0)};
        blocks_left_q <= blocks_left_q - 1'b1;
      end else begin
        offset_q <= offset_i;
        {blocks_left_q, last_in_block_q} <=
            {1'b0, length_i} + (LENGTH_BITS + 1)'(offset_i[BURST_BITS-1:0]) - 1'b1;
      end
    end
    if (sizing_q) ends_run_q <= blocks_left_q == '0;
  end

  assign offer_o = offer_q;
  assign offset_o = offset_q;
  assign ends_run_o = ends_run_q;
  assign last_o = (offset_q[PAGE_BITS-1:0] & ~IN_BLOCK) |
      (ends_run_q ? PAGE_BITS'(last_in_block_q) : IN_BLOCK);

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (grant_i) grant_answers_an_offer : assert (offer_o);
      if (start_i) begin
        runs_do_not_overlap : assert (!sizing_q && (!offer_o || (grant_i && ends_run_o)));
      end
      if ($past(!rst_i && offer_o && !grant_i)) begin
        offer_waits_for_its_grant : assert (offer_o && $stable({offset_o, last_o, ends_run_o}));
      end
    end
  end
  // synthesis translate_on
`endif
endmodule
