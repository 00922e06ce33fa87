// Runs the compute stream. Once a step is issued nothing can stall it: it passes the same stages,
// in the same number of cycles, whatever its operation and its data.
//
//     sequencer -> streamer -> scratchpad -> padder -> array -> accumulators -> output stage
//         |                                              ^          ^               ^
//         +------> weight loader ------------------------+----------+---------------+
//
// sx_wide_lanes stands beside the last three, if the target has them.
module sx_compute_engine
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int ROWS = 16,
    parameter int COLUMNS = 16,
    parameter int BUS_BYTES = 16,
    parameter int ACCUMULATOR_DEPTH = 512,
    parameter int LINE_TAPS = 3,
    parameter int LINES = 5,
    parameter bit PACK_DSP = 0,
    parameter bit WIDE_LANES = 1,
    parameter int LEVEL_BITS = 11,
    localparam int LANES = max(ROWS, COLUMNS)
) (
    input  logic                     clk_i,
    input  logic                     rst_i,
    input  compute_t                 instruction_i,
    input  logic                     fresh_i,
    output logic                     release_o,
    output logic                     illegal_o,
    input  logic                     load_done_i,
    input  logic                     store_done_i,
    output logic                     done_o,
    output logic                     idle_o,
    // The weight ring.
    input  logic    [LEVEL_BITS-1:0] unclaimed_beats_i,
    output logic                     claim_o,
    output logic    [LEVEL_BITS-1:0] claim_beats_o,
    output logic                     read_row_o,
    output logic                     last_row_o,
    input  logic    [ 8*COLUMNS-1:0] row_i,
    // The scratchpad.
    output access_t                  read_o,
    input  logic    [   8*LANES-1:0] read_data_i,
    output access_t                  write_o,
    output logic    [ 8*COLUMNS-1:0] write_data_o,
    // For the counters.
    output logic                     array_step_o,
    output logic                     vector_step_o,
    output logic                     weight_stall_o,
    output logic                     activation_stall_o
);
  // The cycle in which a pass's first step reaches each place, counted from the pass's start.
  localparam int AT_CONTROL = STREAMER_CONTROL_LATENCY;  // its control leaves the streamer
  localparam int AT_OPERANDS = STREAMER_READ_LATENCY + SCRATCHPAD_LATENCY + PADDER_LATENCY;
  localparam int AT_SUMS = AT_OPERANDS + CELL_LATENCY + ROWS;  // its sums leave the array
  localparam int AT_ACCUMULATORS = AT_SUMS - ACCUMULATOR_SUMS_DUE;
  localparam int AT_OUTPUT = AT_ACCUMULATORS + ACCUMULATOR_LATENCY;
  localparam int AT_WRITE = AT_OUTPUT + OUTPUT_LATENCY;

  if (AT_WRITE != ROWS + PIPELINE_LATENCY) begin : g_check_latency
    $error("PIPELINE_LATENCY, which the timing model uses, is not this pipeline's");
  end

  logic loader_ready, streamer_busy, streamer_ready, registers_busy, start;
  row_kinds_t rows;
  pass_t pass;

  sx_sequencer #(
      .ROWS(ROWS),
      .COLUMNS(COLUMNS),
      .BUS_BYTES(BUS_BYTES),
      .PACK_DSP(PACK_DSP),
      .WIDE_LANES(WIDE_LANES),
      .LEVEL_BITS(LEVEL_BITS)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .instruction_i,
      .fresh_i,
      .release_o,
      .illegal_o,
      .load_done_i,
      .store_done_i,
      .compute_done_i(done_o),
      .registers_busy_i(registers_busy),
      .unclaimed_beats_i,
      .loader_ready_i(loader_ready),
      .prepare_o(claim_o),
      .rows_o(rows),
      .beats_o(claim_beats_o),
      .streamer_busy_i(streamer_busy),
      .streamer_ready_i(streamer_ready),
      .start_o(start),
      .pass_o(pass),
      .weight_stall_o,
      .activation_stall_o,
      .idle_o
  );

  row_strobes_t row_strobes;
  logic [ROWS-1:0] weight_row;
  logic weights_depthwise, loads_own_tile;
  weight_t weights[COLUMNS];
  tile_step_t tile_step;
  logic [8*LANES-1:0] operands;

  sx_weight_loader #(
      .ROWS(ROWS),
      .COLUMNS(COLUMNS)
  ) u_loader (
      .clk_i,
      .rst_i,
      .prepare_i(claim_o),
      .rows_i(rows),
      .zero_i(instruction_i.zero),
      .depthwise_i(instruction_i.op == COMPUTE_OP_DEPTHWISE),
      .ready_o(loader_ready),
      .read_o(read_row_o),
      .last_row_o,
      .row_i,
      .strobes_o(row_strobes),
      .own_i(loads_own_tile),
      .own_step_i(tile_step),
      .own_row_i(operands[8*COLUMNS-1:0]),
      .weight_row_o(weight_row),
      .depthwise_o(weights_depthwise),
      .weights_o(weights)
  );

  window_t window;
  step_flags_t issued_flags, sum_flags;
  array_step_t issued_array_step, array_step;
  sum_step_t issued_sum_step, sum_step;
  output_step_t issued_output_step, output_step;
  // verilator lint_off UNUSEDSIGNAL
  wide_step_t wide_step;  // these two are unused without wide lanes
  scaled_t scaled[COLUMNS];
  // verilator lint_on UNUSEDSIGNAL

  sx_streamer #(
      .LANES(LANES),
      .COLUMNS(COLUMNS),
      .WIDE_LANES(WIDE_LANES)
  ) u_streamer (
      .clk_i,
      .rst_i,
      .start_i(start),
      .instruction_i,
      .pass_i(pass),
      .busy_o(streamer_busy),
      .ready_o(streamer_ready),
      .array_step_o,
      .vector_step_o,
      .read_o,
      .window_o(window),
      .wide_o(wide_step),
      .flags_o(issued_flags),
      .array_o(issued_array_step),
      .sum_o(issued_sum_step),
      .output_o(issued_output_step)
  );

  sx_padder #(
      .LANES(LANES)
  ) u_padder (
      .clk_i,
      .window_i(window),
      .data_i(read_data_i),
      .operands_o(operands)
  );

  logic signed [31:0] sums[COLUMNS];

  sx_delay #(
      .BITS  ($bits(array_step_t)),
      .CYCLES(AT_OPERANDS - CONTROL_LEAD - AT_CONTROL)
  ) u_array_step (
      .clk_i,
      .data_i(issued_array_step),
      .data_o(array_step)
  );

  sx_array #(
      .ROWS(ROWS),
      .COLUMNS(COLUMNS),
      .LINE_TAPS(LINE_TAPS),
      .LINES(LINES),
      .PACK_DSP(PACK_DSP)
  ) u_array (
      .clk_i,
      .rst_i,
      .step_i(array_step),
      .weights_depthwise_i(weights_depthwise),
      .operands_i(operands),
      .weight_row_i(weight_row),
      .weights_i(weights),
      .sums_o(sums)
  );

  // Vector steps wait out the array's latency, so results never overtake each other.
  // A gather needs them a little earlier, for its addresses.
  logic [8*COLUMNS-1:0] early_operands, vector_operands;
  logic finished;
  logic signed [31:0] values[COLUMNS];

  sx_delay #(
      .BITS  (8 * COLUMNS),
      .CYCLES(AT_ACCUMULATORS - AT_OPERANDS)
  ) u_early_operands (
      .clk_i,
      .data_i(operands[8*COLUMNS-1:0]),
      .data_o(early_operands)
  );

  sx_delay #(
      .BITS  (8 * COLUMNS),
      .CYCLES(ACCUMULATOR_OPERANDS_DUE)
  ) u_vector_operands (
      .clk_i,
      .data_i(early_operands),
      .data_o(vector_operands)
  );

  logic [COLUMNS-1:0][7:0] transposed, origins;
  logic [COLUMNS-1:0][31:0] addends, multipliers;
  shift_t [COLUMNS-1:0] shifts;

  if (WIDE_LANES) begin : g_wide
    sx_wide_lanes #(
        .ROWS(ROWS),
        .COLUMNS(COLUMNS),
        .AT_OPERANDS(AT_OPERANDS),
        .AT_ACCUMULATORS(AT_ACCUMULATORS)
    ) u_wide_lanes (
        .clk_i,
        .rst_i,
        .step_i(wide_step),
        .registers_busy_o(registers_busy),
        .operands_i(operands[8*min(ROWS, COLUMNS)-1:0]),
        .loads_tile_o(loads_own_tile),
        .tile_o(tile_step),
        .word_i(vector_operands[31:0]),
        .transposed_o(transposed),
        .origins_o(origins),
        .addends_o(addends),
        .multipliers_o(multipliers),
        .shifts_o(shifts),
        .scaled_i(scaled)
    );
  end else begin : g_narrow
    assign {registers_busy, loads_own_tile, tile_step} = '0;
    assign {transposed, origins, addends, multipliers, shifts} = '0;
  end

  sx_delay #(
      .BITS  ($bits(sum_step_t)),
      .CYCLES(AT_ACCUMULATORS - AT_CONTROL)
  ) u_sum_step (
      .clk_i,
      .data_i(issued_sum_step),
      .data_o(sum_step)
  );

  sx_flag_delay #(
      .BITS  ($bits(step_flags_t)),
      .CYCLES(AT_ACCUMULATORS - AT_CONTROL)
  ) u_sum_flags (
      .clk_i,
      .rst_i,
      .flags_i(issued_flags),
      .flags_o(sum_flags)
  );

  sx_accumulators #(
      .COLUMNS(COLUMNS),
      .DEPTH(ACCUMULATOR_DEPTH),
      .WIDE_LANES(WIDE_LANES),
      .WIDE_DSP(PACK_DSP)
  ) u_accumulators (
      .clk_i,
      .rst_i,
      .starts_pass_i(sum_flags.starts_pass),
      .result_i(sum_flags.result),
      .step_i(sum_step),
      .operands_i(vector_operands),
      .sums_i(sums),
      .early_operands_i(early_operands),
      .origins_i(origins),
      .transposed_i(transposed),
      .addends_i(addends),
      .load_bias_i(row_strobes.bias),
      .row_i,
      .finished_o(finished),
      .values_o(values)
  );

  logic starts_output_pass;

  sx_delay #(
      .BITS  ($bits(output_step_t)),
      .CYCLES(AT_OUTPUT - CONTROL_LEAD - AT_CONTROL)
  ) u_output_step (
      .clk_i,
      .data_i(issued_output_step),
      .data_o(output_step)
  );

  sx_flag_delay #(
      .CYCLES(AT_OUTPUT - CONTROL_LEAD - AT_ACCUMULATORS)
  ) u_starts_output_pass (
      .clk_i,
      .rst_i,
      .flags_i(sum_flags.starts_pass),
      .flags_o(starts_output_pass)
  );

  sx_output_stage #(
      .COLUMNS(COLUMNS),
      .WIDE_LANES(WIDE_LANES)
  ) u_output (
      .clk_i,
      .rst_i,
      .starts_pass_i(starts_output_pass),
      .valid_i(finished),
      .step_i(output_step),
      .values_i(values),
      .multipliers_i(multipliers),
      .shifts_i(shifts),
      .scaled_o(scaled),
      .load_scale_i(row_strobes.scale),
      .load_entries_i(row_strobes.entries),
      .row_index_i(row_strobes.index),
      .row_i,
      .write_o,
      .data_o(write_data_o)
  );

  sx_flag_delay #(
      .CYCLES(AT_WRITE - AT_ACCUMULATORS)
  ) u_done (
      .clk_i,
      .rst_i,
      .flags_i(sum_flags.retires),
      .flags_o(done_o)
  );

`ifndef SYNTHESIS
  // synthesis translate_off
  localparam int SINCE_ISSUE = AT_CONTROL - 1;  // a step is issued in the cycle after the start

  logic result_is_due;

  sx_flag_delay #(
      .CYCLES(AT_WRITE - AT_ACCUMULATORS)
  ) u_result_is_due (
      .clk_i,
      .rst_i,
      .flags_i(sum_flags.result),
      .flags_o(result_is_due)
  );

  always @(posedge clk_i) begin
    if (!rst_i) begin
      // AT_WRITE delays done_o, and the blocks' own stages delay the write. The two must agree.
      if (write_o.valid) write_belongs_to_a_step : assert (result_is_due);
      if (PACK_DSP && $past(array_step_o, SINCE_ISSUE) &&
          $past(array_step_o, SINCE_ISSUE + 1)) begin
        packed_mode_changes_only_after_a_gap : assert ($stable(issued_array_step.depthwise));
      end
    end
  end
  // synthesis translate_on
`endif
endmodule
