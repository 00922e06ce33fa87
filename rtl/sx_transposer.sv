// Transposes squares of up to SIZE x SIZE bytes, a row each cycle, with no gap between squares.
//
// Byte j of row t is delayed by j cycles, moved to lane t, and delayed by LATENCY - 1 - t more.
// Every byte of column j then leaves together, LATENCY cycles after row j came. With rows a and b:
//
//     cycle     0    1    2              0    1    2             1    2
//     lane 0    a0   b0          ->      a0   a1         ->      a0   a1
//     lane 1         a1   b1                  b0   b1            b0   b1
//               skewed                   moved                   lined up again
//
// Lane t chooses its bytes 0, 1, 2 ... in the cycles from row t on. So its select is just the
// number of the row that came t cycles ago.
module sx_transposer #(
    parameter  int SIZE = 16,
    parameter  int LATENCY = 16,  // at least SIZE
    localparam int INDEX_BITS = $clog2(SIZE)
) (
    input  logic                       clk_i,
    input  logic                       rst_i,
    input  logic                       valid_i,
    input  logic [INDEX_BITS-1:0]      index_i,  // of the row in its square
    input  logic [      SIZE-1:0][7:0] row_i,
    output logic [      SIZE-1:0][7:0] column_o
);
  // Everything rests while no row is under way, which saves power, and a simulator's time.
  logic [LATENCY-1:1] valid_q;
  logic moves;

  assign moves = valid_i || valid_q != '0;

  always_ff @(posedge clk_i) begin
    if (rst_i) valid_q <= '0;
    else valid_q <= {valid_q[LATENCY-2:1], valid_i};
  end

  logic [SIZE-1:1][INDEX_BITS-1:0] indices_q;
  logic [SIZE-1:0][INDEX_BITS-1:0] indices;
  logic [7:0] skewed[SIZE];

  assign indices = {indices_q, index_i};

  always_ff @(posedge clk_i) if (moves) indices_q <= indices[SIZE-2:0];

  assign skewed[0] = row_i[0];
  for (genvar j = 1; j < SIZE; j++) begin : g_skew
    logic [8*j-1:0] bytes_q;

    always_ff @(posedge clk_i) if (moves) bytes_q <= (8 * j)'({bytes_q, row_i[j]});
    assign skewed[j] = bytes_q[8*j-1-:8];
  end

  for (genvar t = 0; t < SIZE; t++) begin : g_line_up
    localparam int BITS = 8 * (LATENCY - t);

    logic [BITS-1:0] bytes_q;

    always_ff @(posedge clk_i) if (moves) bytes_q <= BITS'({bytes_q, skewed[indices[t]]});
    assign column_o[t] = bytes_q[BITS-1-:8];
  end
endmodule
