// sx_burst_arbiter puts each granted burst on its own channel, at the right address, unless the
// burst leaves its region. No beat on the bus lies outside its region, whatever is asked for.
// Weights and transfers take turns. The module's own assertions add AXI's rules.
module arbiter_proof
  import sx_axi_pkg::*;
  import sx_pkg::*;
#(
    parameter int BUS_BYTES = 16,
    parameter int MAX_BURST = 16
) (
    input logic                          clk_i,
    input logic                          rst_i,
    input logic                          stop_i,
    input logic   [   REGIONS-1:0][31:0] region_base_i,
    input logic   [   REGIONS-1:0][31:0] region_size_i,
    input logic   [      REQUESTERS-1:0] request_i,
    input burst_t [      REQUESTERS-1:0] offers_i,
    input logic                          reads_full_i,
    input logic                          writes_full_i,
    input logic                          ar_ready_i,
    input logic                          aw_ready_i
);
  localparam int LANE_BITS = $clog2(BUS_BYTES);
  localparam int BURST_BITS = $clog2(MAX_BURST * BUS_BYTES);

  burst_t bursts[REQUESTERS];
  logic [REQUESTERS-1:0] grant;
  logic read_issued, write_issued, outside, idle, ar_valid, aw_valid;
  axi_address_t address;

  starts_in_reset u_reset (.*);

  sx_burst_arbiter #(
      .BUS_BYTES(BUS_BYTES),
      .MAX_BURST(MAX_BURST)
  ) u_arbiter (
      .burst_i(bursts),
      .grant_o(grant),
      .read_issued_o(read_issued),
      .write_issued_o(write_issued),
      .outside_o(outside),
      .tag_o(),
      .idle_o(idle),
      .address_o(address),
      .ar_valid_o(ar_valid),
      .aw_valid_o(aw_valid),
      .*
  );

  for (genvar i = 0; i < REQUESTERS; i++) begin : g_requester
    assign bursts[i] = offers_i[i];

    // The splitter's proof shows this. For the instruction queues, only simulation checks it.
    burst_lies_in_one_block :
    assume property (@(posedge clk_i) bursts[i].last >= bursts[i].offset[PAGE_BITS-1:0] &&
        (bursts[i].last ^ bursts[i].offset[PAGE_BITS-1:0]) >> BURST_BITS == '0);

    only_transfers_store :
    assume property (@(posedge clk_i) bursts[i].client == CLIENT_STORE -> i == TRANSFER_REQUESTER);

    burst_has_room :
    assert property (@(posedge clk_i) disable iff (rst_i)
        grant[i] -> !(bursts[i].client == CLIENT_STORE ? writes_full_i : reads_full_i));
  end

  // What a burst should become. The base's low bits are ignored.
  typedef struct packed {
    logic is_write;
    logic [31:0] first;
    logic [PAGE_BITS-1:0] last;
    logic [31:PAGE_BITS] base;
    logic [31:0] size;
  } expected_t;

  // The offset just after the burst's last beat.
  function automatic logic [32:0] end_of(expected_t burst);
    return 33'({burst.first[31:PAGE_BITS], burst.last} | 32'(BUS_BYTES - 1)) + 1'b1;
  endfunction

  expected_t granted_q, issued_q;
  logic waiting_q;  // a burst is granted, and neither issued nor refused
  logic weights_were_last_q, either_was_granted_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < REQUESTERS; i++) begin
      if (grant[i]) begin
        granted_q <= '{
            is_write: bursts[i].client == CLIENT_STORE,
            first: bursts[i].offset,
            last: bursts[i].last,
            base: region_base_i[bursts[i].region][31:PAGE_BITS],
            size: region_size_i[bursts[i].region]
        };
      end
    end
    if (read_issued || write_issued) issued_q <= granted_q;
    if (read_issued || write_issued || outside) waiting_q <= 1'b0;
    if (grant != '0) waiting_q <= 1'b1;
    if (rst_i) waiting_q <= 1'b0;
    if (rst_i) either_was_granted_q <= 1'b0;
    else if (grant[WEIGHT_REQUESTER] || grant[TRANSFER_REQUESTER]) begin
      either_was_granted_q <= 1'b1;
      weights_were_last_q  <= grant[WEIGHT_REQUESTER];
    end
  end

  logic [31:0] bus_offset;  // in the region
  logic [32:0] bus_end, region_end;
  logic both_could_go;

  assign bus_offset = address.addr - {issued_q.base, PAGE_BITS'(0)};
  assign bus_end = 33'(bus_offset) + ((33'(address.len) + 1'b1) << LANE_BITS);
  assign region_end = 33'({issued_q.base, PAGE_BITS'(0)}) + 33'(issued_q.size);
  assign both_could_go = request_i[WEIGHT_REQUESTER] && request_i[TRANSFER_REQUESTER] &&
      !reads_full_i && !writes_full_i;

  bus_stays_in_the_region :
  assert property (@(posedge clk_i) disable iff (rst_i)
      ar_valid || aw_valid -> bus_end <= issued_q.size);

  // So the above holds for absolute addresses too, if the region ends within 4 GiB.
  bus_address_does_not_wrap :
  assert property (@(posedge clk_i) disable iff (rst_i)
      (ar_valid || aw_valid) && region_end <= 33'h1_0000_0000 ->
      address.addr[31:PAGE_BITS] >= issued_q.base);

  bus_carries_the_granted_burst :
  assert property (@(posedge clk_i) disable iff (rst_i) ar_valid || aw_valid ->
      aw_valid == issued_q.is_write && bus_offset == (issued_q.first & ~32'(BUS_BYTES - 1)) &&
      bus_end == end_of(issued_q) && address.len < MAX_BURST);

  issued_burst_reaches_the_bus :
  assert property (@(posedge clk_i) disable iff (rst_i)
      $past(!rst_i && (read_issued || write_issued)) -> ar_valid || aw_valid);

  only_a_burst_outside_is_refused :
  assert property (@(posedge clk_i) disable iff (rst_i)
      outside -> end_of(granted_q) > granted_q.size);

  each_grant_has_one_outcome_as_soon_as_the_bus_is_free :
  assert property (@(posedge clk_i) disable iff (rst_i)
      2'(read_issued) + 2'(write_issued) + 2'(outside) == 2'(waiting_q && !ar_valid && !aw_valid));

  nothing_is_granted_when_stopped_or_waiting :
  assert property (@(posedge clk_i) disable iff (rst_i) stop_i || waiting_q -> grant == '0);

  request_is_granted_when_there_is_room :
  assert property (@(posedge clk_i) disable iff (rst_i)
      request_i != '0 && !stop_i && !waiting_q && !reads_full_i && !writes_full_i -> grant != '0);

  weights_and_transfers_take_turns :
  assert property (@(posedge clk_i) disable iff (rst_i) both_could_go && either_was_granted_q ->
      !grant[weights_were_last_q ? WEIGHT_REQUESTER : TRANSFER_REQUESTER]);

  idle_means_nothing_is_under_way :
  assert property (@(posedge clk_i) disable iff (rst_i)
      idle == !(waiting_q || ar_valid || aw_valid));

  // For the induction.
  arbiter_holds_the_granted_burst :
  assert property (@(posedge clk_i) disable iff (rst_i)
      u_arbiter.picked_q == waiting_q && (waiting_q -> granted_q == {
        u_arbiter.is_write, u_arbiter.burst_q.offset, u_arbiter.burst_q.last, u_arbiter.base_q,
        u_arbiter.size_q
      }));

  arbiter_knows_whose_turn_it_is :
  assert property (@(posedge clk_i) disable iff (rst_i)
      either_was_granted_q -> u_arbiter.transfers_next_q == weights_were_last_q);

  longest_write_waits_behind_a_read :
  cover property (@(posedge clk_i) disable iff (rst_i)
      $past(!rst_i && ar_valid && waiting_q, 2) && aw_valid && address.len == MAX_BURST - 1);

  burst_is_refused :
  cover property (@(posedge clk_i) disable iff (rst_i) outside);

  transfers_get_their_turn :
  cover property (@(posedge clk_i) disable iff (rst_i) both_could_go && grant[TRANSFER_REQUESTER]);
endmodule
