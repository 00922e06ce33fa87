// Turns the bytes of a scratchpad read into signed operands, with the pad value outside the
// window. The window comes with the request; the operands follow the data by PADDER_LATENCY.
module sx_padder
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int LANES = 16
) (
    input  logic                 clk_i,
    input  window_t              window_i,
    input  logic   [8*LANES-1:0] data_i,
    output logic   [8*LANES-1:0] operands_o
);
  localparam int LANE_BITS = $clog2(LANES);

  // A mask of `lane` and the lanes after it.
  function automatic logic [LANES-1:0] lanes_from(window_lane_t lane);
    if (lane < 0) return '1;
    if (lane >> LANE_BITS != '0) return '0;
    return {LANES{1'b1}} << lane[LANE_BITS-1:0];
  endfunction

  logic [LANES-1:0] inside_early, inside_window;
  logic is_unsigned;
  logic [7:0] pad;

  assign inside_early = window_i.rows_inside ?
      lanes_from(window_i.first_lane) & ~lanes_from(window_i.end_lane) : '0;

  sx_delay #(
      .BITS  ($bits({inside_window, is_unsigned, pad})),
      .CYCLES(SCRATCHPAD_LATENCY)
  ) u_window (
      .clk_i,
      .data_i({inside_early, window_i.is_unsigned, window_i.pad}),
      .data_o({inside_window, is_unsigned, pad})
  );

  logic [8*LANES-1:0] signed_data, keep;

  // Flipping the top bit of a uint8 subtracts 128.
  assign signed_data = data_i ^ {LANES{is_unsigned, 7'b0}};
  for (genvar i = 0; i < LANES; i++) begin : g_lane
    assign keep[8*i+:8] = {8{inside_window[i]}};
  end

  always_ff @(posedge clk_i) operands_o <= (signed_data & keep) | ({LANES{pad}} & ~keep);
endmodule
