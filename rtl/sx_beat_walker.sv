// Queues the bursts that are on the bus, and walks the beats of the oldest. For each beat it gives
// the scratchpad access that moves the beat's bytes.
module sx_beat_walker
  import sx_pkg::*;
#(
    parameter int BUS_BYTES = 16,
    parameter int DEPTH = 8
) (
    input  logic                         clk_i,
    input  logic                         rst_i,
    input  logic                         push_i,
    input  burst_tag_t                   tag_i,
    output logic       [$clog2(DEPTH):0] bursts_o,
    input  logic                         take_i,
    // The beat that take_i takes.
    output client_e                      client_o,
    output access_t                      access_o,
    output logic                         last_beat_o,
    output logic                         retires_o
);
  burst_tag_t head;
  beat_t beat_d, beat_q;
  logic ends_burst;

  sx_fifo #(
      .BITS ($bits(burst_tag_t)),
      .DEPTH(DEPTH)
  ) u_bursts (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i (tag_i),
      .pop_i  (ends_burst),
      .head_o (head),
      .count_o(bursts_o)
  );

  assign client_o = head.client;
  assign last_beat_o = beat_q == head.last_beat;
  assign retires_o = head.retires;
  assign ends_burst = take_i && last_beat_o;
  assign access_o = '{
          valid: take_i,
          address: head.address + address_t'(beat_q) * address_t'(BUS_BYTES),
          first_lane: beat_q == '0 ? head.first_lane : '0,
          last_lane: last_beat_o ? head.last_lane : lane_t'(BUS_BYTES - 1)
      };

  always_comb begin
    beat_d = beat_q;
    if (ends_burst) beat_d = '0;
    else if (take_i) beat_d = beat_q + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_q <= '0;
    else beat_q <= beat_d;
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (take_i) beat_belongs_to_a_burst : assert (bursts_o != '0);
    end
  end
  // synthesis translate_on
`endif
endmodule
