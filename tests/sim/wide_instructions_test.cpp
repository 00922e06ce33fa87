// What wide lanes add, with results worked out by hand, on both models of the machine.
#include "tests/support/by_hand.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using isa::Addend;
using isa::Compute;
using isa::ComputeOp;
using isa::Init;
using isa::RegisterMap;
using isa::Total;
using namespace by_hand;

HandProgram on_wide(const Numbers& input) { return on_tiny(input, {"wide_lanes=true"}); }

// Adds dense lines of vectors from the start of the input.
Compute reading(int lines, int vectors = 1) {
  return finishing({.op = ComputeOp::kAdd,
                    .overlap = Compute::kMaxOverlap,
                    .count_y = lines,
                    .count_x = vectors,
                    .y_stride = 4 * vectors,
                    .x_stride = 4,
                    .scalar = 1,
                    .init = Init::kZero});
}

Compute totalling(Compute op, Total total, RegisterMap map, int result = 0) {
  op.uses_registers = true;
  op.register_map = map;
  op.total = total;
  op.total_register = result;
  return op;
}

// Writes what the lines find in the registers from 0 on.
Compute showing(int lines, RegisterMap map, Addend addend = Addend::kValue) {
  Compute op = reading(lines);
  op.scalar = 0;
  op.uses_registers = true;
  op.register_map = map;
  op.addend = addend;
  return op;
}

const Numbers kTwoLines{1, 2, 3, 4, 10, 20, 30, 40, -5, -6, -7, -8, 5, -9, 9, 50};

}  // namespace

TEST_CASE("wide lanes total each line, by lane, across lanes or over the pass", "[sim][rtl]") {
  const auto check = [](Total total, RegisterMap map, const Numbers& expected) {
    check_results(on_wide(kTwoLines), {totalling(reading(2, 2), total, map), showing(2, map)},
                  expected);
  };
  check(Total::kSum, RegisterMap::kLanes, {11, 22, 33, 44, 0, -15, 2, 42});
  check(Total::kMaximum, RegisterMap::kLanes, {10, 20, 30, 40, 5, -6, 9, 50});
  check(Total::kSum, RegisterMap::kSpread, {110, 110, 110, 110, 29, 29, 29, 29});
  check(Total::kMaximum, RegisterMap::kSpread, {40, 40, 40, 40, 50, 50, 50, 50});
  check(Total::kSum, RegisterMap::kPass, {11, 7, 35, 86, 11, 7, 35, 86});
}

TEST_CASE("wide lanes leave a line's tail out of its total, and can continue one", "[sim][rtl]") {
  Compute first = totalling(reading(2, 2), Total::kSum, RegisterMap::kSpread);
  first.tail_on_x = true;
  first.tail_lanes = 1;
  Compute again = first;
  again.continues_total = true;
  check_results(on_wide(kTwoLines), {first, again, showing(2, RegisterMap::kSpread)},
                {40, 40, 40, 40, -42, -42, -42, -42});
}

TEST_CASE("wide lanes total clamped bytes", "[sim][rtl]") {
  Compute op = totalling(reading(1, 2), Total::kSumOfBytes, RegisterMap::kLanes);
  op.output_zero = 1;
  op.output_max = 25;
  check_results(on_wide(kTwoLines), {op, showing(1, RegisterMap::kLanes)}, {13, 24, 29, 30});
}

TEST_CASE("wide lanes saturate a sum, and show a word's bytes and length", "[sim][rtl]") {
  Compute words = totalling(reading(2), Total::kSum, RegisterMap::kSpread);
  words.op = ComputeOp::kBroadcast;
  const HandProgram program = on_wide({1, 2, 3, 4, 0, 0, 0, 32});
  check_results(program, {words, showing(2, RegisterMap::kSpread, Addend::kBytes)},
                {4, 8, 12, 16, -1, -1, -1, 127});
  check_results(program, {words, showing(2, RegisterMap::kSpread, Addend::kLength)},
                {29, 29, 29, 29, 31, 31, 31, 31});
}

TEST_CASE("wide lanes scale by a multiplier and a shift from registers", "[sim][rtl]") {
  Compute halves = totalling(reading(1), Total::kSum, RegisterMap::kLanes);
  halves.scalar = 1 << 20;
  halves.scale = isa::Scale::kShared;
  Compute shifts = totalling(reading(1), Total::kSum, RegisterMap::kLanes, 1);
  shifts.source = 4;
  Compute scaled = reading(1);
  scaled.source = 8;
  scaled.uses_registers = scaled.register_multiplies = scaled.register_shifts = true;
  scaled.shift_register = 1;

  // The multipliers are 1/2, -1/2, -1 and 1/2, and the last shift is cut to 63.
  HandProgram program = on_wide({1, -1, -2, 1, 0, 0, 2, 60, 101, 101, 100, 127});
  program.add_scales({1 << 10, 1 << 10, 1 << 10, 1 << 10}, {0, 0, 0, 0});
  check_results(program, {halves, shifts, scaled}, {51, -50, -25, 0});
}

