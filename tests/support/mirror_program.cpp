#include "tests/support/mirror_program.h"

#include <algorithm>
#include <random>
#include <utility>

namespace systolix {

MirrorProgram::MirrorProgram(Target for_target, int pixel_count)
    : target(std::move(for_target)), pixels(pixel_count), lanes(target.hardware.columns) {
  const int bytes = pixels * lanes;
  streams.weights.resize(1);
  streams.weights[0].length = lanes * lanes;

  isa::Transfer load;
  load.op = isa::TransferOp::kLoad;
  load.region = isa::Region::kInputs;
  load.length = bytes;
  isa::Transfer store = load;
  store.op = isa::TransferOp::kStore;
  store.region = isa::Region::kOutputs;
  store.address = bytes;
  store.compute_tokens = 1;
  streams.transfers = {load, store};

  isa::Compute& compute = streams.computes.emplace_back();
  compute.op = isa::ComputeOp::kConvolve;
  compute.load_tokens = 1;
  compute.count_x = pixels;
  compute.x_stride = compute.output_x_stride = compute.lanes = compute.tail_lanes = lanes;
  compute.init = isa::Init::kZero;
  compute.finish = true;
  compute.destination = bytes;
}

Program MirrorProgram::assemble() const {
  Program program;
  program.target = target;
  for (int row = 0; row < lanes; ++row) {
    for (int column = 0; column < lanes; ++column) {
      program.constants.push_back(row + column == lanes - 1 ? 1 : 0);
    }
  }
  program.steps.emplace_back(append_streams(program.constants, streams, target.hardware));
  program.layers.emplace_back();

  ProgramTensor tensor;
  tensor.shape = {pixels, lanes};
  program.input_bytes = program.output_bytes = tensor.byte_size();
  tensor.name = "image";
  tensor.model_index = 0;
  tensor.region = isa::Region::kInputs;
  program.inputs = {tensor};
  tensor.name = "mirrored";
  tensor.model_index = 1;
  tensor.region = isa::Region::kOutputs;
  program.outputs = {tensor};
  return program;
}

Value MirrorProgram::input() const {
  std::vector<uint8_t> bytes(static_cast<size_t>(pixels) * lanes);
  std::generate(bytes.begin(), bytes.end(), std::minstd_rand(pixels));
  return {DataType::kInt8, {pixels, lanes}, Bytes(std::move(bytes))};
}

Value MirrorProgram::expected_output() const {
  Value value = input();
  std::vector<uint8_t> bytes(value.bytes.begin(), value.bytes.end());
  for (auto row = bytes.begin(); row != bytes.end(); row += lanes) std::reverse(row, row + lanes);
  value.bytes = Bytes(std::move(bytes));
  return value;
}

}  // namespace systolix
