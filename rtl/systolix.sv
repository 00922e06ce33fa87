// The Systolix accelerator: one AXI4 master, one AXI4-Lite register port and an interrupt.
//
// Three engines run side by side, each from its own instruction stream: one streams weights, one
// loads and stores activations, and one computes. Tokens order the last two. No handshake depends
// on data, so a run's cycles follow from the program and the memory alone.
//
// The defaults are the `default` target's; `systolix` derives all parameters from a target file.
// Only TARGET_ID has no usable default, so that hardware never claims an identity by accident.
module systolix
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int ROWS = 16,
    parameter int COLUMNS = 16,
    parameter int BUS_BYTES = 16,
    parameter int MAX_BURST = 16,
    parameter int SCRATCHPAD_BYTES = 458752,
    parameter int BANK_BYTES = 65536,
    parameter int ACCUMULATOR_DEPTH = 512,
    parameter int WEIGHT_BUFFER_BYTES = 16384,
    parameter int LINE_TAPS = 3,
    parameter int LINES = 5,
    parameter int PACK_DSP = 0,
    parameter logic [31:0] TARGET_ID = '0
) (
    input  logic clk,
    input  logic rst_n,
    output logic irq,

    output logic [           31:0] m_axi_awaddr,
    output logic [            7:0] m_axi_awlen,
    output logic [            2:0] m_axi_awsize,
    output logic [            1:0] m_axi_awburst,
    output logic [            3:0] m_axi_awcache,
    output logic [            2:0] m_axi_awprot,
    output logic                   m_axi_awvalid,
    input  logic                   m_axi_awready,
    output logic [8*BUS_BYTES-1:0] m_axi_wdata,
    output logic [  BUS_BYTES-1:0] m_axi_wstrb,
    output logic                   m_axi_wlast,
    output logic                   m_axi_wvalid,
    input  logic                   m_axi_wready,
    input  logic [            1:0] m_axi_bresp,
    input  logic                   m_axi_bvalid,
    output logic                   m_axi_bready,
    output logic [           31:0] m_axi_araddr,
    output logic [            7:0] m_axi_arlen,
    output logic [            2:0] m_axi_arsize,
    output logic [            1:0] m_axi_arburst,
    output logic [            3:0] m_axi_arcache,
    output logic [            2:0] m_axi_arprot,
    output logic                   m_axi_arvalid,
    input  logic                   m_axi_arready,
    input  logic [8*BUS_BYTES-1:0] m_axi_rdata,
    input  logic [            1:0] m_axi_rresp,
    input  logic                   m_axi_rlast,
    input  logic                   m_axi_rvalid,
    output logic                   m_axi_rready,

    input  logic [ 7:0] s_axil_awaddr,
    input  logic        s_axil_awvalid,
    output logic        s_axil_awready,
    input  logic [31:0] s_axil_wdata,
    input  logic [ 3:0] s_axil_wstrb,
    input  logic        s_axil_wvalid,
    output logic        s_axil_wready,
    output logic [ 1:0] s_axil_bresp,
    output logic        s_axil_bvalid,
    input  logic        s_axil_bready,
    input  logic [ 7:0] s_axil_araddr,
    input  logic        s_axil_arvalid,
    output logic        s_axil_arready,
    output logic [31:0] s_axil_rdata,
    output logic [ 1:0] s_axil_rresp,
    output logic        s_axil_rvalid,
    input  logic        s_axil_rready
);
  localparam int LANES = max(ROWS, COLUMNS);
  localparam int LEVEL_BITS = $clog2(WEIGHT_BUFFER_BYTES / BUS_BYTES) + 1;
  localparam int WEIGHTS = STREAMS, TRANSFERS = STREAMS + 1;  // the arbiter's last requesters

  localparam logic [1:0] AXI_OKAY = 2'b00, AXI_INCR = 2'b01;
  localparam logic [3:0] AXI_NORMAL_BUFFERABLE = 4'b0011;

  if (LINES * LINE_TAPS > ROWS || (PACK_DSP != 0 && LINE_TAPS % 2 != 0)) begin : g_check_lines
    $error("The depthwise lines must fit the rows, and be of even length with PACK_DSP");
  end
  if (MAX_BURST * BUS_BYTES > REGION_ALIGNMENT || MAX_BURST * BUS_BYTES < COMPUTE_BYTES)
  begin : g_check_burst
    $error("The longest burst must hold an instruction and fit a 4 KiB page");
  end

  assign {m_axi_awaddr, m_axi_awlen} = {m_axi_araddr, m_axi_arlen};
  assign {m_axi_awsize, m_axi_arsize} = {2{3'($clog2(BUS_BYTES))}};
  assign {m_axi_awburst, m_axi_arburst} = {2{AXI_INCR}};
  assign {m_axi_awcache, m_axi_arcache} = {2{AXI_NORMAL_BUFFERABLE}};
  assign {m_axi_awprot, m_axi_arprot} = '0;
  assign {m_axi_bready, m_axi_rready} = '1;
  assign {s_axil_bresp, s_axil_rresp} = {2{AXI_OKAY}};
  assign s_axil_wready = s_axil_awready;

  // Control.
  logic rst, stop, outside, read_error, write_error;
  logic arbiter_idle, reads_idle, writes_idle, compute_idle;
  logic [STREAMS-1:0] illegal, queue_idle, fresh, released;
  logic [REGIONS-1:0][31:0] region_base, region_size;
  logic [STREAMS-1:0][31:0] stream_start, stream_end;
  events_t events;

  sx_registers #(
      .TARGET_ID(TARGET_ID)
  ) u_registers (
      .clk_i(clk),
      .rst_i(!rst_n),
      .awaddr_i(s_axil_awaddr),
      .awvalid_i(s_axil_awvalid),
      .awready_o(s_axil_awready),
      .wdata_i(s_axil_wdata),
      .wstrb_i(s_axil_wstrb),
      .wvalid_i(s_axil_wvalid),
      .bvalid_o(s_axil_bvalid),
      .bready_i(s_axil_bready),
      .araddr_i(s_axil_araddr),
      .arvalid_i(s_axil_arvalid),
      .arready_o(s_axil_arready),
      .rdata_o(s_axil_rdata),
      .rvalid_o(s_axil_rvalid),
      .rready_i(s_axil_rready),
      .irq_o(irq),
      .region_base_o(region_base),
      .region_size_o(region_size),
      .stream_start_o(stream_start),
      .stream_end_o(stream_end),
      .engines_rst_o(rst),
      .stop_o(stop),
      .bus_error_i(read_error || write_error),
      .outside_i(outside),
      .illegal_i(illegal != '0),
      .bus_idle_i(arbiter_idle && reads_idle && writes_idle),
      .engines_idle_i(queue_idle == '1 && compute_idle),
      .events_i(events)
  );

  // The bus.
  logic [TRANSFERS:0] request, grant;
  burst_t bursts[TRANSFERS+1];
  burst_tag_t tag;
  logic reads_full, reads_crowded, writes_full, read_issued, write_issued, beat, last_beat;
  logic load_done, store_done, compute_done;
  client_e beat_client;
  logic [8*BUS_BYTES-1:0] beat_data, load_data, store_data;
  access_t load_write, store_read;

  sx_burst_arbiter #(
      .BUS_BYTES(BUS_BYTES),
      .MAX_BURST(MAX_BURST)
  ) u_arbiter (
      .clk_i(clk),
      .rst_i(rst),
      .stop_i(stop),
      .region_base_i(region_base),
      .region_size_i(region_size),
      .request_i(request),
      .burst_i(bursts),
      .grant_o(grant),
      .reads_full_i(reads_full),
      .writes_full_i(writes_full),
      .read_issued_o(read_issued),
      .write_issued_o(write_issued),
      .tag_o(tag),
      .outside_o(outside),
      .idle_o(arbiter_idle),
      .address_o(m_axi_araddr),
      .length_o(m_axi_arlen),
      .arvalid_o(m_axi_arvalid),
      .arready_i(m_axi_arready),
      .awvalid_o(m_axi_awvalid),
      .awready_i(m_axi_awready)
  );

  sx_load_path #(
      .BUS_BYTES(BUS_BYTES)
  ) u_load_path (
      .clk_i(clk),
      .rst_i(rst),
      .issued_i(read_issued),
      .tag_i(tag),
      .full_o(reads_full),
      .crowded_o(reads_crowded),
      .idle_o(reads_idle),
      .rvalid_i(m_axi_rvalid),
      .rdata_i(m_axi_rdata),
      .rerror_i(m_axi_rresp != AXI_OKAY),
      .beat_o(beat),
      .client_o(beat_client),
      .last_beat_o(last_beat),
      .data_o(beat_data),
      .error_o(read_error),
      .load_done_o(load_done),
      .write_o(load_write),
      .write_data_o(load_data)
  );

  sx_store_path #(
      .BUS_BYTES(BUS_BYTES)
  ) u_store_path (
      .clk_i(clk),
      .rst_i(rst),
      .issued_i(write_issued),
      .tag_i(tag),
      .full_o(writes_full),
      .idle_o(writes_idle),
      .read_o(store_read),
      .read_data_i(store_data),
      .wvalid_o(m_axi_wvalid),
      .wready_i(m_axi_wready),
      .wdata_o(m_axi_wdata),
      .wstrb_o(m_axi_wstrb),
      .wlast_o(m_axi_wlast),
      .bvalid_i(m_axi_bvalid),
      .berror_i(m_axi_bresp != AXI_OKAY),
      .error_o(write_error),
      .store_done_o(store_done)
  );

  assign events.load_beat = beat;
  assign events.store_beat = m_axi_wvalid && m_axi_wready;

  // The instruction streams and their engines.
  for (genvar s = 0; s < STREAMS; s++) begin : g_stream
    localparam client_e CLIENT = client_e'(s);
    localparam int BYTES = CLIENT == CLIENT_WEIGHT_QUEUE ? WEIGHT_FETCH_BYTES :
        CLIENT == CLIENT_TRANSFER_QUEUE ? TRANSFER_BYTES : COMPUTE_BYTES;

    logic [8*BYTES-1:0] instruction;

    sx_instruction_queue #(
        .CLIENT(CLIENT),
        .BYTES(BYTES),
        .BUS_BYTES(BUS_BYTES)
    ) u_queue (
        .clk_i(clk),
        .rst_i(rst),
        .start_i(stream_start[s]),
        .end_i(stream_end[s]),
        .request_o(request[s]),
        .burst_o(bursts[s]),
        .grant_i(grant[s]),
        .beat_i(beat && beat_client == CLIENT),
        .last_beat_i(last_beat),
        .data_i(beat_data[8*(BYTES<BUS_BYTES?BYTES : BUS_BYTES)-1:0]),
        .instruction_o(instruction),
        .fresh_o(fresh[s]),
        .release_i(released[s]),
        .idle_o(queue_idle[s])
    );
  end

  localparam int WEIGHT_STREAM = 0, TRANSFER_STREAM = 1, COMPUTE_STREAM = 2;

  logic [LEVEL_BITS-1:0] unclaimed_beats, claim_beats;
  logic claim, read_row, last_row;
  logic [8*COLUMNS-1:0] row, result;
  logic [8*LANES-1:0] operands;
  access_t operand_read, result_write;

  sx_weight_engine #(
      .COLUMNS(COLUMNS),
      .BUS_BYTES(BUS_BYTES),
      .MAX_BURST(MAX_BURST),
      .RING_BYTES(WEIGHT_BUFFER_BYTES)
  ) u_weights (
      .clk_i(clk),
      .rst_i(rst),
      .instruction_i(g_stream[WEIGHT_STREAM].instruction),
      .fresh_i(fresh[WEIGHT_STREAM]),
      .release_o(released[WEIGHT_STREAM]),
      .illegal_o(illegal[WEIGHT_STREAM]),
      .reads_crowded_i(reads_crowded),
      .request_o(request[WEIGHTS]),
      .burst_o(bursts[WEIGHTS]),
      .grant_i(grant[WEIGHTS]),
      .beat_i(beat && beat_client == CLIENT_WEIGHTS),
      .data_i(beat_data),
      .unclaimed_o(unclaimed_beats),
      .claim_i(claim),
      .claim_beats_i(claim_beats),
      .read_i(read_row),
      .last_row_i(last_row),
      .row_o(row)
  );

  sx_transfer_engine #(
      .BURST_BYTES(MAX_BURST * BUS_BYTES)
  ) u_transfers (
      .clk_i(clk),
      .rst_i(rst),
      .instruction_i(g_stream[TRANSFER_STREAM].instruction),
      .fresh_i(fresh[TRANSFER_STREAM]),
      .release_o(released[TRANSFER_STREAM]),
      .illegal_o(illegal[TRANSFER_STREAM]),
      .compute_done_i(compute_done),
      .load_done_i(load_done),
      .store_done_i(store_done),
      .request_o(request[TRANSFERS]),
      .burst_o(bursts[TRANSFERS]),
      .grant_i(grant[TRANSFERS])
  );

  sx_compute_engine #(
      .ROWS(ROWS),
      .COLUMNS(COLUMNS),
      .BUS_BYTES(BUS_BYTES),
      .ACCUMULATOR_DEPTH(ACCUMULATOR_DEPTH),
      .LINE_TAPS(LINE_TAPS),
      .LINES(LINES),
      .PACK_DSP(PACK_DSP != 0),
      .LEVEL_BITS(LEVEL_BITS)
  ) u_compute (
      .clk_i(clk),
      .rst_i(rst),
      .instruction_i(g_stream[COMPUTE_STREAM].instruction),
      .fresh_i(fresh[COMPUTE_STREAM]),
      .release_o(released[COMPUTE_STREAM]),
      .illegal_o(illegal[COMPUTE_STREAM]),
      .load_done_i(load_done),
      .store_done_i(store_done),
      .done_o(compute_done),
      .idle_o(compute_idle),
      .unclaimed_beats_i(unclaimed_beats),
      .claim_o(claim),
      .claim_beats_o(claim_beats),
      .read_row_o(read_row),
      .last_row_o(last_row),
      .row_i(row),
      .read_o(operand_read),
      .read_data_i(operands),
      .write_o(result_write),
      .write_data_o(result),
      .array_step_o(events.array_step),
      .vector_step_o(events.vector_step),
      .weight_stall_o(events.weight_stall),
      .activation_stall_o(events.activation_stall)
  );

  sx_scratchpad #(
      .COMPUTE_READ_BYTES(LANES),
      .COMPUTE_WRITE_BYTES(COLUMNS),
      .TRANSFER_BYTES(BUS_BYTES),
      .BYTES(SCRATCHPAD_BYTES),
      .BANK_BYTES(BANK_BYTES)
  ) u_scratchpad (
      .clk_i(clk),
      .running_i(!rst && !stop),
      .compute_read_i(operand_read),
      .compute_data_o(operands),
      .compute_write_i(result_write),
      .compute_data_i(result),
      .transfer_read_i(store_read),
      .transfer_data_o(store_data),
      .transfer_write_i(load_write),
      .transfer_data_i(load_data)
  );

  // The core counts a burst's beats itself.
  rlast_marks_the_last_beat :
  assert property (@(posedge clk) disable iff (rst) beat |-> last_beat == $past(m_axi_rlast));
endmodule
