#include "tests/support/engines.h"

#include "runtime/reference.h"
#include "runtime/runner.h"
#include "sim/isa/device.h"
#include "sim/rtl/device.h"
#include "sim/timing/timing.h"
#include "tests/support/test.h"

namespace systolix {

std::vector<Value> run_checked_on_isa(const Graph& graph, const Program& program,
                                      std::span<const Value> inputs) {
  TensorCollector collector;
  RunResult result = run_program(program, *make_isa_device(program.target, &collector), inputs);
  run_reference(graph, inputs, [&](const Operator& op, TensorId tensor, const Value& value) {
    const auto found = collector.tensors.find(tensor);
    if (found == collector.tensors.end()) return;
    CAPTURE(op.origin, name_of(op.kind), tensor);
    REQUIRE(found->second.is_whole());
    const bool is_equal = Bytes(found->second.bytes) == value.bytes;
    REQUIRE(is_equal);
  });
  return std::move(result.outputs);
}

std::vector<Value> run_checked_on_rtl(const Program& program, std::span<const Value> inputs) {
  RunResult result = run_program(program, *make_rtl_device(program.target), inputs);
  const Counters& counters = result.counters;
  const Timing timing = estimate(program);
  CHECK(timing.cycles == counters.cycles);
  CHECK(timing.split.total() == counters.cycles);
  CHECK(timing.split.array == counters.array_cycles);
  CHECK(timing.split.vector == counters.vector_cycles);
  CHECK(timing.split.weight_stalls == counters.weight_stalls);
  CHECK(timing.split.activation_stalls == counters.activation_stalls);
  CHECK(timing.dram_bytes ==
        (counters.load_beats + counters.store_beats) * program.target.hardware.bus_bytes);
  return std::move(result.outputs);
}

}  // namespace systolix
