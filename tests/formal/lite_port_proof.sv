// sx_registers is an AXI4-Lite slave that answers every request once, soon, and never unasked. Each
// writable register reads back the bytes last written to it outside a run. The module's own
// assertions add that a response waits for READY.
//
// The solver picks one byte of one register to follow, so the proof holds for all of them.
module lite_port_proof
  import sx_axi_pkg::*;
  import sx_isa_pkg::*;
  import sx_pkg::*;
(
    input logic                               clk_i,
    input logic                               rst_i,
    input lite_request_t                      request_i,
    input status_t                            status_i,
    input cycles_t                            cycles_i,
    input logic          [COUNTERS-1:0][31:0] counts_i,
    input logic          [         7:0]       followed_i  // a byte's address
);
  lite_response_t response;
  command_t command;
  logic [REGIONS-1:0][31:0] region_base, region_size;
  logic [STREAMS-1:0][31:0] stream_start, stream_end;
  logic [31:0] counters[COUNTERS];

  for (genvar i = 0; i < COUNTERS; i++) begin : g_counter
    assign counters[i] = counts_i[i];
  end

  starts_in_reset u_reset (.*);

  sx_registers u_registers (
      .response_o(response),
      .command_o(command),
      .region_base_o(region_base),
      .region_size_o(region_size),
      .stream_start_o(stream_start),
      .stream_end_o(stream_end),
      .counters_i(counters),
      .*
  );

  logic takes_aw, takes_w, takes_b, takes_ar, takes_r;

  assign takes_aw = request_i.aw_valid && response.aw_ready;
  assign takes_w  = request_i.w_valid && response.w_ready;
  assign takes_b  = response.b_valid && request_i.b_ready;
  assign takes_ar = request_i.ar_valid && response.ar_ready;
  assign takes_r  = response.r_valid && request_i.r_ready;

  master_holds_aw :
  assume property (@(posedge clk_i) disable iff (rst_i)
      $past(!rst_i && request_i.aw_valid && !takes_aw) ->
      request_i.aw_valid && $stable(request_i.aw_addr));

  master_holds_w :
  assume property (@(posedge clk_i) disable iff (rst_i)
      $past(!rst_i && request_i.w_valid && !takes_w) ->
      request_i.w_valid && $stable({request_i.w_data, request_i.w_strb}));

  // The protocol.
  logic [1:0] writes_q, reads_q;  // taken, and not yet answered

  always_ff @(posedge clk_i) begin
    writes_q <= rst_i ? '0 : writes_q + takes_aw - takes_b;
    reads_q  <= rst_i ? '0 : reads_q + takes_ar - takes_r;
  end

  address_and_data_are_taken_together :
  assert property (@(posedge clk_i) disable iff (rst_i) takes_aw == takes_w);

  each_write_has_one_response :
  assert property (@(posedge clk_i) disable iff (rst_i) writes_q == 2'(response.b_valid));

  each_read_has_one_response :
  assert property (@(posedge clk_i) disable iff (rst_i) reads_q == 2'(response.r_valid));

  responses_are_okay :
  assert property (@(posedge clk_i) disable iff (rst_i)
      response.b_resp == AXI_OKAY && response.r_resp == AXI_OKAY);

  free_port_takes_a_write_in_the_next_cycle :
  assert property (@(posedge clk_i) disable iff (rst_i)
      $past(!rst_i && request_i.aw_valid && request_i.w_valid && !takes_aw && writes_q == '0) ->
      takes_aw);

  free_port_takes_a_read_at_once :
  assert property (@(posedge clk_i) disable iff (rst_i)
      request_i.ar_valid && reads_q == '0 -> takes_ar);

  command_comes_from_a_write_to_control :
  assert property (@(posedge clk_i) disable iff (rst_i) command != '0 ->
      takes_aw && request_i.aw_addr[7:2] == REG_CONTROL[7:2] && request_i.w_strb[0]);

  // The followed byte.
  logic [1:0] lane;
  logic [7:0] output_byte, written_q, answer_q;
  logic [255:0][7:0] outputs;  // by address
  logic [255:0] is_writable;
  logic is_written_q, is_answering_q;

  always_comb begin
    outputs = '0;
    outputs[REG_REGION_BASE+:4*REGIONS] = region_base;
    outputs[REG_REGION_SIZE+:4*REGIONS] = region_size;
    outputs[REG_STREAM_START+:4*STREAMS] = stream_start;
    outputs[REG_STREAM_END+:4*STREAMS] = stream_end;
    is_writable = '0;
    is_writable[REG_REGION_BASE+:4*REGIONS] = '1;
    is_writable[REG_REGION_SIZE+:4*REGIONS] = '1;
    is_writable[REG_STREAM_START+:4*STREAMS] = '1;
    is_writable[REG_STREAM_END+:4*STREAMS] = '1;
  end

  assign lane = followed_i[1:0];
  assign output_byte = outputs[followed_i];

  always_ff @(posedge clk_i) begin
    if (takes_aw && !status_i.busy && request_i.aw_addr[7:2] == followed_i[7:2] &&
        request_i.w_strb[lane]) begin
      is_written_q <= 1'b1;
      written_q <= request_i.w_data[8*lane+:8];
    end
    if (takes_ar) begin
      is_answering_q <= is_written_q && request_i.ar_addr[7:2] == followed_i[7:2];
      answer_q <= written_q;
    end
    if (rst_i) {is_written_q, is_answering_q} <= '0;
  end

  one_writable_byte_is_followed :
  assume property (@(posedge clk_i) disable iff (rst_i)
      is_writable[followed_i] && $stable(followed_i));

  core_sees_what_was_written :
  assert property (@(posedge clk_i) disable iff (rst_i) is_written_q -> output_byte == written_q);

  host_reads_what_was_written :
  assert property (@(posedge clk_i) disable iff (rst_i)
      response.r_valid && is_answering_q -> response.r_data[8*lane+:8] == answer_q);

  written_byte_is_read_back :
  cover property (@(posedge clk_i) disable iff (rst_i) takes_r && is_answering_q && answer_q != '0);

  write_waits_behind_a_response :
  cover property (@(posedge clk_i) disable iff (rst_i)
      takes_aw && $past(!rst_i && response.b_valid && request_i.aw_valid && request_i.w_valid, 2));
endmodule
