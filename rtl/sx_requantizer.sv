// One lane of TFLite's MultiplyByQuantizedMultiplier, exact for every 32-bit value, 31-bit
// multiplier and shift wherever the result fits a byte. Any other result is out of a byte's range
// on the right side.
//
// The two roundings of TFLite's formula collapse into one addition: its first, at bit 31, only
// moves the second's threshold towards zero by 2^30. So every mode is
//
//     (value * multiplier + nudge + 2^(shift - 1)) >> shift
//
// and since only nine bits of that survive, the shifter is a narrow window on the product.
// The result follows the inputs, which must be registers, by seven cycles.
module sx_requantizer
  import sx_isa_pkg::*;
  import sx_pkg::*;
(
    input  logic               clk_i,
    input  logic        [ 6:0] valid_i,       // bit n: the stage that is n cycles in has a value
    input  logic signed [31:0] value_i,
    input  logic        [30:0] multiplier_i,
    input  logic        [ 5:0] shift_i,
    input  rounding_e          rounding_i,
    input  logic signed [ 7:0] zero_i,        // six cycles after the value
    output logic signed [ 9:0] result_o
);
  // Cycles 0 to 3 multiply by halves. Each sum but one follows a multiplier, where a DSP block with
  // an adder of its own takes it in.
  localparam int LOW = DSP_BITS;

  typedef logic signed [31-LOW:0] high_t;

  logic signed [LOW:0] value_low, multiplier_low;
  high_t value_high, multiplier_high;

  assign value_low = {1'b0, value_i[LOW-1:0]};
  assign value_high = value_i[31:LOW];
  assign multiplier_low = {1'b0, multiplier_i[LOW-1:0]};
  assign multiplier_high = {1'b0, multiplier_i[30:LOW]};

  high_t value_high_1_q, value_high_2_q, multiplier_high_1_q, multiplier_high_2_q;
  logic signed [35:0] low_low_q, bottom_q;
  logic signed [32:0] low_high_q, high_low_q, cross_q, middle_q;
  logic signed [28:0] high_high_q;
  logic [LOW-1:0] bottom_3_q;
  logic signed [62:0] product_q;
  logic [5:0] shift_1_q, shift_2_q, shift_3_q, shift_4_q;
  logic down_q, far_q;
  logic signed [31:0] nudge;

  assign nudge = {down_q, down_q || far_q, {30{down_q && !far_q}}};  // 0, -1, 2^30 or -2^30

  always_ff @(posedge clk_i) begin
    if (valid_i[0]) begin
      low_low_q <= 36'(value_low) * 36'(multiplier_low);
      low_high_q <= 33'(value_low) * 33'(multiplier_high);
      high_low_q <= 33'(value_high) * 33'(multiplier_low);
      far_q <= rounding_i == ROUNDING_TWICE && shift_i[5];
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
      high_high_q <= 29'(value_high_2_q) * 29'(multiplier_high_2_q);
      middle_q <= cross_q + 33'(bottom_q >>> LOW);
      bottom_3_q <= bottom_q[LOW-1:0];
      shift_3_q <= shift_2_q;
    end
    if (valid_i[3]) begin
      product_q <= {high_high_q + 29'(middle_q >>> LOW), middle_q[LOW-1:0], bottom_3_q};
      shift_4_q <= shift_3_q;
    end
  end

  // Cycles 4 and 5 shift, by the largest power of two first. A step that does not shift leaves its
  // top bits out of the window's reach, and the result overflows unless they all equal the sign.
  localparam int WINDOW = 9;  // eight whole bits and the rounding bit
  localparam int FINE_STEPS = 4;
  localparam int COARSE = WINDOW + 2 ** FINE_STEPS - 1;

  function automatic logic [COARSE:0] shift_coarsely(logic signed [63:0] bits, logic [5:0] shift);
    logic overflow = 1'b0;
    logic [63:0] sign = {64{bits[63]}};
    for (int i = 5; i >= FINE_STEPS; i--) begin
      if (shift[i]) bits >>>= 2 ** i;
      else overflow |= ((bits ^ sign) >> WINDOW + 2 ** i - 1 & ~('1 << 2 ** i)) != '0;
    end
    return {overflow, bits[COARSE-1:0]};
  endfunction

  function automatic logic [WINDOW:0] shift_finely(logic [COARSE-1:0] bits, logic negative,
                                                   logic [FINE_STEPS-1:0] shift);
    logic overflow = 1'b0;
    for (int i = FINE_STEPS - 1; i >= 0; i--) begin
      if (shift[i]) bits >>= 2 ** i;
      else overflow |= ((bits ^ {COARSE{negative}}) >> WINDOW + 2 ** i - 1 & ~('1 << 2 ** i)) != '0;
    end
    return {overflow, bits[WINDOW-1:0]};
  endfunction

  logic [COARSE-1:0] coarse_q;
  logic [WINDOW-1:0] window_q;
  logic [FINE_STEPS-1:0] shift_5_q;
  logic negative_5_q, negative_6_q, coarse_overflow_5_q, coarse_overflow_6_q, fine_overflow_q;

  always_ff @(posedge clk_i) begin
    if (valid_i[4]) begin
      {coarse_overflow_5_q, coarse_q} <= shift_coarsely({product_q, 1'b0}, shift_4_q);
      negative_5_q <= product_q[62];
      shift_5_q <= shift_4_q[FINE_STEPS-1:0];
    end
    if (valid_i[5]) begin
      {fine_overflow_q, window_q} <= shift_finely(coarse_q, negative_5_q, shift_5_q);
      coarse_overflow_6_q <= coarse_overflow_5_q;
      negative_6_q <= negative_5_q;
    end
    if (valid_i[6]) begin
      result_o <= {{2{negative_6_q}}, window_q[WINDOW-1:1]} + 10'(zero_i) + 10'(window_q[0]);
      if (coarse_overflow_6_q || fine_overflow_q) result_o[9:8] <= {negative_6_q, !negative_6_q};
    end
  end
endmodule
