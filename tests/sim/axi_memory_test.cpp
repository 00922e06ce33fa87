#include "sim/rtl/axi_memory.h"

#include <numeric>

#include "sim/rtl/region_storage.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using Cycles = std::vector<int>;

constexpr int kBusBytes = 4;

// A master that is always ready, and a record of the cycle of each handshake.
struct Bus {
  explicit Bus(int latency, int bytes_per_cycle = kBusBytes, uint32_t stall_seed = 0)
      : memory({kBusBytes, 16, bytes_per_cycle, latency}, storage, stall_seed) {
    std::iota(bytes.begin(), bytes.end(), 0);
    base = storage.map({bytes, {}, {}, {}})[0];
    request.rready = request.bready = true;
    memory.clock(request, response);
  }

  AxiAddress burst(uint32_t offset, int beats) const {
    return {base + offset, static_cast<uint8_t>(beats - 1), 2, kAxiIncrement, true};
  }
  void read(uint32_t offset, int beats) { request.ar = burst(offset, beats); }
  void write(uint32_t offset, int beats, uint64_t strobes = 0xf) {
    request.aw = burst(offset, beats);
    request.w = {{0xa0, 0xa1, 0xa2, 0xa3}, strobes, beats == 1, true};
    beats_to_write = beats;
  }

  void run(int count) {
    for (int i = 0; i < count; ++i, ++cycle) {
      const AxiResponse seen = response;
      memory.clock(request, response);
      if (request.ar.valid && seen.arready) take(request.ar, ar);
      if (request.aw.valid && seen.awready) take(request.aw, aw);
      if (request.w.valid && seen.wready) {
        w.push_back(cycle);
        request.w.valid = --beats_to_write > 0;
        request.w.last = beats_to_write == 1;
      }
      if (seen.rvalid && request.rready) {
        r.push_back(cycle);
        first_bytes.push_back(seen.rdata[0]);
        if (seen.rlast) rlast.push_back(cycle);
      }
      if (seen.bvalid && request.bready) b.push_back(cycle);
    }
  }

  void take(AxiAddress& address, Cycles& record) const {
    address.valid = false;
    record.push_back(cycle);
  }

  std::vector<uint8_t> bytes = std::vector<uint8_t>(8192);
  RegionStorage storage;
  AxiMemory memory;
  uint32_t base = 0;
  AxiRequest request;
  AxiResponse response;
  int beats_to_write = 0;
  int cycle = 0;
  Cycles ar, aw, w, r, rlast, b;
  std::vector<int> first_bytes;  // of each beat read
};

std::string violation_in(Bus& bus) {
  return error_of([&] { bus.run(100); }).what();
}

TEST_CASE("memory: a read's first beat comes after the latency, and the rest follow at once") {
  const int latency = GENERATE(1, 2, 32);
  Bus bus(latency);
  bus.read(8, 3);
  bus.run(50);
  CHECK(bus.r == Cycles{latency, latency + 1, latency + 2});
  CHECK(bus.rlast == Cycles{latency + 2});
  CHECK(bus.first_bytes == std::vector{8, 12, 16});
  CHECK_FALSE(bus.memory.has_bursts_in_flight());
}

TEST_CASE("memory: a write's beats follow its address, and its response has the latency") {
  Bus bus(10);
  bus.write(4, 2, 0b0110);
  bus.run(50);
  CHECK(bus.w == Cycles{1, 2});
  CHECK(bus.b == Cycles{12});
  CHECK(std::vector(&bus.bytes[3], &bus.bytes[13]) ==
        std::vector<uint8_t>{3, 4, 0xa1, 0xa2, 7, 8, 0xa1, 0xa2, 11, 12});
}

TEST_CASE("memory: the latencies of reads overlap") {
  Bus bus(10);
  bus.read(0, 2);
  bus.run(1);
  bus.read(64, 2);
  bus.run(50);
  CHECK(bus.r == Cycles{10, 11, 12, 13});
}

TEST_CASE("memory: bursts are served in order, and a read wins a tie") {
  Bus bus(10);
  bus.read(0, 2);
  bus.write(0, 2);
  bus.run(1);
  bus.read(0, 1);
  bus.run(50);
  CHECK(bus.r == Cycles{10, 11, 14});
  CHECK(bus.w == Cycles{12, 13});
  CHECK(bus.first_bytes == std::vector{0, 4, 0xa0});
}

