// Runs the transfer stream: waits for each instruction's tokens, then walks its planes and rows and
// asks for their bursts. The data itself moves through sx_load_path and sx_store_path.
//
// An instruction is released with the grant of its last burst, so the next one can start while its
// data is still on the bus.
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

  typedef logic [PENDING_BITS-1:0] pending_t;
  typedef logic [$bits(instruction_i.rows)-1:0] loop_t;

  always_comb begin
    illegal_o = 1'b0;
    if (fresh_i) begin
      if (instruction_i.op > TRANSFER_OP_STORE || instruction_i.reserved != '0) illegal_o = 1'b1;
      if (instruction_i.length == '0) illegal_o = 1'b1;
      if (instruction_i.rows == '0 || instruction_i.planes == '0) illegal_o = 1'b1;
    end
  end

  logic is_load_q, is_store_q, moves;

  always_ff @(posedge clk_i) begin
    is_load_q  <= instruction_i.op == TRANSFER_OP_LOAD;
    is_store_q <= instruction_i.op == TRANSFER_OP_STORE;
  end

  assign moves = is_load_q || is_store_q;

  // Waiting. A transfer is pending from its release until its data has moved.
  logic waiting_d, waiting_q, released_q, covered, go;
  pending_t loads_pending_d, loads_pending_q, stores_pending_d, stores_pending_q;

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

  assign waiting_d = fresh_i || (waiting_q && !go);
  assign loads_pending_d =
      loads_pending_q + pending_t'(released_q && is_load_q) - pending_t'(load_done_i);
  assign stores_pending_d =
      stores_pending_q + pending_t'(released_q && is_store_q) - pending_t'(store_done_i);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      waiting_q <= 1'b0;
      released_q <= 1'b0;
      loads_pending_q <= '0;
      stores_pending_q <= '0;
    end else begin
      waiting_q <= waiting_d;
      released_q <= release_o;
      loads_pending_q <= loads_pending_d;
      stores_pending_q <= stores_pending_d;
    end
  end

  // The loops, which count from 1 and describe the next row to start. They move on in the cycle
  // after a row starts, while the splitter sizes that row's first burst.
  logic [31:0] row_offset_d, row_offset_q, plane_offset_d, plane_offset_q, stride_base, stride;
  loop_t row_d, row_q, plane_d, plane_q;
  logic last_row, start_row, row_started_q;

  assign last_row = row_q == instruction_i.rows;
  assign stride_base = last_row ? plane_offset_q : row_offset_q;
  assign stride = last_row ? instruction_i.plane_stride : instruction_i.row_stride;

  always_comb begin
    row_offset_d = row_offset_q;
    plane_offset_d = plane_offset_q;
    row_d = row_q;
    plane_d = plane_q;
    if (fresh_i) begin
      row_offset_d = instruction_i.offset;
      plane_offset_d = instruction_i.offset;
      row_d = loop_t'(1);
      plane_d = loop_t'(1);
    end else if (row_started_q) begin
      row_offset_d = stride_base + stride;
      row_d = row_q + 1'b1;
      if (last_row) begin
        plane_offset_d = stride_base + stride;
        row_d = loop_t'(1);
        plane_d = plane_q + 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    row_offset_q <= row_offset_d;
    plane_offset_q <= plane_offset_d;
    row_q <= row_d;
    plane_q <= plane_d;
    row_started_q <= start_row;
  end

  // The bursts of the row under way.
  logic [31:0] offset;
  logic [PAGE_BITS-1:0] last, span_q;  // the span of a burst is its bytes less one
  logic ends_row, in_last_row_q, in_last_plane_q, granted_q;
  address_t address_q;

  assign start_row = (go && moves) || (grant_i && ends_row && !burst_o.retires);
  assign release_o = (go && !moves) || (grant_i && burst_o.retires);

  sx_burst_splitter #(
      .BURST_BYTES(BURST_BYTES),
      .LENGTH_BITS($bits(instruction_i.length))
  ) u_splitter (
      .clk_i,
      .rst_i,
      .start_i(start_row),
      .offset_i(row_offset_q),
      .length_i(instruction_i.length),
      .offer_o(request_o),
      .offset_o(offset),
      .last_o(last),
      .ends_run_o(ends_row),
      .grant_i
  );

  always_ff @(posedge clk_i) begin
    granted_q <= grant_i;
    span_q <= (last - offset[PAGE_BITS-1:0]) & PAGE_BITS'(BURST_BYTES - 1);
    if (fresh_i) address_q <= instruction_i.address;
    else if (granted_q) address_q <= address_q + address_t'(span_q) + 1'b1;
    if (row_started_q) begin
      in_last_row_q   <= last_row;
      in_last_plane_q <= plane_q == instruction_i.planes;
    end
  end

  assign burst_o = '{
          client: is_store_q ? CLIENT_STORE : CLIENT_LOAD,
          region: instruction_i.region,
          offset: offset,
          last: last,
          address: address_q,
          retires: ends_row && in_last_row_q && in_last_plane_q
      };

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (fresh_i) begin
        instructions_do_not_overlap : assert (!waiting_q && !row_started_q && !request_o);
      end
      if (request_o) no_burst_before_the_tokens : assert (covered && !waiting_q);
      if (load_done_i) finished_load_was_pending : assert (loads_pending_q != '0);
      if (store_done_i) finished_store_was_pending : assert (stores_pending_q != '0);
    end
  end
  // synthesis translate_on
`endif
endmodule
