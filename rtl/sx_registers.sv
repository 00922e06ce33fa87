// The AXI4-Lite register port, the counters, and the life of a run.
//
// The engines are held in reset between runs. A run that fails or is aborted first stops asking for
// bursts and lets those in flight end, so the bus stays usable.
module sx_registers
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter logic [31:0] TARGET_ID = '0
) (
    input  logic                        clk_i,
    input  logic                        rst_i,
    input  logic                  [7:0] awaddr_i,
    input  logic                        awvalid_i,
    output logic                        awready_o,  // and WREADY
    input  logic                 [31:0] wdata_i,
    input  logic                  [3:0] wstrb_i,
    input  logic                        wvalid_i,
    output logic                        bvalid_o,
    input  logic                        bready_i,
    input  logic                  [7:0] araddr_i,
    input  logic                        arvalid_i,
    output logic                        arready_o,
    output logic                 [31:0] rdata_o,
    output logic                        rvalid_o,
    input  logic                        rready_i,
    output logic                        irq_o,
    output logic    [REGIONS-1:0][31:0] region_base_o,
    output logic    [REGIONS-1:0][31:0] region_size_o,
    output logic    [STREAMS-1:0][31:0] stream_start_o,
    output logic    [STREAMS-1:0][31:0] stream_end_o,
    output logic                        engines_rst_o,
    output logic                        stop_o,
    input  logic                        bus_error_i,
    input  logic                        outside_i,
    input  logic                        illegal_i,
    input  logic                        bus_idle_i,
    input  logic                        engines_idle_i,
    input  events_t                     events_i
);
  localparam int COUNTERS = $bits(events_t);

  function automatic logic selects(logic [7:0] address, logic [7:0] first, int index);
    return address >> 2 == 8'(32'(first) / 4 + index);
  endfunction

  // Writes: the port is ready for one cycle once both the address and the data are offered.
  logic idle_q = 1'b1;  // from power-up, which keeps the engines' assertions off until a run
  logic busy, command;
  logic [3:0][7:0] data;

  assign engines_rst_o = idle_q;
  assign busy = !idle_q;
  assign data = wdata_i;
  assign command = awready_o && wstrb_i[0] && selects(awaddr_i, REG_CONTROL, 0);

  always_ff @(posedge clk_i) begin
    awready_o <= !rst_i && awvalid_i && wvalid_i && !awready_o && !bvalid_o;
    bvalid_o  <= !rst_i && (awready_o || (bvalid_o && !bready_i));
    // A run's buffers and streams cannot change under it.
    if (awready_o && !busy) begin
      for (int b = 0; b < 4; b++) begin
        if (wstrb_i[b]) begin
          for (int i = 0; i < REGIONS; i++) begin
            if (selects(awaddr_i, REG_REGION_BASE, i)) region_base_o[i][8*b+:8] <= data[b];
            if (selects(awaddr_i, REG_REGION_SIZE, i)) region_size_o[i][8*b+:8] <= data[b];
          end
          for (int i = 0; i < STREAMS; i++) begin
            if (selects(awaddr_i, REG_STREAM_START, i)) stream_start_o[i][8*b+:8] <= data[b];
            if (selects(awaddr_i, REG_STREAM_END, i)) stream_end_o[i][8*b+:8] <= data[b];
          end
        end
      end
    end
    if (rst_i) region_size_o <= '0;
  end

  // The run.
  fault_e fault_q;
  logic start, finished_q;
  events_t events_q;
  logic [47:0] cycles_q;
  logic [31:0] counters_q[COUNTERS];

  assign start = command && wdata_i[CONTROL_START_BIT] && !busy;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      idle_q <= 1'b1;
      {irq_o, stop_o, finished_q} <= '0;
      fault_q <= FAULT_NONE;
    end else if (start) begin
      idle_q <= 1'b0;
      {irq_o, stop_o, finished_q} <= '0;
      fault_q <= FAULT_NONE;
    end else if (!busy) begin
      if (command && wdata_i[CONTROL_ACKNOWLEDGE_BIT]) irq_o <= 1'b0;
    end else if (finished_q) begin
      idle_q <= 1'b1;
      irq_o <= 1'b1;
    end else begin
      finished_q <= bus_idle_i && (engines_idle_i || stop_o);
      if (!stop_o) begin
        stop_o <= 1'b1;
        if (bus_error_i) fault_q <= FAULT_BUS;
        else if (outside_i) fault_q <= FAULT_ADDRESS;
        else if (illegal_i) fault_q <= FAULT_INSTRUCTION;
        else if (command && wdata_i[CONTROL_ABORT_BIT]) fault_q <= FAULT_ABORTED;
        else stop_o <= 1'b0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    events_q <= busy ? events_i : '0;
    if (rst_i || start) cycles_q <= '0;
    else if (busy) cycles_q <= cycles_q + 1'b1;
    for (int i = 0; i < COUNTERS; i++) begin
      if (rst_i || start) counters_q[i] <= '0;
      else if (events_q[i]) counters_q[i] <= counters_q[i] + 1'b1;
    end
  end

  // Reads.
  function automatic logic [31:0] register_at(logic [7:0] address);
    logic [31:0] value = '0;
    if (selects(address, REG_ISA_VERSION, 0)) value = ISA_VERSION;
    if (selects(address, REG_TARGET_ID, 0)) value = TARGET_ID;
    if (selects(address, REG_STATUS, 0)) begin
      value = 32'(busy) << STATUS_BUSY_BIT | 32'(irq_o) << STATUS_DONE_BIT;
    end
    if (selects(address, REG_FAULT, 0)) value = 32'(fault_q);
    for (int i = 0; i < REGIONS; i++) begin
      if (selects(address, REG_REGION_BASE, i)) value = region_base_o[i];
      if (selects(address, REG_REGION_SIZE, i)) value = region_size_o[i];
    end
    for (int i = 0; i < STREAMS; i++) begin
      if (selects(address, REG_STREAM_START, i)) value = stream_start_o[i];
      if (selects(address, REG_STREAM_END, i)) value = stream_end_o[i];
    end
    if (selects(address, REG_CYCLES, 0)) value = cycles_q[31:0];
    if (selects(address, REG_CYCLES, 1)) value = 32'(cycles_q[47:32]);
    for (int i = 0; i < COUNTERS; i++) begin
      if (selects(address, REG_ARRAY_CYCLES, i)) value = counters_q[i];
    end
    return value;
  endfunction

  assign arready_o = !rvalid_o;

  always_ff @(posedge clk_i) begin
    rvalid_o <= !rst_i && (rvalid_o ? !rready_i : arvalid_i);
    if (arvalid_i && arready_o) rdata_o <= register_at(araddr_i);
  end
endmodule
