// The AXI4-Lite port and the registers behind it.
//
// A write is taken one cycle after both its address and its data are offered, and a read at once.
// Each is answered in the next cycle, and the next of its kind waits until that answer is taken.
// Addresses without a register read as zero and ignore writes.
module sx_registers
  import sx_axi_pkg::*;
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter logic [31:0] TARGET_ID = '0,
    parameter logic [31:0] NARROW_TARGET_ID = '0
) (
    input  logic                               clk_i,
    input  logic                               rst_i,
    input  lite_request_t                      request_i,
    output lite_response_t                     response_o,
    // What the host writes.
    output command_t                           command_o,
    output logic           [REGIONS-1:0][31:0] region_base_o,
    output logic           [REGIONS-1:0][31:0] region_size_o,
    output logic           [STREAMS-1:0][31:0] stream_start_o,
    output logic           [STREAMS-1:0][31:0] stream_end_o,
    // What it can only read.
    input  status_t                            status_i,
    input  cycles_t                            cycles_i,
    input  logic           [             31:0] counters_i[COUNTERS]
);
  // The handshakes.
  logic write_d, write_q;  // AWREADY and WREADY: the write happens in this cycle
  logic b_valid_d, b_valid_q, r_valid_d, r_valid_q, read;
  logic [31:0] r_data_q;

  assign read = request_i.ar_valid && !r_valid_q;
  assign write_d = request_i.aw_valid && request_i.w_valid && !write_q && !b_valid_q;
  assign b_valid_d = write_q || (b_valid_q && !request_i.b_ready);
  assign r_valid_d = read || (r_valid_q && !request_i.r_ready);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      write_q   <= 1'b0;
      b_valid_q <= 1'b0;
      r_valid_q <= 1'b0;
    end else begin
      write_q   <= write_d;
      b_valid_q <= b_valid_d;
      r_valid_q <= r_valid_d;
    end
  end

  assign response_o = '{
          aw_ready: write_q,
          w_ready: write_q,
          b_resp: AXI_OKAY,
          b_valid: b_valid_q,
          ar_ready: !r_valid_q,
          r_data: r_data_q,
          r_resp: AXI_OKAY,
          r_valid: r_valid_q
      };

  // Whether `address` lies in the register that is `index` words after the one at `first`.
  function automatic logic selects(logic [7:0] address, logic [7:0] first, int index);
    return address >> 2 == 8'(int'(first) / 4 + index);
  endfunction

  // Writes.
  logic [7:0] write_address;
  logic [3:0][7:0] data;

  assign write_address = request_i.aw_addr;
  assign data = request_i.w_data;

  always_comb begin
    command_o = '0;
    if (write_q && request_i.w_strb[0] && selects(write_address, REG_CONTROL, 0)) begin
      command_o.starts = data[0][CONTROL_START_BIT];
      command_o.aborts = data[0][CONTROL_ABORT_BIT];
      command_o.acknowledges = data[0][CONTROL_ACKNOWLEDGE_BIT];
    end
  end

  // Writes are ignored during a run. Only the sizes are reset: with every region empty, a stray
  // start cannot reach the bus.
  always_ff @(posedge clk_i) begin
    if (write_q && !status_i.busy) begin
      for (int b = 0; b < 4; b++) begin
        if (request_i.w_strb[b]) begin
          for (int i = 0; i < REGIONS; i++) begin
            if (selects(write_address, REG_REGION_BASE, i)) region_base_o[i][8*b+:8] <= data[b];
            if (selects(write_address, REG_REGION_SIZE, i)) region_size_o[i][8*b+:8] <= data[b];
          end
          for (int i = 0; i < STREAMS; i++) begin
            if (selects(write_address, REG_STREAM_START, i)) stream_start_o[i][8*b+:8] <= data[b];
            if (selects(write_address, REG_STREAM_END, i)) stream_end_o[i][8*b+:8] <= data[b];
          end
        end
      end
    end
    if (rst_i) region_size_o <= '0;
  end

  // Reads.
  function automatic logic [31:0] register_at(logic [7:0] address);
    logic [31:0] value = '0;
    if (selects(address, REG_ISA_VERSION, 0)) value = ISA_VERSION;
    if (selects(address, REG_TARGET_ID, 0)) value = TARGET_ID;
    if (selects(address, REG_NARROW_TARGET_ID, 0)) value = NARROW_TARGET_ID;
    if (selects(address, REG_STATUS, 0)) begin
      value = (32'(status_i.busy) << STATUS_BUSY_BIT) | (32'(status_i.done) << STATUS_DONE_BIT);
    end
    if (selects(address, REG_FAULT, 0)) value = 32'(status_i.fault);
    for (int i = 0; i < REGIONS; i++) begin
      if (selects(address, REG_REGION_BASE, i)) value = region_base_o[i];
      if (selects(address, REG_REGION_SIZE, i)) value = region_size_o[i];
    end
    for (int i = 0; i < STREAMS; i++) begin
      if (selects(address, REG_STREAM_START, i)) value = stream_start_o[i];
      if (selects(address, REG_STREAM_END, i)) value = stream_end_o[i];
    end
    if (selects(address, REG_CYCLES, 0)) value = cycles_i[31:0];
    if (selects(address, REG_CYCLES, 1)) value = 32'(cycles_i >> 32);
    for (int i = 0; i < COUNTERS; i++) begin
      if (selects(address, REG_ARRAY_CYCLES, i)) value = counters_i[i];
    end
    return value;
  endfunction

  always_ff @(posedge clk_i) begin
    if (read) r_data_q <= register_at(request_i.ar_addr);
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      if (write_q) master_holds_its_write : assert (request_i.aw_valid && request_i.w_valid);
      if ($past(!rst_i && response_o.b_valid && !request_i.b_ready)) begin
        write_response_waits_for_ready : assert (response_o.b_valid);
      end
      if ($past(!rst_i && response_o.r_valid && !request_i.r_ready)) begin
        read_response_waits_for_ready : assert (response_o.r_valid && $stable(response_o.r_data));
      end
    end
  end
  // synthesis translate_on
`endif
endmodule
