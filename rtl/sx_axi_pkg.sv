// AXI's encodings, and the channels whose width is the same on every target. The master port's
// structs depend on the bus width, so the top module declares them.
package sx_axi_pkg;
  localparam logic [1:0] AXI_OKAY = 2'b00;
  localparam logic [1:0] AXI_INCR = 2'b01;
  localparam logic [3:0] AXI_NORMAL_BUFFERABLE = 4'b0011;
  localparam logic [2:0] AXI_UNPRIVILEGED_DATA = 3'b000;

  // The payload of AR or AW.
  typedef struct packed {
    logic [31:0] addr;
    logic [7:0] len;
    logic [2:0] size;
    logic [1:0] burst;
    logic [3:0] cache;
    logic [2:0] prot;
  } axi_address_t;

  // What an AXI4-Lite master drives.
  typedef struct packed {
    logic [7:0] aw_addr;
    logic aw_valid;
    logic [31:0] w_data;
    logic [3:0] w_strb;
    logic w_valid;
    logic b_ready;
    logic [7:0] ar_addr;
    logic ar_valid;
    logic r_ready;
  } lite_request_t;

  // What an AXI4-Lite slave drives.
  typedef struct packed {
    logic aw_ready;
    logic w_ready;
    logic [1:0] b_resp;
    logic b_valid;
    logic ar_ready;
    logic [31:0] r_data;
    logic [1:0] r_resp;
    logic r_valid;
  } lite_response_t;
endpackage
