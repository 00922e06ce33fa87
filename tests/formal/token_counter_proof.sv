// sx_token_counter says `covered` exactly when as many tokens were given as were taken.
module token_counter_proof
  import sx_pkg::*;
(
    input logic   clk_i,
    input logic   rst_i,
    input logic   give_i,
    input logic   take_i,
    input count_t amount_i
);
  localparam int MOST_INSTRUCTIONS = 2 ** 24 - 1;  // in a stream, each of which gives one token

  logic covered;

  starts_in_reset u_reset (.*);

  sx_token_counter u_counter (
      .covered_o(covered),
      .*
  );

  logic [25:0] given_q, taken_q;

  always_ff @(posedge clk_i) begin
    given_q <= rst_i ? '0 : given_q + give_i;
    taken_q <= rst_i ? '0 : taken_q + (take_i ? amount_i : '0);
  end

  stream_is_not_too_long :
  assume property (@(posedge clk_i) give_i -> given_q < MOST_INSTRUCTIONS);

  instruction_waits_for_the_one_before :
  assume property (@(posedge clk_i) take_i -> given_q >= taken_q);

  covered_means_enough_were_given :
  assert property (@(posedge clk_i) disable iff (rst_i) covered == (given_q >= taken_q));

  // For the induction.
  balance_is_the_difference :
  assert property (@(posedge clk_i) disable iff (rst_i)
      u_counter.balance_q == 25'(given_q - taken_q));

  totals_are_bounded :
  assert property (@(posedge clk_i) disable iff (rst_i)
      given_q <= MOST_INSTRUCTIONS && taken_q < given_q + 2 ** $bits(count_t));

  debt_is_paid :
  cover property (@(posedge clk_i) disable iff (rst_i)
      $past(!rst_i && !covered) && covered && taken_q == 3);
endmodule
