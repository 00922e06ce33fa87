// The accelerator's pins as plain data, and the C interface of a Verilated target's library.
// Both Systolix and that library are compiled with this header.
#pragma once

#include <array>
#include <cstdint>

namespace systolix {

constexpr int kMaxBusBytes = 64;
using Beat = std::array<uint8_t, kMaxBusBytes>;

constexpr uint8_t kAxiIncrement = 1;   // AxBURST
constexpr uint8_t kAxiOkay = 0;        // xRESP
constexpr uint8_t kAxiSlaveError = 2;  // xRESP

// The AR or AW channel.
struct AxiAddress {
  uint32_t address = 0;
  uint8_t length = 0;  // beats less one
  uint8_t size = 0;    // log2 of the bytes in a beat
  uint8_t burst = 0;
  bool valid = false;
  uint8_t cache = 0;
  uint8_t protection = 0;

  bool operator==(const AxiAddress&) const = default;
};

struct AxiWriteData {
  Beat data{};
  uint64_t strobes = 0;
  bool last = false;
  bool valid = false;

  bool operator==(const AxiWriteData&) const = default;
};

// What an AXI4 master drives. A channel's payload means nothing unless it is valid.
struct AxiRequest {
  AxiAddress ar;
  AxiAddress aw;
  AxiWriteData w;
  bool rready = false;
  bool bready = false;
};

// What an AXI4 slave drives.
struct AxiResponse {
  Beat rdata{};
  uint8_t rresp = kAxiOkay;
  uint8_t bresp = kAxiOkay;
  bool rlast = false;
  bool rvalid = false;
  bool bvalid = false;
  bool arready = false;
  bool awready = false;
  bool wready = false;
};

// What an AXI4-Lite master drives, if its reads and writes share one address.
struct LiteRequest {
  uint32_t wdata = 0;
  uint8_t address = 0;
  bool arvalid = false;
  bool awvalid = false;
  bool wvalid = false;
  uint8_t strobes = 0xf;
  bool rready = true;
  bool bready = true;
};

struct LiteResponse {
  uint32_t rdata = 0;
  uint8_t rresp = kAxiOkay;
  uint8_t bresp = kAxiOkay;
  bool rvalid = false;
  bool bvalid = false;
  bool arready = false;
  bool awready = false;
  bool wready = false;
};

struct CoreInputs {
  AxiResponse memory;
  LiteRequest registers;
  bool rst_n = false;
  bool is_traced = true;  // whether this cycle goes into the trace file, if there is one
};

// Lanes first_lane up to end_lane of the vector at `address`.
struct ScratchpadWrite {
  int32_t address = 0;
  int32_t first_lane = 0;
  int32_t end_lane = 0;
  Beat data{};
};

// What sx_monitor.sv saw inside the accelerator in one cycle. The rest holds only if it is running.
struct CoreEvents {
  bool is_running = false;
  bool loaded = false;  // an instruction finished
  bool stored = false;
  bool computed = false;
  bool lacks_weights = false;
  uint8_t started = 0;   // a bit for each stream whose engine begins an instruction
  uint8_t released = 0;  // a bit for each stream whose engine is through with an instruction
  std::array<ScratchpadWrite, 2> writes;
};

struct CoreOutputs {
  AxiRequest memory;
  LiteResponse registers;
  bool irq = false;
  CoreEvents events;  // of the cycle before
};

struct VerilatedCore;

struct CoreFunctions {
  // State starts as zeros, or as random bits if `seed` is not 0. `trace` names a file or is null.
  VerilatedCore* (*create)(int seed, const char* trace);
  void (*destroy)(VerilatedCore* core);
  // One rising edge: `inputs` are this cycle's, and `outputs` become the next cycle's. Returns
  // false once an assertion in the RTL has failed.
  bool (*clock)(VerilatedCore* core, const CoreInputs* inputs, CoreOutputs* outputs);
};

}  // namespace systolix

// The library's only symbol.
extern "C" [[gnu::visibility("default")]] const systolix::CoreFunctions systolix_core_functions;
