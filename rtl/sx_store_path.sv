// Reads the beats of write bursts from the scratchpad, sends them, and counts the responses.
//
//     bursts --> walker --> scratchpad --> queue of beats --> W
//        +-----> queue of bursts that await a response <----- B
//
// A scratchpad read cannot be stalled, so a beat is read only if the queue has room for it. The
// queue covers the scratchpad's latency: a burst's first beat is ready STORE_LATENCY cycles after
// its grant, and the rest follow as fast as the bus takes them.
module sx_store_path
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int BUS_BYTES = 16
) (
    input  logic                         clk_i,
    input  logic                         rst_i,
    input  logic                         issued_i,
    input  burst_tag_t                   tag_i,
    output logic                         full_o,
    output logic                         idle_o,
    output access_t                      read_o,
    input  logic       [8*BUS_BYTES-1:0] read_data_i,
    output logic                         w_valid_o,
    input  logic                         w_ready_i,
    output logic       [8*BUS_BYTES-1:0] w_data_o,
    output logic       [  BUS_BYTES-1:0] w_strb_o,
    output logic                         w_last_o,
    input  logic                         b_valid_i,
    input  logic                         b_error_i,
    // One cycle after the bus.
    output logic                         error_o,
    output logic                         store_done_o
);
  // Cycles from a burst's issue until its first beat is read, and until that beat is offered.
  localparam int AT_READ = FIFO_LATENCY + 1;
  localparam int AT_BUS = AT_READ + SCRATCHPAD_LATENCY + FIFO_LATENCY;

  if (ISSUE_LATENCY + AT_BUS != STORE_LATENCY) begin : g_check_latency
    $error("STORE_LATENCY, which the timing model uses, is not this pipeline's");
  end

  localparam int READ_AHEAD = STORE_LATENCY;  // a power of two
  localparam int COUNT_BITS = $clog2(READ_AHEAD) + 1;
  localparam int BURST_BITS = $clog2(WRITES_IN_FLIGHT) + 1;

  access_t access, access_q;
  logic take, last_beat, last_beat_q, sent, response_q, error_q;
  logic [COUNT_BITS-1:0] unsent_d, unsent_q;  // beats taken from the walker and not yet sent
  logic [COUNT_BITS-1:0] queued_beats;
  logic [BURST_BITS-1:0] unread, unanswered;

  // A burst leaves the queue of responses last, so only that queue can fill.
  assign full_o = unanswered >= BURST_BITS'(WRITES_IN_FLIGHT);
  assign idle_o = unanswered == '0;
  assign take = unread != '0 && !unsent_q[COUNT_BITS-1];
  assign w_valid_o = queued_beats != '0;
  assign sent = w_valid_o && w_ready_i;
  assign unsent_d = unsent_q + COUNT_BITS'(take) - COUNT_BITS'(sent);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      unsent_q <= '0;
      response_q <= 1'b0;
      error_q <= 1'b0;
    end else begin
      unsent_q <= unsent_d;
      response_q <= b_valid_i;
      error_q <= b_valid_i && b_error_i;
    end
  end

  // Every burst here is a store's, and retires with its response.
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
      .take_i(take),
      .client_o(),
      .access_o(access),
      .last_beat_o(last_beat),
      .retires_o()
  );
  // verilator lint_on PINCONNECTEMPTY

  always_ff @(posedge clk_i) begin
    access_q <= access;
    last_beat_q <= last_beat;
    if (rst_i) access_q.valid <= 1'b0;
  end

  assign read_o = access_q;

  // What describes a beat waits for the beat's data.
  lane_t first_lane, last_lane;
  logic arrived, arrived_last;
  logic [BUS_BYTES-1:0] strobes;

  sx_flag_delay #(
      .CYCLES(SCRATCHPAD_LATENCY)
  ) u_arrived (
      .clk_i,
      .rst_i,
      .flags_i(access_q.valid),
      .flags_o(arrived)
  );

  sx_delay #(
      .BITS  ($bits({first_lane, last_lane, arrived_last})),
      .CYCLES(SCRATCHPAD_LATENCY)
  ) u_lanes (
      .clk_i,
      .data_i({access_q.first_lane, access_q.last_lane, last_beat_q}),
      .data_o({first_lane, last_lane, arrived_last})
  );

  assign strobes = ({BUS_BYTES{1'b1}} << first_lane) & ~({BUS_BYTES{1'b1}} << 1 << last_lane);

  sx_fifo #(
      .BITS ($bits({w_last_o, w_strb_o, w_data_o})),
      .DEPTH(READ_AHEAD)
  ) u_beats (
      .clk_i,
      .rst_i,
      .push_i (arrived),
      .data_i ({arrived_last, strobes, read_data_i}),
      .pop_i  (sent),
      .head_o ({w_last_o, w_strb_o, w_data_o}),
      .count_o(queued_beats)
  );

  logic retires;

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
  assign error_o = error_q;

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if ($past(issued_i && idle_o, AT_BUS)) first_beat_is_on_time : assert ($rose(w_valid_o));
      if ($past(!rst_i && w_valid_o && !w_ready_i)) begin
        beat_waits_for_ready : assert ($stable({w_valid_o, w_data_o, w_strb_o, w_last_o}));
      end
      if (w_valid_o) beat_writes_a_byte : assert (w_strb_o != '0);
    end
  end
  // synthesis translate_on
`endif
endmodule
