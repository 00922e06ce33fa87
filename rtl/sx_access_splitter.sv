// Finds the words of the scratchpad that an access covers, one cycle after the access. It covers at
// most one word of the even half and one of the odd half. For each half, this gives a bank, the
// word's index in that bank, and a mask of the word's bytes.
//
// With words of 4 bytes, lanes 0 to 3 at address 6 are bytes 2 and 3 of word 1 (odd half, index 0)
// and bytes 0 and 1 of word 2 (even half, index 1).
module sx_access_splitter
  import sx_pkg::*;
#(
    parameter int WIDTH = 16,
    parameter int BANKS = 4,
    parameter int INDEX_BITS = 9
) (
    input  logic                     clk_i,
    // A scratchpad reads only the address and lane bits that its size needs.
    // verilator lint_off UNUSEDSIGNAL
    input  access_t                  access_i,
    // verilator lint_on UNUSEDSIGNAL
    output logic    [     BANKS-1:0] banks_o,     // of both halves together
    output logic    [     BANKS-1:0] bank_o [2],  // one-hot, or zero for a half that is not used
    output logic    [INDEX_BITS-1:0] index_o[2],
    output logic    [     WIDTH-1:0] bytes_o[2]
);
  localparam int LANE_BITS = $clog2(WIDTH);
  localparam int BANK_BITS = max($clog2(BANKS), 1);

  typedef logic [WIDTH-1:0] bytes_t;
  typedef logic [BANK_BITS+INDEX_BITS-1:0] pair_t;  // an even word and the odd one after it
  typedef logic [LANE_BITS:0] position_t;  // a byte of the two words that an access may span

  // The bytes of one of those words that lie at a position or after it.
  function automatic bytes_t bytes_from(position_t position, logic second_word);
    if (position[LANE_BITS] != second_word) return {WIDTH{second_word}};
    return {WIDTH{1'b1}} << position[LANE_BITS-1:0];
  endfunction

  position_t first, last;
  logic [BANKS-1:0] bank[2];

  assign first = position_t'(access_i.address[LANE_BITS-1:0]) + position_t'(access_i.first_lane);
  assign last  = position_t'(access_i.address[LANE_BITS-1:0]) + position_t'(access_i.last_lane);

  for (genvar half = 0; half < 2; half++) begin : g_half
    logic second_word, used;
    pair_t pair;

    assign second_word = access_i.address[LANE_BITS] != 1'(half);
    assign used = access_i.valid && (second_word ? last[LANE_BITS] : !first[LANE_BITS]);
    assign pair = pair_t'(access_i.address >> (LANE_BITS + 1)) +
        pair_t'(half == 0 && second_word);
    // Not `used << pair`: an idle port's address is unknown, and so would that shift be.
    assign bank[half] = used ? BANKS'(1) << pair[INDEX_BITS+:BANK_BITS] : '0;

    always_ff @(posedge clk_i) begin
      bank_o[half] <= bank[half];
      if (access_i.valid) begin
        index_o[half] <= pair[INDEX_BITS-1:0];
        bytes_o[half] <= bytes_from(first, second_word) & ~bytes_from(last + 1'b1, second_word);
      end
    end
  end

  always_ff @(posedge clk_i) banks_o <= bank[0] | bank[1];
endmodule
