// Fetches one instruction stream ahead of its engine, with one burst for each instruction.
//
//     bus --> RAM of QUEUE_DEPTH slots --> shift register --> engine
//
// An instruction waits in its slot until the engine releases the one before it. It is then shifted
// into instruction_o, one bus word a cycle, and stays there until it is released in turn.
module sx_instruction_queue
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter client_e CLIENT = CLIENT_COMPUTE_QUEUE,
    parameter int BYTES = COMPUTE_BYTES,
    parameter int BUS_BYTES = 16,
    localparam int WORD_BYTES = min(BYTES, BUS_BYTES)  // of a beat, without padding
) (
    input  logic                      clk_i,
    input  logic                      rst_i,
    input  logic   [            31:0] start_i,        // read during reset
    input  logic   [            31:0] end_i,
    output logic                      request_o,
    output burst_t                    burst_o,
    input  logic                      grant_i,
    input  logic                      beat_i,
    input  logic                      last_beat_i,
    input  logic   [8*WORD_BYTES-1:0] data_i,
    output logic   [     8*BYTES-1:0] instruction_o,
    output logic                      fresh_o,        // the first cycle of a new instruction
    input  logic                      release_i,      // the engine no longer needs it
    output logic                      idle_o
);
  localparam int SLOT_BYTES = max(BYTES, BUS_BYTES);
  localparam int SLOT_BITS = $clog2(SLOT_BYTES);
  localparam int BEATS = SLOT_BYTES / BUS_BYTES;
  localparam int INDEX_BITS = $clog2(QUEUE_DEPTH * BEATS);
  localparam int COUNT_BITS = $clog2(QUEUE_DEPTH) + 1;

  // Fetching. The request lags a grant by two cycles, and grants are at least that far apart.
  logic [31:0] next_d, next_q;
  logic [COUNT_BITS-1:0] unreleased_d, unreleased_q;  // instructions granted and not yet released
  logic exhausted_d, exhausted_q, request_d, request_q, released_q;

  assign request_o = request_q;
  assign idle_o = exhausted_q && unreleased_q == '0;
  assign burst_o = '{
          client: CLIENT,
          region: REGION_CONSTANTS,
          offset: next_q & ~32'(SLOT_BYTES - 1),
          last: next_q[PAGE_BITS-1:0] | PAGE_BITS'(SLOT_BYTES - 1),
          address: '0,
          retires: 1'b0
      };

  always_comb begin
    next_d = next_q;
    unreleased_d = unreleased_q;
    if (grant_i) next_d = next_q + 32'(SLOT_BYTES);
    if (grant_i != released_q) begin
      unreleased_d = released_q ? unreleased_q - 1'b1 : unreleased_q + 1'b1;
    end
  end

  assign exhausted_d = next_q >> SLOT_BITS == end_i >> SLOT_BITS;
  assign request_d   = !exhausted_d && !unreleased_q[COUNT_BITS-1];

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      next_q <= start_i;
      unreleased_q <= '0;
      exhausted_q <= 1'b0;
      request_q <= 1'b0;
      released_q <= 1'b0;
    end else begin
      next_q <= next_d;
      unreleased_q <= unreleased_d;
      exhausted_q <= exhausted_d;
      request_q <= request_d;
      released_q <= release_i;
    end
  end

  // Assembling.
  logic [INDEX_BITS-1:0] write_d, write_q, read_d, read_q, word_in_slot;
  logic [COUNT_BITS-1:0] waiting_d, waiting_q;  // whole instructions in the RAM
  logic claimed_d, claimed_q;  // instruction_o holds an instruction, or is being filled
  logic claim, read, reads_last_word, shift_q, complete_q, fresh_q;
  logic [8*WORD_BYTES-1:0] word;

  assign word_in_slot = read_q & INDEX_BITS'(BEATS - 1);
  assign claim = !claimed_q && waiting_q != '0;
  assign read = claim || word_in_slot != '0;
  assign reads_last_word = read && word_in_slot == INDEX_BITS'(BEATS - 1);
  assign fresh_o = fresh_q;

  always_comb begin
    write_d = write_q;
    read_d  = read_q;
    if (beat_i) write_d = write_q + 1'b1;
    if (read) read_d = read_q + 1'b1;
  end

  assign waiting_d = waiting_q + COUNT_BITS'(beat_i && last_beat_i) - COUNT_BITS'(claim);
  assign claimed_d = claim || (claimed_q && !release_i);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      write_q <= '0;
      read_q <= '0;
      waiting_q <= '0;
      claimed_q <= 1'b0;
      shift_q <= 1'b0;
      complete_q <= 1'b0;
      fresh_q <= 1'b0;
    end else begin
      write_q <= write_d;
      read_q <= read_d;
      waiting_q <= waiting_d;
      claimed_q <= claimed_d;
      shift_q <= read;
      complete_q <= reads_last_word;
      fresh_q <= complete_q;
    end
  end

  sx_ram #(
      .BYTES(WORD_BYTES),
      .DEPTH(QUEUE_DEPTH * BEATS)
  ) u_slots (
      .clk_i,
      .write_i(beat_i),
      .write_index_i(write_q),
      .write_data_i(data_i),
      .read_i(read),
      .read_index_i(read_q),
      .read_data_o(word)
  );

  always_ff @(posedge clk_i) begin
    if (shift_q) instruction_o <= (8 * BYTES)'({word, instruction_o} >> (8 * WORD_BYTES));
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (grant_i) begin
        fetch_has_a_slot_and_an_instruction :
        assert (int'(unreleased_q) < QUEUE_DEPTH && !exhausted_d);
      end
      if (beat_i) beat_was_asked_for : assert (waiting_q < unreleased_q);
      if (release_i) only_a_whole_instruction_is_released : assert (claimed_q && !read && !shift_q);
    end
  end
  // synthesis translate_on
`endif
endmodule
