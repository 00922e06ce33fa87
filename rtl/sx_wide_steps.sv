// The streamer's part for the wide lanes. It counts a pass's lines and pixels upwards, and works
// out from them which registers each step uses, and where totals begin and end. The step follows
// the streamer's loop registers by one cycle.
module sx_wide_steps
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16
) (
    input  logic          clk_i,
    input  logic          rst_i,
    input  logic          start_i,
    // The step that is being issued.
    input  logic          busy_i,
    input  logic          first_step_i,
    input  logic          last_x_i,
    input  logic          last_step_i,
    input  lane_t         last_lane_i,
    // verilator lint_off UNUSEDSIGNAL
    input  compute_t      instruction_i,   // the other fields are the streamer's
    // verilator lint_on UNUSEDSIGNAL
    input  register_use_t register_use_i,
    output wide_step_t    step_o
);
  localparam int LANE_BITS = $clog2(COLUMNS);

  logic [LANE_BITS+$bits(register_index_t)-1:0] line_q;
  lane_t pixel_q;
  logic first_x_q;

  always_ff @(posedge clk_i) begin
    first_x_q <= start_i || last_x_i;
    pixel_q <= start_i || last_x_i ? '0 : pixel_q + 1'b1;
    line_q <= start_i ? '0 : line_q + $bits(line_q)'(last_x_i);
  end

  register_index_t offset;
  logic spans_lines, broadcasts, totals_every_step;

  assign spans_lines = register_use_i.register_map == REGISTER_MAP_PASS;
  assign broadcasts = instruction_i.op == COMPUTE_OP_BROADCAST;
  assign totals_every_step =
      register_use_i.register_map == REGISTER_MAP_LANES && first_x_q && last_x_i;

  always_comb begin
    offset = register_index_t'(line_q);
    if (register_use_i.register_map == REGISTER_MAP_SPREAD) begin
      offset = line_q[LANE_BITS+:$bits(register_index_t)];
    end
    if (spans_lines) offset = '0;
  end

  always_ff @(posedge clk_i) begin
    step_o.flags <= '0;
    if (!rst_i && busy_i) begin
      step_o.flags <= '{
          uses_registers: instruction_i.uses_registers || broadcasts,
          delays_registers: register_use_i.total != TOTAL_NONE &&
              (first_step_i || !totals_every_step),
          loads_tile: instruction_i.own_tile && instruction_i.op == COMPUTE_OP_ADD,
          transposes: instruction_i.op == COMPUTE_OP_TRANSPOSE
      };
    end
    step_o.registers <= '{
        fields: register_use_i,
        offset: offset,
        lane: lane_t'(line_q[LANE_BITS-1:0]),
        begins_total: spans_lines ? first_step_i : first_x_q,
        ends_total: spans_lines ? last_step_i : last_x_i,
        broadcasts: broadcasts,
        last_lane: last_lane_i
    };
    step_o.tile <= '{row: row_index_t'(line_q), zero: instruction_i.zero};
    step_o.pixel <= pixel_q;
  end
endmodule
