// What the target key `wide_lanes` adds beside the compute engine's pipeline, with the delays that
// bring each part its control:
//
//     padder --+--> weight loader: a row of an own tile
//              +--> transposer --> accumulators --> output stage
//                                       ^             ^      |
//                                       +-- lane registers <-+
//
// Cycles count from a pass's start, as in sx_compute_engine.
module sx_wide_lanes
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter  int ROWS = 16,
    parameter  int COLUMNS = 16,
    parameter  int AT_OPERANDS = 7,
    parameter  int AT_ACCUMULATORS = 20,
    localparam int SQUARE = min(ROWS, COLUMNS)
) (
    input  logic                           clk_i,
    input  logic                           rst_i,
    // In cycle STREAMER_READ_LATENCY.
    // verilator lint_off UNUSEDSIGNAL
    input  wide_step_t                     step_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic                           registers_busy_o,
    // In cycle AT_OPERANDS.
    input  logic       [ SQUARE-1:0][ 7:0] operands_i,
    output logic                           loads_tile_o,
    output tile_step_t                     tile_o,
    // To and from the accumulators and the output stage, when each of those needs them.
    input  logic       [       31:0]       word_i,
    output logic       [COLUMNS-1:0][ 7:0] transposed_o,
    output logic       [COLUMNS-1:0][ 7:0] origins_o,
    output logic       [COLUMNS-1:0][31:0] addends_o,
    output logic       [COLUMNS-1:0][31:0] multipliers_o,
    output shift_t     [COLUMNS-1:0]       shifts_o,
    input  scaled_t                        scaled_i     [COLUMNS]
);
  localparam int TO_OPERANDS = AT_OPERANDS - STREAMER_READ_LATENCY;
  localparam int TO_REGISTERS = AT_ACCUMULATORS - REGISTER_LEAD - STREAMER_READ_LATENCY;

  // No pass may start to use the registers while a total is on its way to them. The latency counts
  // from a pass's start. Its step comes STREAMER_READ_LATENCY cycles after that, this counter takes
  // a cycle to load, and the sequencer one to see registers_busy_o fall.
  localparam int WAIT = REGISTER_LATENCY - STREAMER_READ_LATENCY - 2;
  localparam int SPREAD_WAIT = WAIT + $clog2(COLUMNS) + 1;

  typedef logic [$clog2(SPREAD_WAIT+1)-1:0] wait_t;

  wait_t wait_d, wait_q;

  assign registers_busy_o = step_i.flags.delays_registers || wait_q != '0;

  always_comb begin
    wait_d = wait_q - wait_t'(wait_q != '0);
    if (step_i.flags.delays_registers) begin
      wait_d = step_i.registers.fields.register_map == REGISTER_MAP_SPREAD ?
          wait_t'(SPREAD_WAIT) : wait_t'(WAIT);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) wait_q <= '0;
    else wait_q <= wait_d;
  end

  logic transposes;
  logic [$clog2(SQUARE)-1:0] pixel;
  logic [SQUARE-1:0][7:0] column;

  sx_flag_delay #(
      .BITS  (2),
      .CYCLES(TO_OPERANDS)
  ) u_operand_flags (
      .clk_i,
      .rst_i,
      .flags_i({step_i.flags.loads_tile, step_i.flags.transposes}),
      .flags_o({loads_tile_o, transposes})
  );

  sx_delay #(
      .BITS  ($bits({tile_o, pixel})),
      .CYCLES(TO_OPERANDS)
  ) u_operand_step (
      .clk_i,
      .data_i({step_i.tile, step_i.pixel[$clog2(SQUARE)-1:0]}),
      .data_o({tile_o, pixel})
  );

  // Vector operands wait out the array's latency anyway, so transposing them takes no time.
  sx_transposer #(
      .SIZE(SQUARE),
      .LATENCY(AT_ACCUMULATORS + ACCUMULATOR_ADDENDS_DUE - AT_OPERANDS)
  ) u_transposer (
      .clk_i,
      .rst_i,
      .valid_i(transposes),
      .index_i(pixel),
      .row_i(operands_i),
      .column_o(column)
  );

  assign transposed_o = (8 * COLUMNS)'(column);

  logic uses_registers;
  register_step_t register_step;

  sx_flag_delay #(
      .CYCLES(TO_REGISTERS)
  ) u_uses_registers (
      .clk_i,
      .rst_i,
      .flags_i(step_i.flags.uses_registers),
      .flags_o(uses_registers)
  );

  sx_delay #(
      .BITS  ($bits(register_step_t)),
      .CYCLES(TO_REGISTERS)
  ) u_register_step (
      .clk_i,
      .data_i(step_i.registers),
      .data_o(register_step)
  );

  sx_lane_registers #(
      .COLUMNS(COLUMNS)
  ) u_registers (
      .clk_i,
      .rst_i,
      .valid_i(uses_registers),
      .step_i (register_step),
      .word_i,
      .origins_o,
      .addends_o,
      .multipliers_o,
      .shifts_o,
      .scaled_i
  );
endmodule
