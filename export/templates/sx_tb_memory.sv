// External memory as an AXI4 slave, with the latency and bandwidth that `systolix estimate` assumes.
// Bursts are served in the order of their requests. For simulation only.
module sx_tb_memory
  import sx_isa_pkg::*;
#(
    parameter int BUS_BYTES = 16,
    parameter int WORDS = 1,
    parameter int BYTES_PER_CYCLE = 16,  // at most BUS_BYTES
    parameter int LATENCY = 32
) (
    input  logic                   aclk,
    input  logic                   aresetn,
    input  logic [           31:0] m_axi_araddr,
    input  logic [            7:0] m_axi_arlen,
    input  logic                   m_axi_arvalid,
    output logic                   m_axi_arready,
    output logic [8*BUS_BYTES-1:0] m_axi_rdata,
    output logic                   m_axi_rlast,
    output logic                   m_axi_rvalid,
    input  logic                   m_axi_rready,
    input  logic [           31:0] m_axi_awaddr,
    input  logic [            7:0] m_axi_awlen,
    input  logic                   m_axi_awvalid,
    output logic                   m_axi_awready,
    input  logic [8*BUS_BYTES-1:0] m_axi_wdata,
    input  logic [  BUS_BYTES-1:0] m_axi_wstrb,
    input  logic                   m_axi_wvalid,
    output logic                   m_axi_wready,
    output logic                   m_axi_bvalid,
    input  logic                   m_axi_bready
);
  localparam longint RATE = 64'(BYTES_PER_CYCLE);

  typedef struct packed {
    int word;
    int beats;
    bit is_write;
    longint first_cycle;
  } burst_t;

  logic [8*BUS_BYTES-1:0] words[WORDS];
  burst_t bursts[$];
  longint responses[$];  // the first cycle of each
  longint cycle = 0, spent = 0;  // the bandwidth is used up to `spent` bytes after cycle 0
  int reads = 0, writes = 0, beat = 0;

  function automatic void accept(logic [31:0] address, logic [7:0] length, bit is_write);
    burst_t burst;
    burst.word = int'(address / BUS_BYTES);
    burst.beats = int'(length) + 1;
    burst.is_write = is_write;
    burst.first_cycle = cycle + (is_write ? 1 : longint'(LATENCY));
    if (burst.word + burst.beats > WORDS) $fatal(1, "A burst at %h leaves the memory", address);
    bursts.push_back(burst);
    if (is_write) writes++;
    else reads++;
  endfunction

  function automatic void move_beat();
    burst_t head = bursts[0];
    for (int i = 0; head.is_write && i < BUS_BYTES; i++) begin
      if (m_axi_wstrb[i]) words[head.word+beat][8*i+:8] = m_axi_wdata[8*i+:8];
    end
    spent = (spent > cycle * RATE ? spent : cycle * RATE) + longint'(BUS_BYTES);
    beat++;
    if (beat == head.beats) begin
      if (head.is_write) responses.push_back(cycle + longint'(LATENCY));
      else reads--;
      bursts.delete(0);
      beat = 0;
    end
  endfunction

  always @(posedge aclk) begin : b_cycle
    burst_t head;
    bit may_move;

    if (aresetn) begin
      if (m_axi_arvalid && m_axi_arready) accept(m_axi_araddr, m_axi_arlen, 0);
      if (m_axi_awvalid && m_axi_awready) accept(m_axi_awaddr, m_axi_awlen, 1);
      if ((m_axi_wvalid && m_axi_wready) || (m_axi_rvalid && m_axi_rready)) move_beat();
      if (m_axi_bvalid && m_axi_bready) begin
        responses.delete(0);
        writes--;
      end
    end
    cycle++;

    head = bursts.size() > 0 ? bursts[0] : '0;
    may_move = bursts.size() > 0 && head.first_cycle <= cycle && spent < (cycle + 1) * RATE;
    m_axi_arready <= reads < READS_IN_FLIGHT;
    m_axi_awready <= writes < WRITES_IN_FLIGHT;
    m_axi_wready <= may_move && head.is_write;
    m_axi_rvalid <= may_move && !head.is_write;
    m_axi_rdata <= words[head.word+beat];
    m_axi_rlast <= beat == head.beats - 1;
    m_axi_bvalid <= responses.size() > 0 && responses[0] <= cycle;
  end
endmodule
