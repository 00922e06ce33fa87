// The lane code of each fixed-point function, against its kernel in all 32 bits. An error in the
// last bit would change only one 8-bit result in millions, so no test of an operator would find it.
#include "scheduler/layers/lane_functions.h"

#include <cstring>
#include <random>

#include "backend/weight_packer.h"
#include "core/isa/target_file.h"
#include "kernels/fixed_point.h"
#include "scheduler/layers/elementwise.h"
#include "scheduler/layers/row_block.h"
#include "sim/isa/device.h"
#include "sim/rtl/device.h"
#include "tests/support/hand_program.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

constexpr int kRuns = 6;
constexpr Register run(int index) { return run_of(index, kRuns); }

// From `least` on, with every length. Few bits make ties, and all bits the edges of an octave.
std::vector<int32_t> arguments(int32_t least) {
  std::mt19937 random(1);
  std::vector<int32_t> values;
  while (values.size() < 1500) {
    const uint32_t top = 1U << random() % 31;
    const auto bit = [&] { return 1U << random() % 31; };
    const auto half_octave = static_cast<uint32_t>(top * 0.41421356237) + random() % 3 - 1;
    const std::array<uint32_t, 6> rests{
        0,
        ~0U,
        bit(),
        bit() | bit(),  // NOLINT(misc-redundant-expression): two draws
        static_cast<uint32_t>(half_octave),
        static_cast<uint32_t>(random())};
    const auto value = static_cast<int32_t>(top | (rests[random() % rests.size()] & (top - 1)));
    if (value >= least) values.push_back(value);
  }
  return values;
}

// Puts each argument in run 0, and returns what the code leaves in one run for each.
std::vector<int32_t> results(const std::vector<int32_t>& arguments, Register result,
                             const std::function<void(LaneCode&)>& write_code) {
  HandProgram program;
  program.target = load_target("tiny", {"wide_lanes=true"});
  const Hardware& hardware = program.target.hardware;
  const Extent words{std::ssize(arguments), 1, sizeof(int32_t)};
  const auto bytes = static_cast<int>(volume(words));
  program.input.resize(bytes);
  std::memcpy(program.input.data(), arguments.data(), bytes);

  std::vector<Nest> nests;
  const Placed source(0, dense_strides(words), whole(words));
  for_each_row_block(kC, lines_in(run_length(kRuns), kC, hardware), {&source, 1},
                     Placed(bytes, source.stride, source.box), hardware,
                     [&](const RowBlock& block) {
                       nests.push_back(block.load(run(0), 0));
                       LaneCode code(nests, block.registers(), hardware);
                       write_code(code);
                       block.store(result, sizeof(int32_t), nests);
                     });

  const std::unique_ptr<Layer> layer = make_copy({}, {});
  WeightPacker weights(program.weights, hardware);
  std::vector<isa::Compute> computes;
  for (const Nest& nest : nests) {
    emit_instructions(nest, hardware, [&](const isa::Compute& compute, const WeightRecipe& recipe) {
      computes.emplace_back(compute).overlap = isa::Compute::kMaxOverlap;
      const isa::WeightFetch fetch = weights.pack(compute, *layer, recipe);
      if (fetch.length > 0) program.streams.weights.push_back(fetch);
    });
  }
  program.load_compute_store(computes, bytes, bytes);

  const Bytes output = program.run(*make_isa_device(program.target)).outputs[0].bytes;
  const bool rtl_agrees = program.run(*make_rtl_device(program.target)).outputs[0].bytes == output;
  CHECK(rtl_agrees);
  return {output.as<int32_t>().begin(), output.as<int32_t>().end()};
}

}  // namespace

TEST_CASE("the reciprocal on wide lanes equals the kernel's", "[scheduler][rtl]") {
  const std::vector<int32_t> xs = arguments(1);
  const auto code = [](LaneCode& each) { emit_reciprocal(each, run(0), run(1), run(2), run(3)); };
  const std::vector<int32_t> mantissas = results(xs, run(1), code),
                             lengths = results(xs, run(2), code);
  for (size_t i = 0; i < xs.size(); ++i) {
    CAPTURE(xs[i]);
    REQUIRE(fixed_reciprocal(xs[i]) == Multiplier{mantissas[i], 1 - lengths[i]});
  }
}

TEST_CASE("the logarithm on wide lanes equals the kernel's", "[scheduler][rtl]") {
  const std::vector<int32_t> xs = arguments(1 << 19);
  const std::vector<int32_t> negated = results(xs, run(0), [](LaneCode& code) {
    emit_negated_log(code, run(0), {run(1), run(2), run(3), run(4), run(5)});
  });
  for (size_t i = 0; i < xs.size(); ++i) {
    CAPTURE(xs[i]);
    REQUIRE(-negated[i] == fixed_log(xs[i]));
  }
}

TEST_CASE("the inverse root on wide lanes equals the kernel's", "[scheduler][rtl]") {
  const std::vector<int32_t> xs = arguments(2);
  const auto code = [](LaneCode& each) { emit_inverse_sqrt(each, run(0), run(1), run(2), run(3)); };
  const std::vector<int32_t> mantissas = results(xs, run(1), code),
                             shifts = results(xs, run(2), code);
  for (size_t i = 0; i < xs.size(); ++i) {
    CAPTURE(xs[i]);
    // The kernel moves a left shift into its mantissa.
    const int exponent = 31 - 7 - shifts[i];
    REQUIRE(fixed_inverse_sqrt(xs[i]) ==
            Multiplier{mantissas[i] << std::max(exponent, 0), std::min(exponent, 0)});
  }
}

}  // namespace systolix
