// Takes read data from the bus and hands each beat to whoever asked for it. Every client reserves
// room before it asks, so this never stalls the bus.
module sx_load_path
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int BUS_BYTES = 16
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   issued_i,
    input  burst_tag_t             tag_i,
    output logic                   full_o,
    output logic                   crowded_o,  // too much so for a deep prefetch
    output logic                   idle_o,
    input  logic                   rvalid_i,
    input  logic [8*BUS_BYTES-1:0] rdata_i,
    input  logic                   rerror_i,
    // One cycle after the bus.
    output logic                   beat_o,
    output client_e                client_o,
    output logic                   last_beat_o,
    output logic [8*BUS_BYTES-1:0] data_o,
    output logic                   error_o,
    output logic                   load_done_o,
    // Two cycles after the bus.
    output access_t                write_o,
    output logic [8*BUS_BYTES-1:0] write_data_o
);
  localparam int COUNT_BITS = $clog2(READS_IN_FLIGHT) + 1;

  access_t access;
  logic [COUNT_BITS-1:0] bursts;
  logic retires, loading;

  sx_beat_walker #(
      .BUS_BYTES(BUS_BYTES),
      .DEPTH(READS_IN_FLIGHT)
  ) u_walker (
      .clk_i,
      .rst_i,
      .push_i(issued_i),
      .tag_i,
      .bursts_o(bursts),
      .step_i(beat_o),
      .client_o,
      .access_o(access),
      .last_beat_o,
      .retires_o(retires)
  );

  assign full_o = bursts >= COUNT_BITS'(READS_IN_FLIGHT);
  assign crowded_o = bursts >= COUNT_BITS'(PREFETCH_READS);
  assign idle_o = bursts == '0;
  assign loading = beat_o && client_o == CLIENT_LOAD;
  assign load_done_o = loading && last_beat_o && retires;

  always_ff @(posedge clk_i) begin
    beat_o  <= !rst_i && rvalid_i;
    error_o <= !rst_i && rvalid_i && rerror_i;
    if (rvalid_i) data_o <= rdata_i;
    write_o <= access;
    write_o.valid <= loading;
    if (loading) write_data_o <= data_o;
  end
endmodule
