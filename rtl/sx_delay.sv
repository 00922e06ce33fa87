// Delays data by a fixed number of cycles, without reset. A long delay is a ring in distributed
// RAM, which is smaller than a chain of registers and far quicker to simulate.
module sx_delay #(
    parameter int BITS   = 8,
    parameter int CYCLES = 1
) (
    input  logic            clk_i,
    input  logic [BITS-1:0] data_i,
    output logic [BITS-1:0] data_o
);
  localparam int LONGEST_CHAIN = 9;

  if (CYCLES <= LONGEST_CHAIN) begin : g_chain
    logic [BITS-1:0] stages_q[CYCLES];

    always_ff @(posedge clk_i) begin
      stages_q[0] <= data_i;
      for (int i = 1; i < CYCLES; i++) stages_q[i] <= stages_q[i-1];
    end
    assign data_o = stages_q[CYCLES-1];
  end else begin : g_ring
    localparam int INDEX_BITS = $clog2(CYCLES);

    logic [BITS-1:0] ring[2**INDEX_BITS];
    logic [INDEX_BITS-1:0] write_q = '0;
    logic [INDEX_BITS-1:0] read_index;

    // data_o is the last stage, so the ring holds the others.
    assign read_index = write_q - INDEX_BITS'(CYCLES - 1);
    always_ff @(posedge clk_i) begin
      ring[write_q] <= data_i;
      data_o <= ring[read_index];
    end

    // The ring may start anywhere, so it needs no reset. The initial value keeps X out of
    // simulations, and rules out always_ff, which VCS would refuse.
    always @(posedge clk_i) write_q <= write_q + 1'b1;
  end
endmodule
