// The RTL against the instruction-level model, on programs that no compiler would write.
#include <algorithm>

#include "core/assembly.h"
#include "core/target_file.h"
#include "sim/isa_device.h"
#include "sim/rtl_device.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

void compare_on(const Target& target, uint32_t seeds) {
  const auto isa = make_isa_device(target);
  const auto rtl = make_rtl_device(target);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    // Short programs come first, since their failures are easier to read.
    const HandProgram program = random_program(target, seed, static_cast<int>(1 + seed % 64));
    INFO(disassemble(program.build(), Listing::kBrief));
    const Bytes expected = program.run(*isa).outputs[0].bytes;
    const Bytes actual = program.run(*rtl).outputs[0].bytes;
    const size_t first_difference =
        std::mismatch(expected.begin(), expected.end(), actual.begin()).first - expected.begin();
    REQUIRE(first_difference == expected.size());
  }
}

}  // namespace

TEST_CASE("random instructions agree on the tiny target", "[sim][rtl]") {
  compare_on(load_target("tiny"), 64);
}

TEST_CASE("random instructions agree on a 16x16 array", "[sim][rtl]") {
  compare_on(load_target("default", {"on_chip_kib=96"}), 64);
}

TEST_CASE("random instructions agree on a tall array with a wide bus", "[sim][rtl]") {
  compare_on(load_target("tiny", {"array.rows=8", "axi_bits=128", "memory.latency_cycles=3"}), 64);
}

}  // namespace systolix
