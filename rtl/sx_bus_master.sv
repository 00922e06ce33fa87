// The AXI4 master. The arbiter turns the engines' requests into addresses, and the two paths move
// the data. All bursts have one ID, so reads come back in order, and so do write responses.
//
//     requests --> arbiter --+--> AR, AW
//                            +--> load path  <-- R      to the queues, the ring and the scratchpad
//                            +--> store path --> W, B   from the scratchpad
module sx_bus_master
  import sx_axi_pkg::*;
  import sx_pkg::*;
#(
    parameter int  BUS_BYTES = 16,
    parameter int  MAX_BURST = 16,
    parameter type axi_request_t = logic,
    parameter type axi_response_t = logic
) (
    input  logic                              clk_i,
    input  logic                              rst_i,
    output axi_request_t                      axi_request_o,
    input  axi_response_t                     axi_response_i,
    // The run.
    input  logic          [REGIONS-1:0][31:0] region_base_i,
    input  logic          [REGIONS-1:0][31:0] region_size_i,
    input  logic                              stop_i,
    output logic                              idle_o,
    output logic                              outside_o,
    output logic                              error_o,
    // Requests for bursts.
    input  logic          [   REQUESTERS-1:0] request_i,
    input  burst_t                            burst_i[REQUESTERS],
    output logic          [   REQUESTERS-1:0] grant_o,
    output logic                              reads_crowded_o,
    // Each beat that is read.
    output logic                              beat_o,
    output client_e                           beat_client_o,
    output logic                              last_beat_o,
    output logic          [  8*BUS_BYTES-1:0] beat_data_o,
    // Loads and stores.
    output access_t                           load_write_o,
    output logic          [  8*BUS_BYTES-1:0] load_data_o,
    output logic                              load_done_o,
    output access_t                           store_read_o,
    input  logic          [  8*BUS_BYTES-1:0] store_data_i,
    output logic                              store_beat_o,
    output logic                              store_done_o
);
  burst_tag_t tag;
  axi_address_t address;
  logic read_issued, reads_full, reads_idle, read_error, ar_valid;
  logic write_issued, writes_full, writes_idle, write_error, aw_valid;
  logic arbiter_idle, w_valid, w_last;
  logic [8*BUS_BYTES-1:0] w_data;
  logic [BUS_BYTES-1:0] w_strb;

  assign axi_request_o = '{
          aw: address,
          aw_valid: aw_valid,
          w_data: w_data,
          w_strb: w_strb,
          w_last: w_last,
          w_valid: w_valid,
          b_ready: 1'b1,
          ar: address,
          ar_valid: ar_valid,
          r_ready: 1'b1
      };

  assign idle_o = arbiter_idle && reads_idle && writes_idle;
  assign error_o = read_error || write_error;
  assign store_beat_o = w_valid && axi_response_i.w_ready;

  sx_burst_arbiter #(
      .BUS_BYTES(BUS_BYTES),
      .MAX_BURST(MAX_BURST)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .stop_i,
      .region_base_i,
      .region_size_i,
      .request_i,
      .burst_i,
      .grant_o,
      .reads_full_i(reads_full),
      .writes_full_i(writes_full),
      .read_issued_o(read_issued),
      .write_issued_o(write_issued),
      .outside_o,
      .tag_o(tag),
      .idle_o(arbiter_idle),
      .address_o(address),
      .ar_valid_o(ar_valid),
      .ar_ready_i(axi_response_i.ar_ready),
      .aw_valid_o(aw_valid),
      .aw_ready_i(axi_response_i.aw_ready)
  );

  sx_load_path #(
      .BUS_BYTES(BUS_BYTES)
  ) u_load_path (
      .clk_i,
      .rst_i,
      .issued_i(read_issued),
      .tag_i(tag),
      .full_o(reads_full),
      .crowded_o(reads_crowded_o),
      .idle_o(reads_idle),
      .r_valid_i(axi_response_i.r_valid),
      .r_data_i(axi_response_i.r_data),
      .r_error_i(axi_response_i.r_resp != AXI_OKAY),
      .beat_o,
      .client_o(beat_client_o),
      .last_beat_o,
      .data_o(beat_data_o),
      .error_o(read_error),
      .load_done_o,
      .write_o(load_write_o),
      .write_data_o(load_data_o)
  );

  sx_store_path #(
      .BUS_BYTES(BUS_BYTES)
  ) u_store_path (
      .clk_i,
      .rst_i,
      .issued_i(write_issued),
      .tag_i(tag),
      .full_o(writes_full),
      .idle_o(writes_idle),
      .read_o(store_read_o),
      .read_data_i(store_data_i),
      .w_valid_o(w_valid),
      .w_ready_i(axi_response_i.w_ready),
      .w_data_o(w_data),
      .w_strb_o(w_strb),
      .w_last_o(w_last),
      .b_valid_i(axi_response_i.b_valid),
      .b_error_i(axi_response_i.b_resp != AXI_OKAY),
      .error_o(write_error),
      .store_done_o
  );

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      // The load path counts a burst's beats itself, and only this reads RLAST.
      if (beat_o) rlast_marks_the_last_beat : assert (last_beat_o == $past(axi_response_i.r_last));
    end
  end
  // synthesis translate_on
`endif
endmodule
