// Turns finished sums into bytes, a full vector each cycle: requantize, clamp, look up, write.
//
// Each lane has its own multiplier and shift, with a shadow that loads while they are in use, and
// its own copy of the lookup table. The write follows the sums by OUTPUT_LATENCY cycles.
//
// With wide lanes, a step may take its multiplier and a part of its shift from the lane registers,
// and its scaled sums may go to a total there instead of being written.
module sx_output_stage
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16,
    parameter bit WIDE_LANES = 1
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    // These two come CONTROL_LEAD before the sums.
    input  logic                        starts_pass_i,
    input  output_step_t                step_i,
    // The sums.
    input  logic                        valid_i,
    input  logic signed  [        31:0] values_i     [COLUMNS],
    // The lane registers: these two come with the sums, and the last SCALED_LATENCY after them.
    input  logic   [COLUMNS-1:0][31:0] multipliers_i,
    input  shift_t [COLUMNS-1:0]       shifts_i,
    output scaled_t                     scaled_o     [COLUMNS],
    // Rows of the weight stream.
    input  logic                        load_scale_i,
    input  logic                        load_entries_i,
    input  row_index_t                  row_index_i,
    input  logic         [8*COLUMNS-1:0] row_i,
    // The scratchpad.
    output access_t                     write_o,
    output logic         [8*COLUMNS-1:0] data_o
);
  // The cycles of a step, whose sums come in cycle 0.
  localparam int SCALE = 1;  // the requantizer's first cycle
  localparam int CLAMP = SCALE + REQUANTIZER_LATENCY;
  localparam int LOOK_UP = CLAMP + 1;  // read the four table entries around the byte
  localparam int CHOOSE = LOOK_UP + RAM_LATENCY;  // one of those, or the byte itself
  localparam int WRITE = CHOOSE + 1;

  if (CLAMP != SCALED_LATENCY || WRITE != OUTPUT_LATENCY) begin : g_check_latency
    $error("The output stage's latencies in sx_pkg are not this pipeline's");
  end

  // Element n of valid_q and steps_q belongs to the step that is in its cycle n.
  logic [CHOOSE:SCALE] valid_q;
  logic takes_scale_q, takes_unit_q;
  // Each stage reads its own fields of the step; synthesis drops the rest.
  // verilator lint_off UNUSEDSIGNAL
  output_step_t steps_q[CHOOSE+1];
  // verilator lint_on UNUSEDSIGNAL

  always_ff @(posedge clk_i) begin
    if (rst_i) valid_q <= '0;
    else valid_q <= {valid_q[CHOOSE-1:SCALE], valid_i};
  end

  always_ff @(posedge clk_i) begin
    takes_scale_q <= starts_pass_i;
    takes_unit_q <= starts_pass_i && step_i.unit_scale;
    steps_q[0] <= step_i;
    for (int i = 1; i <= CHOOSE; i++) steps_q[i] <= steps_q[i-1];
    write_o <= '{
        valid: valid_q[CHOOSE] && !(WIDE_LANES && steps_q[CHOOSE].totals),
        address: steps_q[CHOOSE].destination,
        first_lane: '0,
        last_lane: steps_q[CHOOSE].last_lane
    };
  end

  function automatic logic signed [7:0] clamp(logic signed [9:0] value);
    logic signed [7:0] lowest = steps_q[CLAMP].lowest, highest = steps_q[CLAMP].highest;
    if (value > 10'(highest)) return highest;
    if (value < 10'(lowest)) return lowest;
    return value[7:0];
  endfunction

  function automatic shift_t saturated_sum(shift_t a, shift_t b);
    logic [$bits(shift_t):0] sum = {1'b0, a} + {1'b0, b};
    return sum[$bits(shift_t)] ? '1 : shift_t'(sum);
  endfunction

  // Synthesis does not see that a bit is constant once it has passed through a delay line's RAM.
  logic register_multiplies;
  assign register_multiplies = WIDE_LANES && steps_q[0].register_multiplies;

  for (genvar c = 0; c < COLUMNS; c++) begin : g_lane
    // The top bits of the shift's byte are spare.
    // verilator lint_off UNUSEDSIGNAL
    logic [8*SCALE_ROWS-1:0] scale_shadow_q;
    // verilator lint_on UNUSEDSIGNAL
    logic signed [31:0] value_q, multiplier_q;
    shift_t pass_shift_d, pass_shift_q, shift_q;
    logic signed [9:0] scaled;
    scaled_t word;
    logic [7:0] clamped_q, direct_q;
    logic [3:0][7:0] entries;

    always_comb begin
      scaled_o[c] = word;
      if (steps_q[CLAMP].totals_bytes) scaled_o[c] = scaled_t'(clamp(scaled));
    end

    // A multiplier from a register is a fraction of 31 bits, unless the pass has shifts.
    always_comb begin
      pass_shift_d = pass_shift_q;
      if (takes_unit_q) pass_shift_d = register_multiplies ? shift_t'(31) : '0;
      else if (takes_scale_q) pass_shift_d = scale_shadow_q[32+:$bits(shift_t)];
    end

    always_ff @(posedge clk_i) begin
      if (load_scale_i) scale_shadow_q <= {row_i[8*c+:8], scale_shadow_q[8*SCALE_ROWS-1:8]};
      if (register_multiplies) multiplier_q <= multipliers_i[c];
      else if (takes_unit_q) multiplier_q <= 1;
      else if (takes_scale_q) multiplier_q <= scale_shadow_q[31:0];
      pass_shift_q <= pass_shift_d;
      if (valid_i) begin
        value_q <= values_i[c];
        shift_q <= saturated_sum(pass_shift_d, shifts_i[c]);
      end
      if (valid_q[CLAMP]) clamped_q <= clamp(scaled) ^ {steps_q[CLAMP].is_unsigned, 7'b0};
      if (valid_q[LOOK_UP]) direct_q <= clamped_q;
      if (valid_q[CHOOSE]) begin
        data_o[8*c+:8] <= steps_q[CHOOSE].lookup ? entries[direct_q[1:0]] : direct_q;
      end
    end

    sx_requantizer #(
        .WIDE(WIDE_LANES)
    ) u_requantizer (
        .clk_i,
        .valid_i(valid_q[CLAMP-1:SCALE]),
        .value_i(value_q),
        .multiplier_i(multiplier_q),
        .shift_i(WIDE_LANES ? shift_q : pass_shift_q),
        .rounding_i(steps_q[SCALE].rounding),
        .zero_i(steps_q[CLAMP-1].zero),
        .result_o(scaled),
        .word_o(word)
    );

    sx_ram #(
        .BYTES(4),
        .DEPTH(TABLE_ROWS)
    ) u_table (
        .clk_i,
        .write_i(load_entries_i),
        .write_index_i(row_index_i),
        .write_data_i(row_i[31:0]),
        .read_i(valid_q[LOOK_UP]),
        .read_index_i(clamped_q[7:2]),
        .read_data_o(entries)
    );
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (takes_scale_q) begin
        scale_is_not_taken_half_loaded : assert (!(load_scale_i && $past(load_scale_i)));
      end
      // A program breaks this if set_table starts before the table's earlier users have finished.
      if (load_entries_i) begin
        table_does_not_change_in_use : assert (!(valid_q[LOOK_UP] && steps_q[LOOK_UP].lookup));
      end
    end
  end
  // synthesis translate_on
`endif
endmodule
