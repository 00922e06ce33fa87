// sx_fifo keeps count, and every entry comes out unchanged, in its turn.
//
// The solver picks one push to follow. The proof holds whichever it picks, and so for all of them.
module fifo_proof #(
    parameter int DEPTH = 8,
    localparam int BITS = 4,
    localparam int INDEX_BITS = $clog2(DEPTH)
) (
    input logic            clk_i,
    input logic            rst_i,
    input logic            push_i,
    input logic [BITS-1:0] data_i,
    input logic            pop_i,
    input logic            follow_i
);
  logic [BITS-1:0] head;
  logic [INDEX_BITS:0] count;

  starts_in_reset u_reset (.*);

  sx_fifo #(
      .BITS (BITS),
      .DEPTH(DEPTH)
  ) u_fifo (
      .head_o (head),
      .count_o(count),
      .*
  );

  logic following_q;
  logic [BITS-1:0] followed_q;
  logic [INDEX_BITS:0] entries_q, ahead_q;  // all entries, and those before the followed one

  always_ff @(posedge clk_i) begin
    entries_q <= entries_q + push_i - pop_i;
    if (following_q && pop_i) begin
      following_q <= ahead_q != '0;
      ahead_q <= ahead_q - 1'b1;
    end else if (!following_q && push_i && follow_i) begin
      following_q <= 1'b1;
      followed_q <= data_i;
      ahead_q <= entries_q - pop_i;
    end
    if (rst_i) begin
      entries_q   <= '0;
      following_q <= 1'b0;
    end
  end

  user_keeps_count :
  assume property (@(posedge clk_i) (push_i -> entries_q < DEPTH) && (pop_i -> entries_q != '0));

  count_is_right :
  assert property (@(posedge clk_i) disable iff (rst_i) count == entries_q);

  entry_comes_out_in_its_turn :
  assert property (@(posedge clk_i) disable iff (rst_i)
      following_q && ahead_q == '0 -> head == followed_q);

  // For the induction.
  logic [BITS-1:0] in_its_place;

  assign in_its_place = u_fifo.entries[INDEX_BITS'(u_fifo.read_q + ahead_q)];

  entry_waits_in_its_place :
  assert property (@(posedge clk_i) disable iff (rst_i)
      following_q -> ahead_q < entries_q && in_its_place == followed_q);

  entry_leaves_a_full_queue :
  cover property (@(posedge clk_i) disable iff (rst_i)
      following_q && ahead_q == '0 && pop_i && count == DEPTH);

  push_meets_pop :
  cover property (@(posedge clk_i) disable iff (rst_i) push_i && pop_i);
endmodule
