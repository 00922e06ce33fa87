// The RTL against the instruction-level and timing models, on programs that no compiler would
// write.
#include <algorithm>
#include <cstdlib>

#include "core/isa/target_file.h"
#include "core/program/assembly.h"
#include "sim/isa/device.h"
#include "sim/rtl/device.h"
#include "sim/timing/timing.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

std::string describe(const Counters& c) {
  return fmt::format("cycles {}, array {}, vector {}, stalls {} and {}, beats {} and {}", c.cycles,
                     c.array_cycles, c.vector_cycles, c.weight_stalls, c.activation_stalls,
                     c.load_beats, c.store_beats);
}

void compare_on(const std::string& preset, const std::vector<std::string>& overrides) {
  constexpr int kLatencies[] = {32, 1, 2, 7, 100};
  const char* more = std::getenv("SYSTOLIX_SEEDS");
  const int seeds = more != nullptr ? std::stoi(more) : 30;
  Target target = load_target(preset, overrides);
  const int bus = target.hardware.bus_bytes;
  RtlOptions options = RtlOptions::from_environment();
  for (int seed = 0; seed < seeds; ++seed) {
    target.memory = {std::array{bus, bus - 1, bus, bus / 2}[seed % 4], kLatencies[seed % 5]};
    // Short programs come first, since their failures are easier to read.
    const HandProgram hand = random_program(target, seed, 1 + seed * 3 % 200);
    const Program program = hand.build();
    CAPTURE(seed);
    INFO(disassemble(program, Listing::kBrief));

    const Bytes expected = hand.run(*make_isa_device(target)).outputs[0].bytes;
    options.state_seed = seed + 1;
    const RunResult rtl = hand.run(*make_rtl_device(target, options));
    const size_t first_difference =
        std::mismatch(expected.begin(), expected.end(), rtl.outputs[0].bytes.begin()).first -
        expected.begin();
    REQUIRE(first_difference == expected.size());
    const Streams streams = decode_streams(program, *program.segments().front());
    REQUIRE(describe(estimate_streams(streams, target).counters) == describe(rtl.counters));
  }
}

}  // namespace

TEST_CASE("random instructions agree on the tiny target", "[sim][rtl]") { compare_on("tiny", {}); }

TEST_CASE("random instructions agree on the least wide lanes", "[sim][rtl]") {
  compare_on("tiny", {"wide_lanes=true"});
}

TEST_CASE("random instructions agree on a 16x16 array", "[sim][rtl]") {
  compare_on("default", {"on_chip_kib=96", "wide_lanes=true"});
}

TEST_CASE("random instructions agree on a tall, packed array with a wide bus", "[sim][rtl]") {
  compare_on("tiny",
             {"array.rows=8", "axi_bits=128", "pack_dsp=true", "banks=16", "wide_lanes=true"});
}

TEST_CASE("random instructions agree on a wide, packed array with long bursts", "[sim][rtl]") {
  compare_on("tiny", {"array.columns=16", "max_burst=64", "banks=1", "pack_dsp=true"});
}

TEST_CASE("large arrays agree on random instructions", "[sim][.full]") {
  using Settings = std::vector<std::string>;
  for (Settings settings : {Settings{"array.rows=8", "array.columns=32", "axi_bits=512"},
                            Settings{"axi_bits=64", "pack_dsp=true"},
                            Settings{"array.rows=32", "array.columns=8", "axi_bits=256"},
                            Settings{"array.rows=64", "array.columns=4", "pack_dsp=true"}}) {
    settings.insert(settings.end(), {"on_chip_kib=96", "wide_lanes=true"});
    compare_on("default", settings);
  }
}

}  // namespace systolix
