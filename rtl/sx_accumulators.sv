// The accumulators and the vector lanes. The Nth step of a pass that has a result updates
// accumulator N of every lane, either with the array's sums or with the step's own operands:
//
//     value = base + sums                    convolve, depthwise
//     value = base + left * right            every other operation
//
// `left` is the step's operand and `right` its scalar. A multiply takes the stored value for
// `right`. A square takes it for both, and a distance takes its difference from the operand.
//
// The base is the stored value, the bias or zero, plus an addend from the lane registers. An
// operation that replaces the accumulator, such as a maximum whose operand wins, has a base of zero.
// A gather is a step whose lanes each choose the accumulator that they read. Like a broadcast, whose
// word comes as the addend, it has a product of zero.
//
// The next pass may read an accumulator in the very cycle in which it is written. The new value is
// then forwarded, since the RAM would give the old one. PASS_SPACING rules out an earlier read.
module sx_accumulators
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16,
    parameter int DEPTH = 512,
    parameter bit WIDE_LANES = 1,
    parameter bit WIDE_DSP = 0  // a DSP block has 25x18 bits, and not only 18x18
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    // A step's control, in its cycle 0.
    input  logic                        starts_pass_i,
    input  logic                        result_i,
    input  sum_step_t                   step_i,
    input  logic        [8*COLUMNS-1:0] operands_i,              // in cycle START
    input  logic signed [         31:0] sums_i       [COLUMNS],  // in cycle ADD
    // From the wide lanes. The first two are a gather's, in cycle 0; the others come in FACTOR.
    input  logic   [COLUMNS-1:0][ 7:0] early_operands_i,
    input  logic   [COLUMNS-1:0][ 7:0] origins_i,
    input  logic   [COLUMNS-1:0][ 7:0] transposed_i,
    input  logic   [COLUMNS-1:0][31:0] addends_i,
    // The next pass's biases, low byte first.
    input  logic                        load_bias_i,
    input  logic        [8*COLUMNS-1:0] row_i,
    // In cycle WRITE.
    output logic                        finished_o,
    output logic signed [         31:0] values_o     [COLUMNS]
);
  // The cycles of a step.
  localparam int READ = 1;  // read the accumulator
  localparam int START = READ + RAM_LATENCY;  // choose the stored value or the bias to start from
  localparam int FACTOR = START + 1;  // choose the two factors
  localparam int MULTIPLY = FACTOR + 1;  // multiply, compare, and choose the base
  localparam int ADD = MULTIPLY + 1;
  localparam int WRITE = ADD + 1;  // write the value back, or hand it to the output stage

  if (START != ACCUMULATOR_OPERANDS_DUE || FACTOR != ACCUMULATOR_ADDENDS_DUE ||
      ADD != ACCUMULATOR_SUMS_DUE || WRITE != ACCUMULATOR_LATENCY) begin : g_check_latency
    $error("The accumulators' latencies in sx_pkg are not this pipeline's");
  end
  if (WRITE - READ > PASS_SPACING) begin : g_check_spacing
    $error("The next pass could read an accumulator before it is written");
  end

  typedef logic [$clog2(DEPTH)-1:0] index_t;

  // The lanes lie all over the chip, so their controls come straight from registers. Bit n of each
  // belongs to the step that is in its cycle n.
  logic [ADD:READ] result_q, finish_q, from_array_q;
  logic [MULTIPLY:READ] compares_q, replaces_q, keeps_q, minimum_q;
  logic [FACTOR:READ] squares_q, distance_q, transposes_q;
  logic distance, transposes, gathers, broadcasts, gathers_q;

  assign distance = WIDE_LANES && step_i.op == COMPUTE_OP_DISTANCE;
  assign transposes = WIDE_LANES && step_i.op == COMPUTE_OP_TRANSPOSE;
  assign gathers = WIDE_LANES && step_i.op == COMPUTE_OP_GATHER;
  assign broadcasts = WIDE_LANES && step_i.op == COMPUTE_OP_BROADCAST;

  always_ff @(posedge clk_i) begin
    if (rst_i) result_q <= '0;
    else result_q <= {result_q[ADD-1:READ], result_i};
  end

  always_ff @(posedge clk_i) begin
    finish_q <= {finish_q[ADD-1:READ], step_i.finish};
    from_array_q <= {from_array_q[ADD-1:READ], uses_array(step_i.op)};
    compares_q <= {
      compares_q[MULTIPLY-1:READ], step_i.op inside {COMPUTE_OP_MAXIMUM, COMPUTE_OP_MINIMUM}
    };
    replaces_q <= {
      replaces_q[MULTIPLY-1:READ],
      distance || step_i.op inside {COMPUTE_OP_MULTIPLY, COMPUTE_OP_SQUARE}
    };
    keeps_q <= {keeps_q[MULTIPLY-1:READ], step_i.init == INIT_KEEP};
    minimum_q <= {minimum_q[MULTIPLY-1:READ], step_i.op == COMPUTE_OP_MINIMUM};
    squares_q <= {squares_q[FACTOR-1:READ], distance || step_i.op == COMPUTE_OP_SQUARE};
    distance_q <= {distance_q[FACTOR-1:READ], distance};
    transposes_q <= {transposes_q[FACTOR-1:READ], transposes};
    gathers_q <= gathers;
  end

  logic takes_bias_q, clears_bias_q, forwards_q, writes_q;
  logic signed [7:0] read_zero_q, start_zero_q;
  scalar_t read_scalar_q, start_scalar_q, factor_scalar_q;
  index_t index_q, write_index;

  always_ff @(posedge clk_i) begin
    // For cycle READ.
    index_q <= starts_pass_i ? '0 : index_q + index_t'(result_q[READ]);
    takes_bias_q <= starts_pass_i;
    clears_bias_q <= starts_pass_i && step_i.init != INIT_BIAS;
    read_zero_q <= step_i.zero;
    read_scalar_q <= gathers || broadcasts ? '0 : step_i.scalar;
    // For cycle START. A maximum, minimum or transpose passes its operand through the multiplier.
    forwards_q <= keeps_q[READ] && !gathers_q && writes_q && write_index == index_q;
    start_zero_q <= read_zero_q;
    start_scalar_q <= compares_q[READ] || transposes_q[READ] ? scalar_t'(1) : read_scalar_q;
    // For cycle FACTOR.
    factor_scalar_q <= start_scalar_q;
    // For cycle WRITE.
    writes_q <= result_q[ADD] && !finish_q[ADD];
    finished_o <= result_q[ADD] && finish_q[ADD];
  end

  sx_delay #(
      .BITS  ($bits(index_t)),
      .CYCLES(WRITE - READ)
  ) u_write_index (
      .clk_i,
      .data_i(index_q),
      .data_o(write_index)
  );

  // In cycle FACTOR: what a multiply, a square or a distance takes of the accumulator.
  function automatic scalar_t factor(scalar_t start, logic signed [8:0] operand);
    return start - (distance_q[FACTOR] ? scalar_t'(operand) << DISTANCE_SHIFT : '0);
  endfunction

  // In cycle MULTIPLY: whether the operand of a maximum or a minimum replaces the accumulator.
  function automatic logic wins(logic signed [8:0] operand, logic signed [8:0] start);
    return !keeps_q[MULTIPLY] || (operand > start) != minimum_q[MULTIPLY];
  endfunction

  for (genvar c = 0; c < COLUMNS; c++) begin : g_lane
    logic signed [31:0] bias_shadow_q, bias_q, stored, written_q;
    logic signed [31:0] start_q, start, late_start_q, base_q, product, value_q;
    // Narrow lanes never gather, and may have fewer accumulators.
    // verilator lint_off UNUSEDSIGNAL
    logic [$clog2(GATHER_ENTRIES)-1:0] entry_q;
    // verilator lint_on UNUSEDSIGNAL
    logic signed [8:0] operand_q;
    logic signed [15:0] left_q;
    scalar_t right_q;
    logic multiplies, takes_product_q;

    sx_ram #(
        .BYTES(4),
        .DEPTH(DEPTH)
    ) u_ram (
        .clk_i,
        .write_i(writes_q),
        .write_index_i(write_index),
        .write_data_i(value_q),
        .read_i(keeps_q[READ]),
        .read_index_i(gathers_q ? index_t'(entry_q) : index_q),
        .read_data_o(stored)
    );

    assign start = start_q + addends_i[c];
    assign multiplies = !from_array_q[MULTIPLY];
    assign values_o[c] = value_q;

    always_ff @(posedge clk_i) begin
      if (load_bias_i) bias_shadow_q <= {row_i[8*c+:8], bias_shadow_q[31:8]};
      if (clears_bias_q) bias_q <= '0;
      else if (takes_bias_q) bias_q <= bias_shadow_q;
      written_q <= value_q;

      // Cycle 0.
      if (gathers) entry_q <= origins_i[c] - early_operands_i[c];

      // Cycle START.
      start_q <= forwards_q ? written_q : keeps_q[START] ? stored : bias_q;
      if (!from_array_q[START]) operand_q <= 9'(signed'(operands_i[8*c+:8])) - 9'(start_zero_q);

      // Cycle FACTOR.
      late_start_q <= start;
      if (!from_array_q[FACTOR]) begin
        left_q <= squares_q[FACTOR] ? 16'(factor(scalar_t'(start), operand_q)) :
            transposes_q[FACTOR] ? 16'(signed'(transposed_i[c])) : 16'(operand_q);
        right_q <= replaces_q[FACTOR] ? factor(scalar_t'(start), operand_q) : factor_scalar_q;
      end

      // Cycle MULTIPLY.
      base_q <= late_start_q;
      if (multiplies) begin
        takes_product_q <= !compares_q[MULTIPLY] || wins(left_q[8:0], late_start_q[8:0]);
        if (replaces_q[MULTIPLY]) base_q <= '0;
        if (compares_q[MULTIPLY] && wins(left_q[8:0], late_start_q[8:0])) base_q <= '0;
      end

      // Cycle ADD.
      value_q <= base_q + (from_array_q[ADD] ? sums_i[c] : takes_product_q ? product : 32'sd0);
    end

    if (WIDE_DSP) begin : g_whole
      always_ff @(posedge clk_i) if (multiplies) product <= 32'(left_q) * 32'(right_q);
    end else begin : g_halves
      // The product needs two DSP blocks. Adding their halves would not fit the same cycle, so that
      // is left to cycle ADD.
      logic signed [31:0] low_q;
      logic signed [31-DSP_BITS:0] high_q;

      always_ff @(posedge clk_i) begin
        if (multiplies) begin
          low_q  <= 32'(left_q) * 32'(signed'({1'b0, right_q[DSP_BITS-1:0]}));
          high_q <= $bits(high_q)'(left_q) * $bits(high_q)'(right_q >>> DSP_BITS);
        end
      end
      assign product = {low_q[31:DSP_BITS] + unsigned'(high_q), low_q[DSP_BITS-1:0]};
    end
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  // Bytes of a bias that were loaded in consecutive cycles, and that no pass has taken.
  logic [$clog2(BIAS_ROWS):0] bias_bytes_q;
  logic was_loading_q;

  always_ff @(posedge clk_i) begin
    was_loading_q <= load_bias_i;
    if (load_bias_i) bias_bytes_q <= was_loading_q ? bias_bytes_q + 1'b1 : $bits(bias_bytes_q)'(1);
    else if (takes_bias_q && !clears_bias_q) bias_bytes_q <= '0;
  end

  index_t [ADD:START] indices_q;

  always_ff @(posedge clk_i) indices_q <= {indices_q[ADD-1:START], index_q};

  // Whether a step that has not reached its cycle WRITE is going to write this accumulator.
  function automatic logic is_under_way(index_t index);
    logic found = 1'b0;
    for (int n = START; n <= ADD; n++) begin
      found |= result_q[n] && !finish_q[n] && indices_q[n] == index;
    end
    return found;
  endfunction

  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (takes_bias_q && !clears_bias_q) begin
        pass_finds_its_whole_bias : assert (int'(bias_bytes_q) == BIAS_ROWS);
      end
      if (result_i && !starts_pass_i) begin
        control_is_steady_within_a_pass : assert ($stable({step_i.op, step_i.init, step_i.finish}));
      end
      // A program breaks this if a depthwise leaves fewer than five sums, and the next instruction
      // starts with `init` `keep` before that one has finished.
      if (result_q[READ] && keeps_q[READ] && !gathers_q) begin
        read_never_overtakes_a_write : assert (!is_under_way(index_q));
      end
      // And this, if a gather does not wait for the instruction that fills its table.
      if (result_q[READ] && gathers_q) begin
        gather_finds_its_whole_table :
        assert (!writes_q && (result_q[ADD:START] & ~finish_q[ADD:START]) == '0);
      end
    end
  end
  // synthesis translate_on
`endif
endmodule
