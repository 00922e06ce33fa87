// ECP5's multiplier and block RAM, for which Yosys has no simulation models. They cover the modes
// that Yosys chooses for the `tiny` target, and refuse any other.
`define PINS9(p)  p``8, p``7, p``6, p``5, p``4, p``3, p``2, p``1, p``0
`define PINS14(p) p``13, p``12, p``11, p``10, p``9, `PINS9(p)
`define PINS18(p) p``17, p``16, p``15, p``14, `PINS14(p)
`define PINS27(p) p``26, p``25, p``24, p``23, p``22, p``21, p``20, p``19, p``18, `PINS18(p)
`define PINS36(p) p``35, p``34, p``33, p``32, p``31, p``30, p``29, p``28, p``27, `PINS27(p)
`define ZEROS4(p, a, b, c, d) p``a = 0, p``b = 0, p``c = 0, p``d = 0
`define ZEROS16(p) `ZEROS4(p, 0, 1, 2, 3), `ZEROS4(p, 4, 5, 6, 7), \
                   `ZEROS4(p, 8, 9, A, B), `ZEROS4(p, C, D, E, F)

// With none of its registers in use.
module MULT18X18D (
    input  `PINS18(A), `PINS18(B), `PINS18(C), SIGNEDA, SIGNEDB, SOURCEA, SOURCEB,
    output `PINS36(P)
);
  assign {`PINS36(P)} = {{18{SIGNEDA && A17}}, `PINS18(A)} * {{18{SIGNEDB && B17}}, `PINS18(B)};
endmodule

// Port A writes and port B reads. At 36 bits each borrows the other's data pins. A byte that is
// read while it is written comes out inverted, since the RTL promises not to use it.
module DP16KD #(
    parameter DATA_WIDTH_A = 18, DATA_WIDTH_B = 18, REGMODE_B = "NOREG",
    // The rest have no effect in these modes, or on a design that reads only what it has written.
    parameter REGMODE_A = "", WRITEMODE_A = "", WRITEMODE_B = "", CSDECODE_A = "", CSDECODE_B = "",
    parameter CLKAMUX = "", CLKBMUX = "", GSR = "", RESETMODE = "", ASYNC_RESET_RELEASE = "",
    parameter `ZEROS16(INITVAL_0), `ZEROS16(INITVAL_1), `ZEROS16(INITVAL_2), `ZEROS16(INITVAL_3)
) (
    input  CLKA, CEA, WEA, OCEA, RSTA, CSA0, CSA1, CSA2, `PINS14(ADA), `PINS18(DIA),
    input  CLKB, CEB, WEB, OCEB, RSTB, CSB0, CSB1, CSB2, `PINS14(ADB), `PINS18(DIB),
    output `PINS18(DOA), `PINS18(DOB)
);
  localparam int BYTES = DATA_WIDTH_A / 9;
  localparam int LOW_BITS = $clog2(BYTES) + 3;

  if (DATA_WIDTH_B != DATA_WIDTH_A || BYTES < 2 || REGMODE_B != "NOREG") begin : g_check
    $fatal(1, "This mode of DP16KD has no model");
  end

  logic [BYTES-1:0][8:0] words[2**(14-LOW_BITS)];
  logic [BYTES-1:0][8:0] read_q;
  wire  [3:0][8:0] data = {`PINS18(DIB), `PINS18(DIA)};
  wire  [13:0] write_address = {`PINS14(ADA)}, read_address = {`PINS14(ADB)};
  wire  [13:LOW_BITS] write_index = write_address[13:LOW_BITS];
  wire  [13:LOW_BITS] read_index = read_address[13:LOW_BITS];
  wire  [BYTES-1:0] writes = CEA && WEA ? write_address[BYTES-1:0] : '0;

  for (genvar i = 0; i < BYTES; i++) begin : g_byte
    always_ff @(posedge CLKA) if (writes[i]) words[write_index][i] <= data[i];
    always_ff @(posedge CLKB) begin
      if (CEB) read_q[i] <= words[read_index][i] ^ {9{writes[i] && read_index == write_index}};
    end
  end

  assign {`PINS18(DOB), `PINS18(DOA)} = {read_q[BYTES-1-:2], read_q[1:0]};
endmodule
