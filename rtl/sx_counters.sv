// Counts a run's cycles and its events. The counts stay until the next run starts.
module sx_counters
  import sx_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic           clear_i,
    input  logic           busy_i,
    input  events_t        events_i,
    output cycles_t        cycles_o,
    output logic    [31:0] counters_o[COUNTERS]
);
  events_t events_q;  // the events come from all over the chip, so they get a cycle to arrive

  always_ff @(posedge clk_i) events_q <= busy_i ? events_i : '0;

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i) cycles_o <= '0;
    else if (busy_i) cycles_o <= cycles_o + 1'b1;
  end

  for (genvar i = 0; i < COUNTERS; i++) begin : g_counter
    logic [31:0] count_q;

    always_ff @(posedge clk_i) begin
      if (rst_i || clear_i) count_q <= '0;
      else if (events_q[i]) count_q <= count_q + 1'b1;
    end
    assign counters_o[i] = count_q;
  end
endmodule