TEST_CASE("memory: beats share a budget that idle time does not add to") {
  const auto [rate, expected] = GENERATE(table<int, Cycles>({
      {1, {5, 9, 13, 17, 21}},
      {3, {5, 6, 7, 9, 10}},
      {kBusBytes, {5, 6, 7, 8, 9}},
  }));
  Bus bus(5, rate);
  bus.run(GENERATE(0, 101));
  bus.cycle = 0;
  bus.read(0, 5);
  bus.run(50);
  CHECK(bus.r == expected);
}

TEST_CASE("memory: a partial write costs a whole beat") {
  Bus bus(1, 1);
  bus.write(0, 2, 0b0001);
  bus.run(1);
  bus.read(0, 1);
  bus.run(50);
  CHECK(bus.w == Cycles{1, 5});
  CHECK(bus.r == Cycles{9});
}

TEST_CASE("memory: at most 16 reads are outstanding") {
  Bus bus(40);
  for (int i = 0; i < 17; ++i) {
    bus.read(0, 1);
    bus.run(1);
  }
  bus.run(50);
  CHECK(bus.ar.at(15) == 15);
  CHECK(bus.ar.at(16) == 41);
}

TEST_CASE("memory: at most 8 writes are outstanding, until their responses") {
  Bus bus(40);
  for (int i = 0; i < 9; ++i) {
    bus.write(0, 1);
    bus.run(2);
  }
  bus.run(50);
  CHECK(bus.aw.at(7) == 14);
  CHECK(bus.b.at(0) == 41);
  CHECK(bus.aw.at(8) == 42);
}

TEST_CASE("memory: responses wait for a master that is not ready") {
  Bus bus(2);
  bus.request.rready = bus.request.bready = false;
  bus.write(64, 1);
  bus.run(1);
  bus.read(4, 2);
  bus.run(19);
  bus.request.rready = bus.request.bready = true;
  bus.run(10);
  CHECK(bus.b == Cycles{20});
  CHECK(bus.r == Cycles{20, 21});
  CHECK(bus.first_bytes == std::vector{4, 8});
}

TEST_CASE("memory: random stalls follow their seed and keep the data") {
  const auto read_with = [](uint32_t seed) {
    Bus bus(2, kBusBytes, seed);
    bus.read(0, 16);
    bus.run(500);
    CHECK(bus.first_bytes.size() == 16);
    CHECK(bus.first_bytes.back() == 60);
    return bus.r;
  };
  CHECK(read_with(1) == read_with(1));
  CHECK(read_with(1) != read_with(2));
  CHECK(read_with(1).back() > read_with(0).back());
}

TEST_CASE("memory: each broken rule of the bus is reported") {
  Bus bus(4);
  SECTION("4 KiB") {
    bus.read(4092, 2);
    CHECK_THAT(violation_in(bus), contains("4 KiB boundary"));
  }
  SECTION("length") {
    bus.write(0, 17);
    CHECK_THAT(violation_in(bus), contains("max_burst"));
  }
  SECTION("alignment") {
    bus.read(2, 1);
    CHECK_THAT(violation_in(bus), contains("not aligned"));
  }
  SECTION("size") {
    bus.read(0, 1);
    bus.request.ar.size = 1;
    CHECK_THAT(violation_in(bus), contains("as wide as the bus"));
  }
  SECTION("type") {
    bus.read(0, 2);
    bus.request.ar.burst = 0;
    CHECK_THAT(violation_in(bus), contains("INCR"));
  }
  SECTION("WLAST, early or missing") {
    bus.write(0, GENERATE(1, 2));
    bus.request.w.last = !bus.request.w.last;
    CHECK_THAT(violation_in(bus), contains("WLAST"));
  }
  SECTION("a payload that changes") {
    bus.write(0, 1);
    bus.run(1);
    bus.request.w.data[3] = 0;
    CHECK_THAT(violation_in(bus), contains("W: it changed"));
  }
  SECTION("a VALID that falls") {
    bus.request.rready = false;
    for (int i = 0; i < 17; ++i) {
      bus.read(0, 1);
      bus.run(1);
    }
    bus.request.ar.valid = false;
    CHECK_THAT(violation_in(bus), contains("AR: it changed"));
  }
  SECTION("outside the regions") {
    bus.read(GENERATE(8192U, -4U), 1);
    CHECK_THAT(violation_in(bus), contains("outside every region"));
  }
}

}  // namespace
}  // namespace systolix
