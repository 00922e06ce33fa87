// A short queue in distributed RAM. An entry is at the head one cycle after its push. The user
// counts credits, so nothing here guards against an overflow.
module sx_fifo #(
    parameter int BITS = 8,
    parameter int DEPTH = 8,  // a power of two
    localparam int INDEX_BITS = $clog2(DEPTH)
) (
    input  logic                clk_i,
    input  logic                rst_i,
    input  logic                push_i,
    input  logic [    BITS-1:0] data_i,
    input  logic                pop_i,
    output logic [    BITS-1:0] head_o,
    output logic [INDEX_BITS:0] count_o
);
  logic [BITS-1:0] entries[DEPTH];
  logic [INDEX_BITS-1:0] write_q, read_q;

  assign head_o = entries[read_q];

  always_ff @(posedge clk_i) begin
    if (push_i) entries[write_q] <= data_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
      count_o <= '0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (pop_i) read_q <= read_q + 1'b1;
      if (push_i != pop_i) count_o <= push_i ? count_o + 1'b1 : count_o - 1'b1;
    end
  end

  never_overflows :
  assert property (@(posedge clk_i) disable iff (rst_i) push_i |-> !count_o[INDEX_BITS]);

  never_underflows :
  assert property (@(posedge clk_i) disable iff (rst_i) pop_i |-> count_o != '0);
endmodule
