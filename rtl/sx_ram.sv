// Block RAM with one write port, one read port and byte enables. Data follows a read by one cycle.
module sx_ram #(
    parameter  int BYTES = 4,
    parameter  int DEPTH = 256,
    localparam int INDEX_BITS = $clog2(DEPTH)
) (
    input  logic                  clk_i,
    input  logic                  write_i,
    input  logic [INDEX_BITS-1:0] write_index_i,
    input  logic [     BYTES-1:0] write_mask_i,
    input  logic [   8*BYTES-1:0] write_data_i,
    input  logic                  read_i,
    input  logic [INDEX_BITS-1:0] read_index_i,
    output logic [   8*BYTES-1:0] read_data_o
);
  // No block uses what it reads from a word while writing it, so synthesis needs no bypass logic.
  (* no_rw_check *) logic [8*BYTES-1:0] words[DEPTH];

  // Only this process sees `words`, so the blocking write cannot race. A non-blocking one makes a
  // simulator keep a pending value for every byte of every RAM in every cycle.
  // verilator lint_off BLKSEQ
  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= words[read_index_i];
    if (write_i) begin
      for (int i = 0; i < BYTES; i++) begin
        if (write_mask_i[i]) words[write_index_i][8*i+:8] = write_data_i[8*i+:8];
      end
    end
  end
  // verilator lint_on BLKSEQ
endmodule
