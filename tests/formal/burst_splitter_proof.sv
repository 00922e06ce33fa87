// sx_burst_splitter's bursts cover their run exactly, in order. None is longer than BURST_BYTES or
// crosses 4 KiB, and none leaves a region that holds the run.
module burst_splitter_proof
  import sx_pkg::*;
#(
    parameter int BURST_BYTES = 256,
    parameter int LENGTH_BITS = 24
) (
    input logic                   clk_i,
    input logic                   rst_i,
    input logic                   start_i,
    input logic [           31:0] offset_i,
    input logic [LENGTH_BITS-1:0] length_i,
    input logic                   grant_i
);
  localparam int BURST_BITS = $clog2(BURST_BYTES);

  logic offer, ends_run;
  logic [31:0] first, last;  // the offsets of a burst's ends
  logic [PAGE_BITS-1:0] last_in_page;

  starts_in_reset u_reset (.*);

  sx_burst_splitter #(
      .BURST_BYTES(BURST_BYTES),
      .LENGTH_BITS(LENGTH_BITS)
  ) u_splitter (
      .offer_o(offer),
      .offset_o(first),
      .last_o(last_in_page),
      .ends_run_o(ends_run),
      .*
  );

  // The arbiter reads a burst this way. One that crossed 4 KiB would seem to end before it starts.
  assign last = {first[31:PAGE_BITS], last_in_page};

  // The bytes of the run that no granted burst has covered. Offsets wrap at 2^32, and these do not.
  logic running_q;
  logic [32:0] next_q, run_last_q;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      next_q <= offset_i;
      run_last_q <= 33'(offset_i) + length_i - 1'b1;
    end else if (grant_i) begin
      next_q <= {next_q[32], last} + 1'b1;
    end
    running_q <= !rst_i && (start_i || (running_q && !(grant_i && ends_run)));
  end

  user_keeps_the_handshake :
  assume property (@(posedge clk_i) (grant_i -> offer) &&
      (start_i -> length_i != '0 && (!running_q || (grant_i && ends_run))));

  burst_starts_where_the_last_one_ended :
  assert property (@(posedge clk_i) disable iff (rst_i) running_q -> first == next_q[31:0]);

  burst_is_short_and_stays_in_its_page :
  assert property (@(posedge clk_i) disable iff (rst_i)
      offer -> first <= last && last - first < BURST_BYTES);

  burst_lies_in_one_block :
  assert property (@(posedge clk_i) disable iff (rst_i) offer -> (first ^ last) >> BURST_BITS == 0);

  burst_stays_in_its_run :
  assert property (@(posedge clk_i) disable iff (rst_i)
      offer -> {next_q[32], last} <= run_last_q);

  only_the_last_burst_ends_the_run :
  assert property (@(posedge clk_i) disable iff (rst_i)
      offer -> ends_run == ({next_q[32], last} == run_last_q));

  offers_come_two_cycles_after_a_start_or_a_grant :
  assert property (@(posedge clk_i) disable iff (rst_i)
      offer == (running_q && !$past(start_i || grant_i)));

  // For the induction.
  splitter_is_busy_during_a_run :
  assert property (@(posedge clk_i) disable iff (rst_i)
      2'(u_splitter.sizing_q) + 2'(offer) == 2'(running_q));

  splitter_knows_the_end :
  assert property (@(posedge clk_i) disable iff (rst_i) running_q ->
      next_q <= run_last_q && u_splitter.last_in_block_q == run_last_q[BURST_BITS-1:0] &&
      u_splitter.blocks_left_q == run_last_q[32:BURST_BITS] - next_q[32:BURST_BITS]);

  run_goes_into_a_new_page :
  cover property (@(posedge clk_i) disable iff (rst_i)
      $past(!rst_i && grant_i && !ends_run) && next_q == 4096);

  next_run_starts_with_the_last_grant :
  cover property (@(posedge clk_i) disable iff (rst_i) start_i && grant_i);
endmodule
