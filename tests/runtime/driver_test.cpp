// The C driver against the RTL.
#include <algorithm>

#include "core/isa/target_file.h"
#include "sim/rtl/rtl_board.h"
#include "tests/support/mirror_program.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

constexpr uint32_t kLongEnough = 100'000;

// Answers one burst with an error.
struct FailingStorage : RegionStorage {
  bool read(uint32_t address, std::span<uint8_t> data) override {
    return RegionStorage::read(address, data) && reads_before_error-- != 0;
  }
  bool write(uint32_t address, std::span<const uint8_t> data,
             std::span<const uint8_t> enables) override {
    return RegionStorage::write(address, data, enables) && writes_before_error-- != 0;
  }

  int reads_before_error = -1;
  int writes_before_error = -1;
};

RtlOptions checked_options(int seed) {
  RtlOptions options = RtlOptions::from_environment();
  options.state_seed = options.stall_seed = seed;
  return options;
}

// An opened driver. A seed other than 0 adds random stalls and a random initial state.
struct Rig {
  explicit Rig(int seed = 0, const std::vector<std::string>& settings = {})
      : mirror{load_target("tiny", settings)},
        board(mirror.target, checked_options(seed), storage) {
    REQUIRE(systolix_open(&device, &port, mirror.target.hardware.identity()) == SYSTOLIX_OK);
  }

  void bind(const Program& program) {
    const Bytes input = mirror.input().bytes;
    memory = {program.constants, {}, {input.begin(), input.end()}, {}};
    memory[SYSTOLIX_REGION_SCRATCH].resize(program.scratch_bytes);
    for (auto& inputs = memory[SYSTOLIX_REGION_INPUTS]; std::ssize(inputs) < program.input_bytes;) {
      inputs.push_back(static_cast<uint8_t>(inputs.size() % 251 * 37));
    }
    memory[SYSTOLIX_REGION_OUTPUTS].resize(program.output_bytes);
    const RegionAddresses addresses = board.map({memory[0], memory[1], memory[2], memory[3]});
    for (size_t i = 0; i < memory.size(); ++i) {
      const systolix_buffer buffer = {memory[i].data(), addresses[i],
                                      static_cast<uint32_t>(memory[i].size())};
      REQUIRE(systolix_bind(&device, static_cast<systolix_region>(i), buffer) == SYSTOLIX_OK);
    }
    segment = driver_segment(*program.segments().at(0));
  }

  void start(const Program& program) {
    bind(program);
    REQUIRE(systolix_start(&device, &segment) == SYSTOLIX_OK);
  }

  void check_good_run() {
    start(mirror.assemble());
    REQUIRE(systolix_wait(&device, kLongEnough) == SYSTOLIX_OK);
    CHECK(Bytes(memory[SYSTOLIX_REGION_OUTPUTS]) == mirror.expected_output().bytes);
  }

  void check_fault_and_recovery(const Program& program, systolix_result expected) {
    start(program);
    CHECK(systolix_wait(&device, kLongEnough) == expected);
    CHECK_FALSE(has_bursts_in_flight());
    check_good_run();
  }

  bool has_bursts_in_flight() const { return board.testbench().memory().has_bursts_in_flight(); }

  MirrorProgram mirror;
  std::shared_ptr<FailingStorage> storage = std::make_shared<FailingStorage>();
  RtlBoard board;
  systolix_port port = port_of(board);
  systolix_device device{};
  std::array<std::vector<uint8_t>, 4> memory;
  systolix_segment segment{};
};

TEST_CASE("driver: runs a program, reads its counters and clears the interrupt") {
  Rig rig;
  rig.check_good_run();
  const systolix_counters first = systolix_read_counters(&rig.device);
  CHECK(first.array_cycles == static_cast<uint32_t>(rig.mirror.pixels));
  CHECK(first.store_beats == static_cast<uint32_t>(rig.mirror.pixels));
  CHECK(first.load_beats > first.store_beats);
  CHECK(first.cycles > first.array_cycles + first.load_beats + first.store_beats);
  CHECK_FALSE(rig.board.testbench().interrupt());

  rig.check_good_run();
  CHECK(systolix_read_counters(&rig.device).cycles == first.cycles);
}

TEST_CASE("driver: random stalls and a random initial state change no result") {
  Rig(GENERATE(range(1, 9))).check_good_run();
}

TEST_CASE("driver: refuses other hardware") {
  Rig rig;
  CHECK(systolix_open(&rig.device, &rig.port, load_target("ecp5").hardware.identity()) ==
        SYSTOLIX_WRONG_TARGET);
  rig.port.read = [](void*, uint32_t) { return SYSTOLIX_ISA_VERSION + 1; };
  CHECK(systolix_open(&rig.device, &rig.port, 0) == SYSTOLIX_WRONG_VERSION);
}

