#include "runtime/runner.h"

#include "tests/support/test.h"

namespace systolix {
namespace {

using isa::Region;

// Stands in for two segments: inputs + 1 -> scratch[0..2), and scratch[2..4) * 2 -> outputs.
struct FakeDevice : Device {
  Counters run(const Segment& /*segment*/, const Regions& regions,
               const Progress& progress) override {
    const auto& [constants, scratch, inputs, outputs] = regions;
    for (int i = 0; i < 2; ++i) {
      if (runs == 0) scratch[i] = inputs[4 + i] + constants[0];
      if (runs == 1) outputs[i] = scratch[2 + i] * 2;
    }
    ++runs;
    progress(40);
    return {.cycles = 100, .load_beats = 7};
  }

  int runs = 0;
};

ProgramTensor pair_at(TensorId index, Region region, int64_t offset) {
  ProgramTensor tensor;
  tensor.name = fmt::format("t{}", index);
  tensor.model_index = index;
  tensor.shape = {2};
  tensor.region = region;
  tensor.offset = offset;
  return tensor;
}

Value pair_of(int8_t first, int8_t second) {
  return {DataType::kInt8, {2}, Bytes(std::vector{first, second})};
}

// A host step that reshapes, and so copies, lies between the two segments.
Program two_segments() {
  HostStep host;
  Tensor tensor;
  tensor.shape = {2};
  host.graph.tensors = {tensor, tensor};
  Operator& reshape = host.graph.operators.emplace_back();
  reshape.kind = OpKind::kReshape;
  reshape.inputs = {0};
  reshape.outputs = {1};
  host.graph.inputs = {{0, ""}};
  host.graph.outputs = {{1, ""}};
  host.inputs = {pair_at(5, Region::kScratch, 0)};
  host.outputs = {pair_at(kNoModelTensor, Region::kScratch, 2)};

  Program program;
  program.constants = {1, 0, 0, 0};
  program.scratch_bytes = program.output_bytes = 4;
  program.input_bytes = 8;
  program.steps = {Segment(), host, Segment()};
  program.inputs = {pair_at(3, Region::kInputs, 4)};
  program.outputs = {pair_at(9, Region::kOutputs, 0)};
  return program;
}

TEST_CASE("runner: segments and host steps share the regions, and counters add up") {
  FakeDevice device;
  std::vector<int64_t> reported;
  const RunResult result = run_program(two_segments(), device, std::vector{pair_of(10, -20)},
                                       [&](int64_t cycles) { reported.push_back(cycles); });
  CHECK(result.outputs == std::vector{pair_of(22, -38)});
  CHECK(result.counters == Counters{.cycles = 200, .load_beats = 14});
  CHECK(reported == std::vector<int64_t>{40, 140});
  CHECK(result.tensors == std::map<TensorId, Value>{
                              {3, pair_of(10, -20)}, {5, pair_of(11, -19)}, {9, pair_of(22, -38)}});
}

TEST_CASE("runner: a wrong input is refused before anything runs") {
  std::vector inputs = {pair_of(1, 2)};
  std::string cause;
  SECTION("count") {
    inputs.clear();
    cause = "takes 1 input, not 0";
  }
  SECTION("type") {
    inputs[0].type = DataType::kUint8;
    cause = "has type uint8, but input 't3' takes int8";
  }
  SECTION("shape") {
    inputs[0].shape = {1, 2};
    cause = "has shape [1,2], but input 't3' takes [2]";
  }
  FakeDevice device;
  const Error error = error_of([&] { run_program(two_segments(), device, inputs); });
  CHECK(error.code() == "bad-input");
  CHECK_THAT(error.what(), contains(cause));
  CHECK(device.runs == 0);
}

}  // namespace
}  // namespace systolix
