// Turns finished sums into bytes, a full vector each cycle: requantize, clamp, look up, write.
//
//     cycle 0     take the sums           cycle 8   clamp
//     cycle 1..7  requantize              cycle 9   read the table
//                                         cycle 10  choose; the write is asked for in cycle 11
module sx_output_stage
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    // These two come one cycle before the sums.
    input  logic                        starts_tile_i,
    input  output_step_t                step_i,
    input  logic                        valid_i,
    input  logic signed  [        31:0] values_i     [COLUMNS],
    input  logic                        load_scale_i,
    input  logic                        load_entries_i,
    input  logic         [         5:0] row_index_i,
    input  logic         [8*COLUMNS-1:0] row_i,
    output access_t                     write_o,
    output logic         [8*COLUMNS-1:0] data_o
);
  logic [10:1] valid_q;
  logic takes_scale_q, takes_unit_q;
  // Each stage reads its own fields of the step; synthesis drops the rest.
  // verilator lint_off UNUSEDSIGNAL
  output_step_t steps_q[10:0];
  // verilator lint_on UNUSEDSIGNAL

  always_ff @(posedge clk_i) begin
    valid_q <= rst_i ? '0 : {valid_q[9:1], valid_i};
    takes_scale_q <= starts_tile_i;
    takes_unit_q <= starts_tile_i && step_i.unit_scale;
    steps_q[0] <= step_i;
    for (int i = 1; i <= 10; i++) steps_q[i] <= steps_q[i-1];
    write_o <= '{
        valid: valid_q[10],
        address: steps_q[10].destination,
        first_lane: '0,
        last_lane: steps_q[10].last_lane
    };
  end

  function automatic logic [7:0] clamp(logic signed [9:0] value, logic signed [7:0] lowest,
                                       logic signed [7:0] highest);
    if (value > 10'(highest)) return highest;
    if (value < 10'(lowest)) return lowest;
    return value[7:0];
  endfunction

  for (genvar c = 0; c < COLUMNS; c++) begin : g_lane
    // The top bits of the multiplier's and the shift's bytes are spare.
    // verilator lint_off UNUSEDSIGNAL
    logic [8*SCALE_ROWS-1:0] scale_shadow_q;
    // verilator lint_on UNUSEDSIGNAL
    logic signed [31:0] value_q;
    logic [30:0] multiplier_q;
    logic [5:0] shift_q;
    logic signed [9:0] scaled;
    logic [7:0] clamped_q, direct_q;
    logic [3:0][7:0] entries;

    always_ff @(posedge clk_i) begin
      if (load_scale_i) scale_shadow_q <= {row_i[8*c+:8], scale_shadow_q[8*SCALE_ROWS-1:8]};
      if (takes_unit_q) begin
        multiplier_q <= 31'd1;
        shift_q <= '0;
      end else if (takes_scale_q) begin
        multiplier_q <= scale_shadow_q[30:0];
        shift_q <= scale_shadow_q[32+:6];
      end
      if (valid_i) value_q <= values_i[c];
      if (valid_q[8]) begin
        clamped_q <= clamp(scaled, steps_q[8].lowest, steps_q[8].highest) ^
            {steps_q[8].is_unsigned, 7'b0};
      end
      if (valid_q[9]) direct_q <= clamped_q;
      if (valid_q[10]) data_o[8*c+:8] <= steps_q[10].lookup ? entries[direct_q[1:0]] : direct_q;
    end

    sx_requantizer u_requantizer (
        .clk_i,
        .valid_i(valid_q[7:1]),
        .value_i(value_q),
        .multiplier_i(multiplier_q),
        .shift_i(shift_q),
        .rounding_i(steps_q[1].rounding),
        .zero_i(steps_q[7].zero),
        .result_o(scaled)
    );

    sx_ram #(
        .BYTES(4),
        .DEPTH(TABLE_ROWS)
    ) u_table (
        .clk_i,
        .write_i(load_entries_i),
        .write_index_i(row_index_i),
        .write_data_i(row_i[31:0]),
        .read_i(valid_q[9]),
        .read_index_i(clamped_q[7:2]),
        .read_data_o(entries)
    );
  end
endmodule
