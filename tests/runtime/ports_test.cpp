#include "runtime/ports.h"

#include "runtime/arguments.h"
#include "runtime/feeds.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using Order = std::vector<size_t>;

ProgramTensor input_of(const std::string& name, const Shape& shape) {
  return {name, "", 0, DataType::kInt8, shape, {}};
}

Argument array_of(const Shape& shape, const InputKey& key = {}) {
  return {key, "an array",
          [=](const ProgramTensor& input) { return could_feed(input, "int8", shape); }};
}

Order assign(const std::vector<ProgramTensor>& inputs, const std::vector<Argument>& arguments) {
  return assign_arguments(inputs, arguments, KeyStyle::kDict);
}

std::string refusal(const std::vector<ProgramTensor>& inputs,
                    const std::vector<Argument>& arguments) {
  return error_of([&] { assign(inputs, arguments); }).what();
}

std::string advice(const std::string& given, DataType type, const Quantization& quantization,
                   const Normalization& normalization = {}) {
  ProgramTensor input{"x", "", 0, type, {1, 2, 2, 3}, quantization};
  input.normalization = normalization;
  return error_of([&] { check_type(input, "it", given); }).what();
}

}  // namespace

TEST_CASE("arrays that could trade places need a name or an index", "[runtime]") {
  const std::vector twins{input_of("b", {1, 4}), input_of("a", {1, 4})};
  CHECK_THAT(
      refusal(twins, {array_of({1, 4}), array_of({1, 4})}),
      contains(R"(as in {"b": ARRAY, "a": ARRAY}, or by index, as in {0: ARRAY, 1: ARRAY})"));
  CHECK(assign(twins, {array_of({1, 4}, "a"), array_of({1, 4})}) == Order{1, 0});
  CHECK(assign(twins, {array_of({1, 4}), array_of({1, 4}, 0)}) == Order{1, 0});
  CHECK_THAT(refusal(twins, {array_of({4}, "b"), array_of({4}, 0)}), contains("given twice"));
  CHECK_THAT(refusal(twins, {array_of({4}, 2), array_of({4})}), contains("no input 2"));

  // The batch axis may be left out, and a stack for one input can be a sample for another.
  CHECK_THAT(refusal({input_of("a", {1, 4}), input_of("b", {4})}, {array_of({4}), array_of({4})}),
             contains("could each be"));
  const std::vector unlike{input_of("a", {1, 4}), input_of("b", {3, 4})};
  CHECK_THAT(refusal(unlike, {array_of({3, 4}), array_of({3, 4})}), contains("could each be"));
  CHECK(assign(unlike, {array_of({1, 4}), array_of({3, 4})}) == Order{0, 1});
}

TEST_CASE("an index is not a name, and a name that two inputs bear is not advised", "[runtime]") {
  const std::vector numbered{input_of("1", {4}), input_of("0", {4})};
  CHECK(assign(numbered, {array_of({4}, 0), array_of({4}, 1)}) == Order{0, 1});
  CHECK(assign(numbered, {array_of({4}, "0"), array_of({4}, "1")}) == Order{1, 0});
  CHECK_THAT(refusal({input_of("x", {4}), input_of("x", {4})}, {array_of({4}), array_of({4})}),
             contains(R"({"x": ARRAY, 1: ARRAY})"));
}

TEST_CASE("the advice for an array of pixels does not saturate it", "[runtime]") {
  const Quantization unit{{1 / 255.0F}, {-128}};
  const std::string shift = "(x.astype(numpy.int16) - 128).astype(numpy.int8)";
  CHECK_THAT(advice("uint8", DataType::kInt8, unit), contains(shift) && !contains("clip"));
  CHECK_THAT(advice("uint8", DataType::kInt8, {}), contains(shift));
  CHECK_THAT(advice("int64", DataType::kInt8, unit), contains(shift) && contains("own values"));
  CHECK_THAT(advice("int8", DataType::kUint8, {{0.5F}, {128}}), contains("+ 128"));
  CHECK_THAT(advice("float32", DataType::kInt8, unit), contains("real values, from 0 to 1, with"));
  CHECK_THAT(advice("uint8", DataType::kInt8, {{0.02F}, {-14}}), contains("first scale them"));
  CHECK_THAT(advice("uint8", DataType::kFloat32, {}), contains("first scale them"));
  CHECK_THAT(advice("uint8", DataType::kInt8, {{0.02F}, {-14}}, {{120}, {60}}),
             contains("numpy.round(((x - numpy.array([120])) / [60]) / 0.02 -14)"));
}

}  // namespace systolix
