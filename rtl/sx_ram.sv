// Block RAM with one write port and one read port. Data follows a read by RAM_LATENCY cycles.
// A word is written in SLICES equal parts, each with its own enable.
module sx_ram #(
    parameter int BYTES = 4,
    parameter int DEPTH = 256,
    parameter int SLICES = 1,
    localparam int INDEX_BITS = $clog2(DEPTH)
) (
    input  logic                  clk_i,
    input  logic [    SLICES-1:0] write_i,
    input  logic [INDEX_BITS-1:0] write_index_i,
    input  logic [   8*BYTES-1:0] write_data_i,
    input  logic                  read_i,
    input  logic [INDEX_BITS-1:0] read_index_i,
    output logic [   8*BYTES-1:0] read_data_o
);
  localparam int BITS = 8 * BYTES / SLICES;

  // No block uses a byte that it reads while it is written, so synthesis needs no bypass logic.
  (* ram_style = "block", no_rw_check *) logic [8*BYTES-1:0] words[DEPTH];

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= words[read_index_i];
    if (write_i != '0) begin
      for (int i = 0; i < SLICES; i++) begin
`ifdef VERILATOR
        // A blocking write gives the same result, since only this process sees `words` and it
        // reads first. It simulates faster: for `<=`, Verilator clears and tests a flag for every
        // slice of every RAM in every cycle.
        // verilator lint_off BLKSEQ
        if (write_i[i]) words[write_index_i][BITS*i+:BITS] = write_data_i[BITS*i+:BITS];
        // verilator lint_on BLKSEQ
`else
        if (write_i[i]) words[write_index_i][BITS*i+:BITS] <= write_data_i[BITS*i+:BITS];
`endif
      end
    end
  end
endmodule
