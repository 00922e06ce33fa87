// Two rows of the array, with two multipliers for each block of 2x2 cells.
//
// The two cells on one multiplier, its low one and its high one, must share an operand. In a
// convolution the cells of a row do, and in depthwise mode those of a column:
//
//                 convolution                       depthwise
//     upper row   first low    first high           first low    second low
//     lower row   second low   second high          first high   second high
//
// So `first high` and `second low` change places with the mode. Their weights are steered as they
// load, which takes one multiplexer for each column of the array; steering them in use would take
// one for each cell. Both rows change mode together, although a step reaches the lower one a cycle
// later. The mode may therefore change only after a cycle without a step.
module sx_packed_rows
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16
) (
    input  logic                        clk_i,
    input  logic        [          1:0] load_i,                        // by row
    input  logic                        load_depthwise_i,
    input  weight_t                     weights_i        [COLUMNS],
    // By row, one cycle before the operands.
    input  logic        [          1:0] swap_i,
    input  logic        [          1:0] depthwise_i,
    input  logic        [    1:0][ 7:0] row_operands_i,
    input  logic        [8*COLUMNS-1:0] column_operands_i,
    output logic signed [         15:0] upper_products_o [COLUMNS],
    output logic signed [         15:0] lower_products_o [COLUMNS]
);
  // Bit n is the mode n cycles after depthwise_i.
  localparam int OPERANDS = CONTROL_LEAD, PRODUCTS = OPERANDS + CELL_LATENCY;

  logic [PRODUCTS:OPERANDS] depthwise_q;
  logic [1:0] first_load, second_load, first_swap, second_swap;

  always_ff @(posedge clk_i) depthwise_q <= {depthwise_q[PRODUCTS-1:OPERANDS], depthwise_i != '0};

  // Each is {high, low}. `first high` belongs to the lower row in depthwise mode, and `second low`
  // to the upper row.
  assign first_load  = {load_i[load_depthwise_i], load_i[0]};
  assign second_load = {load_i[1], load_i[!load_depthwise_i]};
  assign first_swap  = {(swap_i[0] && !depthwise_i[0]) || (swap_i[1] && depthwise_i[1]), swap_i[0]};
  assign second_swap = {swap_i[1], (swap_i[0] && depthwise_i[0]) || (swap_i[1] && !depthwise_i[1])};

  for (genvar c = 0; c < COLUMNS; c += 2) begin : g_block
    logic signed [15:0] first_high, second_low;

    sx_packed_cells u_first (
        .clk_i,
        .load_i(first_load),
        .high_weight_i(load_depthwise_i ? weights_i[c] : weights_i[c+1]),
        .low_weight_i(weights_i[c]),
        .swap_i(first_swap),
        .operand_i(depthwise_q[OPERANDS] ? column_operands_i[8*c+:8] : row_operands_i[0]),
        .high_product_o(first_high),
        .low_product_o(upper_products_o[c])
    );

    sx_packed_cells u_second (
        .clk_i,
        .load_i(second_load),
        .high_weight_i(weights_i[c+1]),
        .low_weight_i(load_depthwise_i ? weights_i[c+1] : weights_i[c]),
        .swap_i(second_swap),
        .operand_i(depthwise_q[OPERANDS] ? column_operands_i[8*(c+1)+:8] : row_operands_i[1]),
        .high_product_o(lower_products_o[c+1]),
        .low_product_o(second_low)
    );

    assign upper_products_o[c+1] = depthwise_q[PRODUCTS] ? second_low : first_high;
    assign lower_products_o[c] = depthwise_q[PRODUCTS] ? first_high : second_low;
  end
endmodule
