// Runs one program on the accelerator. After each segment, all of memory must hold what the
// instruction-level model left there. Prints PASS, or ends with $fatal.
module sx_tb;
  import sx_isa_pkg::*;

  localparam int BUS_BYTES = @BUS_BYTES@;
  localparam int WORDS = @WORDS@;
  localparam int DATA_WORD = @DATA_WORD@;  // the first after the constants
  localparam int REGION_BASES[4] = '{@REGION_BASES@};
  localparam int REGION_SIZES[4] = '{@REGION_SIZES@};

  logic aclk = 0, aresetn = 0, irq;
  logic [31:0] m_axi_araddr, m_axi_awaddr;
  logic [7:0] m_axi_arlen, m_axi_awlen;
  logic [3:0] m_axi_arcache, m_axi_awcache;
  logic [2:0] m_axi_arsize, m_axi_awsize, m_axi_arprot, m_axi_awprot;
  logic [1:0] m_axi_arburst, m_axi_awburst, m_axi_rresp = 0, m_axi_bresp = 0;
  logic [8*BUS_BYTES-1:0] m_axi_rdata, m_axi_wdata;
  logic [BUS_BYTES-1:0] m_axi_wstrb;
  logic m_axi_arid, m_axi_arvalid, m_axi_arready, m_axi_awid, m_axi_awvalid, m_axi_awready;
  logic m_axi_rid = 0, m_axi_rlast, m_axi_rvalid, m_axi_rready;
  logic m_axi_wlast, m_axi_wvalid, m_axi_wready, m_axi_bid = 0, m_axi_bvalid, m_axi_bready;

  logic [31:0] s_axil_wdata = 0, s_axil_rdata;
  logic [7:0] s_axil_araddr = 0, s_axil_awaddr = 0;
  logic [3:0] s_axil_wstrb = '1;
  logic [1:0] s_axil_rresp, s_axil_bresp;
  logic s_axil_arvalid = 0, s_axil_arready, s_axil_rvalid, s_axil_rready = 1;
  logic s_axil_awvalid = 0, s_axil_awready, s_axil_wvalid = 0, s_axil_wready;
  logic s_axil_bvalid, s_axil_bready = 1;

  logic [8*BUS_BYTES-1:0] expected[WORDS];

  systolix_top u_top (.*);

  sx_tb_memory #(
      .BUS_BYTES(BUS_BYTES),
      .WORDS(WORDS),
      .BYTES_PER_CYCLE(@BYTES_PER_CYCLE@),
      .LATENCY(@LATENCY@)
  ) u_memory (
      .*
  );

  always #5 aclk = !aclk;

  // The tasks drive and sample on falling edges, so they cannot race with the design.
  task automatic write_register(logic [7:0] address, int value);
    bit took_address, took_data;
    {s_axil_awaddr, s_axil_wdata, s_axil_awvalid, s_axil_wvalid} = {address, value, 2'b11};
    do begin
      {took_address, took_data} = {s_axil_awready, s_axil_wready};
      @(negedge aclk);
      if (took_address) s_axil_awvalid = 0;
      if (took_data) s_axil_wvalid = 0;
    end while (!s_axil_bvalid);
    @(negedge aclk);
  endtask

  task automatic read_register(logic [7:0] address, output logic [31:0] value);
    bit took_address;
    {s_axil_araddr, s_axil_arvalid} = {address, 1'b1};
    do begin
      took_address = s_axil_arready;
      @(negedge aclk);
      if (took_address) s_axil_arvalid = 0;
    end while (!s_axil_rvalid);
    value = s_axil_rdata;
    @(negedge aclk);
  endtask

  task automatic set_stream(int stream, int first, int beyond);
    write_register(REG_STREAM_START + 8'(4 * stream), first);
    write_register(REG_STREAM_END + 8'(4 * stream), beyond);
  endtask

  task automatic run_segment(int segment, longint estimate);
    logic [31:0] fault, low, high;
    $readmemh($sformatf("images/before_%0d.hex", segment), u_memory.words, DATA_WORD);
    $readmemh($sformatf("images/after_%0d.hex", segment), expected, DATA_WORD);
    write_register(REG_CONTROL, 1 << CONTROL_START_BIT);
    wait (irq);
    @(negedge aclk);
    read_register(REG_FAULT, fault);
    read_register(REG_CYCLES, low);
    read_register(REG_CYCLES + 8'd4, high);
    write_register(REG_CONTROL, 1 << CONTROL_ACKNOWLEDGE_BIT);
    if (fault !== 0) $fatal(1, "Segment %0d ends with fault %0d", segment, fault);
    for (int word = 0; word < WORDS; word++) begin
      if (u_memory.words[word] !== expected[word]) begin
        $fatal(1, "After segment %0d, the word at %h is %h, not %h", segment, word * BUS_BYTES,
               u_memory.words[word], expected[word]);
      end
    end
    $display("Segment %0d takes %0d cycles; the estimate is %0d", segment, {high, low}, estimate);
  endtask

  initial begin
    logic [31:0] identity;
    $readmemh("images/constants.hex", u_memory.words, 0, DATA_WORD - 1);
    $readmemh("images/constants.hex", expected, 0, DATA_WORD - 1);
    repeat (16) @(negedge aclk);
    aresetn = 1;
    read_register(REG_TARGET_ID, identity);
    if (identity !== 32'd@IDENTITY@) $fatal(1, "The program is for other hardware");
    for (int region = 0; region < 4; region++) begin
      write_register(REG_REGION_BASE + 8'(4 * region), REGION_BASES[region]);
      write_register(REG_REGION_SIZE + 8'(4 * region), REGION_SIZES[region]);
    end

@SEGMENTS@
    $display("PASS");
    $finish;
  end

  initial begin
    #(64'd@CYCLE_LIMIT@ * 10);
    $fatal(1, "The accelerator hangs");
  end
endmodule
