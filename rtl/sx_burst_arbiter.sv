// Picks the next burst, checks it against its region, and puts it on the read or write address
// channel two cycles after its grant. It grants at most every other cycle.
//
// Instruction fetches go first, being short. Weights and transfers then take turns, so that
// neither a long prefetch nor a long load starves the other.
module sx_burst_arbiter
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int BUS_BYTES = 16,
    parameter int MAX_BURST = 16,
    localparam int WEIGHTS = STREAMS,
    localparam int TRANSFERS = STREAMS + 1,
    localparam int REQUESTERS = STREAMS + 2
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    input  logic                        stop_i,
    input  logic    [REGIONS-1:0][31:0] region_base_i,
    input  logic    [REGIONS-1:0][31:0] region_size_i,
    input  logic       [REQUESTERS-1:0] request_i,
    input  burst_t                      burst_i[REQUESTERS],
    output logic       [REQUESTERS-1:0] grant_o,
    input  logic                        reads_full_i,
    input  logic                        writes_full_i,
    output logic                        read_issued_o,
    output logic                        write_issued_o,
    output burst_tag_t                  tag_o,
    output logic                        outside_o,
    output logic                        idle_o,
    output logic       [          31:0] address_o,
    output logic       [           7:0] length_o,
    output logic                        arvalid_o,
    input  logic                        arready_i,
    output logic                        awvalid_o,
    input  logic                        awready_i
);
  localparam int LANE_BITS = $clog2(BUS_BYTES);

  logic [REQUESTERS-1:0] eligible;
  logic picked_q, transfers_next_q;
  // The region is looked up with the grant, so its own field is left unread.
  // verilator lint_off UNUSEDSIGNAL
  burst_t burst_q;
  // verilator lint_on UNUSEDSIGNAL
  logic [31:PAGE_BITS] base_q;
  logic [31:0] size_q;

  always_comb begin
    eligible = reads_full_i ? '0 : request_i;
    if (burst_i[TRANSFERS].client == CLIENT_STORE) begin
      eligible[TRANSFERS] = request_i[TRANSFERS] && !writes_full_i;
    end
    if (transfers_next_q && eligible[TRANSFERS]) eligible[WEIGHTS] = 1'b0;
    grant_o = '0;
    for (int i = REQUESTERS - 1; i >= 0; i--) begin
      if (eligible[i]) grant_o = REQUESTERS'(1) << i;
    end
    if (picked_q || stop_i) grant_o = '0;
  end

  logic advance, inside_region, is_write;
  logic [31:0] last_offset;

  assign advance = picked_q && !arvalid_o && !awvalid_o;
  assign last_offset = {burst_q.offset[31:PAGE_BITS], burst_q.last};
  assign inside_region = last_offset >> LANE_BITS < size_q >> LANE_BITS;
  assign is_write = burst_q.client == CLIENT_STORE;
  assign read_issued_o = advance && inside_region && !is_write;
  assign write_issued_o = advance && inside_region && is_write;
  assign outside_o = advance && !inside_region;
  assign idle_o = !picked_q && !arvalid_o && !awvalid_o;

  assign tag_o = '{
          client: burst_q.client,
          address: burst_q.address - address_t'(burst_q.offset[LANE_BITS-1:0]),
          last_beat: 6'(burst_q.last[PAGE_BITS-1:LANE_BITS] - burst_q.offset[PAGE_BITS-1:LANE_BITS])
              & 6'(MAX_BURST - 1),
          first_lane: lane_t'(burst_q.offset[LANE_BITS-1:0]),
          last_lane: lane_t'(burst_q.last[LANE_BITS-1:0]),
          retires: burst_q.retires
      };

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
    if (advance) begin
      address_o <= {
        base_q + burst_q.offset[31:PAGE_BITS],
        burst_q.offset[PAGE_BITS-1:LANE_BITS],
        LANE_BITS'(0)
      };
      length_o <= 8'(tag_o.last_beat);
    end
    if (rst_i) begin
      {picked_q, transfers_next_q, arvalid_o, awvalid_o} <= '0;
    end else begin
      picked_q <= picked_q ? !advance : eligible != '0 && !stop_i;
      if (grant_o[WEIGHTS] || grant_o[TRANSFERS]) transfers_next_q <= grant_o[WEIGHTS];
      arvalid_o <= read_issued_o || (arvalid_o && !arready_i);
      awvalid_o <= write_issued_o || (awvalid_o && !awready_i);
    end
  end

  address_waits_for_ready :
  assert property (@(posedge clk_i) disable iff (rst_i)
      (arvalid_o && !arready_i) || (awvalid_o && !awready_i) |=>
      $stable({address_o, length_o, arvalid_o, awvalid_o}));

  burst_stays_in_its_page :
  assert property (@(posedge clk_i) disable iff (rst_i) arvalid_o || awvalid_o |->
      int'(address_o[PAGE_BITS-1:0]) + int'(length_o) * BUS_BYTES < REGION_ALIGNMENT);
endmodule
