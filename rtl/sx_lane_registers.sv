// The registers of the wide lanes. They hold one number for each line of a pass, and serve a step
// at five places on its way, each through a read port of its own:
//
//     cycle   3  the origin of a gather      9  a multiplier, and a shift
//             6  the addend                 17  what a total starts from       19  its write
//
// A port takes three cycles: one for its address, one to read, and one to share. That last one
// gives every lane the same lane's number, if the registers are spread.
module sx_lane_registers
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16
) (
    input  logic                               clk_i,
    input  logic                               rst_i,
    // Cycle 0.
    input  logic                               valid_i,
    input  register_step_t                     step_i,
    // In the cycle before ADDEND_DUE: the first operands, for a broadcast.
    input  logic           [       31:0]       word_i,
    // Each is due in the cycle of its name. Addends and shifts are zero for a step without them.
    output logic           [COLUMNS-1:0][ 7:0] origins_o,
    output logic           [COLUMNS-1:0][31:0] addends_o,
    output logic           [COLUMNS-1:0][31:0] multipliers_o,
    output shift_t         [COLUMNS-1:0]       shifts_o,
    // In cycle TOTAL.
    input  scaled_t                            scaled_i     [COLUMNS]
);
  localparam int ADDRESS = 3, READ = 2, SHARE = 1;  // cycles before a port's data is due
  localparam int ORIGIN_DUE = REGISTER_LEAD;
  localparam int ADDEND_DUE = REGISTER_LEAD + ACCUMULATOR_ADDENDS_DUE;
  localparam int SCALE_DUE = REGISTER_LEAD + ACCUMULATOR_LATENCY;
  localparam int TOTAL = SCALE_DUE + SCALED_LATENCY;

  // The first read of one step must come after the write of another.
  if (ORIGIN_DUE - READ + REGISTER_LATENCY != TOTAL + TOTAL_LATENCY + 1) begin : g_check_latency
    $error("REGISTER_LATENCY, which the timing model uses, is not this pipeline's");
  end

  typedef logic [COLUMNS-1:0][31:0] words_t;

  // Element n belongs to the step that is in its cycle n. Each stage reads its own fields of the
  // step; synthesis drops the rest.
  logic [TOTAL:1] valid_q;
  // verilator lint_off UNUSEDSIGNAL
  register_step_t steps_q[1:TOTAL];

  always_ff @(posedge clk_i) begin
    if (rst_i) valid_q <= '0;
    else valid_q <= {valid_q[TOTAL-1:1], valid_i};
  end

  always_ff @(posedge clk_i) begin
    steps_q[1] <= step_i;
    for (int n = 2; n <= TOTAL; n++) steps_q[n] <= steps_q[n-1];
  end

  function automatic logic [31:0] shared(words_t own, register_step_t step, int lane);
    if (step.fields.register_map != REGISTER_MAP_SPREAD) return own[lane];
    return own[step.lane[$clog2(COLUMNS)-1:0]];
  endfunction

  // Distributed RAM has a copy for each read port, but only of the bits that the port uses.
  (* ram_style = "distributed" *) words_t registers[LANE_REGISTERS];
  words_t origins_q, addends_q, lengths_q, multipliers_q, shifts_q;
  // verilator lint_on UNUSEDSIGNAL

  // The origin.
  register_index_t origin_index_q;

  always_ff @(posedge clk_i) begin
    origin_index_q <= step_i.fields.origin_register + step_i.offset;
    if (valid_q[ORIGIN_DUE-READ]) origins_q <= registers[origin_index_q];
    if (valid_q[ORIGIN_DUE-SHARE]) begin
      for (int c = 0; c < COLUMNS; c++) begin
        origins_o[c] <= 8'(shared(origins_q, steps_q[ORIGIN_DUE-SHARE], c));
      end
    end
  end

  // The addend. Its port has a fourth cycle, after the read, to find a length.
  localparam int ADDEND_ADDRESS = ADDEND_DUE - ADDRESS - 1;

  function automatic logic [31:0] length_of(logic [31:0] word);
    logic [5:0] length = '0;
    for (int bit_index = 0; bit_index < 32; bit_index++) begin
      if (word[bit_index]) length = 6'(bit_index + 1);
    end
    return 32'(length);
  endfunction

  function automatic logic [31:0] addend_of(register_step_t step, int lane);
    logic [3:0][7:0] word = shared(lengths_q, step, lane);
    if (step.broadcasts) return word_i;
    if (step.fields.addend == ADDEND_NONE) return '0;
    if (step.fields.addend != ADDEND_BYTES) return word;
    return lane < 4 ? 32'(signed'(word[lane%4])) : '0;
  endfunction

  register_index_t addend_index_q;

  always_ff @(posedge clk_i) begin
    addend_index_q <= steps_q[ADDEND_ADDRESS].fields.addend_register +
        steps_q[ADDEND_ADDRESS].offset;
    if (valid_q[ADDEND_ADDRESS+1]) addends_q <= registers[addend_index_q];
    if (valid_q[ADDEND_ADDRESS+2]) begin
      lengths_q <= addends_q;
      if (steps_q[ADDEND_ADDRESS+2].fields.addend == ADDEND_LENGTH) begin
        for (int c = 0; c < COLUMNS; c++) lengths_q[c] <= length_of(addends_q[c]);
      end
    end
    if (valid_q[ADDEND_DUE-SHARE]) begin
      for (int c = 0; c < COLUMNS; c++) addends_o[c] <= addend_of(steps_q[ADDEND_DUE-SHARE], c);
    end else begin
      addends_o <= '0;
    end
  end

  // The multiplier and the shift.
  register_index_t multiplier_index_q, shift_index_q;

  always_ff @(posedge clk_i) begin
    multiplier_index_q <= steps_q[SCALE_DUE-ADDRESS].fields.multiplier_register +
        steps_q[SCALE_DUE-ADDRESS].offset;
    shift_index_q <= steps_q[SCALE_DUE-ADDRESS].fields.shift_register +
        steps_q[SCALE_DUE-ADDRESS].offset;
    if (valid_q[SCALE_DUE-READ]) begin
      multipliers_q <= registers[multiplier_index_q];
      shifts_q <= registers[shift_index_q];
    end
    if (valid_q[SCALE_DUE-SHARE]) begin
      for (int c = 0; c < COLUMNS; c++) begin
        multipliers_o[c] <= shared(multipliers_q, steps_q[SCALE_DUE-SHARE], c);
      end
    end
    if (valid_q[SCALE_DUE-SHARE] && steps_q[SCALE_DUE-SHARE].fields.register_shifts) begin
      for (int c = 0; c < COLUMNS; c++) begin
        shifts_o[c] <= shift_t'(shared(shifts_q, steps_q[SCALE_DUE-SHARE], c));
      end
    end else begin
      shifts_o <= '0;
    end
  end

  // The total.
  register_index_t total_index_q, write_index;
  logic totals;
  logic [COLUMNS-1:0] write_lanes;
  words_t written;

  assign totals = valid_q[TOTAL] && steps_q[TOTAL].fields.total != TOTAL_NONE;

  always_ff @(posedge clk_i) begin
    total_index_q <= steps_q[TOTAL-1].fields.total_register + steps_q[TOTAL-1].offset;
    if (write_lanes != '0) begin
      for (int c = 0; c < COLUMNS; c++) if (write_lanes[c]) registers[write_index][c] <= written[c];
    end
  end

  sx_line_totals #(
      .COLUMNS(COLUMNS)
  ) u_totals (
      .clk_i,
      .rst_i,
      .valid_i(totals),
      .step_i(steps_q[TOTAL]),
      .index_i(total_index_q),
      .scaled_i,
      .held_i(registers[total_index_q]),
      .write_lanes_o(write_lanes),
      .write_index_o(write_index),
      .totals_o(written)
  );
endmodule
