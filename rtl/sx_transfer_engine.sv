// Runs the transfer stream: waits for each instruction's tokens, then walks its planes and rows
// and asks for their bursts. The data itself moves through sx_load_path and sx_store_path.
module sx_transfer_engine
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int BURST_BYTES = 256
) (
    input  logic      clk_i,
    input  logic      rst_i,
    input  transfer_t instruction_i,
    input  logic      fresh_i,
    output logic      release_o,
    output logic      illegal_o,
    input  logic      compute_done_i,
    input  logic      load_done_i,
    input  logic      store_done_i,
    output logic      request_o,
    output burst_t    burst_o,
    input  logic      grant_i
);
  localparam int PENDING_BITS = $clog2(READS_IN_FLIGHT) + 1;

  logic is_load_q, is_store_q, moves, covered, waiting_q, go, released_q;
  logic [PENDING_BITS-1:0] loads_pending_q, stores_pending_q;

  assign moves = is_load_q || is_store_q;
  assign illegal_o = fresh_i && (instruction_i.op > TRANSFER_OP_STORE ||
      instruction_i.reserved != '0 || instruction_i.length == '0 || instruction_i.rows == '0 ||
      instruction_i.planes == '0);

  always_ff @(posedge clk_i) begin
    is_load_q  <= instruction_i.op == TRANSFER_OP_LOAD;
    is_store_q <= instruction_i.op == TRANSFER_OP_STORE;
  end

  sx_token_counter u_compute_tokens (
      .clk_i,
      .rst_i,
      .give_i(compute_done_i),
      .take_i(fresh_i),
      .amount_i(instruction_i.compute_tokens),
      .covered_o(covered)
  );

  assign go = waiting_q && covered && !(instruction_i.after_loads && loads_pending_q != '0) &&
      !(instruction_i.after_stores && stores_pending_q != '0);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {waiting_q, released_q} <= '0;
      loads_pending_q <= '0;
      stores_pending_q <= '0;
    end else begin
      waiting_q <= fresh_i || (waiting_q && !go);
      released_q <= release_o;
      loads_pending_q <= loads_pending_q + PENDING_BITS'(released_q && is_load_q) -
          PENDING_BITS'(load_done_i);
      stores_pending_q <= stores_pending_q + PENDING_BITS'(released_q && is_store_q) -
          PENDING_BITS'(store_done_i);
    end
  end

  // Each row starts from next_offset_q. Offers are two cycles apart, which leaves one cycle to
  // work out the row after it.
  logic [31:0] next_offset_q, plane_offset_q, offset, stride_base, stride;
  logic [15:0] row_q, plane_q;
  logic last_row, last_plane_q, ends_plane_q, ends_row, start_row, row_started_q;
  logic [PAGE_BITS-1:0] last, span_q;
  logic granted_q;
  address_t address_q;

  assign last_row = row_q == instruction_i.rows;
  assign start_row = (go && moves) || (grant_i && ends_row && !burst_o.retires);
  assign release_o = (go && !moves) || (grant_i && burst_o.retires);
  assign stride_base = last_row ? plane_offset_q : next_offset_q;
  assign stride = last_row ? instruction_i.plane_stride : instruction_i.row_stride;

  sx_burst_splitter #(
      .BURST_BYTES(BURST_BYTES),
      .LENGTH_BITS($bits(instruction_i.length))
  ) u_splitter (
      .clk_i,
      .rst_i,
      .start_i(start_row),
      .offset_i(next_offset_q),
      .length_i(instruction_i.length),
      .offer_o(request_o),
      .offset_o(offset),
      .last_o(last),
      .ends_run_o(ends_row),
      .grant_i
  );

  always_ff @(posedge clk_i) begin
    row_started_q <= start_row;
    granted_q <= grant_i;
    span_q <= (last - offset[PAGE_BITS-1:0]) & PAGE_BITS'(BURST_BYTES - 1);
    if (fresh_i) begin
      next_offset_q <= instruction_i.offset;
      plane_offset_q <= instruction_i.offset;
      address_q <= instruction_i.address;
      row_q <= 16'd1;
      plane_q <= 16'd1;
    end else begin
      if (granted_q) address_q <= address_q + address_t'(span_q) + 1'b1;
      if (row_started_q) begin
        ends_plane_q <= last_row;
        last_plane_q <= plane_q == instruction_i.planes;
        next_offset_q <= stride_base + stride;
        row_q <= last_row ? 16'd1 : row_q + 1'b1;
        if (last_row) begin
          plane_offset_q <= stride_base + stride;
          plane_q <= plane_q + 1'b1;
        end
      end
    end
  end

  assign burst_o = '{
          client: is_store_q ? CLIENT_STORE : CLIENT_LOAD,
          region: instruction_i.region,
          offset: offset,
          last: last,
          address: address_q,
          retires: ends_row && ends_plane_q && last_plane_q
      };
endmodule
