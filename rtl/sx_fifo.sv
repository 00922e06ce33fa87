// A short queue in distributed RAM. An entry is at the head one cycle after its push. The user
// counts credits, so nothing here guards against an overflow.
module sx_fifo #(
    parameter int BITS  = 8,
    parameter int DEPTH = 8   // a power of two
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            push_i,
    input  logic [BITS-1:0] data_i,
    input  logic            pop_i,
    output logic [BITS-1:0] head_o,
    output logic            empty_o,
    output logic            full_o
);
  localparam int INDEX_BITS = $clog2(DEPTH);

  logic [BITS-1:0] entries[DEPTH];
  logic [INDEX_BITS-1:0] write_q, read_q;
  logic [INDEX_BITS:0] count_q;

  assign head_o  = entries[read_q];
  assign empty_o = count_q == '0;
  assign full_o  = count_q[INDEX_BITS];

  always_ff @(posedge clk_i) begin
    if (push_i) entries[write_q] <= data_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
      count_q <= '0;
    end else begin
      if (push_i) write_q <= write_q + 1'b1;
      if (pop_i) read_q <= read_q + 1'b1;
      if (push_i != pop_i) count_q <= push_i ? count_q + 1'b1 : count_q - 1'b1;
    end
  end

  never_overflows :
  assert property (@(posedge clk_i) disable iff (rst_i) push_i |-> !full_o);

  never_underflows :
  assert property (@(posedge clk_i) disable iff (rst_i) pop_i |-> !empty_o);
endmodule