TEST_CASE("wide lanes square a distance", "[sim][rtl]") {
  Compute origin = reading(1);
  origin.finish = false;
  Compute distance = reading(1);
  distance.op = ComputeOp::kDistance;
  distance.source = 4;
  distance.zero = 1;
  distance.init = Init::kKeep;
  check_results(on_wide({60, -70, 3, 127, 2, 0, 1, 3}), {origin, distance}, {16, 36, 9, 1});
}

TEST_CASE("wide lanes transpose squares of any size", "[sim][rtl]") {
  Compute op = reading(1, 4);
  op.op = ComputeOp::kTranspose;
  check_results(on_wide(kTwoLines), {op},
                {1, 10, -5, 5, 2, 20, -6, -9, 3, 30, -7, 9, 4, 40, -8, 50});
  op.count_y = op.count_x = op.lanes = op.tail_lanes = op.output_x_stride = 2;
  op.y_stride = 8;
  op.output_y_stride = 4;
  check_results(on_wide(kTwoLines), {op}, {1, 10, 2, 20, -5, 5, -6, -9});
}

TEST_CASE("wide lanes gather by the depth below a register", "[sim][rtl]") {
  // The table is 11, 22, 33 and -44, and the maximum 9.
  const Compute table{
      .op = ComputeOp::kBroadcast, .count_x = 4, .source = 8, .x_stride = 4, .init = Init::kZero};
  Compute gather = reading(1, 2);
  gather.op = ComputeOp::kGather;
  gather.init = Init::kKeep;
  gather.uses_registers = true;
  gather.register_map = RegisterMap::kSpread;
  const Compute maximum = totalling(reading(1, 2), Total::kMaximum, RegisterMap::kSpread);
  const HandProgram program =
      on_wide({7, 9, 6, 8, 9, 9, 6, 7, 11, 0, 0, 0, 22, 0, 0, 0, 33, 0, 0, 0, -44, -1, -1, -1});
  check_results(program, {table, maximum, gather}, {33, 11, -44, 22, 11, 11, -44, 33});
  CHECK_THAT(error_on_isa(program, {maximum, table, gather}).what(),
             contains("no token orders the two"));
}

TEST_CASE("wide lanes multiply by a tile from the scratchpad, with both zero points",
          "[sim][rtl]") {
  Compute load = totalling(reading(4), Total::kSum, RegisterMap::kPass);
  load.own_tile = true;
  load.zero = 1;
  load.scalar = -10;  // the input's zero point
  Compute product = showing(1, RegisterMap::kPass);
  product.op = ComputeOp::kConvolve;
  product.own_tile = true;
  product.source = 16;
  Numbers input = kTwoLines;
  input.insert(input.end(), {12, 9, 10, 11});
  check_results(on_wide(input), {load, product}, {-5, -27, -17, 16});

  Compute between = reading(3);
  between.finish = false;
  check_results(on_wide(input), {load, between, product}, {-5, -27, -17, 16});
}

TEST_CASE("the isa engine names what breaks the rules of wide lanes", "[sim]") {
  const auto message = [](const std::vector<Compute>& ops,
                          const HandProgram& program = on_wide(kTwoLines)) {
    return std::string(error_on_isa(program, ops).what());
  };
  const Compute total = totalling(reading(2), Total::kSum, RegisterMap::kLanes);
  Compute show = showing(1, RegisterMap::kLanes);
  CHECK_THAT(message({total}, on_tiny(kTwoLines)), contains("needs wide_lanes"));
  CHECK_THAT(message({show}), contains("depends on one that was never written"));
  show.addend_register = 1;
  CHECK_THAT(message({total, show}), contains("out of step with a total"));
  CHECK_THAT(message({totalling(reading(2), Total::kSum, RegisterMap::kLanes, 63)}),
             contains("registers 63 to 64"));

  Compute op = reading(1, 5);
  op.op = ComputeOp::kTranspose;
  CHECK_THAT(message({op}), contains("the transposer holds 4"));
  op.op = ComputeOp::kGather;
  CHECK_THAT(message({op}), contains("gather needs one pass"));
  op.op = ComputeOp::kConvolve;
  op.own_tile = true;
  CHECK_THAT(message({op}), contains("own tile, but has none"));
}

}  // namespace systolix
