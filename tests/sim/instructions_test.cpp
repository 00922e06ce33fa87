// Each operation, with results worked out by hand, on both models of the machine.
#include <numeric>

#include "core/isa/target_file.h"
#include "sim/isa/device.h"
#include "sim/rtl/device.h"
#include "tests/support/by_hand.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using isa::Compute;
using isa::ComputeOp;
using isa::Init;
using isa::Region;
using isa::TransferOp;
using namespace by_hand;

const Compute kCopy{.op = ComputeOp::kAdd, .x_stride = 4, .scalar = 1, .init = Init::kZero};

}  // namespace

TEST_CASE("transfers gather and scatter rows at any alignment", "[sim][rtl]") {
  HandProgram program = on_tiny(Numbers(24));
  std::iota(program.input.begin(), program.input.end(), 0);
  program.output_bytes = 8;
  program.streams.transfers = {{.op = TransferOp::kLoad,
                                .region = Region::kInputs,
                                .offset = 13,
                                .row_stride = 5,
                                .plane_stride = -10,
                                .address = 7,
                                .length = 2,
                                .rows = 2,
                                .planes = 2},
                               {.op = TransferOp::kStore,
                                .region = Region::kOutputs,
                                .after_loads = true,
                                .offset = 7,
                                .row_stride = -1,
                                .address = 7,
                                .rows = 8}};
  check_output(program, {9, 8, 4, 3, 19, 18, 14, 13});
}

TEST_CASE("convolve sums over rows and taps from a bias", "[sim][rtl]") {
  HandProgram program = on_tiny({1, 2, 3, 4, 5, 6, 7, 8, -1});
  for (const Numbers& row : {Numbers{2, 1, 1, 0}, {1, 2, 1, 0}, {1, 1, 3, 0}, {1, 1, 1, 0}}) {
    program.add_row(row);
  }
  program.add_biases({10, 20, -30, 40});
  for (const Numbers& row : {Numbers{1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}, {2, 1, 1, 1}}) {
    program.add_row(row);
  }
  check_results(program,
                {finishing({.op = ComputeOp::kConvolve,
                            .taps_x = 2,
                            .count_x = 2,
                            .tap_x_stride = 4,
                            .x_stride = 1,
                            .zero = 1,
                            .init = Init::kBias})},
                {19, 22, -24, 30, 11, 23, -22, 26});
}

TEST_CASE("depthwise filters each lane and skips pixels", "[sim][rtl]") {
  HandProgram program = on_tiny({1, 0, 0, 1, 2, 1, 0, 1, 3, 0, 1, 1, 4, 0, 0, 1, 5, 0, 0, 1});
  for (const Numbers& row : {Numbers{1, 2, 3, 4}, {10, 5, 6, 7}, {0, 0, 9, -1}, {}}) {
    program.add_row(row);
  }
  check_results(program,
                {finishing({.op = ComputeOp::kDepthwise,
                            .count_x = 5,
                            .x_stride = 4,
                            .lead_x = 2,
                            .skip_x = 1,
                            .init = Init::kZero})},
                {21, 5, 9, 10, 43, 0, 3, 10});
}

TEST_CASE("depthwise reaches earlier lines through the line buffers", "[sim]") {
  HandProgram program = on_tiny({1, 2, 3, 4, 5, 6});
  program.target = load_target("tiny", {"array.rows=8"});
  for (const int weight : {1, 2, 0, 0, 10, -5, 0, 0}) program.add_row({weight});
  Compute op = finishing({.op = ComputeOp::kDepthwise,
                          .count_y = 3,
                          .count_x = 2,
                          .y_stride = 2,
                          .x_stride = 1,
                          .lead_y = 1,
                          .lead_x = 1,
                          .init = Init::kZero});
  op.tail_lanes = op.output_y_stride = 1;
  program.load_compute_store({op}, kResults, 2);
  const Bytes output = program.run(*make_isa_device(program.target)).outputs[0].bytes;
  CHECK(Numbers(output.begin(), output.end()) == Numbers{3 + 8 + 10 - 10, 5 + 12 + 30 - 20});
}

TEST_CASE("the window pads, even before the scratchpad's start", "[sim][rtl]") {
  check_results(on_tiny({1, 2, 3, 4}),
                {finishing({.op = ComputeOp::kAdd,
                            .count_y = 3,
                            .source = -3,
                            .y_stride = 2,
                            .window = true,
                            .y_rows = 1,
                            .first_row = 1,
                            .end_row = 3,
                            .first_column = 1,
                            .end_column = 3,
                            .pad = -7,
                            .scalar = 1,
                            .init = Init::kZero})},
                {-7, -7, -7, -7, -7, 1, 2, -7, -7, 3, 4, -7});
}

