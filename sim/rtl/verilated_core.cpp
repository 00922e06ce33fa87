// Connects the pins to Verilator's model. This file is embedded in Systolix and compiled with each
// target's model; it is no part of the CMake build.
#include <cstdlib>
#include <cstring>
#include <memory>
#include <random>
#include <string>

#include "Vsystolix.h"
#include "Vsystolix__Dpi.h"
#include "pins.h"

#if VM_TRACE_FST
#include "verilated_fst_c.h"
using TraceFile = VerilatedFstC;
#elif VM_TRACE
#include "verilated_vcd_c.h"
using TraceFile = VerilatedVcdC;
#endif

// Verilator's library refers to this, though time comes from the context.
double sc_time_stamp() { return 0; }

namespace systolix {

struct VerilatedCore {
  VerilatedContext context;
  std::unique_ptr<Vsystolix> top;
#if VM_TRACE
  TraceFile trace;
#endif
};

namespace {

// Verilator keeps a wide signal as words, least significant first, which makes it a plain copy.
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

thread_local CoreEvents* current_events = nullptr;  // of the core that is being clocked

void drive(Vsystolix& top, const AxiResponse& memory) {
  top.m_axi_arready = memory.arready;
  top.m_axi_awready = memory.awready;
  top.m_axi_wready = memory.wready;
  top.m_axi_rvalid = memory.rvalid;
  top.m_axi_rlast = memory.rlast;
  top.m_axi_rresp = memory.rresp;
  std::memcpy(&top.m_axi_rdata, memory.rdata.data(), sizeof top.m_axi_rdata);
  top.m_axi_bvalid = memory.bvalid;
  top.m_axi_bresp = memory.bresp;
}

void drive(Vsystolix& top, const LiteRequest& registers) {
  top.s_axil_arvalid = registers.arvalid;
  top.s_axil_araddr = registers.address;
  top.s_axil_awvalid = registers.awvalid;
  top.s_axil_awaddr = registers.address;
  top.s_axil_wvalid = registers.wvalid;
  top.s_axil_wdata = registers.wdata;
  top.s_axil_wstrb = registers.strobes;
  top.s_axil_rready = registers.rready;
  top.s_axil_bready = registers.bready;
}

void sample(const Vsystolix& top, AxiRequest& memory) {
  memory.ar = {top.m_axi_araddr,       top.m_axi_arlen,   top.m_axi_arsize, top.m_axi_arburst,
               top.m_axi_arvalid != 0, top.m_axi_arcache, top.m_axi_arprot};
  memory.aw = {top.m_axi_awaddr,       top.m_axi_awlen,   top.m_axi_awsize, top.m_axi_awburst,
               top.m_axi_awvalid != 0, top.m_axi_awcache, top.m_axi_awprot};
  std::memcpy(memory.w.data.data(), &top.m_axi_wdata, sizeof top.m_axi_wdata);
  memory.w.strobes = top.m_axi_wstrb;
  memory.w.last = top.m_axi_wlast;
  memory.w.valid = top.m_axi_wvalid;
  memory.rready = top.m_axi_rready;
  memory.bready = top.m_axi_bready;
}

void sample(const Vsystolix& top, LiteResponse& registers) {
  registers.arready = top.s_axil_arready;
  registers.awready = top.s_axil_awready;
  registers.wready = top.s_axil_wready;
  registers.rvalid = top.s_axil_rvalid;
  registers.rdata = top.s_axil_rdata;
  registers.rresp = top.s_axil_rresp;
  registers.bvalid = top.s_axil_bvalid;
  registers.bresp = top.s_axil_bresp;
}

void set_clock(VerilatedCore& core, bool level, [[maybe_unused]] bool is_traced) {
  core.top->clk = level;
  core.top->eval();
#if VM_TRACE
  if (is_traced) core.trace.dump(core.context.time());
#endif
  core.context.timeInc(1);
}

VerilatedCore* create(int seed, [[maybe_unused]] const char* trace) {
  constexpr int kZeros = 0;
  constexpr int kRandomBits = 2;
  auto core = std::make_unique<VerilatedCore>();
  core->context.threads(1);
  core->context.fatalOnError(false);
  core->context.randReset(seed == 0 ? kZeros : kRandomBits);
  core->context.randSeed(seed);
  core->context.traceEverOn(trace != nullptr);
  core->top = std::make_unique<Vsystolix>(&core->context);
#if VM_TRACE
  core->top->trace(&core->trace, /*levels=*/99);
  core->trace.open(trace);
#endif
  return core.release();
}

#if VM_COVERAGE
// Each core gets a file of its own, whichever process and library it is in.
void write_coverage(VerilatedCore& core) {
  const std::string folder = std::getenv("SYSTOLIX_COVERAGE");
  const std::string name = std::to_string(std::random_device()());
  core.context.coveragep()->write((folder + "/" + name + ".dat").c_str());
}
#endif

void destroy(VerilatedCore* core) {
  Verilated::threadContextp(&core->context);
  core->top->final();
#if VM_COVERAGE
  write_coverage(*core);
#endif
  delete core;
}

bool clock(VerilatedCore* core, const CoreInputs* inputs, CoreOutputs* outputs) {
  Vsystolix& top = *core->top;
  // A failed assertion reports to the thread's context, and several cores may be alive.
  Verilated::threadContextp(&core->context);
  top.rst_n = inputs->rst_n;
  drive(top, inputs->memory);
  drive(top, inputs->registers);
  current_events = &outputs->events;
  current_events->is_running = false;
  set_clock(*core, false, inputs->is_traced);
  set_clock(*core, true, inputs->is_traced);
  sample(top, outputs->memory);
  sample(top, outputs->registers);
  outputs->irq = top.irq;
  return !core->context.gotError();
}

}  // namespace
}  // namespace systolix

void sx_report_cycle(svBit loaded, svBit stored, svBit computed, int started, int released,
                     svBit lacks_weights) {
  systolix::CoreEvents& events = *systolix::current_events;
  events.is_running = true;
  events.loaded = loaded;
  events.stored = stored;
  events.computed = computed;
  events.lacks_weights = lacks_weights;
  events.started = started;
  events.released = released;
  for (systolix::ScratchpadWrite& write : events.writes) write.end_lane = 0;
}

void sx_report_write(int port, int address, int first_lane, int last_lane,
                     const svBitVecVal* data) {
  systolix::ScratchpadWrite& write = systolix::current_events->writes[port];
  write.address = address;
  write.first_lane = first_lane;
  write.end_lane = last_lane + 1;
  std::memcpy(write.data.data(), data, write.data.size());
}

const systolix::CoreFunctions systolix_core_functions = {systolix::create, systolix::destroy,
                                                         systolix::clock};
