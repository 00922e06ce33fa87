// The on-chip memory for activations. It reads and writes up to WIDTH bytes at any byte address.
//
// Consecutive WIDTH-byte words alternate between an even and an odd half, so a vector that spans
// two words needs each half once:
//
//     even half | word 0 |        | word 2 |
//     odd half           | word 1 |        | word 3 |
//     a vector                [-------]
//
// The address range is cut into banks, each with one read and one write port. Nothing waits here:
// a program's tokens keep the compute engine and the transfers out of each other's banks. They can
// still meet on a read port, because a compute step reads a whole vector, whose unused lanes may
// reach into the next bank. So the transfer always wins.
//
//     cycle 0  split the access into words     cycle 3  gather the bytes from the banks
//     cycle 1  address the RAMs; a write ends  cycle 4  rotate the first byte to lane 0
//     cycle 2  pick each bank's bytes
module sx_scratchpad
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COMPUTE_READ_BYTES = 16,
    parameter int COMPUTE_WRITE_BYTES = 16,
    parameter int BUS_BYTES = 16,
    parameter int BYTES = 65536,
    parameter int BANK_BYTES = 16384
) (
    input  logic                                clk_i,
    input  logic                                running_i,  // only for the assertion
    input  access_t                             compute_read_i,
    output logic    [ 8*COMPUTE_READ_BYTES-1:0] compute_data_o,
    input  access_t                             compute_write_i,
    input  logic    [8*COMPUTE_WRITE_BYTES-1:0] compute_data_i,
    input  access_t                             transfer_read_i,
    output logic    [          8*BUS_BYTES-1:0] transfer_data_o,
    input  access_t                             transfer_write_i,
    input  logic    [          8*BUS_BYTES-1:0] transfer_data_i
);
  localparam int WIDTH = max(max(COMPUTE_READ_BYTES, COMPUTE_WRITE_BYTES), BUS_BYTES);
  localparam int BANKS = (BYTES + BANK_BYTES - 1) / BANK_BYTES;
  localparam int INDEX_BITS = $clog2(BANK_BYTES / WIDTH / 2);
  localparam int COMPUTE = 0, TRANSFER = 1;

  // The cycles of a read.
  localparam int ADDRESS = 1;
  localparam int PICK = ADDRESS + RAM_LATENCY;
  localparam int GATHER = PICK + 1;
  localparam int ROTATE = GATHER + 1;

  if (ROTATE != SCRATCHPAD_LATENCY) begin : g_check_latency
    $error("SCRATCHPAD_LATENCY, which the timing model uses, is not this pipeline's");
  end

  typedef logic [8*WIDTH-1:0] word_t;

  word_t picked_q[BANKS];  // the bytes that were asked of each bank, and zeros

  for (genvar u = COMPUTE; u <= TRANSFER; u++) begin : g_user
    localparam int READ_BYTES = u == COMPUTE ? COMPUTE_READ_BYTES : BUS_BYTES;
    localparam int WRITE_BYTES = u == COMPUTE ? COMPUTE_WRITE_BYTES : BUS_BYTES;
    localparam int READ_BITS = $clog2(READ_BYTES), WRITE_BITS = $clog2(WRITE_BYTES);

    access_t read, write;
    logic [8*READ_BYTES-1:0] read_data;
    logic [8*WRITE_BYTES-1:0] write_data;

    if (u == COMPUTE) begin : g_compute
      assign {read, write, write_data} = {compute_read_i, compute_write_i, compute_data_i};
      assign compute_data_o = read_data;
    end else begin : g_transfer
      assign {read, write, write_data} = {transfer_read_i, transfer_write_i, transfer_data_i};
      assign transfer_data_o = read_data;
    end

    logic [BANKS-1:0] read_banks, write_banks, read_bank[2], write_bank[2];
    logic [INDEX_BITS-1:0] read_index[2], write_index[2];
    logic [WIDTH-1:0] read_bytes[2], write_bytes[2];

    sx_access_splitter #(
        .WIDTH(WIDTH),
        .BANKS(BANKS),
        .INDEX_BITS(INDEX_BITS)
    ) u_read (
        .clk_i,
        .access_i(read),
        .banks_o (read_banks),
        .bank_o  (read_bank),
        .index_o (read_index),
        .bytes_o (read_bytes)
    );

    sx_access_splitter #(
        .WIDTH(WIDTH),
        .BANKS(BANKS),
        .INDEX_BITS(INDEX_BITS)
    ) u_write (
        .clk_i,
        .access_i(write),
        .banks_o (write_banks),
        .bank_o  (write_bank),
        .index_o (write_index),
        .bytes_o (write_bytes)
    );

    // A vector may be narrower than a word, and is then rotated only within its own width: byte i
    // goes to position (address + i) mod that width. For a write, the rotated vector is repeated
    // across the word, and the byte mask picks the right copy. For a read, the masked word's
    // vector-wide parts are ORed together.
    logic [8*WRITE_BYTES-1:0] rotated_q;
    logic [8*READ_BYTES-1:0] gathered_q;
    logic [BANKS-1:0] won;  // the banks that serve this user's read
    logic [GATHER:PICK][BANKS-1:0] won_q;
    logic [ROTATE:ADDRESS][READ_BITS-1:0] alignment_q;

    assign won = u == COMPUTE ? read_banks & ~g_user[TRANSFER].read_banks : read_banks;

    function automatic logic [8*READ_BYTES-1:0] gather(logic [BANKS-1:0] banks);
      logic [8*READ_BYTES-1:0] vector = '0;
      for (int b = 0; b < BANKS; b++) begin
        for (int i = 0; i < WIDTH; i += READ_BYTES) begin
          if (banks[b]) vector |= picked_q[b][8*i+:8*READ_BYTES];
        end
      end
      return vector;
    endfunction

    always_ff @(posedge clk_i) begin
      if (write.valid) begin
        rotated_q <= (8 * WRITE_BYTES)'(
            {2{write_data}} >> {-write.address[WRITE_BITS-1:0], 3'b000});
      end
      won_q <= {won_q[PICK], won};
      alignment_q <= {alignment_q[ROTATE-1:ADDRESS], read.address[READ_BITS-1:0]};
      gathered_q <= gather(won_q[GATHER]);
    end

    assign read_data = (8 * READ_BYTES)'({2{gathered_q}} >> {alignment_q[ROTATE], 3'b000});

    word_t write_word;

    assign write_word = {WIDTH / WRITE_BYTES{rotated_q}};
  end

  function automatic word_t keep(word_t word, logic [WIDTH-1:0] bytes);
    word_t mask;
    for (int i = 0; i < WIDTH; i++) mask[8*i+:8] = {8{bytes[i]}};
    return word & mask;
  endfunction

  for (genvar b = 0; b < BANKS; b++) begin : g_bank
    localparam int DEPTH = (b == BANKS - 1 ? BYTES - b * BANK_BYTES : BANK_BYTES) / WIDTH / 2;

    logic stores, loads, picking_q;
    logic [WIDTH-1:0] asked_q[2];
    word_t words[2];

    assign stores = g_user[TRANSFER].read_banks[b];
    assign loads  = g_user[TRANSFER].write_banks[b];

    for (genvar h = 0; h < 2; h++) begin : g_half
      localparam int BITS = $clog2(DEPTH);

      logic reads, writes;
      logic [WIDTH-1:0] read_bytes, write_bytes;

      assign reads = stores ? g_user[TRANSFER].read_bank[h][b] : g_user[COMPUTE].read_bank[h][b];
      assign writes = loads ? g_user[TRANSFER].write_bank[h][b] : g_user[COMPUTE].write_bank[h][b];
      assign read_bytes = stores ? g_user[TRANSFER].read_bytes[h] : g_user[COMPUTE].read_bytes[h];
      assign write_bytes = loads ? g_user[TRANSFER].write_bytes[h] : g_user[COMPUTE].write_bytes[h];

      sx_ram #(
          .BYTES (WIDTH),
          .DEPTH (DEPTH),
          .SLICES(WIDTH)
      ) u_ram (
          .clk_i,
          .write_i(writes ? write_bytes : '0),
          .write_index_i(BITS'(loads ? g_user[TRANSFER].write_index[h] :
                                       g_user[COMPUTE].write_index[h])),
          .write_data_i(loads ? g_user[TRANSFER].write_word : g_user[COMPUTE].write_word),
          .read_i(reads),
          .read_index_i(BITS'(stores ? g_user[TRANSFER].read_index[h] :
                                       g_user[COMPUTE].read_index[h])),
          .read_data_o(words[h])
      );

      always_ff @(posedge clk_i) asked_q[h] <= reads ? read_bytes : '0;
    end

    always_ff @(posedge clk_i) begin
      picking_q <= stores || g_user[COMPUTE].read_banks[b];
      if (picking_q) picked_q[b] <= keep(words[0], asked_q[0]) | keep(words[1], asked_q[1]);
    end
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (running_i) begin
      // A program breaks this if it lacks a token.
      writers_keep_to_their_banks :
      assert ((g_user[COMPUTE].write_banks & g_user[TRANSFER].write_banks) == '0);
    end
  end
  // synthesis translate_on
`endif
endmodule
