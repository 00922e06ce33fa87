// The register port at its pins, with a master that does what the driver's never does.
#include "core/isa/isa.h"
#include "core/isa/target_file.h"
#include "runtime/driver/systolix_registers.h"
#include "sim/rtl/pins.h"
#include "sim/rtl/verilate.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

// The memory never answers, so a run with a stream to fetch stays busy.
class Pins {
 public:
  Pins() {
    clock(16);
    in.rst_n = true;
  }

  void clock(int cycles = 1) {
    while (cycles-- > 0) REQUIRE(functions_.clock(core_.get(), &in, &out));
  }

  // Clocks until each offered channel has been taken, or `cycles` have passed.
  bool is_taken_within(int cycles) {
    for (; cycles > 0 && is_offering(); --cycles) {
      const LiteResponse before = response;
      clock();
      request.arvalid &= !before.arready;
      request.awvalid &= !before.awready;
      request.wvalid &= !before.wready;
    }
    return !is_offering();
  }

  void offer_write(uint32_t offset, uint32_t value) {
    request.address = offset;
    request.wdata = value;
    request.awvalid = request.wvalid = true;
  }

  void write(uint32_t offset, uint32_t value) {
    offer_write(offset, value);
    REQUIRE(is_taken_within(8));
    REQUIRE(response.bvalid);
  }

  uint32_t read(uint32_t offset) {
    request.address = offset;
    request.arvalid = true;
    REQUIRE(is_taken_within(8));
    REQUIRE(response.rvalid);
    return response.rdata;
  }

  CoreInputs in;
  CoreOutputs out;
  LiteRequest& request = in.registers;
  const LiteResponse& response = out.registers;

 private:
  bool is_offering() const { return request.arvalid || request.awvalid || request.wvalid; }

  const CoreFunctions& functions_ =
      load_verilated(load_target("tiny").hardware, RtlOptions::from_environment());
  std::unique_ptr<VerilatedCore, void (*)(VerilatedCore*)> core_{
      functions_.create(/*seed=*/1, nullptr), functions_.destroy};
};

TEST_CASE("registers: each reads back what was written to it, and the gaps read as zero") {
  const auto is_writable = [](uint32_t offset) {
    return offset >= SYSTOLIX_REG_REGION_BASE && offset < SYSTOLIX_REG_CYCLES &&
           offset != SYSTOLIX_REG_STREAM_END - 4 && offset != SYSTOLIX_REG_CYCLES - 4;
  };
  const auto pattern = [](uint32_t offset) { return offset * 0x9e37'79b9; };
  Pins pins;
  for (uint32_t at = SYSTOLIX_REG_STATUS; at < 0x100; at += 4) pins.write(at, pattern(at));
  CHECK(pins.read(SYSTOLIX_REG_NARROW_TARGET_ID) == load_target("tiny").hardware.identity());
  for (uint32_t at = SYSTOLIX_REG_CONTROL; at < 0x100; at += 4) {
    if (at == SYSTOLIX_REG_NARROW_TARGET_ID) continue;
    CAPTURE(at);
    CHECK(pins.read(at) == (is_writable(at) ? pattern(at) : 0));
  }
}

TEST_CASE("registers: reset empties every region, so a stray start cannot reach the bus") {
  Pins pins;
  for (uint32_t at = SYSTOLIX_REG_REGION_SIZE; at < SYSTOLIX_REG_STREAM_START; at += 4) {
    CAPTURE(at);
    CHECK(pins.read(at) == 0);
  }
}

TEST_CASE("registers: strobes choose the bytes of a write") {
  Pins pins;
  pins.write(SYSTOLIX_REG_REGION_BASE, 0x1122'3344);
  pins.request.strobes = 0b1010;
  pins.write(SYSTOLIX_REG_REGION_BASE, 0xaabb'ccdd);
  CHECK(pins.read(SYSTOLIX_REG_REGION_BASE) == 0xaa22'cc44);
  pins.write(SYSTOLIX_REG_CONTROL, SYSTOLIX_CONTROL_START);
  CHECK(pins.read(SYSTOLIX_REG_STATUS) == 0);
}

TEST_CASE("registers: a write needs both its address and its data") {
  Pins pins;
  pins.offer_write(SYSTOLIX_REG_REGION_SIZE, 64);
  bool& late = GENERATE(true, false) ? pins.request.awvalid : pins.request.wvalid;
  late = false;
  pins.is_taken_within(8);
  CHECK_FALSE(pins.response.bvalid);
  late = true;
  CHECK(pins.is_taken_within(8));
  CHECK(pins.read(SYSTOLIX_REG_REGION_SIZE) == 64);
}

TEST_CASE("registers: a response waits until it is taken, and holds back the next request") {
  Pins pins;
  pins.request.bready = pins.request.rready = false;
  pins.clock(4);
  CHECK_FALSE((pins.response.bvalid || pins.response.rvalid));

  pins.write(SYSTOLIX_REG_REGION_SIZE, 64);
  pins.offer_write(SYSTOLIX_REG_REGION_SIZE, 128);
  CHECK_FALSE(pins.is_taken_within(8));
  CHECK(pins.response.bvalid);
  pins.request.bready = true;
  CHECK(pins.is_taken_within(8));

  CHECK(pins.read(SYSTOLIX_REG_REGION_SIZE) == 128);
  pins.request.address = SYSTOLIX_REG_ISA_VERSION;
  pins.request.arvalid = true;
  CHECK_FALSE(pins.is_taken_within(8));
  CHECK((pins.response.rvalid && pins.response.rdata == 128));
  pins.request.rready = true;
  CHECK(pins.is_taken_within(8));
  CHECK(pins.response.rdata == isa::kVersion);
}

TEST_CASE("registers: a run asks for plain data, and neither a write nor a start disturbs it") {
  Pins pins;
  for (uint32_t at = SYSTOLIX_REG_REGION_BASE; at < SYSTOLIX_REG_CYCLES; at += 4) pins.write(at, 0);
  pins.write(SYSTOLIX_REG_REGION_SIZE, 64);
  pins.write(SYSTOLIX_REG_STREAM_END, 64);
  pins.write(SYSTOLIX_REG_CONTROL, SYSTOLIX_CONTROL_START);
  pins.clock(100);
  REQUIRE(pins.out.memory.ar.valid);
  for (const AxiAddress& channel : {pins.out.memory.ar, pins.out.memory.aw}) {
    CHECK(channel.cache == 0b0011);  // normal, not cacheable, bufferable
    CHECK(channel.protection == 0);  // unprivileged, secure, data
  }

  pins.write(SYSTOLIX_REG_STREAM_END, 0);
  pins.write(SYSTOLIX_REG_CONTROL, SYSTOLIX_CONTROL_START);
  CHECK(pins.read(SYSTOLIX_REG_STREAM_END) == 64);
  CHECK(pins.read(SYSTOLIX_REG_CYCLES) > 100);
  CHECK(pins.read(SYSTOLIX_REG_STATUS) == SYSTOLIX_STATUS_BUSY);
}

}  // namespace
}  // namespace systolix
