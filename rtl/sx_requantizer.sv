// One lane of TFLite's MultiplyByQuantizedMultiplier, exact for every 32-bit value, 31-bit
// multiplier and shift, with the result saturated to what can matter to a byte.
//
// The two roundings of TFLite's formula collapse into one addition: its first, at bit 31, only
// moves the second's threshold towards zero by 2^30. So every mode is
//
//     (value * multiplier + nudge + 2^(shift - 1)) >> shift
//
// and since only ten bits of that survive, the shifter is a narrow window on the product.
// The result follows the inputs, which must be registers, by six cycles.
module sx_requantizer
  import sx_isa_pkg::*;
(
    input  logic               clk_i,
    input  logic        [ 5:0] valid_i,       // bit n: the stage that is n cycles in has a value
    input  logic signed [31:0] value_i,
    input  logic        [30:0] multiplier_i,
    input  logic        [ 5:0] shift_i,
    input  rounding_e          rounding_i,
    input  logic signed [ 7:0] zero_i,        // five cycles after the value
    output logic signed [10:0] result_o
);
  localparam int LOW = 17;  // the widest unsigned operand of a DSP block
  localparam int WINDOW = 11;  // a sign, nine whole bits and the rounding bit

  logic signed [LOW:0] value_low, multiplier_low;
  logic signed [31-LOW:0] value_high, multiplier_high;

  assign value_low = {1'b0, value_i[LOW-1:0]};
  assign value_high = value_i[31:LOW];
  assign multiplier_low = {1'b0, multiplier_i[LOW-1:0]};
  assign multiplier_high = {1'b0, multiplier_i[30:LOW]};

  logic [2*LOW-1:0] low_low_q;
  logic signed [31:0] low_high_q, high_low_q;
  logic signed [28:0] high_high_q;
  logic nudges_down_q, nudges_far_q;
  logic [5:0] shift_1_q, shift_2_q, shift_3_q;
  logic [3:0] shift_4_q;
  logic signed [31:0] nudge;
  logic signed [32:0] middle_q;
  logic signed [62:0] outer_q, product_q;

  // One of 0, -1, 2^30 and -2^30.
  assign nudge = {nudges_down_q, nudges_down_q || nudges_far_q, {30{nudges_down_q && !nudges_far_q}}};

  always_ff @(posedge clk_i) begin
    if (valid_i[0]) begin
      low_low_q <= 34'(value_low) * 34'(multiplier_low);
      low_high_q <= 32'(value_low) * 32'(multiplier_high);
      high_low_q <= 32'(value_high) * 32'(multiplier_low);
      high_high_q <= 29'(value_high) * 29'(multiplier_high);
      nudges_far_q <= rounding_i == ROUNDING_TWICE && shift_i[5];
      nudges_down_q <= value_i[31] && (rounding_i == ROUNDING_TWICE ? shift_i[5] : shift_i != '0);
      shift_1_q <= shift_i;
    end
    if (valid_i[1]) begin
      middle_q  <= 33'(low_high_q) + 33'(high_low_q);
      outer_q   <= {high_high_q, low_low_q} + 63'(nudge);
      shift_2_q <= shift_1_q;
    end
    if (valid_i[2]) begin
      product_q <= outer_q + (63'(middle_q) << LOW);
      shift_3_q <= shift_2_q;
    end
  end

  // The shift goes in two steps: by a multiple of 16, then by the rest. Each notes whether a bit
  // that it leaves above its window differs from the sign.
  localparam int COARSE = WINDOW + 15;

  logic signed [63:0] coarse;
  logic signed [COARSE-1:0] coarse_q, fine;
  logic signed [WINDOW-1:0] window_q;
  logic negative_4_q, negative_5_q, overflow_4_q, overflow_5_q;

  assign coarse = signed'({product_q, 1'b0}) >>> {shift_3_q[5:4], 4'b0};
  assign fine   = coarse_q >>> shift_4_q;

  always_ff @(posedge clk_i) begin
    if (valid_i[3]) begin
      coarse_q <= coarse[COARSE-1:0];
      negative_4_q <= product_q[62];
      overflow_4_q <= coarse[63:COARSE-1] != {65 - COARSE{product_q[62]}};
      shift_4_q <= shift_3_q[3:0];
    end
    if (valid_i[4]) begin
      window_q <= fine[WINDOW-1:0];
      negative_5_q <= negative_4_q;
      overflow_5_q <= overflow_4_q || fine[COARSE-1:WINDOW-1] != {COARSE - WINDOW + 1{negative_4_q}};
    end
    if (valid_i[5]) begin
      if (overflow_5_q) result_o <= negative_5_q ? -11'sd512 : 11'sd511;
      else result_o <= (window_q >>> 1) + 11'(zero_i) + 11'(signed'({1'b0, window_q[0]}));
    end
  end
endmodule
