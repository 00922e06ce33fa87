// The on-chip memory for activations. It reads and writes WIDTH bytes at any byte address.
//
// Consecutive WIDTH-byte words alternate between an even and an odd half, so a vector that spans
// two words needs each half once:
//
//     even half | word 0 |        | word 2 |
//     odd half           | word 1 |        | word 3 |
//     a vector                [-------]
//
// The address range is cut into banks, each with one read and one write port. Nothing waits here:
// programs keep the two users of a port apart. The transfer side wins a port, because the compute
// side may read lanes that it does not need from a neighbouring bank.
//
// Read data follows its request by SCRATCHPAD_LATENCY cycles.
module sx_scratchpad
  import sx_pkg::*;
#(
    parameter int WIDTH = 16,
    parameter int BYTES = 65536,
    parameter int BANK_BYTES = 16384,
    localparam int COMPUTE = 0,
    localparam int TRANSFER = 1
) (
    input  logic                 clk_i,
    input  access_t              read_i      [2],
    output logic   [8*WIDTH-1:0] read_data_o [2],
    input  access_t              write_i     [2],
    input  logic   [8*WIDTH-1:0] write_data_i[2]
);
  localparam int BANKS = (BYTES + BANK_BYTES - 1) / BANK_BYTES;
  localparam int BANK_BITS = max($clog2(BANKS), 1);
  localparam int INDEX_BITS = $clog2(BANK_BYTES / WIDTH / 2);
  localparam int LANE_BITS = $clog2(WIDTH);

  typedef logic [8*WIDTH-1:0] word_t;

  // One half's share of an access.
  typedef struct packed {
    logic valid;
    logic [BANK_BITS-1:0] bank;
    logic [INDEX_BITS-1:0] index;
  } half_access_t;

  // These read only the address and lane bits that this size of scratchpad has.
  // verilator lint_off UNUSEDSIGNAL

  // Whether `half` holds the second of the two words that an access may span.
  function automatic logic is_second(access_t access, logic half);
    return access.address[LANE_BITS] != half;
  endfunction

  // A lane's position in those two words.
  function automatic logic [LANE_BITS:0] position(access_t access, lane_t lane);
    return (LANE_BITS + 1)'(access.address[LANE_BITS-1:0]) + (LANE_BITS + 1)'(lane);
  endfunction

  function automatic half_access_t share(access_t access, logic half);
    address_t pair = (access.address + (half ? '0 : address_t'(WIDTH))) >> LANE_BITS + 1;
    logic used = is_second(access, half) ? position(access, access.last_lane) >= (LANE_BITS + 1)'(WIDTH)
                                         : position(access, access.first_lane) < (LANE_BITS + 1)'(WIDTH);
    return {access.valid && used, (BANK_BITS + INDEX_BITS)'(pair)};
  endfunction

  function automatic logic [WIDTH-1:0] share_mask(access_t access, logic half);
    logic [2*WIDTH-1:0] lanes = {2 * WIDTH{1'b1}} << position(access, access.first_lane) &
        ~({2 * WIDTH{1'b1}} << 1 << position(access, access.last_lane));
    return is_second(access, half) ? lanes[WIDTH+:WIDTH] : lanes[0+:WIDTH];
  endfunction

  // verilator lint_on UNUSEDSIGNAL

  function automatic word_t rotate_down(word_t word, logic [LANE_BITS-1:0] lanes);
    word_t result = word;
    for (int i = 0; i < LANE_BITS; i++) begin
      if (lanes[i]) result = result >> (8 << i) | result << 8 * WIDTH - (8 << i);
    end
    return result;
  endfunction

  half_access_t read_q[2][2], write_q[2][2];  // [port][half]
  logic [WIDTH-1:0] write_mask_q[2][2];
  word_t write_data_q[2];
  word_t bank_data[2][2**BANK_BITS];  // [half][bank]

  for (genvar port = 0; port < 2; port++) begin : g_port
    always_ff @(posedge clk_i) begin
      for (int half = 0; half < 2; half++) begin
        read_q[port][half]  <= share(read_i[port], half[0]);
        write_q[port][half] <= share(write_i[port], half[0]);
        if (write_i[port].valid) write_mask_q[port][half] <= share_mask(write_i[port], half[0]);
      end
      if (write_i[port].valid) begin
        write_data_q[port] <= rotate_down(write_data_i[port], -write_i[port].address[LANE_BITS-1:0]);
      end
    end

    logic [2:0] reading_q;
    logic [2:0][LANE_BITS:0] alignment_q;
    logic [BANK_BITS-1:0] bank_q[2];
    word_t half_data_q[2];

    always_ff @(posedge clk_i) begin
      reading_q   <= {reading_q[1:0], read_i[port].valid};
      alignment_q <= {alignment_q[1:0], read_i[port].address[LANE_BITS:0]};
      for (int half = 0; half < 2; half++) begin
        bank_q[half] <= read_q[port][half].bank;
        if (reading_q[1]) half_data_q[half] <= bank_data[half][bank_q[half]];
      end
      if (reading_q[2]) read_data_o[port] <= align(half_data_q[0], half_data_q[1], alignment_q[2]);
    end
  end

  // Takes each byte from the half that holds it, then turns the vector's first byte to lane 0.
  function automatic word_t align(word_t even, word_t odd, logic [LANE_BITS:0] alignment);
    word_t in_first_word = {8 * WIDTH{1'b1}} << {alignment[LANE_BITS-1:0], 3'b000};
    word_t in_even = alignment[LANE_BITS] ? ~in_first_word : in_first_word;
    return rotate_down(even & in_even | odd & ~in_even, alignment[LANE_BITS-1:0]);
  endfunction

  for (genvar half = 0; half < 2; half++) begin : g_half
    for (genvar bank = 0; bank < BANKS; bank++) begin : g_bank
      localparam int DEPTH = (bank == BANKS - 1 ? BYTES - bank * BANK_BYTES : BANK_BYTES) / WIDTH / 2;
      localparam int USED_BITS = $clog2(DEPTH);

      logic [1:0] reads, writes;

      for (genvar port = 0; port < 2; port++) begin : g_user
        assign reads[port]  = read_q[port][half].valid && read_q[port][half].bank == bank;
        assign writes[port] = write_q[port][half].valid && write_q[port][half].bank == bank;
      end

      sx_ram #(
          .BYTES(WIDTH),
          .DEPTH(DEPTH)
      ) u_ram (
          .clk_i,
          .write_i(writes[COMPUTE] || writes[TRANSFER]),
          .write_index_i(write_q[writes[TRANSFER]][half].index[USED_BITS-1:0]),
          .write_mask_i(write_mask_q[writes[TRANSFER]][half]),
          .write_data_i(write_data_q[writes[TRANSFER]]),
          .read_i(reads[COMPUTE] || reads[TRANSFER]),
          .read_index_i(read_q[reads[TRANSFER]][half].index[USED_BITS-1:0]),
          .read_data_o(bank_data[half][bank])
      );
    end
    for (genvar bank = BANKS; bank < 2 ** BANK_BITS; bank++) begin : g_absent
      assign bank_data[half][bank] = '0;
    end
  end
endmodule