TEST_CASE("accumulators carry sums between the vector operations", "[sim][rtl]") {
  const HandProgram program = on_tiny({1, 2, 3, 4, 5, -6, 0, 2});
  const auto then = [&](Compute second, const Numbers& expected) {
    second.source = 4;
    check_results(program, {kCopy, finishing(second)}, expected);
  };
  then({.op = ComputeOp::kAdd, .zero = 1, .scalar = -3}, {-11, 23, 6, 1});
  then({.op = ComputeOp::kMultiply, .zero = -1}, {6, -10, 3, 12});
  then({.op = ComputeOp::kSquare}, {1, 4, 9, 16});
  then({.op = ComputeOp::kMaximum}, {5, 2, 3, 4});
  then({.op = ComputeOp::kMinimum}, {1, -6, 0, 2});
  then({.op = ComputeOp::kMaximum, .init = Init::kZero}, {5, -6, 0, 2});
}

TEST_CASE("interpolate weighs four neighbours and carries into the address", "[sim][rtl]") {
  HandProgram program = on_tiny({0, 16, 64, 32, 48, 96, 0, 0, 0});
  program.add_scales({1}, {20});
  Compute op = finishing({.op = ComputeOp::kInterpolate,
                          .taps_y = 2,
                          .taps_x = 2,
                          .count_x = 3,
                          .tap_y_stride = 3,
                          .tap_x_stride = 1,
                          .fraction_y = 256,
                          .fraction_x = 256,
                          .fraction_x_step = 512,
                          .init = Init::kZero,
                          .scale = isa::Scale::kShared});
  op.tail_lanes = op.output_x_stride = 1;
  check_results(program, {op}, {4 + 8, 12 + 8, 28 + 8});
}

TEST_CASE("the greatest product, (-2^31)^2, keeps its sign at any shift", "[sim][rtl]") {
  HandProgram program = on_tiny({0, 0, 0, 0});
  program.add_biases({INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN});
  program.add_scales({INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN}, {0, 31, 56, 63});
  Compute op = finishing(kCopy);
  op.init = Init::kBias;
  op.scale = isa::Scale::kPerGroup;
  check_results(program, {op}, {127, 127, 64, 0});
}

TEST_CASE("the two roundings differ where they should", "[sim][rtl]") {
  HandProgram program = on_tiny({5, -6, -3, 100});
  program.add_scales({1 << 30, 1 << 30, 1 << 30, 1 << 30}, {32, 32, 31, 29});
  Compute op = finishing(kCopy);
  op.scale = isa::Scale::kPerGroup;
  check_results(program, {op}, {2, -2, -1, 127});
  op.rounding = isa::Rounding::kOnce;
  check_results(program, {op}, {1, -2, -2, 127});
}

TEST_CASE("unsigned bytes are clamped as signed and then looked up", "[sim][rtl]") {
  HandProgram program = on_tiny({0, 120, 130, 255});
  LookupTable table;
  for (size_t i = 0; i < table.size(); ++i) table[i] = i / 2;
  program.add_table(table);
  Compute op = finishing(kCopy);
  op.source_unsigned = op.output_unsigned = op.lookup = true;
  op.output_zero = 4;
  op.output_min = -100;
  op.output_max = 100;
  check_results(program, {{.op = ComputeOp::kSetTable}, op}, {14, 62, 67, 114});
}

TEST_CASE("a tail writes fewer lanes, in the last group or at the last pixel", "[sim][rtl]") {
  HandProgram program = on_tiny({1, 2, 3, 4, 5, 6, 7, 8});
  program.input.resize(kResults + 8, 99);
  Compute op = finishing(kCopy);
  op.groups = 2;
  op.group_stride = 4;
  op.lanes = 3;
  op.tail_lanes = 2;
  check_results(program, {op}, {1, 2, 3, 5, 6, 99, 99, 99});
  op.groups = 1;
  op.count_x = 2;
  op.tail_on_x = true;
  check_results(program, {op}, {1, 2, 3, 99, 5, 6, 99, 99});
}

