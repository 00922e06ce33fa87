#include "tests/support/hand_program.h"

#include "core/support/arithmetic.h"

namespace systolix {
namespace {

ProgramTensor byte_vector(const char* name, isa::Region region, int64_t bytes) {
  ProgramTensor tensor;
  tensor.name = name;
  tensor.type = DataType::kUint8;
  tensor.shape = {static_cast<int32_t>(bytes)};
  tensor.region = region;
  return tensor;
}

}  // namespace

void HandProgram::add_row(const std::vector<int>& lanes) {
  const size_t end = weights.size() + target.hardware.columns;
  weights.insert(weights.end(), lanes.begin(), lanes.end());
  weights.resize(end);
}

void HandProgram::add_biases(const std::vector<int32_t>& biases) {
  for (int shift = 0; shift < 32; shift += 8) {
    std::vector<int> row = biases;
    for (int& lane : row) lane >>= shift;
    add_row(row);
  }
}

void HandProgram::add_scales(const std::vector<int32_t>& multipliers,
                             const std::vector<int>& shifts) {
  add_biases(multipliers);
  add_row(shifts);
}

void HandProgram::add_table(const LookupTable& table) {
  for (size_t i = 0; i < table.size(); i += 4) {
    add_row({table[i], table[i + 1], table[i + 2], table[i + 3]});
  }
}

void HandProgram::end_pass() {
  weights.resize(round_up(std::ssize(weights), target.hardware.bus_bytes));
}

void HandProgram::load_compute_store(std::vector<isa::Compute> computes, int address, int bytes) {
  computes.front().load_tokens = 1;
  output_bytes = bytes;
  streams.transfers = {{.op = isa::TransferOp::kLoad,
                        .region = isa::Region::kInputs,
                        .length = static_cast<int32_t>(input.size())},
                       {.op = isa::TransferOp::kStore,
                        .region = isa::Region::kOutputs,
                        .compute_tokens = static_cast<int32_t>(computes.size()),
                        .address = address,
                        .length = bytes}};
  streams.computes = std::move(computes);
}

Program HandProgram::build() const {
  Streams whole = streams;
  if (whole.weights.empty() && !weights.empty()) whole.weights = {{0, std::ssize(weights)}};
  Program program;
  program.target = target;
  program.constants = weights;
  program.steps = {append_streams(program.constants, whole, target.hardware)};
  program.input_bytes = round_up(std::ssize(input), target.hardware.bus_bytes);
  program.output_bytes = round_up(output_bytes, target.hardware.bus_bytes);
  program.inputs = {byte_vector("in", isa::Region::kInputs, std::ssize(input))};
  program.outputs = {byte_vector("out", isa::Region::kOutputs, output_bytes)};
  program.layers.emplace_back().name = "by hand";
  check_program(program);
  return program;
}

RunResult HandProgram::run(Device& device) const {
  const Program program = build();
  const Value value{DataType::kUint8, program.inputs[0].shape, Bytes(input)};
  return run_program(program, device, std::span(&value, 1));
}

}  // namespace systolix
