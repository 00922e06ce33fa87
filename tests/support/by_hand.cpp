#include "tests/support/by_hand.h"

#include "core/isa/target_file.h"
#include "sim/isa/device.h"
#include "sim/rtl/device.h"
#include "tests/support/test.h"

namespace systolix::by_hand {

using isa::Compute;

HandProgram on_tiny(const Numbers& input, const std::vector<std::string>& settings) {
  HandProgram program;
  program.target = load_target("tiny", settings);
  program.input.assign(input.begin(), input.end());
  return program;
}

// Makes the instruction write four lanes a pixel, densely.
Compute finishing(Compute op) {
  op.finish = true;
  op.destination = kResults;
  op.lanes = op.tail_lanes = op.output_x_stride = 4;
  op.output_y_stride = 4 * op.count_x;
  return op;
}

void check_output(const HandProgram& program, const Numbers& expected) {
  for (const bool on_rtl : {false, true}) {
    CAPTURE(on_rtl);
    const auto device = on_rtl ? make_rtl_device(program.target) : make_isa_device(program.target);
    const Bytes output = program.run(*device).outputs[0].bytes;
    CHECK(Numbers(output.as<int8_t>().begin(), output.as<int8_t>().end()) == expected);
  }
}

void check_results(HandProgram program, const std::vector<Compute>& ops, const Numbers& expected) {
  program.load_compute_store(ops, kResults, static_cast<int>(expected.size()));
  check_output(program, expected);
}

Error error_on_isa(HandProgram program, const std::vector<Compute>& ops) {
  if (!ops.empty()) program.load_compute_store(ops, kResults, 4);
  return error_of([&] { program.run(*make_isa_device(program.target)); });
}

}  // namespace systolix::by_hand