TEST_CASE("driver: wide lanes take the programs of narrow ones, but not the other way round") {
  Rig wide(0, {"wide_lanes=true"});
  CHECK(systolix_open(&wide.device, &wide.port, wide.mirror.target.hardware.narrow_identity()) ==
        SYSTOLIX_OK);
  Rig narrow;
  Hardware widened = narrow.mirror.target.hardware;
  widened.wide_lanes = true;
  CHECK(systolix_open(&narrow.device, &narrow.port, widened.identity()) == SYSTOLIX_WRONG_TARGET);
}

TEST_CASE("driver: narrow lanes report an instruction for wide ones") {
  Rig rig;
  MirrorProgram wrong = rig.mirror;
  isa::Compute& compute = wrong.streams.computes.front();
  SECTION("operation") { compute.op = isa::ComputeOp::kDistance; }
  SECTION("tile") { compute.own_tile = true; }
  SECTION("registers") { compute.uses_registers = true; }
  rig.check_fault_and_recovery(wrong.assemble(), SYSTOLIX_ILLEGAL_INSTRUCTION);
}

TEST_CASE("driver: refuses bad buffers, bad segments and calls out of turn") {
  Rig rig;
  const auto bind = [&](uint32_t address, uint32_t bytes) {
    return systolix_bind(&rig.device, SYSTOLIX_REGION_SCRATCH, {nullptr, address, bytes});
  };
  CHECK(bind(0x1800, 64) == SYSTOLIX_BAD_BUFFER);
  CHECK(bind(0xffff'f000, 0x1004) == SYSTOLIX_BAD_BUFFER);
  CHECK(bind(0xffff'f000, 0x1000) == SYSTOLIX_OK);
  CHECK(systolix_wait(&rig.device, 1) == SYSTOLIX_NOT_STARTED);

  rig.start(rig.mirror.assemble());
  CHECK(systolix_start(&rig.device, &rig.segment) == SYSTOLIX_BUSY);
  CHECK(bind(0, 0) == SYSTOLIX_BUSY);
  CHECK(systolix_wait(&rig.device, kLongEnough) == SYSTOLIX_OK);

  for (const systolix_segment& bad :
       {systolix_segment{{4, 0, 0}, {8, 0, 0}}, systolix_segment{{0, 64, 0}, {0, 0, 0}},
        systolix_segment{{0, 0, 0}, {0, 0, 1 << 20}}}) {
    CHECK(systolix_start(&rig.device, &bad) == SYSTOLIX_BAD_SEGMENT);
  }
}

TEST_CASE("driver: a run goes on after the time limit, undisturbed") {
  Rig rig;
  rig.check_good_run();
  const uint64_t cycles = systolix_read_counters(&rig.device).cycles;

  rig.start(rig.mirror.assemble());
  CHECK(systolix_wait(&rig.device, 0) == SYSTOLIX_TIMEOUT);
  CHECK(systolix_wait(&rig.device, 500) == SYSTOLIX_TIMEOUT);
  const uint64_t so_far = systolix_read_counters(&rig.device).cycles;
  CHECK((so_far >= 500 && so_far < 550));
  CHECK(systolix_wait(&rig.device, kLongEnough) == SYSTOLIX_OK);
  CHECK(systolix_read_counters(&rig.device).cycles == cycles);
}

TEST_CASE("driver: the time limit holds with a port whose clock stands still") {
  Rig rig;
  rig.device.port.wait = [](void*, uint32_t) { return 0U; };
  rig.start(rig.mirror.assemble());
  CHECK(systolix_wait(&rig.device, 20) == SYSTOLIX_TIMEOUT);
}

TEST_CASE("driver: reports an error response, and the next run is good") {
  Rig rig(GENERATE(0, 1));
  const int burst = GENERATE(0, 1, 5, 31);  // 31 is the last write
  (GENERATE(true, false) ? rig.storage->reads_before_error : rig.storage->writes_before_error) =
      burst;
  rig.check_fault_and_recovery(rig.mirror.assemble(), SYSTOLIX_BUS_ERROR);
}

TEST_CASE("driver: reports an illegal instruction, and the next run is good") {
  Rig rig;
  Program program = rig.mirror.assemble();
  const Segment segment = *program.segments().at(0);
  const ByteRange stream = GENERATE_COPY(segment.transfers, segment.computes);
  SECTION("unknown operation") { program.constants[stream.start] |= 0x0f; }
  SECTION("reserved bit") { program.constants[stream.end - 1] |= 0x80; }
  rig.check_fault_and_recovery(program, SYSTOLIX_ILLEGAL_INSTRUCTION);
}

// Gives each field in turn each value that lies just outside its range, and yet fits its bits.
template <typename Instruction>
void check_illegal_fields(ByteRange Segment::*stream) {
  Rig rig(0, {"wide_lanes=true"});
  Instruction::for_each_field([&]<typename F>(F field) {
    // No loop counts lanes, so only the decoder checks them.
    if (field.name == "lanes" || field.name == "tail_lanes") return;
    for (const int64_t value : {F::kMin - 1, F::kMax + 1}) {
      if (F::kMin < 0 || value >> F::kBits != 0) continue;
      CAPTURE(field.name, value);
      MirrorProgram mirror = rig.mirror;
      mirror.streams.computes.front().uses_registers = F::kWhen == isa::Present::kWithFlag;
      Program program = mirror.assemble();
      const size_t first = size_t{8} * (program.segments().at(0)->*stream).start + F::kOffset;
      for (size_t bit = first; bit < first + F::kBits; ++bit) {
        uint8_t& byte = program.constants[bit / 8];
        byte = (byte & ~(1 << bit % 8)) | (value >> (bit - first) & 1) << bit % 8;
      }
      rig.check_fault_and_recovery(program, SYSTOLIX_ILLEGAL_INSTRUCTION);
    }
  });
}

TEST_CASE("driver: reports any one field that is out of range") {
  check_illegal_fields<isa::Transfer>(&Segment::transfers);
  check_illegal_fields<isa::Compute>(&Segment::computes);
}

TEST_CASE("driver: reports an address outside its region, and the next run is good") {
  Rig rig;
  MirrorProgram wrong = rig.mirror;
  isa::Transfer& transfer = wrong.streams.transfers[GENERATE(0, 1)];
  SECTION("by one byte") { transfer.offset = 1; }
  SECTION("around the address space") { transfer.offset = 0xffff'ff00; }
  SECTION("before the start") {
    transfer.rows = 2;
    transfer.row_stride = -4;
  }
  SECTION("in an empty region") { transfer.region = isa::Region::kScratch; }
  SECTION("of weights") { wrong.streams.weights[0].offset = 1 << 20; }
  rig.check_fault_and_recovery(wrong.assemble(), SYSTOLIX_ADDRESS_ERROR);
}

TEST_CASE("driver: an abort at any moment drains the bus, and the next run is good") {
  Rig rig(GENERATE(0, 1, 2));
  int aborts_with_bursts = 0;
  for (uint32_t moment = 0;; moment += 37) {
    CAPTURE(moment);
    rig.start(rig.mirror.assemble());
    if (systolix_wait(&rig.device, moment) == SYSTOLIX_OK) break;
    aborts_with_bursts += rig.has_bursts_in_flight() ? 1 : 0;
    REQUIRE(systolix_abort(&rig.device, kLongEnough) == SYSTOLIX_OK);
    REQUIRE_FALSE(rig.has_bursts_in_flight());
    rig.check_good_run();
  }
  CHECK(aborts_with_bursts > 20);
}

TEST_CASE("driver: an abort leaves nothing behind in the wide lanes") {
  Rig rig(0, {"wide_lanes=true", "on_chip_kib=16"});
  const Program program = random_program(rig.mirror.target, GENERATE(1, 2), 150).build();
  const auto outputs_of_run = [&] {
    rig.start(program);
    REQUIRE(systolix_wait(&rig.device, kLongEnough) == SYSTOLIX_OK);
    return std::pair{rig.memory[SYSTOLIX_REGION_OUTPUTS],
                     systolix_read_counters(&rig.device).cycles};
  };
  const auto expected = outputs_of_run();
  for (uint32_t moment = 0; moment < expected.second; moment += expected.second / 40) {
    CAPTURE(moment);
    rig.start(program);
    if (systolix_wait(&rig.device, moment) == SYSTOLIX_OK) break;
    REQUIRE(systolix_abort(&rig.device, kLongEnough) == SYSTOLIX_OK);
    const bool is_same = outputs_of_run() == expected;
    CHECK(is_same);
  }
}

TEST_CASE("driver: aborts a run that an earlier user left behind") {
  Rig rig;
  rig.start(rig.mirror.assemble());
  REQUIRE(systolix_open(&rig.device, &rig.port, rig.mirror.target.hardware.identity()) ==
          SYSTOLIX_OK);
  CHECK(systolix_bind(&rig.device, SYSTOLIX_REGION_INPUTS, {}) == SYSTOLIX_BUSY);
  CHECK(systolix_abort(&rig.device, kLongEnough) == SYSTOLIX_OK);
  rig.check_good_run();
}

TEST_CASE("driver: cleans buffers before a run and invalidates them after it") {
  using Buffers = std::vector<const void*>;
  static Buffers cleaned;
  static Buffers invalidated;
  Rig rig;
  rig.device.port.clean = [](void*, const void* data, uint32_t) { cleaned.push_back(data); };
  rig.device.port.invalidate = [](void*, const void* data, uint32_t) {
    invalidated.push_back(data);
  };
  rig.start(rig.mirror.assemble());
  CHECK(cleaned == Buffers{rig.memory[0].data(), rig.memory[2].data(), rig.memory[3].data()});
  CHECK(invalidated.empty());
  CHECK(systolix_wait(&rig.device, kLongEnough) == SYSTOLIX_OK);
  CHECK(invalidated == Buffers{rig.memory[2].data(), rig.memory[3].data()});
}

}  // namespace
}  // namespace systolix
