// Streams weights from external memory into a ring, as far ahead of the array as the ring allows.
// The ring is written in bus beats, and read in rows of one byte for each array column.
//
//     | claimed by a pass | arrived, unclaimed | granted, on the bus | free |
//
// Reads come back in order, so a long prefetch would delay a load that is needed sooner. Once the
// ring holds as much as a full queue of reads would bring, the engine therefore asks only while few
// reads are outstanding.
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
    input  logic                            clk_i,
    input  logic                            rst_i,
    input  weight_fetch_t                   instruction_i,
    input  logic                            fresh_i,
    output logic                            release_o,
    output logic                            illegal_o,
    input  logic                            reads_crowded_i,
    output logic                            request_o,
    output burst_t                          burst_o,
    input  logic                            grant_i,
    input  logic                            beat_i,
    input  logic          [8*BUS_BYTES-1:0] data_i,
    // A pass claims its beats before it reads its rows, and frees them with its last row.
    output logic          [ LEVEL_BITS-1:0] unclaimed_o,
    input  logic                            claim_i,
    input  logic          [ LEVEL_BITS-1:0] claim_beats_i,
    input  logic                            read_i,
    input  logic                            last_row_i,
    output logic          [  8*COLUMNS-1:0] row_o             // RING_LATENCY cycles after read_i
);
  localparam int WORD_BYTES = max(COLUMNS, BUS_BYTES);
  localparam int WORDS = RING_BYTES / WORD_BYTES;
  localparam int BEATS_PER_WORD = WORD_BYTES / BUS_BYTES;
  localparam int ROWS_PER_WORD = WORD_BYTES / COLUMNS;
  localparam int BEAT_BITS = $clog2(RING_BYTES / BUS_BYTES);
  localparam int ROW_BITS = $clog2(RING_BYTES / COLUMNS);

  typedef logic [LEVEL_BITS-1:0] level_t;

  // Fetching.
  logic offer, ends_run;
  logic [31:0] offset;
  logic [PAGE_BITS-1:0] last, span;  // the span of a burst is its bytes less one

  sx_burst_splitter #(
      .BURST_BYTES(MAX_BURST * BUS_BYTES),
      .LENGTH_BITS($bits(instruction_i.length))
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

  assign burst_o = '{
          client: CLIENT_WEIGHTS,
          region: REGION_CONSTANTS,
          offset: offset,
          last: last,
          address: '0,
          retires: 1'b0
      };
  assign span = (last - offset[PAGE_BITS-1:0]) & PAGE_BITS'(MAX_BURST * BUS_BYTES - 1);
  assign release_o = grant_i && ends_run;
  assign illegal_o = fresh_i && instruction_i.length == '0;

  // The ring's levels, in beats. `reach` is what is granted and not yet freed, plus HEADROOM. With
  // that bias, "the longest burst still fits" is a test of the top bit, and needs no comparator.
  localparam level_t HEADROOM = level_t'(MAX_BURST - 1);

  level_t reach_d, reach_q, unclaimed_d, unclaimed_q, granted_d, granted_q, claimed_q, freed;
  logic has_room, far_ahead;

  assign has_room = !reach_q[BEAT_BITS];
  assign far_ahead = reach_q >> $clog2(READS_IN_FLIGHT * MAX_BURST) != '0;
  assign request_o = offer && has_room && !(far_ahead && reads_crowded_i);
  assign unclaimed_o = unclaimed_q;
  assign freed = last_row_i ? claimed_q : '0;

  // A burst joins `reach` two cycles after its grant, just in time for the next offer.
  assign granted_d = grant_i ? level_t'(span >> $clog2(BUS_BYTES)) + 1'b1 : '0;
  assign reach_d = reach_q + granted_q - freed;
  assign unclaimed_d = unclaimed_q - (claim_i ? claim_beats_i : '0) + level_t'(beat_i);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      granted_q <= '0;
      reach_q <= HEADROOM;
      unclaimed_q <= '0;
    end else begin
      granted_q <= granted_d;
      reach_q <= reach_d;
      unclaimed_q <= unclaimed_d;
    end
  end

  always_ff @(posedge clk_i) begin
    if (claim_i) claimed_q <= claim_beats_i;
  end

  // The ring. A word is a beat or a row, whichever is wider, and each pass starts a new word.
  localparam logic [ROW_BITS-1:0] IN_WORD = ROW_BITS'(ROWS_PER_WORD - 1);

  logic [BEAT_BITS-1:0] write_d, write_q;
  logic [ROW_BITS-1:0] read_d, read_q, row_in_word_q;
  logic [8*WORD_BYTES-1:0] word;
  logic word_valid_q;

  always_comb begin
    write_d = write_q;
    read_d  = read_q;
    if (beat_i) write_d = write_q + 1'b1;
    if (read_i) read_d = (last_row_i ? read_q | IN_WORD : read_q) + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      write_q <= '0;
      read_q  <= '0;
    end else begin
      write_q <= write_d;
      read_q  <= read_d;
    end
  end

  for (genvar i = 0; i < BEATS_PER_WORD; i++) begin : g_slice
    sx_ram #(
        .BYTES(BUS_BYTES),
        .DEPTH(WORDS)
    ) u_ring (
        .clk_i,
        .write_i(beat_i && (write_q & BEAT_BITS'(BEATS_PER_WORD - 1)) == BEAT_BITS'(i)),
        .write_index_i(write_q[BEAT_BITS-1-:$clog2(WORDS)]),
        .write_data_i(data_i),
        .read_i,
        .read_index_i(read_q[ROW_BITS-1-:$clog2(WORDS)]),
        .read_data_o(word[8*BUS_BYTES*i+:8*BUS_BYTES])
    );
  end

  always_ff @(posedge clk_i) begin
    word_valid_q  <= read_i;
    row_in_word_q <= read_q & IN_WORD;
    if (word_valid_q) row_o <= word[8*COLUMNS*row_in_word_q+:8*COLUMNS];
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      ring_never_overflows : assert (int'(reach_q) - int'(HEADROOM) <= RING_BYTES / BUS_BYTES);
      if (beat_i) beat_has_room_reserved : assert (unclaimed_q < reach_q - HEADROOM);
      if (claim_i) claimed_beats_have_arrived : assert (claim_beats_i <= unclaimed_q);
    end
  end
  // synthesis translate_on
`endif
endmodule
