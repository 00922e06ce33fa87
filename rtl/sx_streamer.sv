// Walks the pixels of one tile, one step a cycle, with no gap between tiles.
//
// Counting from the tile's start in cycle 0, its first step is issued in cycle 1, asks the
// scratchpad in cycle 2, and hands its control to the datapath in cycle 4.
module sx_streamer
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int LANES = 16
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         start_i,
    input  compute_t     instruction_i,
    input  tile_t        tile_i,
    output logic         busy_o,
    output logic         ready_o,
    output logic         array_step_o,
    output logic         vector_step_o,
    output access_t      read_o,
    output window_t      window_o,
    output step_flags_t  flags_o,
    output array_step_t  array_o,
    output sum_step_t    sum_o,
    output output_step_t output_o
);
  typedef logic [FRACTION_BITS-1:0] fraction_t;
  typedef logic [FRACTION_BITS:0] share_t;

  // The sequencer moves on as soon as a tile starts, so the streamer keeps its own copy. The
  // fields that only the sequencer reads are dropped by synthesis.
  // verilator lint_off UNUSEDSIGNAL
  compute_t instruction_q;
  tile_t tile_q;
  // verilator lint_on UNUSEDSIGNAL

  logic [11:0] x_left_q, y_left_q;  // pixels and lines to come, this one included
  logic last_x_q, last_y_q, last_step_q, first_step_q;
  address_t column_q, row_address_q, output_row_q, output_column_q;
  logic [11:0] row_q;
  logic [2:0] x_wait_q, y_wait_q;  // steps and lines until the next with a result
  fraction_t fraction_x_q, fraction_y_q, next_fraction_x, next_fraction_y;
  logic carry_x, carry_y, result;
  address_t long_x_stride_q, long_y_stride_q;  // for a step whose fraction carries

  assign ready_o = !busy_o || last_step_q;
  assign result = y_wait_q == '0 && x_wait_q == '0 && x_left_q > 12'(instruction_q.lead_x);
  assign {carry_x, next_fraction_x} = fraction_x_q + instruction_q.fraction_x_step;
  assign {carry_y, next_fraction_y} = fraction_y_q + instruction_q.fraction_y_step;

  always_ff @(posedge clk_i) begin
    busy_o <= !rst_i && (start_i || !ready_o);
    first_step_q <= start_i;
    if (start_i) begin
      instruction_q <= instruction_i;
      tile_q <= tile_i;
      long_x_stride_q <= instruction_i.x_stride + instruction_i.tap_x_stride;
      long_y_stride_q <= instruction_i.y_stride + instruction_i.tap_y_stride;
      x_left_q <= instruction_i.count_x;
      y_left_q <= instruction_i.count_y;
      last_x_q <= instruction_i.count_x == 12'd1;
      last_y_q <= instruction_i.count_y == 12'd1;
      last_step_q <= instruction_i.count_x == 12'd1 && instruction_i.count_y == 12'd1;
      column_q <= tile_i.column;
      row_address_q <= tile_i.row_address;
      row_q <= tile_i.row;
      output_row_q <= tile_i.destination;
      output_column_q <= '0;
      x_wait_q <= '0;
      y_wait_q <= instruction_i.lead_y;
      fraction_x_q <= instruction_i.fraction_x;
      fraction_y_q <= instruction_i.fraction_y;
    end else if (last_x_q) begin
      x_left_q <= instruction_q.count_x;
      y_left_q <= y_left_q - 1'b1;
      last_x_q <= instruction_q.count_x == 12'd1;
      last_y_q <= y_left_q == 12'd2;
      last_step_q <= instruction_q.count_x == 12'd1 && y_left_q == 12'd2;
      column_q <= tile_q.column;
      row_address_q <= row_address_q + (carry_y ? long_y_stride_q : instruction_q.y_stride);
      row_q <= row_q + 12'(instruction_q.y_rows);
      if (y_wait_q == '0) output_row_q <= output_row_q + instruction_q.output_y_stride;
      output_column_q <= '0;
      x_wait_q <= '0;
      y_wait_q <= y_wait_q == '0 ? instruction_q.skip_y : y_wait_q - 1'b1;
      fraction_x_q <= instruction_q.fraction_x;
      fraction_y_q <= next_fraction_y;
    end else begin
      x_left_q <= x_left_q - 1'b1;
      last_x_q <= x_left_q == 12'd2;
      last_step_q <= x_left_q == 12'd2 && last_y_q;
      column_q <= column_q + (carry_x ? long_x_stride_q : instruction_q.x_stride);
      if (x_wait_q == '0) output_column_q <= output_column_q + instruction_q.output_x_stride;
      x_wait_q <= x_wait_q == '0 ? instruction_q.skip_x : x_wait_q - 1'b1;
      fraction_x_q <= next_fraction_x;
    end
  end

  logic depthwise, computes, tail;

  assign depthwise = instruction_q.op == COMPUTE_OP_DEPTHWISE;
  assign computes = instruction_q.op != COMPUTE_OP_WAIT && instruction_q.op != COMPUTE_OP_SET_TABLE;
  assign tail = instruction_q.tail_on_x ? last_x_q : tile_q.last_group;
  assign array_step_o = busy_o && uses_array(instruction_q.op);
  assign vector_step_o = busy_o && !uses_array(instruction_q.op);

  function automatic share_t share(logic far_tap, fraction_t fraction);
    return far_tap ? share_t'(fraction) : share_t'(2 ** FRACTION_BITS) - share_t'(fraction);
  endfunction

  // Cycle 2.
  step_flags_t flags_q;
  array_step_t array_q;
  sum_step_t sum_q, sum_late_q;
  output_step_t output_q;
  share_t share_x_q, share_y_q;
  logic [2*FRACTION_BITS+1:0] share_q;

  always_ff @(posedge clk_i) begin
    read_o <= '{
        valid: busy_o && computes,
        address: row_address_q + column_q,
        first_lane: '0,
        last_lane: lane_t'(LANES - 1)
    };
    window_o <= '{
        rows_inside: !instruction_q.window ||
            (row_q >= instruction_q.first_row && row_q < instruction_q.end_row),
        first_lane: instruction_q.window ?
            21'(instruction_q.first_column) - 21'(column_q[19:0]) : '0,
        end_lane: instruction_q.window ?
            21'(instruction_q.end_column) - 21'(column_q[19:0]) : 21'(LANES),
        is_unsigned: instruction_q.source_unsigned,
        pad: instruction_q.pad
    };
    flags_q <= '{
        starts_tile: first_step_q,
        result: result && computes,
        retires: last_step_q && tile_q.last_tap && tile_q.last_group
    };
    if (rst_i || !busy_o) flags_q <= '0;
    array_q <= '{
        swap: first_step_q && uses_array(instruction_q.op),
        depthwise: busy_o && depthwise,
        line_length: instruction_q.count_x[5:0]
    };
    sum_q <= '{
        op: instruction_q.op,
        init: tile_q.first_tap ? instruction_q.init : INIT_KEEP,
        finish: tile_q.last_tap && instruction_q.finish,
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
        destination: output_row_q + output_column_q,
        last_lane: lane_t'((tail ? instruction_q.tail_lanes : instruction_q.lanes) - 1'b1)
    };
    share_x_q <= share(tile_q.second_x, fraction_x_q);
    share_y_q <= share(tile_q.second_y, fraction_y_q);
  end

  // Cycles 3 and 4: an interpolation's factor is the product of its two shares.
  always_ff @(posedge clk_i) begin
    share_q <= share_x_q * share_y_q;
    sum_late_q <= sum_q;
    sum_o <= sum_late_q;
    if (sum_late_q.op == COMPUTE_OP_INTERPOLATE) sum_o.scalar <= share_q;
  end

  sx_flag_delay #(
      .BITS  ($bits(step_flags_t)),
      .CYCLES(2)
  ) u_flags (
      .clk_i,
      .rst_i,
      .flags_i(flags_q),
      .flags_o
  );

  sx_delay #(
      .BITS  ($bits(array_step_t)),
      .CYCLES(2)
  ) u_array (
      .clk_i,
      .data_i(array_q),
      .data_o(array_o)
  );

  sx_delay #(
      .BITS  ($bits(output_step_t)),
      .CYCLES(2)
  ) u_output (
      .clk_i,
      .data_i(output_q),
      .data_o(output_o)
  );
endmodule
