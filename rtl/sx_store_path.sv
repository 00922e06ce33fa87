// Reads the beats of write bursts from the scratchpad, sends them, and counts the responses.
//
// It reads ahead into a queue that covers the scratchpad's latency, so a burst's beats are ready
// STORE_LATENCY cycles after its grant, and from then on as fast as the bus takes them.
module sx_store_path
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int BUS_BYTES = 16
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   issued_i,
    input  burst_tag_t             tag_i,
    output logic                   full_o,
    output logic                   idle_o,
    output access_t                read_o,
    input  logic [8*BUS_BYTES-1:0] read_data_i,
    output logic                   wvalid_o,
    input  logic                   wready_i,
    output logic [8*BUS_BYTES-1:0] wdata_o,
    output logic [  BUS_BYTES-1:0] wstrb_o,
    output logic                   wlast_o,
    input  logic                   bvalid_i,
    input  logic                   berror_i,
    output logic                   error_o,
    output logic                   store_done_o
);
  localparam int READ_AHEAD = STORE_LATENCY;
  localparam int COUNT_BITS = $clog2(READ_AHEAD) + 1;
  localparam int BURST_BITS = $clog2(WRITES_IN_FLIGHT) + 1;

  access_t access;
  logic step, last_beat, last_beat_q, arrived, sent;
  logic [COUNT_BITS-1:0] unsent_q, beats;
  logic [BURST_BITS-1:0] unread, unanswered;

  assign full_o = unanswered >= BURST_BITS'(WRITES_IN_FLIGHT);
  assign idle_o = unanswered == '0;
  assign step = unread != '0 && !unsent_q[COUNT_BITS-1];
  assign wvalid_o = beats != '0;
  assign sent = wvalid_o && wready_i;

  // The response queue, which empties last, limits the bursts; the other queues cannot fill.
  // verilator lint_off PINCONNECTEMPTY
  sx_beat_walker #(
      .BUS_BYTES(BUS_BYTES),
      .DEPTH(WRITES_IN_FLIGHT)
  ) u_walker (
      .clk_i,
      .rst_i,
      .push_i(issued_i),
      .tag_i,
      .bursts_o(unread),
      .step_i(step),
      .client_o(),
      .access_o(access),
      .last_beat_o(last_beat),
      .retires_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  always_ff @(posedge clk_i) begin
    read_o <= access;
    read_o.valid <= !rst_i && step;
    last_beat_q <= last_beat;
    unsent_q <= rst_i ? '0 : unsent_q + COUNT_BITS'(step) - COUNT_BITS'(sent);
  end

  lane_t first_lane, last_lane;
  logic arrived_last;
  logic [BUS_BYTES-1:0] strobes;

  sx_flag_delay #(
      .CYCLES(SCRATCHPAD_LATENCY)
  ) u_arrived (
      .clk_i,
      .rst_i,
      .flags_i(read_o.valid),
      .flags_o(arrived)
  );

  sx_delay #(
      .BITS  (2 * $bits(lane_t) + 1),
      .CYCLES(SCRATCHPAD_LATENCY)
  ) u_lanes (
      .clk_i,
      .data_i({read_o.first_lane, read_o.last_lane, last_beat_q}),
      .data_o({first_lane, last_lane, arrived_last})
  );

  assign strobes = {BUS_BYTES{1'b1}} << first_lane & ~({BUS_BYTES{1'b1}} << 1 << last_lane);

  sx_fifo #(
      .BITS (9 * BUS_BYTES + 1),
      .DEPTH(READ_AHEAD)
  ) u_beats (
      .clk_i,
      .rst_i,
      .push_i (arrived),
      .data_i ({arrived_last, strobes, read_data_i}),
      .pop_i  (sent),
      .head_o ({wlast_o, wstrb_o, wdata_o}),
      .count_o(beats)
  );

  logic response_q, retires;

  sx_fifo #(
      .BITS (1),
      .DEPTH(WRITES_IN_FLIGHT)
  ) u_responses (
      .clk_i,
      .rst_i,
      .push_i (issued_i),
      .data_i (tag_i.retires),
      .pop_i  (response_q),
      .head_o (retires),
      .count_o(unanswered)
  );

  assign store_done_o = response_q && retires;

  always_ff @(posedge clk_i) begin
    response_q <= !rst_i && bvalid_i;
    error_o <= !rst_i && bvalid_i && berror_i;
  end

  beat_waits_for_ready :
  assert property (@(posedge clk_i) disable iff (rst_i)
      wvalid_o && !wready_i |=> $stable({wvalid_o, wdata_o, wstrb_o, wlast_o}));

  beat_writes_a_byte :
  assert property (@(posedge clk_i) disable iff (rst_i) wvalid_o |-> wstrb_o != '0);
endmodule
