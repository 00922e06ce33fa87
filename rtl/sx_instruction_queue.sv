// Fetches one instruction stream ahead of its engine, one burst for each instruction.
//
// An instruction waits in RAM until the one before it is released, and is then shifted into the
// output register one bus word a cycle. It stays there until it is released in turn.
module sx_instruction_queue
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter client_e CLIENT = CLIENT_COMPUTE_QUEUE,
    parameter int BYTES = COMPUTE_BYTES,
    parameter int BUS_BYTES = 16,
    localparam int WORD_BYTES = BYTES < BUS_BYTES ? BYTES : BUS_BYTES  // of a beat, without padding
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic [           31:0] start_i,
    input  logic [           31:0] end_i,
    output logic                   request_o,
    output burst_t                 burst_o,
    input  logic                   grant_i,
    input  logic                   beat_i,
    input  logic                   last_beat_i,
    input  logic [8*WORD_BYTES-1:0] data_i,
    output logic [    8*BYTES-1:0] instruction_o,
    output logic                   fresh_o,        // the first cycle of a new instruction
    input  logic                   release_i,
    output logic                   idle_o
);
  localparam int SLOT_BYTES = max(BYTES, BUS_BYTES);
  localparam int SLOT_BITS = $clog2(SLOT_BYTES);
  localparam int BEATS = SLOT_BYTES / BUS_BYTES;
  localparam int INDEX_BITS = $clog2(QUEUE_DEPTH * BEATS);
  localparam int COUNT_BITS = $clog2(QUEUE_DEPTH) + 1;

  // Fetching. Grants are two cycles apart, which gives the comparison a cycle of its own.
  logic [31:0] next_q;
  logic exhausted, exhausted_q, released_q;
  logic [COUNT_BITS-1:0] unreleased_q;

  assign exhausted = next_q >> SLOT_BITS == end_i >> SLOT_BITS;
  assign idle_o = exhausted_q && unreleased_q == '0;

  always_comb begin
    burst_o = '0;
    burst_o.client = CLIENT;
    burst_o.region = REGION_CONSTANTS;
    burst_o.offset = next_q & ~32'(SLOT_BYTES - 1);
    burst_o.last = next_q[PAGE_BITS-1:0] | PAGE_BITS'(SLOT_BYTES - 1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      next_q <= start_i;
      {request_o, exhausted_q, released_q} <= '0;
      unreleased_q <= '0;
    end else begin
      if (grant_i) next_q <= next_q + 32'(SLOT_BYTES);
      request_o <= !exhausted && !unreleased_q[COUNT_BITS-1];
      exhausted_q <= exhausted;
      released_q <= release_i;
      if (grant_i != released_q) begin
        unreleased_q <= released_q ? unreleased_q - 1'b1 : unreleased_q + 1'b1;
      end
    end
  end

  // Assembling.
  logic [INDEX_BITS-1:0] write_q, read_q, word_in_slot;
  logic [COUNT_BITS-1:0] waiting_q;
  logic claimed_q, claim, read, shift_q, complete_q;
  logic [8*WORD_BYTES-1:0] word;

  assign word_in_slot = read_q & INDEX_BITS'(BEATS - 1);
  assign claim = !claimed_q && waiting_q != '0;
  assign read = claim || word_in_slot != '0;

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
    if (shift_q) instruction_o <= (8 * BYTES)'({word, instruction_o} >> 8 * WORD_BYTES);
    if (rst_i) begin
      write_q <= '0;
      read_q <= '0;
      waiting_q <= '0;
      {claimed_q, shift_q, complete_q, fresh_o} <= '0;
    end else begin
      if (beat_i) write_q <= write_q + 1'b1;
      if (read) read_q <= read_q + 1'b1;
      waiting_q <= waiting_q + COUNT_BITS'(beat_i && last_beat_i) - COUNT_BITS'(claim);
      claimed_q <= claim || (claimed_q && !release_i);
      shift_q <= read;
      complete_q <= read && word_in_slot == INDEX_BITS'(BEATS - 1);
      fresh_o <= complete_q;
    end
  end
endmodule
