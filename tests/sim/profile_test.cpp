#include "sim/timing/profile.h"

#include "core/isa/target_file.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

namespace systolix {

TEST_CASE("a profile follows bytes from their load to their store", "[sim]") {
  HandProgram hand;
  hand.target = load_target("tiny");
  hand.input.resize(40);
  isa::Compute copy{.op = isa::ComputeOp::kAdd,
                    .count_x = 10,
                    .x_stride = 4,
                    .scalar = 1,
                    .init = isa::Init::kZero,
                    .finish = true,
                    .destination = 100,
                    .output_x_stride = 4,
                    .lanes = 4,
                    .tail_lanes = 4};
  isa::Compute half = copy;
  half.source = 100;
  half.destination = 200;
  half.count_x = 5;
  hand.load_compute_store({copy, half}, 200, 20);
  Program program = hand.build();
  program.layers.resize(2);
  std::get<Segment>(program.steps[0]).compute_layers = {0, 1};

  const Timing timing = estimate(program);
  const Profile result = profile(program, timing);
  CHECK(result.transfer_layers[0] == std::vector<int32_t>{0, 1});
  CHECK(result.layers[0].bus_bytes == 64 + 32 + 40);
  CHECK(result.layers[0].on_chip_writes == 40 + 40);
  CHECK(result.layers[1].on_chip_reads == 20 + 20);

  // Half of the first result is never read, and so never counts.
  const auto& [weights, transfers, computes] = timing.segments[0].spans;
  CHECK(result.occupancy == std::vector<Occupancy>{{transfers[0].start, 40},
                                                   {computes[0].start, 60},
                                                   {computes[0].end, 20},
                                                   {computes[1].start, 40},
                                                   {computes[1].end, 20},
                                                   {transfers[1].end, 0}});
  CHECK(result.peak_on_chip_bytes == 60);
}

TEST_CASE("a profile accounts for every beat on the bus", "[sim]") {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    const Program program = random_program(load_target("tiny", {"axi_bits=128"}), seed, 60).build();
    const Timing timing = estimate(program);
    const Profile result = profile(program, timing);
    CHECK(result.total.bus_bytes == timing.dram_bytes);
    CHECK(result.peak_on_chip_bytes <= program.target.hardware.scratchpad_bytes);
  }
}

}  // namespace systolix
