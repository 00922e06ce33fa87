// The weight-stationary systolic array. It holds one tile of weights, and the next in shadow
// registers. Partial sums flow down the columns, one row a cycle, and a step's control flows with
// them. So each row changes its weights and its mode just as a pass's first step reaches it, and
// passes follow each other without a gap.
//
// Convolution: row r multiplies byte r of the step's operands, delayed by r cycles, by its weights.
//
// Depthwise: column c is a FIR filter on byte c of the operand stream. Every LINE_TAPS rows of the
// array apply the kernel to one line of the image. Between them, a line buffer delays the stream by
// one line:
//
//     operands --+-- [line buffer] --+-- [line buffer] --+
//                |                   |                   |
//            rows 0..2           rows 3..5           rows 6..8
//
// The sums follow the operands by CELL_LATENCY + ROWS cycles.
module sx_array
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter  int ROWS = 16,
    parameter  int COLUMNS = 16,
    parameter  int LINE_TAPS = 3,
    parameter  int LINES = 5,
    parameter  bit PACK_DSP = 0,
    localparam int LANES = max(ROWS, COLUMNS)
) (
    input  logic                      clk_i,
    input  logic                      rst_i,                 // only for the assertions
    // The line's length is unused if LINES is 1, and the weights' mode without PACK_DSP.
    // verilator lint_off UNUSEDSIGNAL
    input  array_step_t               step_i,                // CONTROL_LEAD before its operands
    input  logic                      weights_depthwise_i,
    // verilator lint_on UNUSEDSIGNAL
    input  logic        [8*LANES-1:0] operands_i,
    input  logic        [   ROWS-1:0] weight_row_i,
    input  weight_t                   weights_i   [COLUMNS],
    output logic signed [       31:0] sums_o      [COLUMNS]
);
  // Every product lies within +-128 * 255.
  localparam int SUM_BITS = 16 + $clog2(ROWS);

  // Bit r + 1 belongs to the step whose operands row r is taking.
  logic [ROWS:1] swap_q, depthwise_q;
  // Packed cells swap a cycle earlier, and so leave the top bit unread.
  // verilator lint_off UNUSEDSIGNAL
  logic [ROWS:0] swap, depthwise;
  // verilator lint_on UNUSEDSIGNAL

  assign swap = {swap_q, step_i.swap};
  assign depthwise = {depthwise_q, step_i.depthwise};

  always_ff @(posedge clk_i) begin
    swap_q <= swap[ROWS-1:0];
    depthwise_q <= depthwise[ROWS-1:0];
  end

  logic [7:0] skewed[ROWS];

  assign skewed[0] = operands_i[7:0];
  for (genvar r = 1; r < ROWS; r++) begin : g_skew
    logic [8*r-1:0] bytes_q;

    always_ff @(posedge clk_i) bytes_q <= (8 * r)'({bytes_q, operands_i[8*r+:8]});
    assign skewed[r] = bytes_q[8*r-1-:8];
  end

  logic [8*COLUMNS-1:0] lines[LINES];

  assign lines[0] = operands_i[8*COLUMNS-1:0];
  if (LINES > 1) begin : g_lines
    // From a buffer's read to the cells: the RAM, and a register for the long way to them.
    localparam int LATENCY = RAM_LATENCY + 1;

    line_index_t position_q = '0;
    line_index_t length[LINES];
    logic in_use_q;

    // The position may start anywhere, so it needs no reset. Its initial value keeps X out of
    // simulations, and rules out always_ff, which VCS would refuse.
    always @(posedge clk_i) position_q <= position_q + 1'b1;
    always_ff @(posedge clk_i) in_use_q <= depthwise[ROWS-1:0] != '0;

    assign length[0] = step_i.line_length;

    for (genvar k = 1; k < LINES; k++) begin : g_line
      logic [8*COLUMNS-1:0] line, line_q;

      // The line length travels down the rows with its step, LATENCY cycles ahead of it.
      sx_delay #(
          .BITS  ($bits(line_index_t)),
          .CYCLES(k == 1 ? CONTROL_LEAD + LINE_TAPS - LATENCY : LINE_TAPS)
      ) u_length (
          .clk_i,
          .data_i(length[k-1]),
          .data_o(length[k])
      );

      // The delay is one line, plus the cycles that a sum takes to pass one line's rows.
      sx_ram #(
          .BYTES(COLUMNS),
          .DEPTH(LINE_DEPTH)
      ) u_buffer (
          .clk_i,
          .write_i(in_use_q),
          .write_index_i(position_q),
          .write_data_i(lines[k-1]),
          .read_i(in_use_q),
          .read_index_i(position_q - length[k] - line_index_t'(LINE_TAPS - LATENCY)),
          .read_data_o(line)
      );

      always_ff @(posedge clk_i) if (in_use_q) line_q <= line;
      assign lines[k] = line_q;
    end
  end

  if (PACK_DSP) begin : g_packed
    logic signed [15:0] products[ROWS][COLUMNS];

    for (genvar r = 0; r < ROWS; r += 2) begin : g_pair
      localparam int LINE = min(r / LINE_TAPS, LINES - 1);

      sx_packed_rows #(
          .COLUMNS(COLUMNS)
      ) u_rows (
          .clk_i,
          .load_i(weight_row_i[r+:2]),
          .load_depthwise_i(weights_depthwise_i),
          .weights_i,
          .swap_i(swap[r+:2]),
          .depthwise_i(depthwise[r+:2]),
          .row_operands_i({skewed[r+1], skewed[r]}),
          .column_operands_i(lines[LINE]),
          .upper_products_o(products[r]),
          .lower_products_o(products[r+1])
      );
    end
  end

  for (genvar r = 0; r < ROWS; r++) begin : g_row
    for (genvar c = 0; c < COLUMNS; c++) begin : g_column
      logic signed [15:0] product;
      logic signed [SUM_BITS-1:0] sum_q;

      if (PACK_DSP) begin : g_shared
        assign product = g_packed.products[r][c];
      end else begin : g_own
        // Rows past the last line's have zero weights in depthwise mode, so they need no select.
        localparam bit HAS_TAP = r < LINES * LINE_TAPS;
        localparam int LINE = HAS_TAP ? r / LINE_TAPS : 0;

        sx_cell u_cell (
            .clk_i,
            .load_i(weight_row_i[r]),
            .weight_i(weights_i[c]),
            .swap_i(swap[r+1]),
            .depthwise_i(HAS_TAP && depthwise[r+1]),
            .row_operand_i(skewed[r]),
            .column_operand_i(lines[LINE][8*c+:8]),
            .product_o(product)
        );
      end

      if (r == 0) begin : g_first
        always_ff @(posedge clk_i) sum_q <= SUM_BITS'(product);
      end else begin : g_add
        always_ff @(posedge clk_i) sum_q <= g_row[r-1].g_column[c].sum_q + SUM_BITS'(product);
      end
    end
  end

  for (genvar c = 0; c < COLUMNS; c++) begin : g_sum
    assign sums_o[c] = 32'(g_row[ROWS-1].g_column[c].sum_q);
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  // Loads and swaps both move down one row a cycle, so what holds for row 0 holds for every row.
  logic loaded_q, loaded_depthwise_q;

  always_ff @(posedge clk_i) begin
    if (weight_row_i[0]) begin
      loaded_q <= 1'b1;
      loaded_depthwise_q <= weights_depthwise_i;
    end else if (step_i.swap) begin
      loaded_q <= 1'b0;
    end
  end

  always @(posedge clk_i) begin
    if (!rst_i) begin
      rows_load_in_order :
      assert ($onehot0(weight_row_i) && weight_row_i[ROWS-1:1] == $past(weight_row_i[ROWS-2:0]));
      if (step_i.swap) begin
        swap_finds_its_tile : assert ((loaded_q || step_i.own_tile) && !weight_row_i[0]);
      end
      if (step_i.swap && step_i.depthwise) begin
        depthwise_pass_has_a_depthwise_tile : assert (loaded_depthwise_q);
      end
      if ($rose(step_i.depthwise)) depthwise_mode_starts_with_a_swap : assert (step_i.swap);
    end
  end
  // synthesis translate_on
`endif
endmodule
