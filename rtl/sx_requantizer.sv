// One lane of TFLite's MultiplyByQuantizedMultiplier, plus the output's zero point:
//
//     result = ((value * multiplier + nudge + 2^(shift - 1)) >> shift) + zero
//
// Without the nudge, this rounds to the nearest integer, with ties upwards. The nudge turns that
// into either of TFLite's roundings:
//
//                              value >= 0   value < 0
//     once                         0           -1       ties go away from zero; 0 if shift is 0
//     twice, shift <= 31           0            0       only the first rounding, at bit 31
//     twice, shift > 31          2^30        -2^30      what that first rounding adds
//
// Take the value 11 and a scale of 1/8, which is the multiplier 2^30 and the shift 33. The exact
// result is 1.375. TFLite's double rounding makes 11/2 into 6, and then 6/4 into 2. Here:
//
//     twice   (11 * 2^30 + 2^30 + 2^32) >> 33  =  16/8  ->  2
//     once    (11 * 2^30 +    0 + 2^32) >> 33  =  15/8  ->  1
//
// The result is clamped to a byte afterwards, so only nine bits of the product matter: eight whole
// bits from bit `shift` up, and the one below them, which rounds. The shifter extracts that window
// and checks that all bits above it equal the sign. If not, the result is some value beyond a
// byte's range, with the right sign. Otherwise it is exact, for every value, multiplier and shift.
// A wide lane's window has 31 whole bits, from which it gets a word as well.
//
//     cycles 0 to 3  multiply, and add the nudge     cycle 6  round, and add the zero point
//     cycles 4, 5    extract the window              cycle 7  the result, at REQUANTIZER_LATENCY
module sx_requantizer
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter bit WIDE = 1
) (
    input  logic                                  clk_i,
    input  logic        [REQUANTIZER_LATENCY-1:0] valid_i,       // bit n: a value is in cycle n
    // In cycle 0, straight from registers.
    input  logic signed [                   31:0] value_i,
    input  logic signed [                   31:0] multiplier_i,
    input  shift_t                                shift_i,
    input  rounding_e                             rounding_i,
    // In cycle 6.
    input  logic signed [                    7:0] zero_i,
    output logic signed [                    9:0] result_o,
    output scaled_t                               word_o         // without the zero point
);
  // Cycles 0 to 3. Each factor is cut into a low and a high part that fit a DSP block:
  //
  //     high * high << 2 LOW  +  (low * high + high * low) << LOW  +  low * low + nudge
  //
  // Where it can, an addition comes right after a multiplication, so that a DSP block's own adder
  // can do it.
  localparam int LOW = DSP_BITS;

  typedef logic signed [31-LOW:0] high_t;

  logic signed [LOW:0] value_low, multiplier_low;
  high_t value_high, multiplier_high;

  assign value_low = {1'b0, value_i[LOW-1:0]};
  assign value_high = value_i[31:LOW];
  assign multiplier_low = {1'b0, multiplier_i[LOW-1:0]};
  assign multiplier_high = multiplier_i[31:LOW];

  high_t value_high_1_q, value_high_2_q, multiplier_high_1_q, multiplier_high_2_q;
  logic signed [35:0] low_low_q, bottom_q;
  logic signed [32:0] low_high_q, high_low_q, cross_q, middle_q;
  logic signed [29:0] high_high_q;
  logic [LOW-1:0] bottom_3_q;
  logic signed [63:0] product_q;
  shift_t shift_1_q, shift_2_q, shift_3_q, shift_4_q;
  logic down_q, twice_q;  // the nudge is negative; the nudge is 2^30 in size
  logic signed [31:0] nudge;

  assign nudge = {down_q, down_q || twice_q, {30{down_q && !twice_q}}};

  always_ff @(posedge clk_i) begin
    if (valid_i[0]) begin
      low_low_q <= 36'(value_low) * 36'(multiplier_low);
      low_high_q <= 33'(value_low) * 33'(multiplier_high);
      high_low_q <= 33'(value_high) * 33'(multiplier_low);
      twice_q <= rounding_i == ROUNDING_TWICE && shift_i[5];
      down_q <= value_i[31] && (rounding_i == ROUNDING_TWICE ? shift_i[5] : shift_i != '0);
      value_high_1_q <= value_high;
      multiplier_high_1_q <= multiplier_high;
      shift_1_q <= shift_i;
    end
    if (valid_i[1]) begin
      bottom_q <= low_low_q + 36'(nudge);
      cross_q <= low_high_q + high_low_q;
      value_high_2_q <= value_high_1_q;
      multiplier_high_2_q <= multiplier_high_1_q;
      shift_2_q <= shift_1_q;
    end
    if (valid_i[2]) begin
      high_high_q <= 30'(value_high_2_q) * 30'(multiplier_high_2_q);
      middle_q <= cross_q + 33'(bottom_q >>> LOW);
      bottom_3_q <= bottom_q[LOW-1:0];
      shift_3_q <= shift_2_q;
    end
    if (valid_i[3]) begin
      product_q <= {high_high_q + 30'(middle_q >>> LOW), middle_q[LOW-1:0], bottom_3_q};
      shift_4_q <= shift_3_q;
    end
  end

  // Cycles 4 and 5 are a barrel shifter: by 32 and 16, and then by 8, 4, 2 and 1. If the stage for
  // 2^i does not shift, the top 2^i of its bits can no longer reach the window. They are dropped,
  // and the result overflows unless they all equal the sign.
  localparam int BYTE_WINDOW = 9;  // eight whole bits and the rounding bit
  localparam int WINDOW = WIDE ? 32 : BYTE_WINDOW;
  localparam int FINE_STAGES = 4;
  localparam int COARSE = WINDOW + 2 ** FINE_STAGES - 1;

  // A mask of the bits that the stage for 2^i drops.
  function automatic logic [63:0] dropped_by(int i);
    return ~({64{1'b1}} << (2 ** i)) << (WINDOW + 2 ** i - 1);
  endfunction

  // Only (-2^31)^2 needs the product's top bit. Its shift is then under 32, so it overflows here.
  function automatic logic [COARSE:0] shift_coarsely(logic [63:0] product, shift_t shift);
    logic overflow = 1'b0;
    logic signed [63:0] bits = {product[62:0], 1'b0};
    logic [63:0] sign = {64{product[63]}};
    for (int i = 5; i >= FINE_STAGES; i--) begin
      if (shift[i]) bits >>>= 2 ** i;
      else overflow |= ((unsigned'(bits) ^ sign) & dropped_by(i)) != '0;
    end
    return {overflow, bits[COARSE-1:0]};
  endfunction

  function automatic logic [WINDOW:0] shift_finely(logic [COARSE-1:0] bits, logic negative,
                                                   logic [FINE_STAGES-1:0] shift);
    logic overflow = 1'b0;
    for (int i = FINE_STAGES - 1; i >= 0; i--) begin
      if (shift[i]) bits >>= 2 ** i;
      else overflow |= ((bits ^ {COARSE{negative}}) & COARSE'(dropped_by(i))) != '0;
    end
    return {overflow, bits[WINDOW-1:0]};
  endfunction

  logic [COARSE-1:0] coarse_q;
  logic [WINDOW-1:0] window_q;
  logic [FINE_STAGES-1:0] shift_5_q;
  logic negative_5_q, negative_6_q, coarse_overflow_5_q, coarse_overflow_6_q, fine_overflow_q;

  // Whether the result needs more than the lowest `bits` of the window.
  function automatic logic overflows(int bits);
    return coarse_overflow_6_q || fine_overflow_q ||
        (window_q ^ {WINDOW{negative_6_q}}) >> bits != '0;
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_i[4]) begin
      {coarse_overflow_5_q, coarse_q} <= shift_coarsely(product_q, shift_4_q);
      negative_5_q <= product_q[63];
      shift_5_q <= shift_4_q[FINE_STAGES-1:0];
    end
    if (valid_i[5]) begin
      {fine_overflow_q, window_q} <= shift_finely(coarse_q, negative_5_q, shift_5_q);
      coarse_overflow_6_q <= coarse_overflow_5_q;
      negative_6_q <= negative_5_q;
    end
    if (valid_i[6]) begin
      result_o <= {{2{negative_6_q}}, window_q[BYTE_WINDOW-1:1]} + 10'(zero_i) + 10'(window_q[0]);
      if (overflows(BYTE_WINDOW)) result_o[9:8] <= {negative_6_q, !negative_6_q};
      word_o <= scaled_t'(signed'({negative_6_q, window_q[WINDOW-1:1]})) + scaled_t'(window_q[0]);
      if (overflows(WINDOW)) word_o[32:31] <= {negative_6_q, !negative_6_q};
    end
  end
endmodule
