// Takes read data from the bus and hands each beat to the client that asked for it. Every client
// reserves room before it asks, so this never stalls the bus.
module sx_load_path
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int BUS_BYTES = 16
) (
    input  logic                         clk_i,
    input  logic                         rst_i,
    input  logic                         issued_i,
    input  burst_tag_t                   tag_i,
    output logic                         full_o,
    output logic                         crowded_o,    // PREFETCH_READS or more are outstanding
    output logic                         idle_o,
    input  logic                         r_valid_i,
    input  logic       [8*BUS_BYTES-1:0] r_data_i,
    input  logic                         r_error_i,
    // One cycle after the bus.
    output logic                         beat_o,
    output client_e                      client_o,
    output logic                         last_beat_o,
    output logic       [8*BUS_BYTES-1:0] data_o,
    output logic                         error_o,
    output logic                         load_done_o,
    // Two cycles after the bus: a load's write to the scratchpad.
    output access_t                      write_o,
    output logic       [8*BUS_BYTES-1:0] write_data_o
);
  localparam int COUNT_BITS = $clog2(READS_IN_FLIGHT) + 1;

  logic beat_q, error_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      beat_q  <= 1'b0;
      error_q <= 1'b0;
    end else begin
      beat_q  <= r_valid_i;
      error_q <= r_valid_i && r_error_i;
    end
  end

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
      .take_i(beat_q),
      .client_o,
      .access_o(access),
      .last_beat_o,
      .retires_o(retires)
  );

  assign beat_o = beat_q;
  assign error_o = error_q;
  assign full_o = bursts >= COUNT_BITS'(READS_IN_FLIGHT);
  assign crowded_o = bursts >= COUNT_BITS'(PREFETCH_READS);
  assign idle_o = bursts == '0;
  assign loading = beat_q && client_o == CLIENT_LOAD;
  assign load_done_o = loading && last_beat_o && retires;

  always_ff @(posedge clk_i) begin
    if (r_valid_i) data_o <= r_data_i;
    if (loading) write_data_o <= data_o;
    write_o <= access;
    write_o.valid <= loading;
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (issued_i) stores_are_not_read : assert (tag_i.client != CLIENT_STORE);
    end
  end
  // synthesis translate_on
`endif
endmodule