TEST_CASE("the isa engine reports what the hardware leaves undefined", "[sim]") {
  HandProgram program = on_tiny({1, 2, 3, 4});
  const int end = program.target.hardware.scratchpad_bytes;
  Compute op = finishing(kCopy);

  SECTION("a token that never comes") {
    op.store_tokens = 1;
    const Error error = error_on_isa(program, {op});
    CHECK(error.code() == "deadlock");
    CHECK(error.exit_status() == 1);
    CHECK_THAT(error.what(), contains("compute instruction 0 needs 1 load and 1 store"));
  }
  SECTION("a token that is missing") {
    program.load_compute_store({op}, kResults, 4);
    program.streams.computes[0].load_tokens = 0;
    CHECK(error_on_isa(program).code() == "missing-token");
  }
  SECTION("a write past the scratchpad") {
    op.destination = end - 3;
    CHECK(error_on_isa(program, {op}).code() == "out-of-range");
  }
  SECTION("a read past the scratchpad, only if it reaches a result") {
    op.source = end - 3;
    program.load_compute_store({op}, kResults, 3);
    program.streams.transfers[0].address = end - 4;
    CHECK_THAT(error_on_isa(program).what(), contains(fmt::format("writes at {}", kResults + 3)));
    program.streams.computes[0].tail_lanes = 3;
    CHECK_NOTHROW(program.run(*make_isa_device(program.target)));
  }
  SECTION("a read of a byte that was never written, only if it reaches a result") {
    op.source = 1;
    CHECK_THAT(error_on_isa(program, {op}).what(),
               contains(fmt::format("writes at {} depends on one that was never", kResults + 3)));
    op.tail_lanes = 3;
    program.load_compute_store({op}, kResults, 3);
    CHECK_NOTHROW(program.run(*make_isa_device(program.target)));
  }
  SECTION("a store of a byte that was never written, though an earlier run wrote it") {
    const auto device = make_isa_device(program.target);
    program.load_compute_store({op}, kResults, 4);
    program.run(*device);
    program.streams.computes[0].tail_lanes = 3;
    CHECK_THAT(error_of([&] { program.run(*device); }).what(),
               contains(fmt::format("stores the byte at {}", kResults + 3)));
  }
  SECTION("an accumulator that was never set") {
    op.init = Init::kKeep;
    CHECK(error_on_isa(program, {op}).code() == "undefined-value");
  }
  SECTION("a table that was never set") {
    op.lookup = true;
    CHECK(error_on_isa(program, {op}).code() == "undefined-value");
  }
  SECTION("more sums than accumulators") {
    op.taps_x = 2;
    op.count_x = program.target.hardware.accumulator_depth + 1;
    CHECK_THAT(error_on_isa(program, {op}).what(), contains("overflow the"));
  }
  SECTION("too few weights, or too many") {
    program.add_row({});
    CHECK_THAT(error_on_isa(program, {op}).what(), contains("leave 4 bytes"));
    op.init = Init::kBias;
    CHECK_THAT(error_on_isa(program, {op}).what(), contains("ends after 4 bytes"));
  }
  SECTION("a transfer past its region") {
    program.load_compute_store({op}, kResults, 4);
    program.streams.transfers[1].offset = 1;
    CHECK_THAT(error_on_isa(program).what(), contains("transfer instruction 1 (store)"));
  }
  SECTION("a lead outside depthwise") {
    op.lead_x = 1;
    CHECK(error_on_isa(program, {op}).code() == "illegal-instruction");
  }
}

TEST_CASE("probes put a tensor together from its pieces", "[sim]") {
  HandProgram hand = on_tiny({1, 2, 3, 4});
  hand.load_compute_store({finishing(kCopy)}, kResults, 4);
  Program program = hand.build();
  std::vector<Probe>& probes = std::get<Segment>(program.steps[0]).probes;
  const Value input{DataType::kUint8, {4}, Bytes(hand.input)};
  const auto probe = [&] {
    TensorCollector collector;
    run_program(program, *make_isa_device(program.target, &collector), std::span(&input, 1));
    return collector.tensors.at(7);
  };

  probes.push_back({7, DataType::kInt8, {2, 3}, 0, kResults, 1, {{2, 3, 2}, {2, 1, 1}}});
  CHECK_FALSE(probe().is_whole());
  probes.push_back({7, DataType::kInt8, {2, 3}, 0, kResults + 3, 0, {{2, 3, -1}}});
  CHECK(probe().is_whole());
  CHECK(probe().bytes == std::vector<uint8_t>{4, 1, 2, 3, 3, 4});
}

}  // namespace systolix
