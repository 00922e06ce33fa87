// Walks a compute instruction's groups and taps, and decides when each tile may start.
//
// A tile is prepared (its weights start to load behind those in use) while the one before it
// streams. Preparing does not wait for tokens, so a layer's first weights are in place by the time
// that its input is.
//
//     tile starts --PREPARE_DELAY--> next one prepares --PREPARE_LEAD--> it starts
//
// Those two also keep the tiles far enough apart for the accumulators' read-modify-write loop.
module sx_tile_sequencer
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int ROWS = 16,
    parameter int COLUMNS = 16,
    parameter int BUS_BYTES = 16,
    parameter bit PACK_DSP = 0,
    parameter int LEVEL_BITS = 11
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    // verilator lint_off UNUSEDSIGNAL
    input  compute_t                    instruction_i,       // the other fields are the streamer's
    // verilator lint_on UNUSEDSIGNAL
    input  logic                        fresh_i,
    output logic                        release_o,
    output logic                        illegal_o,
    input  logic                        load_done_i,
    input  logic                        store_done_i,
    input  logic                        compute_done_i,
    input  logic       [LEVEL_BITS-1:0] unclaimed_beats_i,
    input  logic                        loader_ready_i,
    output logic                        prepare_o,
    output tile_rows_t                  rows_o,
    output logic       [LEVEL_BITS-1:0] beats_o,
    input  logic                        streamer_busy_i,
    input  logic                        streamer_ready_i,
    output logic                        start_o,
    output tile_t                       tile_o,
    output logic                        weight_stall_o,
    output logic                        activation_stall_o,
    output logic                        idle_o
);
  assign illegal_o = fresh_i && (instruction_i.op > COMPUTE_OP_MINIMUM ||
      instruction_i.init > INIT_BIAS || instruction_i.scale > SCALE_PER_GROUP ||
      instruction_i.reserved != '0 || instruction_i.groups == '0 || instruction_i.taps_y == '0 ||
      instruction_i.taps_x == '0 || instruction_i.count_y == '0 || instruction_i.count_x == '0);

  // The loops. Counters run from 1, so that the last pass equals the instruction's count.
  logic [11:0] group_q, tap_x_q;
  logic [7:0] tap_y_q;
  logic last_tap_x_q, last_tap_y_q, first_group_q;
  address_t group_column_q, next_group_column;

  assign next_group_column = group_column_q + address_t'(instruction_i.group_stride);
  assign release_o = start_o && tile_o.last_tap && tile_o.last_group;

  always_ff @(posedge clk_i) begin
    last_tap_x_q <= tap_x_q == instruction_i.taps_x;
    last_tap_y_q <= tap_y_q == instruction_i.taps_y;
    tile_o.last_tap <= tap_x_q == instruction_i.taps_x && tap_y_q == instruction_i.taps_y;
    tile_o.last_group <= group_q == instruction_i.groups;

    if (fresh_i || start_o) begin
      tap_x_q <= tap_x_q + 1'b1;
      tile_o.column <= tile_o.column + instruction_i.tap_x_stride;
      tile_o.second_x <= 1'b1;
      tile_o.first_tap <= 1'b0;
      if (fresh_i || last_tap_x_q) begin
        tap_x_q <= 12'd1;
        tile_o.column <= group_column_q;
        tile_o.second_x <= 1'b0;
        tap_y_q <= tap_y_q + 1'b1;
        tile_o.row_address <= tile_o.row_address + instruction_i.tap_y_stride;
        tile_o.row <= tile_o.row + 12'(instruction_i.tap_rows);
        tile_o.second_y <= 1'b1;
        if (fresh_i || last_tap_y_q) begin
          tap_y_q <= 8'd1;
          tile_o.row_address <= instruction_i.source;
          tile_o.row <= '0;
          tile_o.second_y <= 1'b0;
          tile_o.first_tap <= 1'b1;
          first_group_q <= fresh_i;
          group_q <= fresh_i ? 12'd1 : group_q + 1'b1;
          group_column_q <= fresh_i ? '0 : next_group_column;
          tile_o.column <= fresh_i ? '0 : next_group_column;
          tile_o.destination <= fresh_i ? instruction_i.destination :
              tile_o.destination + address_t'(instruction_i.lanes);
        end
      end
    end
  end

  // What the tile takes from the weight stream, two cycles after the loops have moved.
  function automatic logic [LEVEL_BITS-1:0] beats_of(tile_rows_t rows);
    int count = rows.entries ? TABLE_ROWS :
        (rows.weights ? ROWS : 0) + (rows.bias ? BIAS_ROWS : 0) + (rows.scale ? SCALE_ROWS : 0);
    return LEVEL_BITS'((count * COLUMNS + BUS_BYTES - 1) / BUS_BYTES);
  endfunction

  logic [LEVEL_BITS-1:0] beats_by_rows[2**$bits(tile_rows_t)];
  tile_rows_t rows;
  logic scales, weights_here_q;

  for (genvar i = 0; i < 2 ** $bits(tile_rows_t); i++) begin : g_beats
    assign beats_by_rows[i] = beats_of(tile_rows_t'(i));
  end

  assign scales = instruction_i.scale == SCALE_PER_GROUP ||
      (instruction_i.scale == SCALE_SHARED && first_group_q);
  assign rows = '{
          weights: uses_array(instruction_i.op),
          bias: tile_o.first_tap && instruction_i.init == INIT_BIAS,
          scale: tile_o.last_tap && instruction_i.finish && scales,
          entries: instruction_i.op == COMPUTE_OP_SET_TABLE
      };

  always_ff @(posedge clk_i) begin
    rows_o <= rows;
    beats_o <= beats_by_rows[rows];
    weights_here_q <= unclaimed_beats_i >= beats_by_rows[rows];
  end

  // Tokens.
  logic loads_covered, stores_covered, unblocked_q;
  logic [4:0] unfinished_q;

  sx_token_counter u_load_tokens (
      .clk_i,
      .rst_i,
      .give_i(load_done_i),
      .take_i(fresh_i),
      .amount_i(12'(instruction_i.load_tokens)),
      .covered_o(loads_covered)
  );

  sx_token_counter u_store_tokens (
      .clk_i,
      .rst_i,
      .give_i(store_done_i),
      .take_i(fresh_i),
      .amount_i(12'(instruction_i.store_tokens)),
      .covered_o(stores_covered)
  );

  always_ff @(posedge clk_i) begin
    unblocked_q  <= loads_covered && stores_covered && unfinished_q <= 5'(instruction_i.overlap);
    unfinished_q <= rst_i ? '0 : unfinished_q + 5'(release_o) - 5'(compute_done_i);
  end

  assign idle_o = unfinished_q == '0;

  // A tile's way: settling for PREPARE_DELAY cycles, pending, leading for PREPARE_LEAD, prepared.
  logic [PREPARE_DELAY-2:0] settling_q;
  logic [PREPARE_LEAD-2:0] leading_q;
  logic pending_q, prepared_q, first_tile_q, holds_tile_q, stalled;

  // The table has no shadow, so it is not loaded ahead of the tokens.
  assign prepare_o = pending_q && weights_here_q && loader_ready_i &&
      (unblocked_q || !rows_o.entries);
  // Packed multipliers serve two rows at once, and need an empty cycle to change mode.
  assign start_o = prepared_q && unblocked_q && streamer_ready_i &&
      !(PACK_DSP && first_tile_q && streamer_busy_i);

  assign stalled = holds_tile_q && streamer_ready_i && !start_o;
  assign activation_stall_o = stalled && !unblocked_q;
  assign weight_stall_o = stalled && unblocked_q;

  always_ff @(posedge clk_i) begin
    first_tile_q <= fresh_i || (first_tile_q && !start_o);
    if (rst_i) begin
      settling_q <= '0;
      leading_q <= '0;
      {pending_q, prepared_q, holds_tile_q} <= '0;
    end else begin
      settling_q <= (PREPARE_DELAY - 1)'({settling_q, fresh_i || (start_o && !release_o)});
      pending_q <= settling_q[PREPARE_DELAY-2] || (pending_q && !prepare_o);
      leading_q <= (PREPARE_LEAD - 1)'({leading_q, prepare_o});
      prepared_q <= leading_q[PREPARE_LEAD-2] || (prepared_q && !start_o);
      holds_tile_q <= settling_q[0] || (holds_tile_q && !release_o);
    end
  end
endmodule
