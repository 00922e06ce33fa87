// A short queue in distributed RAM. An entry is at the head one cycle after its push. There is no
// backpressure: the user must not push when the queue is full, nor pop when it is empty.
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
  if (DEPTH != 2 ** INDEX_BITS) begin : g_check_depth
    $error("DEPTH must be a power of two, since the pointers wrap by overflowing");
  end

  logic [BITS-1:0] entries[DEPTH];
  logic [INDEX_BITS-1:0] write_d, write_q, read_d, read_q;
  logic [INDEX_BITS:0] count_d, count_q;

  assign head_o  = entries[read_q];
  assign count_o = count_q;

  always_comb begin
    write_d = write_q;
    read_d  = read_q;
    count_d = count_q;
    if (push_i) write_d = write_q + 1'b1;
    if (pop_i) read_d = read_q + 1'b1;
    if (push_i != pop_i) count_d = push_i ? count_q + 1'b1 : count_q - 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
      count_q <= '0;
    end else begin
      write_q <= write_d;
      read_q  <= read_d;
      count_q <= count_d;
    end
  end

  always_ff @(posedge clk_i) begin
    if (push_i) entries[write_q] <= data_i;
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (push_i) never_overflows : assert (int'(count_q) < DEPTH);
      if (pop_i) never_underflows : assert (count_q != '0);
      count_matches_the_pointers :
      assert (int'(count_q) <= DEPTH && INDEX_BITS'(count_q) == write_q - read_q);
    end
  end
  // synthesis translate_on
`endif
endmodule
