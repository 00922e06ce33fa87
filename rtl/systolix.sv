// The Systolix accelerator: one AXI4 master, one AXI4-Lite register port and an interrupt.
//
// Three engines run side by side, each from its own instruction stream: one streams weights, one
// loads and stores activations, and one computes. Tokens order the last two. No handshake depends
// on data, so a run's cycles follow from the program and the memory alone.
//
// The ports are flat, for block designs and test benches; inside, each AXI port is a request and a
// response struct.
//
// The defaults are the `default` target's; `systolix` derives all parameters from a target file.
// Only the identities have no usable default, so that hardware never claims an identity by accident.
module systolix
  import sx_axi_pkg::*;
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
    parameter int WIDE_LANES = 1,
    parameter logic [31:0] TARGET_ID = '0,
    parameter logic [31:0] NARROW_TARGET_ID = '0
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

  if (LINES * LINE_TAPS > ROWS || (PACK_DSP != 0 && LINE_TAPS % 2 != 0)) begin : g_check_lines
    $error("The depthwise lines must fit the rows, and be of even length with PACK_DSP");
  end
  if (WIDE_LANES != 0 && ACCUMULATOR_DEPTH < GATHER_ENTRIES) begin : g_check_gather
    $error("Wide lanes need an accumulator for each entry of a gather's table");
  end
  if (MAX_BURST * BUS_BYTES > REGION_ALIGNMENT || MAX_BURST * BUS_BYTES < COMPUTE_BYTES)
  begin : g_check_burst
    $error("The longest burst must hold an instruction and fit a 4 KiB page");
  end

  // What the AXI4 master drives, and what its slave answers.
  typedef struct packed {
    axi_address_t aw;
    logic aw_valid;
    axi_address_t ar;
    logic ar_valid;
    logic b_ready;
    logic r_ready;
    logic w_valid;
    logic w_last;
    logic [BUS_BYTES-1:0] w_strb;
    logic [8*BUS_BYTES-1:0] w_data;
  } axi_request_t;

  typedef struct packed {
    logic aw_ready;
    logic ar_ready;
    logic w_ready;
    logic b_valid;
    logic [1:0] b_resp;
    logic r_valid;
    logic r_last;
    logic [1:0] r_resp;
    logic [8*BUS_BYTES-1:0] r_data;
  } axi_response_t;

  axi_request_t axi_request;
  axi_response_t axi_response;
  lite_request_t lite_request;
  lite_response_t lite_response;

  assign m_axi_awaddr = axi_request.aw.addr;
  assign m_axi_awlen = axi_request.aw.len;
  assign m_axi_awsize = axi_request.aw.size;
  assign m_axi_awburst = axi_request.aw.burst;
  assign m_axi_awcache = axi_request.aw.cache;
  assign m_axi_awprot = axi_request.aw.prot;
  assign m_axi_awvalid = axi_request.aw_valid;
  assign m_axi_wdata = axi_request.w_data;
  assign m_axi_wstrb = axi_request.w_strb;
  assign m_axi_wlast = axi_request.w_last;
  assign m_axi_wvalid = axi_request.w_valid;
  assign m_axi_bready = axi_request.b_ready;
  assign m_axi_araddr = axi_request.ar.addr;
  assign m_axi_arlen = axi_request.ar.len;
  assign m_axi_arsize = axi_request.ar.size;
  assign m_axi_arburst = axi_request.ar.burst;
  assign m_axi_arcache = axi_request.ar.cache;
  assign m_axi_arprot = axi_request.ar.prot;
  assign m_axi_arvalid = axi_request.ar_valid;
  assign m_axi_rready = axi_request.r_ready;

  assign axi_response = '{
          aw_ready: m_axi_awready,
          ar_ready: m_axi_arready,
          w_ready: m_axi_wready,
          b_valid: m_axi_bvalid,
          b_resp: m_axi_bresp,
          r_valid: m_axi_rvalid,
          r_last: m_axi_rlast,
          r_resp: m_axi_rresp,
          r_data: m_axi_rdata
      };

  assign lite_request = '{
          aw_addr: s_axil_awaddr,
          aw_valid: s_axil_awvalid,
          w_data: s_axil_wdata,
          w_strb: s_axil_wstrb,
          w_valid: s_axil_wvalid,
          b_ready: s_axil_bready,
          ar_addr: s_axil_araddr,
          ar_valid: s_axil_arvalid,
          r_ready: s_axil_rready
      };

  assign s_axil_awready = lite_response.aw_ready;
  assign s_axil_wready = lite_response.w_ready;
  assign s_axil_bresp = lite_response.b_resp;
  assign s_axil_bvalid = lite_response.b_valid;
  assign s_axil_arready = lite_response.ar_ready;
  assign s_axil_rdata = lite_response.r_data;
  assign s_axil_rresp = lite_response.r_resp;
  assign s_axil_rvalid = lite_response.r_valid;

  // Control. rst_n resets these three blocks; all others are reset by `rst`, between runs.
  logic rst, starts, stop, outside, bus_error, bus_idle, compute_idle;
  logic [STREAMS-1:0] illegal, queue_idle, fresh, released;
  logic [REGIONS-1:0][31:0] region_base, region_size;
  logic [STREAMS-1:0][31:0] stream_start, stream_end;
  command_t command;
  status_t status;
  events_t events;
  cycles_t cycles;
  logic [31:0] counters[COUNTERS];

  assign irq = status.done;

  sx_registers #(
      .TARGET_ID(TARGET_ID),
      .NARROW_TARGET_ID(NARROW_TARGET_ID)
  ) u_registers (
      .clk_i(clk),
      .rst_i(!rst_n),
      .request_i(lite_request),
      .response_o(lite_response),
      .command_o(command),
      .region_base_o(region_base),
      .region_size_o(region_size),
      .stream_start_o(stream_start),
      .stream_end_o(stream_end),
      .status_i(status),
      .cycles_i(cycles),
      .counters_i(counters)
  );

  sx_run_control u_run (
      .clk_i(clk),
      .rst_i(!rst_n),
      .command_i(command),
      .status_o(status),
      .starts_o(starts),
      .engines_rst_o(rst),
      .stop_o(stop),
      .bus_error_i(bus_error),
      .outside_i(outside),
      .illegal_i(illegal != '0),
      .bus_idle_i(bus_idle),
      .engines_idle_i(queue_idle == '1 && compute_idle)
  );

  sx_counters u_counters (
      .clk_i(clk),
      .rst_i(!rst_n),
      .clear_i(starts),
      .busy_i(status.busy),
      .events_i(events),
      .cycles_o(cycles),
      .counters_o(counters)
  );

  // The bus.
  logic [REQUESTERS-1:0] request, grant;
  burst_t bursts[REQUESTERS];
  logic reads_crowded, beat, last_beat, load_done, store_done, compute_done;
  client_e beat_client;
  logic [8*BUS_BYTES-1:0] beat_data, load_data, store_data;
  access_t load_write, store_read;

  assign events.load_beat = beat;

  sx_bus_master #(
      .BUS_BYTES(BUS_BYTES),
      .MAX_BURST(MAX_BURST),
      .axi_request_t(axi_request_t),
      .axi_response_t(axi_response_t)
  ) u_bus (
      .clk_i(clk),
      .rst_i(rst),
      .axi_request_o(axi_request),
      .axi_response_i(axi_response),
      .region_base_i(region_base),
      .region_size_i(region_size),
      .stop_i(stop),
      .idle_o(bus_idle),
      .outside_o(outside),
      .error_o(bus_error),
      .request_i(request),
      .burst_i(bursts),
      .grant_o(grant),
      .reads_crowded_o(reads_crowded),
      .beat_o(beat),
      .beat_client_o(beat_client),
      .last_beat_o(last_beat),
      .beat_data_o(beat_data),
      .load_write_o(load_write),
      .load_data_o(load_data),
      .load_done_o(load_done),
      .store_read_o(store_read),
      .store_data_i(store_data),
      .store_beat_o(events.store_beat),
      .store_done_o(store_done)
  );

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
        .data_i(beat_data[8*min(BYTES, BUS_BYTES)-1:0]),
        .instruction_o(instruction),
        .fresh_o(fresh[s]),
        .release_i(released[s]),
        .idle_o(queue_idle[s])
    );
  end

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
      .request_o(request[WEIGHT_REQUESTER]),
      .burst_o(bursts[WEIGHT_REQUESTER]),
      .grant_i(grant[WEIGHT_REQUESTER]),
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
      .request_o(request[TRANSFER_REQUESTER]),
      .burst_o(bursts[TRANSFER_REQUESTER]),
      .grant_i(grant[TRANSFER_REQUESTER])
  );

  sx_compute_engine #(
      .ROWS(ROWS),
      .COLUMNS(COLUMNS),
      .BUS_BYTES(BUS_BYTES),
      .ACCUMULATOR_DEPTH(ACCUMULATOR_DEPTH),
      .LINE_TAPS(LINE_TAPS),
      .LINES(LINES),
      .PACK_DSP(PACK_DSP != 0),
      .WIDE_LANES(WIDE_LANES != 0),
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
      .BUS_BYTES(BUS_BYTES),
      .BYTES(SCRATCHPAD_BYTES),
      .BANK_BYTES(BANK_BYTES)
  ) u_scratchpad (
      .clk_i(clk),
      .running_i(!stop),
      .compute_read_i(operand_read),
      .compute_data_o(operands),
      .compute_write_i(result_write),
      .compute_data_i(result),
      .transfer_read_i(store_read),
      .transfer_data_o(store_data),
      .transfer_write_i(load_write),
      .transfer_data_i(load_data)
  );
endmodule
