// Walks the pixels of one pass, one step a cycle. The next pass may start during the last step, so
// passes follow each other without a gap.
//
//     cycle 0  the pass starts
//     cycle 1  its first step is issued: the loop registers describe it
//     cycle 2  the step reads the scratchpad
//     cycle 3  an interpolation multiplies its two shares
//     cycle 4  the step's control leaves for the datapath
module sx_streamer
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int LANES = 16,
    parameter int COLUMNS = 16,
    parameter bit WIDE_LANES = 1
) (
    input  logic         clk_i,
    input  logic         rst_i,
    // Cycle 0.
    input  logic         start_i,
    input  compute_t     instruction_i,
    input  pass_t        pass_i,
    output logic         ready_o,
    // Cycle 1.
    output logic         busy_o,
    output logic         array_step_o,
    output logic         vector_step_o,
    // Cycle 2.
    output access_t      read_o,
    output window_t      window_o,
    output wide_step_t   wide_o,
    // Cycle 4.
    output step_flags_t  flags_o,
    output array_step_t  array_o,
    output sum_step_t    sum_o,
    output output_step_t output_o
);
  localparam int CONTROL_DELAY = STREAMER_CONTROL_LATENCY - STREAMER_READ_LATENCY;
  localparam int SHARE_STAGES = 2;  // that sum_o spends on an interpolation's factor

  if (CONTROL_DELAY != SHARE_STAGES) begin : g_check_latency
    $error("STREAMER_CONTROL_LATENCY in sx_pkg is not this pipeline's");
  end

  typedef logic [FRACTION_BITS-1:0] fraction_t;
  typedef logic [FRACTION_BITS:0] share_t;  // a neighbour's weight along one axis, from 0 to 1
  typedef logic [$bits(instruction_i.skip_x)-1:0] skip_t;

  // The sequencer moves on as soon as a pass starts, so the streamer keeps its own copy. Synthesis
  // drops the fields that only the sequencer reads, or only wide lanes.
  // verilator lint_off UNUSEDSIGNAL
  compute_t instruction_q;
  pass_t pass_q;
  register_use_t register_use_q;
  // verilator lint_on UNUSEDSIGNAL
  address_t long_x_stride_q, long_y_stride_q;  // for a step whose fraction carries

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      instruction_q <= instruction_i;
      pass_q <= pass_i;
      register_use_q <= '0;
      if (WIDE_LANES && instruction_i.uses_registers) begin
        // These fields lie where the fractions do, whose steps would move the addresses.
        register_use_q <= instruction_i[REGISTER_USE_BIT+:$bits(register_use_t)];
        instruction_q.fraction_y_step <= '0;
        instruction_q.fraction_x_step <= '0;
      end
      long_x_stride_q <= address_t'(instruction_i.x_stride + instruction_i.tap_x_stride);
      long_y_stride_q <= address_t'(instruction_i.y_stride + instruction_i.tap_y_stride);
    end
  end

  // Cycle 1. The loops run on between passes, and only busy_q says whether they describe a step.
  logic busy_d, busy_q, first_step_q;
  logic last_x_d, last_x_q, last_y_d, last_y_q, last_step_d, last_step_q;

  assign busy_o  = busy_q;
  assign ready_o = !busy_q || last_step_q;
  assign busy_d  = start_i || !ready_o;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_q <= 1'b0;
    else busy_q <= busy_d;
  end

  // The inner loop, over the pixels of a line.
  count_t x_left_d, x_left_q;  // pixels to come, this one included
  address_t column_d, column_q, output_column_d, output_column_q;
  skip_t x_wait_d, x_wait_q;  // pixels until the next one with a result
  fraction_t fraction_x_d, fraction_x_q, next_fraction_x;
  logic carry_x;

  assign {carry_x, next_fraction_x} =
      share_t'(fraction_x_q) + share_t'(instruction_q.fraction_x_step);

  always_comb begin
    output_column_d = '0;
    x_wait_d = '0;
    if (start_i) begin
      x_left_d = instruction_i.count_x;
      last_x_d = instruction_i.count_x == count_t'(1);
      column_d = pass_i.column;
      fraction_x_d = instruction_i.fraction_x;
    end else if (last_x_q) begin
      x_left_d = instruction_q.count_x;
      last_x_d = instruction_q.count_x == count_t'(1);
      column_d = pass_q.column;
      fraction_x_d = instruction_q.fraction_x;
    end else begin
      x_left_d = x_left_q - 1'b1;
      last_x_d = x_left_q == count_t'(2);
      column_d = column_q + (carry_x ? long_x_stride_q : address_t'(instruction_q.x_stride));
      fraction_x_d = next_fraction_x;
      output_column_d = output_column_q;
      x_wait_d = x_wait_q - 1'b1;
      if (x_wait_q == '0) begin
        output_column_d = output_column_q + address_t'(instruction_q.output_x_stride);
        x_wait_d = instruction_q.skip_x;
      end
    end
  end

  // The outer loop, over lines.
  count_t y_left_d, y_left_q;  // lines to come, this one included
  count_t row_d, row_q;
  address_t row_address_d, row_address_q, output_row_d, output_row_q;
  skip_t y_wait_d, y_wait_q;  // lines until the next one with results
  fraction_t fraction_y_d, fraction_y_q, next_fraction_y;
  logic carry_y;

  assign {carry_y, next_fraction_y} =
      share_t'(fraction_y_q) + share_t'(instruction_q.fraction_y_step);

  always_comb begin
    y_left_d = y_left_q;
    last_y_d = last_y_q;
    row_d = row_q;
    row_address_d = row_address_q;
    fraction_y_d = fraction_y_q;
    output_row_d = output_row_q;
    y_wait_d = y_wait_q;
    if (start_i) begin
      y_left_d = instruction_i.count_y;
      last_y_d = instruction_i.count_y == count_t'(1);
      row_d = pass_i.row;
      row_address_d = pass_i.row_address;
      fraction_y_d = instruction_i.fraction_y;
      output_row_d = pass_i.destination;
      y_wait_d = instruction_i.lead_y;
    end else if (last_x_q) begin
      y_left_d = y_left_q - 1'b1;
      last_y_d = y_left_q == count_t'(2);
      row_d = row_q + count_t'(instruction_q.y_rows);
      row_address_d =
          row_address_q + (carry_y ? long_y_stride_q : address_t'(instruction_q.y_stride));
      fraction_y_d = next_fraction_y;
      y_wait_d = y_wait_q - 1'b1;
      if (y_wait_q == '0) begin
        output_row_d = output_row_q + address_t'(instruction_q.output_y_stride);
        y_wait_d = instruction_q.skip_y;
      end
    end
  end

  assign last_step_d = last_x_d && last_y_d;

  always_ff @(posedge clk_i) begin
    first_step_q <= start_i;
    last_step_q <= last_step_d;

    x_left_q <= x_left_d;
    last_x_q <= last_x_d;
    column_q <= column_d;
    fraction_x_q <= fraction_x_d;
    output_column_q <= output_column_d;
    x_wait_q <= x_wait_d;

    y_left_q <= y_left_d;
    last_y_q <= last_y_d;
    row_q <= row_d;
    row_address_q <= row_address_d;
    fraction_y_q <= fraction_y_d;
    output_row_q <= output_row_d;
    y_wait_q <= y_wait_d;
  end

  logic computes, has_result, is_tail;
  lane_t last_lane;

  assign computes = instruction_q.op != COMPUTE_OP_WAIT && instruction_q.op != COMPUTE_OP_SET_TABLE;
  assign has_result = y_wait_q == '0 && x_wait_q == '0 && x_left_q > count_t'(instruction_q.lead_x);
  assign is_tail = instruction_q.tail_on_x ? last_x_q : pass_q.last_group;
  assign last_lane = lane_t'((is_tail ? instruction_q.tail_lanes : instruction_q.lanes) - 1'b1);
  assign array_step_o = busy_q && uses_array(instruction_q.op);
  assign vector_step_o = busy_q && !uses_array(instruction_q.op);

  // The lane at which a step that reads from `column` meets a column of the window.
  typedef logic [$bits(instruction_i.first_column)-1:0] window_column_t;

  function automatic window_lane_t lane_of(window_column_t bound, window_column_t column);
    return window_lane_t'(bound) - window_lane_t'(column);
  endfunction

  // A point that lies `fraction` of the way to its second neighbour takes that much of it, and the
  // rest from the first.
  function automatic share_t share(logic second, fraction_t fraction);
    return second ? share_t'(fraction) : share_t'(2 ** FRACTION_BITS) - share_t'(fraction);
  endfunction

  // Cycle 2.
  step_flags_t flags_q;
  array_step_t array_q;
  sum_step_t sum_2_q, sum_3_q;
  output_step_t output_q;
  share_t share_x_q, share_y_q;
  scalar_t share_q;

  always_ff @(posedge clk_i) begin
    if (rst_i || !busy_q) begin
      flags_q <= '0;
    end else begin
      flags_q <= '{
          starts_pass: first_step_q,
          result: has_result && computes,
          retires: last_step_q && pass_q.last_tap && pass_q.last_group
      };
    end
  end

  always_ff @(posedge clk_i) begin
    read_o <= '{
        valid: busy_q && computes,
        address: row_address_q + column_q,
        first_lane: '0,
        last_lane: lane_t'(LANES - 1)
    };
    window_o <= '{
        rows_inside: !instruction_q.window ||
            (row_q >= instruction_q.first_row && row_q < instruction_q.end_row),
        first_lane: instruction_q.window ?
            lane_of(instruction_q.first_column, window_column_t'(column_q)) : window_lane_t'(0),
        end_lane: instruction_q.window ?
            lane_of(instruction_q.end_column, window_column_t'(column_q)) : window_lane_t'(LANES),
        is_unsigned: instruction_q.source_unsigned,
        pad: instruction_q.pad
    };
    array_q <= '{
        swap: first_step_q && uses_array(instruction_q.op),
        own_tile: instruction_q.own_tile,
        depthwise: busy_q && instruction_q.op == COMPUTE_OP_DEPTHWISE,
        line_length: line_index_t'(instruction_q.count_x)
    };
    sum_2_q <= '{
        op: instruction_q.op,
        init: pass_q.first_tap ? instruction_q.init : INIT_KEEP,
        finish: pass_q.last_tap && instruction_q.finish,
        zero: instruction_q.zero,
        scalar: instruction_q.scalar
    };
    output_q <= '{
        unit_scale: instruction_q.scale == SCALE_UNIT,
        rounding: instruction_q.rounding,
        zero: instruction_q.output_zero,
        lowest: instruction_q.output_min < instruction_q.output_max ?
            instruction_q.output_min : instruction_q.output_max,
        highest: instruction_q.output_max,
        is_unsigned: instruction_q.output_unsigned,
        lookup: instruction_q.lookup,
        register_multiplies: register_use_q.register_multiplies,
        totals: register_use_q.total != TOTAL_NONE,
        totals_bytes: register_use_q.total == TOTAL_SUM_OF_BYTES,
        destination: output_row_q + output_column_q,
        last_lane: last_lane
    };
    share_x_q <= share(pass_q.second_x, fraction_x_q);
    share_y_q <= share(pass_q.second_y, fraction_y_q);
  end

  if (WIDE_LANES) begin : g_wide
    sx_wide_steps #(
        .COLUMNS(COLUMNS)
    ) u_wide_steps (
        .clk_i,
        .rst_i,
        .start_i,
        .busy_i(busy_q),
        .first_step_i(first_step_q),
        .last_x_i(last_x_q),
        .last_step_i(last_step_q),
        .last_lane_i(last_lane),
        .instruction_i(instruction_q),
        .register_use_i(register_use_q),
        .step_o(wide_o)
    );
  end else begin : g_narrow
    assign wide_o = '0;
  end

  // Cycles 3 and 4: an interpolation's factor is the product of its two shares.
  always_ff @(posedge clk_i) begin
    share_q <= share_x_q * share_y_q;
    sum_3_q <= sum_2_q;
    sum_o   <= sum_3_q;
    if (sum_3_q.op == COMPUTE_OP_INTERPOLATE) sum_o.scalar <= share_q;
  end

  sx_flag_delay #(
      .BITS  ($bits(step_flags_t)),
      .CYCLES(CONTROL_DELAY)
  ) u_flags (
      .clk_i,
      .rst_i,
      .flags_i(flags_q),
      .flags_o
  );

  sx_delay #(
      .BITS  ($bits(array_step_t)),
      .CYCLES(CONTROL_DELAY)
  ) u_array (
      .clk_i,
      .data_i(array_q),
      .data_o(array_o)
  );

  sx_delay #(
      .BITS  ($bits(output_step_t)),
      .CYCLES(CONTROL_DELAY)
  ) u_output (
      .clk_i,
      .data_i(output_q),
      .data_o(output_o)
  );

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (start_i) passes_do_not_overlap : assert (ready_o);
      if (busy_q) begin
        loops_end_at_their_last_pixel :
        assert (last_x_q == (x_left_q == count_t'(1)) && last_y_q == (y_left_q == count_t'(1)));
      end
      if (read_o.valid && !$past(read_o.valid)) begin
        first_read_is_on_time : assert ($past(start_i, STREAMER_READ_LATENCY));
      end
      if (flags_o.starts_pass) begin
        control_is_on_time : assert ($past(start_i, STREAMER_CONTROL_LATENCY));
      end
      if (flags_q.result) result_has_its_operands : assert (read_o.valid);
    end
  end
  // synthesis translate_on
`endif
endmodule
