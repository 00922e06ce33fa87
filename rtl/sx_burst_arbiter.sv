// Picks the next burst, checks that it lies in its region, and puts it on the read or the write
// address channel. A burst that leaves its region is dropped and reported.
//
//     cycle 0  grant a request, and look up its region
//     cycle 1  check the burst and issue it, once both address channels are free
//     cycle 2  ARVALID or AWVALID is high, and the next grant may come
//
// Instruction fetches go first, since they are short. Weights and transfers then take turns, so
// that neither a long prefetch nor a long load starves the other.
module sx_burst_arbiter
  import sx_axi_pkg::*;
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int BUS_BYTES = 16,
    parameter int MAX_BURST = 16
) (
    input  logic                             clk_i,
    input  logic                             rst_i,
    input  logic                             stop_i,          // grant nothing more
    input  logic         [REGIONS-1:0][31:0] region_base_i,
    input  logic         [REGIONS-1:0][31:0] region_size_i,
    input  logic         [   REQUESTERS-1:0] request_i,
    input  burst_t                           burst_i[REQUESTERS],
    output logic         [   REQUESTERS-1:0] grant_o,
    input  logic                             reads_full_i,
    input  logic                             writes_full_i,
    // What becomes of a burst in cycle 1.
    output logic                             read_issued_o,
    output logic                             write_issued_o,
    output logic                             outside_o,
    output burst_tag_t                       tag_o,
    output logic                             idle_o,
    // AR and AW, which share their payload.
    output axi_address_t                     address_o,
    output logic                             ar_valid_o,
    input  logic                             ar_ready_i,
    output logic                             aw_valid_o,
    input  logic                             aw_ready_i
);
  localparam int LANE_BITS = $clog2(BUS_BYTES);

  logic picked_d, picked_q;  // a granted burst waits to be issued
  logic transfers_next_d, transfers_next_q;
  logic ar_valid_d, ar_valid_q, aw_valid_d, aw_valid_q;

  // Cycle 0. Of the eligible requesters, the one with the lowest number wins.
  logic [REQUESTERS-1:0] eligible;

  always_comb begin
    eligible = reads_full_i ? '0 : request_i;
    if (burst_i[TRANSFER_REQUESTER].client == CLIENT_STORE) begin
      eligible[TRANSFER_REQUESTER] = request_i[TRANSFER_REQUESTER] && !writes_full_i;
    end
    if (transfers_next_q && eligible[TRANSFER_REQUESTER]) eligible[WEIGHT_REQUESTER] = 1'b0;
    grant_o = '0;
    for (int i = REQUESTERS - 1; i >= 0; i--) begin
      if (eligible[i]) grant_o = REQUESTERS'(1) << i;
    end
    if (picked_q || stop_i) grant_o = '0;
  end

  // The region is looked up here, so burst_q.region is left unread.
  // verilator lint_off UNUSEDSIGNAL
  burst_t burst_q;
  // verilator lint_on UNUSEDSIGNAL
  logic [31:PAGE_BITS] base_q;
  logic [31:0] size_q;

  // These load whenever they are free, which keeps the grant out of their enable.
  always_ff @(posedge clk_i) begin
    if (!picked_q) begin
      for (int i = REQUESTERS - 1; i >= 0; i--) begin
        if (eligible[i] || i == REQUESTERS - 1) begin
          burst_q <= burst_i[i];
          base_q  <= region_base_i[burst_i[i].region][31:PAGE_BITS];
          size_q  <= region_size_i[burst_i[i].region];
        end
      end
    end
  end

  // Cycle 1.
  logic advance, inside_region, is_write;
  logic [31:0] last_offset, address_q;
  beat_t last_beat, last_beat_q;

  assign advance = picked_q && !ar_valid_q && !aw_valid_q;
  assign last_offset = {burst_q.offset[31:PAGE_BITS], burst_q.last};
  assign inside_region = (last_offset >> LANE_BITS) < (size_q >> LANE_BITS);
  assign is_write = burst_q.client == CLIENT_STORE;
  assign last_beat = beat_t'(MAX_BURST - 1) &
      beat_t'(burst_q.last[PAGE_BITS-1:LANE_BITS] - burst_q.offset[PAGE_BITS-1:LANE_BITS]);

  assign read_issued_o = advance && inside_region && !is_write;
  assign write_issued_o = advance && inside_region && is_write;
  assign outside_o = advance && !inside_region;
  assign tag_o = '{
          client: burst_q.client,
          address: burst_q.address - address_t'(burst_q.offset[LANE_BITS-1:0]),
          last_beat: last_beat,
          first_lane: lane_t'(burst_q.offset[LANE_BITS-1:0]),
          last_lane: lane_t'(burst_q.last[LANE_BITS-1:0]),
          retires: burst_q.retires
      };

  always_ff @(posedge clk_i) begin
    if (advance) begin
      address_q <= {
        base_q + burst_q.offset[31:PAGE_BITS], burst_q.offset[PAGE_BITS-1:LANE_BITS], LANE_BITS'(0)
      };
      last_beat_q <= last_beat;
    end
  end

  // Cycle 2.
  assign address_o = '{
          addr: address_q,
          len: 8'(last_beat_q),
          size: 3'(LANE_BITS),
          burst: AXI_INCR,
          cache: AXI_NORMAL_BUFFERABLE,
          prot: AXI_UNPRIVILEGED_DATA
      };
  assign ar_valid_o = ar_valid_q;
  assign aw_valid_o = aw_valid_q;
  assign idle_o = !picked_q && !ar_valid_q && !aw_valid_q;

  always_comb begin
    picked_d = picked_q ? !advance : eligible != '0 && !stop_i;
    ar_valid_d = read_issued_o || (ar_valid_q && !ar_ready_i);
    aw_valid_d = write_issued_o || (aw_valid_q && !aw_ready_i);
    transfers_next_d = transfers_next_q;
    if (grant_o[WEIGHT_REQUESTER] || grant_o[TRANSFER_REQUESTER]) begin
      transfers_next_d = grant_o[WEIGHT_REQUESTER];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      picked_q <= 1'b0;
      ar_valid_q <= 1'b0;
      aw_valid_q <= 1'b0;
      transfers_next_q <= 1'b0;
    end else begin
      picked_q <= picked_d;
      ar_valid_q <= ar_valid_d;
      aw_valid_q <= aw_valid_d;
      transfers_next_q <= transfers_next_d;
    end
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  localparam int BURST_BITS = $clog2(MAX_BURST * BUS_BYTES);

  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (picked_q) begin
        burst_lies_in_one_block :
        assert (last_offset >= burst_q.offset &&
            (last_offset ^ burst_q.offset) >> BURST_BITS == '0);
      end
      grants_one_requester : assert ($onehot0(grant_o) && (grant_o & ~request_i) == '0);
      if ($past(!rst_i && grant_o != '0)) grants_are_two_cycles_apart : assert (grant_o == '0);
      one_channel_at_a_time : assert (!(ar_valid_o && aw_valid_o));
      if ($past(!rst_i && ((ar_valid_o && !ar_ready_i) || (aw_valid_o && !aw_ready_i)))) begin
        address_waits_for_ready : assert ($stable({address_o, ar_valid_o, aw_valid_o}));
      end
      if (ar_valid_o || aw_valid_o) begin
        burst_stays_in_its_page :
        assert (int'(address_o.addr[PAGE_BITS-1:0]) + (int'(address_o.len) + 1) * BUS_BYTES <=
            REGION_ALIGNMENT);
      end
    end
  end
  // synthesis translate_on
`endif
endmodule
