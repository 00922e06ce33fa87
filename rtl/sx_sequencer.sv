// Walks a compute instruction's groups and taps, one pass for each pair, and decides when each pass
// may start.
//
// A pass is prepared while the one before it runs: its tile, biases and scales start to load into
// the shadow registers. Preparing does not wait for tokens, so a layer's first weights are in place
// by the time that its input is.
//
//     the instruction arrives, or the pass before starts
//       settling  PREPARE_DELAY cycles, while the loops and the comparisons below catch up
//       pending   until the pass's rows are in the ring and the loader is free; then prepare_o
//       leading   PREPARE_LEAD cycles, which keeps the load ahead of the first step
//       prepared  until the tokens are there, the streamer is free and, for a pass that uses them, the
//                 lane registers are up to date; then start_o
module sx_sequencer
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int ROWS = 16,
    parameter int COLUMNS = 16,
    parameter int BUS_BYTES = 16,
    parameter bit PACK_DSP = 0,
    parameter bit WIDE_LANES = 1,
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
    input  logic                        registers_busy_i,
    // The weight ring and the loader.
    input  logic       [LEVEL_BITS-1:0] unclaimed_beats_i,
    input  logic                        loader_ready_i,
    output logic                        prepare_o,
    output row_kinds_t                  rows_o,
    output logic       [LEVEL_BITS-1:0] beats_o,
    // The streamer.
    input  logic                        streamer_busy_i,
    input  logic                        streamer_ready_i,
    output logic                        start_o,
    output pass_t                       pass_o,
    // For the counters and the end of the run.
    output logic                        weight_stall_o,
    output logic                        activation_stall_o,
    output logic                        idle_o
);
  // verilator lint_off UNUSEDSIGNAL
  register_use_t register_use;  // only its enumerations can be illegal
  // verilator lint_on UNUSEDSIGNAL
  logic uses_registers, own_tile;

  assign register_use = instruction_i[REGISTER_USE_BIT+:$bits(register_use_t)];
  assign uses_registers = WIDE_LANES && instruction_i.uses_registers;
  assign own_tile = WIDE_LANES && instruction_i.own_tile;

  always_comb begin
    illegal_o = 1'b0;
    if (fresh_i) begin
      if (instruction_i.op > (WIDE_LANES ? COMPUTE_OP_GATHER : COMPUTE_OP_MINIMUM)) illegal_o = 1'b1;
      if (instruction_i.reserved != '0) illegal_o = 1'b1;
      if (!WIDE_LANES && (instruction_i.uses_registers || instruction_i.own_tile)) illegal_o = 1'b1;
      if (uses_registers && register_use.register_map > REGISTER_MAP_PASS) illegal_o = 1'b1;
      if (uses_registers && register_use.total > TOTAL_SUM_OF_BYTES) illegal_o = 1'b1;
      if (instruction_i.init > INIT_BIAS || instruction_i.scale > SCALE_PER_GROUP) illegal_o = 1'b1;
      if (instruction_i.groups == '0) illegal_o = 1'b1;
      if (instruction_i.taps_y == '0 || instruction_i.taps_x == '0) illegal_o = 1'b1;
      if (instruction_i.count_y == '0 || instruction_i.count_x == '0) illegal_o = 1'b1;
    end
  end

  // The loops, innermost first. Counters run from 1, so each ends at the instruction's own count.
  // A loop restarts when the one around it moves, and all of them do for a new instruction.
  typedef logic [$bits(instruction_i.taps_y)-1:0] tap_y_t;

  logic moves_x, moves_y, moves_group;
  logic last_tap_x_q, last_tap_y_q, last_tap_q, last_group_q;

  assign moves_x = fresh_i || start_o;
  assign moves_y = fresh_i || (start_o && last_tap_x_q);
  assign moves_group = fresh_i || (start_o && last_tap_x_q && last_tap_y_q);

  count_t tap_x_q, group_q, row_q;
  tap_y_t tap_y_q;
  address_t column_q, row_address_q, group_column_d, group_column_q, destination_q;
  logic restarts_x, restarts_y, second_x_q, second_y_q, first_tap_q, first_group_q;

  // start_o settles late in its cycle, so it is only an enable, and these choose without it.
  assign restarts_x = fresh_i || last_tap_x_q;
  assign restarts_y = fresh_i || last_tap_y_q;
  assign group_column_d = fresh_i ? '0 : group_column_q + address_t'(instruction_i.group_stride);

  always_ff @(posedge clk_i) begin
    if (moves_x) begin
      tap_x_q <= restarts_x ? count_t'(1) : tap_x_q + 1'b1;
      second_x_q <= !restarts_x;
      first_tap_q <= restarts_x && restarts_y;
      if (!restarts_x) column_q <= column_q + address_t'(instruction_i.tap_x_stride);
      else column_q <= restarts_y ? group_column_d : group_column_q;
    end
    if (moves_y) begin
      tap_y_q <= restarts_y ? tap_y_t'(1) : tap_y_q + 1'b1;
      second_y_q <= !restarts_y;
      row_q <= restarts_y ? '0 : row_q + count_t'(instruction_i.tap_rows);
      row_address_q <= restarts_y ? address_t'(instruction_i.source) :
          row_address_q + address_t'(instruction_i.tap_y_stride);
    end
    if (moves_group) begin
      group_q <= fresh_i ? count_t'(1) : group_q + 1'b1;
      first_group_q <= fresh_i;
      group_column_q <= group_column_d;
      destination_q <= fresh_i ? instruction_i.destination :
          destination_q + address_t'(instruction_i.lanes);
    end
  end

  // The first cycle of settling: which loops are at their ends.
  always_ff @(posedge clk_i) begin
    last_tap_x_q <= tap_x_q == instruction_i.taps_x;
    last_tap_y_q <= tap_y_q == instruction_i.taps_y;
    last_tap_q   <= tap_x_q == instruction_i.taps_x && tap_y_q == instruction_i.taps_y;
    last_group_q <= group_q == instruction_i.groups;
  end

  assign release_o = start_o && last_tap_q && last_group_q;
  assign pass_o = '{
          row_address: row_address_q,
          column: column_q,
          row: row_q,
          second_y: second_y_q,
          second_x: second_x_q,
          destination: destination_q,
          first_tap: first_tap_q,
          last_tap: last_tap_q,
          last_group: last_group_q
      };

  // The second cycle: what the pass takes from the weight stream, and whether that has arrived.
  function automatic logic [LEVEL_BITS-1:0] beats_of(row_kinds_t kinds);
    int count = kinds.entries ? TABLE_ROWS :
        (kinds.weights ? ROWS : 0) + (kinds.bias ? BIAS_ROWS : 0) + (kinds.scale ? SCALE_ROWS : 0);
    return LEVEL_BITS'((count * COLUMNS + BUS_BYTES - 1) / BUS_BYTES);
  endfunction

  logic [LEVEL_BITS-1:0] beats_by_rows[2**$bits(row_kinds_t)];
  row_kinds_t rows;
  logic has_own_scale, rows_here_q;

  for (genvar i = 0; i < 2 ** $bits(row_kinds_t); i++) begin : g_beats
    assign beats_by_rows[i] = beats_of(row_kinds_t'(i));
  end

  assign has_own_scale = instruction_i.scale == SCALE_PER_GROUP ||
      (instruction_i.scale == SCALE_SHARED && first_group_q);
  assign rows = '{
          weights: uses_array(instruction_i.op) && !own_tile,
          bias: first_tap_q && instruction_i.init == INIT_BIAS,
          scale: last_tap_q && instruction_i.finish && has_own_scale,
          entries: instruction_i.op == COMPUTE_OP_SET_TABLE
      };

  always_ff @(posedge clk_i) begin
    rows_o <= rows;
    beats_o <= beats_by_rows[rows];
    rows_here_q <= unclaimed_beats_i >= beats_by_rows[rows];
  end

  // Tokens. An instruction is unfinished from its release until its last result is written.
  typedef logic [$bits(instruction_i.overlap):0] unfinished_t;

  unfinished_t unfinished_d, unfinished_q;
  logic loads_covered, stores_covered, unblocked_d, unblocked_q;

  sx_token_counter u_load_tokens (
      .clk_i,
      .rst_i,
      .give_i(load_done_i),
      .take_i(fresh_i),
      .amount_i(count_t'(instruction_i.load_tokens)),
      .covered_o(loads_covered)
  );

  sx_token_counter u_store_tokens (
      .clk_i,
      .rst_i,
      .give_i(store_done_i),
      .take_i(fresh_i),
      .amount_i(count_t'(instruction_i.store_tokens)),
      .covered_o(stores_covered)
  );

  assign unfinished_d = unfinished_q + unfinished_t'(release_o) - unfinished_t'(compute_done_i);
  assign unblocked_d = loads_covered && stores_covered &&
      unfinished_q <= unfinished_t'(instruction_i.overlap) && !(uses_registers && registers_busy_i);
  assign idle_o = unfinished_q == '0;

  // The next pass's state, one-hot, with a bit for each cycle of the two fixed waits.
  logic [PREPARE_DELAY-1:1] settling_d, settling_q;
  logic [PREPARE_LEAD-1:1] leading_d, leading_q;
  logic pending_d, pending_q, prepared_d, prepared_q;
  logic first_pass_d, first_pass_q;  // of its instruction
  logic has_pass_d, has_pass_q, stalled;

  // The table has no shadow register, so it must not load before its instruction's tokens.
  assign prepare_o = pending_q && rows_here_q && loader_ready_i && (unblocked_q || !rows_o.entries);
  // Packed multipliers change mode only after a cycle without a step, so with them each instruction
  // waits for the streamer to empty.
  assign start_o = prepared_q && unblocked_q && streamer_ready_i &&
      !(PACK_DSP && first_pass_q && streamer_busy_i);

  assign stalled = has_pass_q && streamer_ready_i && !start_o;
  assign activation_stall_o = stalled && !unblocked_q;
  assign weight_stall_o = stalled && unblocked_q;

  always_comb begin
    settling_d = $bits(settling_q)'({settling_q, fresh_i || (start_o && !release_o)});
    pending_d = settling_q[PREPARE_DELAY-1] || (pending_q && !prepare_o);
    leading_d = $bits(leading_q)'({leading_q, prepare_o});
    prepared_d = leading_q[PREPARE_LEAD-1] || (prepared_q && !start_o);
    first_pass_d = fresh_i || (first_pass_q && !start_o);
    has_pass_d = settling_q[1] || (has_pass_q && !release_o);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      settling_q <= '0;
      pending_q <= 1'b0;
      leading_q <= '0;
      prepared_q <= 1'b0;
      has_pass_q <= 1'b0;
      unfinished_q <= '0;
    end else begin
      settling_q <= settling_d;
      pending_q <= pending_d;
      leading_q <= leading_d;
      prepared_q <= prepared_d;
      has_pass_q <= has_pass_d;
      unfinished_q <= unfinished_d;
    end
  end

  // A new instruction sets these before anything reads them.
  always_ff @(posedge clk_i) begin
    first_pass_q <= first_pass_d;
    unblocked_q  <= unblocked_d;
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      one_pass_is_prepared_at_a_time :
      assert ($onehot0({fresh_i, settling_q, pending_q, leading_q, prepared_q}));
      if (prepare_o) rows_have_settled_by_the_prepare : assert (rows_o == rows);
      if (start_o) begin
        no_pass_before_the_tokens : assert (unblocked_d);
        loops_have_settled_by_the_start :
        assert (last_tap_q == (last_tap_x_q && last_tap_y_q) && $stable({tap_x_q, group_q}));
      end
      if (compute_done_i) finished_instruction_was_released : assert (unfinished_q != '0);
    end
  end
  // synthesis translate_on
`endif
endmodule
