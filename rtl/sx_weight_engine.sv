// Streams weights from external memory into a ring, as far ahead of the array as the ring allows.
// The ring is written in bus beats and read in rows of one byte for each array column.
//
// Once it is further ahead than the bus's queue is long, it asks only while that queue is short.
// Otherwise a large ring would fill the queue and delay the loads that are needed first.
module sx_weight_engine
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16,
    parameter int BUS_BYTES = 16,
    parameter int MAX_BURST = 16,
    parameter int RING_BYTES = 16384,
    localparam int LEVEL_BITS = $clog2(RING_BYTES / BUS_BYTES) + 1
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  weight_fetch_t          instruction_i,
    input  logic                   fresh_i,
    output logic                   release_o,
    output logic                   illegal_o,
    input  logic                   reads_crowded_i,
    output logic                   request_o,
    output burst_t                 burst_o,
    input  logic                   grant_i,
    input  logic                   beat_i,
    input  logic [8*BUS_BYTES-1:0] data_i,
    // A tile claims its beats before it reads its rows, and frees them with its last row.
    output logic [ LEVEL_BITS-1:0] unclaimed_o,
    input  logic                   claim_i,
    input  logic [ LEVEL_BITS-1:0] claim_beats_i,
    input  logic                   read_i,
    input  logic                   last_row_i,
    output logic [  8*COLUMNS-1:0] row_o           // two cycles after read_i
);
  localparam int WORD_BYTES = max(COLUMNS, BUS_BYTES);
  localparam int WORDS = RING_BYTES / WORD_BYTES;
  localparam int BEATS_PER_WORD = WORD_BYTES / BUS_BYTES;
  localparam int ROWS_PER_WORD = WORD_BYTES / COLUMNS;
  localparam int BEAT_BITS = $clog2(RING_BYTES / BUS_BYTES);
  localparam int ROW_BITS = $clog2(RING_BYTES / COLUMNS);

  logic offer, ends_run;
  logic [31:0] offset;
  logic [PAGE_BITS-1:0] last, span;
  logic [LEVEL_BITS-1:0] claimed_q, granted_q, freed;
  // The beats granted and not yet freed, plus MAX_BURST - 1. So it is below a power of two just if
  // the longest burst would still fit within that.
  logic [LEVEL_BITS-1:0] reach_q;
  logic has_room, far_ahead;

  sx_burst_splitter #(
      .BURST_BYTES(MAX_BURST * BUS_BYTES),
      .LENGTH_BITS(32)
  ) u_splitter (
      .clk_i,
      .rst_i,
      .start_i(fresh_i),
      .offset_i(instruction_i.offset),
      .length_i(instruction_i.length),
      .offer_o(offer),
      .offset_o(offset),
      .last_o(last),
      .ends_run_o(ends_run),
      .grant_i
  );

  always_comb begin
    burst_o = '0;
    burst_o.client = CLIENT_WEIGHTS;
    burst_o.region = REGION_CONSTANTS;
    burst_o.offset = offset;
    burst_o.last = last;
  end

  assign has_room = !reach_q[BEAT_BITS];
  assign far_ahead = reach_q >> $clog2(READS_IN_FLIGHT * MAX_BURST) != '0;
  assign request_o = offer && has_room && !(far_ahead && reads_crowded_i);
  assign release_o = grant_i && ends_run;
  assign illegal_o = fresh_i && instruction_i.length == '0;
  assign span = (last - offset[PAGE_BITS-1:0]) & PAGE_BITS'(MAX_BURST * BUS_BYTES - 1);
  assign freed = last_row_i ? claimed_q : '0;

  // The next offer is two cycles after a grant, so its space is taken off one cycle late.
  always_ff @(posedge clk_i) begin
    if (claim_i) claimed_q <= claim_beats_i;
    if (rst_i) begin
      granted_q <= '0;
      reach_q <= LEVEL_BITS'(MAX_BURST - 1);
      unclaimed_o <= '0;
    end else begin
      granted_q <= grant_i ? LEVEL_BITS'(span >> $clog2(BUS_BYTES)) + 1'b1 : '0;
      reach_q <= reach_q + granted_q - freed;
      unclaimed_o <= unclaimed_o - (claim_i ? claim_beats_i : '0) + LEVEL_BITS'(beat_i);
    end
  end

  logic [BEAT_BITS-1:0] write_q;
  logic [ROW_BITS-1:0] read_q, row_in_word_q;
  logic [8*WORD_BYTES-1:0] word;
  logic word_valid_q;

  for (genvar i = 0; i < BEATS_PER_WORD; i++) begin : g_slice
    sx_ram #(
        .BYTES(BUS_BYTES),
        .DEPTH(WORDS)
    ) u_ring (
        .clk_i,
        .write_i(beat_i && (write_q & BEAT_BITS'(BEATS_PER_WORD - 1)) == i),
        .write_index_i(write_q[BEAT_BITS-1-:$clog2(WORDS)]),
        .write_data_i(data_i),
        .read_i,
        .read_index_i(read_q[ROW_BITS-1-:$clog2(WORDS)]),
        .read_data_o(word[8*BUS_BYTES*i+:8*BUS_BYTES])
    );
  end

  always_ff @(posedge clk_i) begin
    word_valid_q  <= read_i;
    row_in_word_q <= read_q & ROW_BITS'(ROWS_PER_WORD - 1);
    if (word_valid_q) row_o <= word[8*COLUMNS*row_in_word_q+:8*COLUMNS];
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
    end else begin
      if (beat_i) write_q <= write_q + 1'b1;
      // Each tile starts a new word.
      if (read_i) read_q <= (last_row_i ? read_q | ROW_BITS'(ROWS_PER_WORD - 1) : read_q) + 1'b1;
    end
  end
endmodule
