// Queues bursts and walks their beats, giving the scratchpad lanes of each.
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
    input  logic                         step_i,
    output client_e                      client_o,
    output access_t                      access_o,     // of the beat that step_i takes
    output logic                         last_beat_o,
    output logic                         retires_o
);
  burst_tag_t head;
  logic [5:0] beat_q;

  sx_fifo #(
      .BITS ($bits(burst_tag_t)),
      .DEPTH(DEPTH)
  ) u_bursts (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i(tag_i),
      .pop_i (step_i && last_beat_o),
      .head_o(head),
      .count_o(bursts_o)
  );

  assign client_o = head.client;
  assign last_beat_o = beat_q == head.last_beat;
  assign retires_o = head.retires;
  assign access_o = '{
          valid: step_i,
          address: head.address + address_t'(beat_q) * address_t'(BUS_BYTES),
          first_lane: beat_q == '0 ? head.first_lane : '0,
          last_lane: last_beat_o ? head.last_lane : lane_t'(BUS_BYTES - 1)
      };

  always_ff @(posedge clk_i) begin
    if (rst_i || (step_i && last_beat_o)) beat_q <= '0;
    else if (step_i) beat_q <= beat_q + 1'b1;
  end
endmodule
