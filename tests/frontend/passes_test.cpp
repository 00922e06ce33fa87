// Each rewrite of the graph, as text in and text out.
#include "frontend/passes/passes.h"

#include "core/ir/graph_text.h"
#include "core/ir/verify.h"
#include "frontend/passes/simplify.h"
#include "tests/support/fixtures.h"
#include "tests/support/ir_text.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

void check_pass(std::string_view name, std::string_view diff) {
  Graph graph = parse_graph(text_before(diff));
  verify(graph);
  const auto* pass = std::ranges::find(kGraphPasses, name, &GraphPass::name);
  REQUIRE(pass != kGraphPasses.end());
  pass->run(graph);
  verify(graph);
  CHECK(to_text(graph) == text_after(diff));
}

}  // namespace

TEST_CASE("a graph's text reads back as a valid graph with the same text", "[frontend]") {
  for (const Fixture& example : fixtures()) {
    CAPTURE(example.name);
    for (const Graph& graph : {example.import(), simplify(example.import())}) {
      const Graph parsed = parse_graph(to_text(graph));
      verify(parsed);
      CHECK(to_text(parsed) == to_text(graph));
    }
  }
}

TEST_CASE("a mistake in a graph's text is named with its line", "[frontend]") {
  const auto refusal = [](std::string_view text) -> std::string {
    return error_of([&] { parse_graph(text); }).what();
  };
  CHECK_THAT(refusal("\nCONV_3D inputs=0"), contains("graph:2: 'CONV_3D' is no operator"));
  CHECK_THAT(refusal("ADD inputs=0 axis=1"), contains("ADD has no key 'axis'"));
  CHECK_THAT(refusal("LOOKUP table=0..254"), contains("table needs 256 numbers"));
  CHECK_THAT(refusal("ADD inputs=0;1"), contains("goes on with ';1'"));
}

TEST_CASE("remove_dead_code drops what no output needs, even half of a split", "[frontend]") {
  check_pass("remove_dead_code", R"(
  tensor id=0 shape=4 scales=0.5 zero_points=0
- tensor id=1 shape=2 scales=0.5 zero_points=0
  tensor id=2 shape=2 scales=0.5 zero_points=0
- tensor id=3 shape=2 scales=0.5 zero_points=0
  input tensor=0
- SPLIT inputs=0 outputs=1,2 axis=0
- NEG inputs=1 outputs=3
+ COPY inputs=0 outputs=2
+   copy from=2 counts=2 from_strides=1 to_strides=1
  output tensor=2
)");
}

TEST_CASE("fold_constants computes what does not depend on an input", "[frontend]") {
  check_pass("fold_constants", R"(
  tensor id=0 shape=2 scales=0.5 zero_points=0
- tensor id=1 shape=2 scales=0.5 zero_points=0 constant values=3,-4
- tensor id=2 shape=2 scales=0.5 zero_points=0
+ tensor id=2 shape=2 scales=0.5 zero_points=0 constant values=-3,4
  tensor id=3 shape=2 scales=0.5 zero_points=0
  input tensor=0
- NEG inputs=1 outputs=2
  ADD inputs=0,2 outputs=3
  output tensor=3
)");
}

TEST_CASE("matmul_to_fully_connected transposes the constant matrix", "[frontend]") {
  check_pass("matmul_to_fully_connected", R"(
  tensor id=0 shape=1,2 scales=0.5 zero_points=0
- tensor id=1 shape=2,3 scales=0.5 zero_points=0 constant values=1..6
  tensor id=2 shape=1,3 scales=0.5 zero_points=0
+ tensor id=3 name="zero bias" type=int32 shape=3 constant values=0,0,0
+ tensor id=4 name="'" shape=1,2 scales=0.5 zero_points=0
+ tensor id=5 name="'" shape=3,2 scales=0.5 zero_points=0 constant values=1,4,2,5,3,6
+ tensor id=6 name="'" shape=1,3 scales=0.5 zero_points=0
  input tensor=0
- BATCH_MATMUL inputs=0,1 outputs=2
+ COPY inputs=0 outputs=4
+   copy counts=2 from_strides=1 to_strides=1
+ FULLY_CONNECTED inputs=4,5,3 outputs=6
+ COPY inputs=6 outputs=2
+   copy counts=3 from_strides=1 to_strides=1
  output tensor=2
)");
}

TEST_CASE("depthwise_to_convolution puts the channels of a one-channel filter first",
          "[frontend]") {
  check_pass("depthwise_to_convolution", R"(
  tensor id=0 shape=1,1,3,1 scales=0.5 zero_points=0
- tensor id=1 shape=1,1,2,2 scales=0.5 zero_points=0 constant values=1..4
  tensor id=2 type=int32 shape=2 constant values=0,0
  tensor id=3 shape=1,1,2,2 scales=0.5 zero_points=0
+ tensor id=4 name="'" shape=2,1,2,1 scales=0.5 zero_points=0 constant values=1,3,2,4
  input tensor=0
- DEPTHWISE_CONV_2D inputs=0,1,2 outputs=3 kernel=1,2
+ CONV_2D inputs=0,4,2 outputs=3 kernel=1,2
  output tensor=3
)");
}

TEST_CASE("restore_dilation joins the three operators into one convolution", "[frontend]") {
  check_pass("restore_dilation", R"(
  tensor id=0 shape=1,8,8,1 scales=0.5 zero_points=0
- tensor id=1 shape=4,4,4,1 scales=0.5 zero_points=0
  tensor id=2 shape=1,3,3,1 scales=0.5 zero_points=0 constant values=0*9
  tensor id=3 type=int32 shape=1 constant values=0
- tensor id=4 shape=4,2,2,1 scales=0.5 zero_points=0
  tensor id=5 shape=1,4,4,1 scales=0.5 zero_points=0
+ tensor id=6 name="'" shape=1,8,8,1 scales=0.5 zero_points=0
+ tensor id=7 name="'" shape=1,4,4,1 scales=0.5 zero_points=0
  input tensor=0
- SPACE_TO_BATCH_ND inputs=0 outputs=1 block=2,2 before=0,0
- CONV_2D inputs=1,2,3 outputs=4 kernel=3,3
- BATCH_TO_SPACE_ND inputs=4 outputs=5 block=2,2 before=0,0
+ RESHAPE inputs=0 outputs=6
+ CONV_2D inputs=6,2,3 outputs=7 kernel=3,3 dilations=2,2
+ RESHAPE inputs=7 outputs=5
  output tensor=5
)");
}

TEST_CASE("separate_rescaling converts only the input whose zero point differs", "[frontend]") {
  check_pass("separate_rescaling", R"(
  tensor id=0 type=uint8 shape=2 scales=0.5 zero_points=0
  tensor id=1 type=uint8 shape=2 scales=0.5 zero_points=10
  tensor id=2 type=uint8 shape=4 scales=0.5 zero_points=0
+ tensor id=3 name="'" type=uint8 shape=2 scales=0.5 zero_points=0
  input tensor=0
  input tensor=1
- CONCATENATION inputs=0,1 outputs=2 axis=0
+ LOOKUP inputs=1 outputs=3 table=0*11,1..245
+ CONCATENATION inputs=0,3 outputs=2 axis=0
  output tensor=2
)");
}

TEST_CASE("requantize_add_n takes a sum of two out of float32", "[frontend]") {
  check_pass("requantize_add_n", R"(
  tensor id=0 shape=4 scales=0.5 zero_points=0
  tensor id=1 shape=4 scales=0.5 zero_points=0
- tensor id=2 type=float32 shape=4
- tensor id=3 type=float32 shape=4
- tensor id=4 type=float32 shape=4
  tensor id=5 shape=4 scales=0.5 zero_points=0
  input tensor=0
  input tensor=1
- DEQUANTIZE inputs=0 outputs=2
- DEQUANTIZE inputs=1 outputs=3
- ADD_N inputs=2,3 outputs=4
- QUANTIZE inputs=4 outputs=5
+ ADD inputs=0,1 outputs=5
  output tensor=5
)");
}

TEST_CASE("form_lookups makes one table of a float island", "[frontend]") {
  check_pass("form_lookups", R"(
  tensor id=0 shape=4 scales=0.5 zero_points=0
- tensor id=1 type=float32 shape=4
- tensor id=2 type=float32 shape=4
  tensor id=3 shape=4 scales=0.5 zero_points=0
  input tensor=0
- DEQUANTIZE inputs=0 outputs=1
- RELU6 inputs=1 outputs=2
- QUANTIZE inputs=2 outputs=3
+ LOOKUP inputs=0 outputs=3 table=0..12,12*115,0*128
  output tensor=3
)");
}

TEST_CASE("add_n_to_sum stacks the inputs", "[frontend]") {
  check_pass("add_n_to_sum", R"(
  tensor id=0 shape=4 scales=0.5 zero_points=0
  tensor id=1 shape=4 scales=0.5 zero_points=0
  tensor id=2 shape=4 scales=0.5 zero_points=0
+ tensor id=3 name="'" shape=3,4 scales=0.5 zero_points=0
  input tensor=0
  input tensor=1
- ADD_N inputs=0,1,0 outputs=2
+ PACK inputs=0,1,0 outputs=3 axis=0
+ SUM inputs=3 outputs=2 axes=0
  output tensor=2
)");
}

TEST_CASE("mask_to_bounds needs only an upper bound for a causal mask", "[frontend]") {
  check_pass("mask_to_bounds", R"(
- tensor id=0 type=bool shape=2,2 constant values=1,0,1,1
  tensor id=1 shape=3,2,2 scales=0.5 zero_points=0
- tensor id=2 shape=1 scales=0.5 zero_points=0 constant values=-128
  tensor id=3 shape=3,2,2 scales=0.5 zero_points=0
+ tensor id=4 name="'" shape=2,2 scales=0.5 zero_points=0 constant values=127,-128,127,127
  input tensor=1
- SELECT_V2 inputs=0,1,2 outputs=3
+ MINIMUM inputs=1,4 outputs=3
  output tensor=3
)");
}

TEST_CASE("fold_padding gives a PAD to the convolution after it", "[frontend]") {
  check_pass("fold_padding", R"(
  tensor id=0 shape=1,4,4,1 scales=0.5 zero_points=0
- tensor id=1 shape=1,6,6,1 scales=0.5 zero_points=0
  tensor id=2 shape=1,3,3,1 scales=0.5 zero_points=0 constant values=0*9
  tensor id=3 type=int32 shape=1 constant values=0
  tensor id=4 shape=1,4,4,1 scales=0.5 zero_points=0
+ tensor id=5 name="'" shape=1,4,4,1 scales=0.5 zero_points=0
  input tensor=0
- PAD inputs=0 outputs=1 before=0,1,1,0
- CONV_2D inputs=1,2,3 outputs=4 kernel=3,3
+ RESHAPE inputs=0 outputs=5
+ CONV_2D inputs=5,2,3 outputs=4 kernel=3,3 padding=1,1
  output tensor=4
)");
}

TEST_CASE("fold_padding keeps a PAD whose zeros a maximum could pick", "[frontend]") {
  check_pass("fold_padding", R"(
  tensor id=0 shape=1,4,4,1 scales=0.5 zero_points=0
  tensor id=1 shape=1,6,6,1 scales=0.5 zero_points=0
  tensor id=2 shape=1,4,4,1 scales=0.5 zero_points=0
  input tensor=0
  PAD inputs=0 outputs=1 before=0,1,1,0
  MAX_POOL_2D inputs=1 outputs=2 kernel=3,3
  output tensor=2
)");
}

TEST_CASE("compose_moves lets a slice read through a transposition", "[frontend]") {
  check_pass("compose_moves", R"(
  tensor id=0 shape=3,4 scales=0.5 zero_points=0
- tensor id=1 shape=4,3 scales=0.5 zero_points=0
  tensor id=2 shape=1,3 scales=0.5 zero_points=0
  input tensor=0
- TRANSPOSE inputs=0 outputs=1 axes=1,0
- SLICE inputs=1 outputs=2 begin=2,0 step=1,1 count=1,3
+ COPY inputs=0 outputs=2
+   copy from=2 counts=3 from_strides=4 to_strides=1
  output tensor=2
)");
}

TEST_CASE("compose_moves swaps the halves of a split in one copy", "[frontend]") {
  check_pass("compose_moves", R"(
  tensor id=0 shape=4 scales=0.5 zero_points=0
- tensor id=1 shape=2 scales=0.5 zero_points=0
- tensor id=2 shape=2 scales=0.5 zero_points=0
  tensor id=3 shape=4 scales=0.5 zero_points=0
  input tensor=0
- SPLIT inputs=0 outputs=1,2 axis=0
- CONCATENATION inputs=2,1 outputs=3 axis=0
+ COPY inputs=0,0 outputs=3
+   copy from=2 counts=2 from_strides=1 to_strides=1
+   copy input=1 to=2 counts=2 from_strides=1 to_strides=1
  output tensor=3
)");
}

TEST_CASE("simplify_reshapes removes moves that keep the order and come back to the shape",
          "[frontend]") {
  check_pass("simplify_reshapes", R"(
  tensor id=0 shape=1,4 scales=0.5 zero_points=0
- tensor id=1 shape=4,1 scales=0.5 zero_points=0
- tensor id=2 shape=1,4 scales=0.5 zero_points=0
- tensor id=3 shape=1,4 scales=0.5 zero_points=0
  tensor id=4 shape=1,4 scales=0.5 zero_points=0
  input tensor=0
- TRANSPOSE inputs=0 outputs=1 axes=1,0
- RESHAPE inputs=1 outputs=2
- MUL inputs=2,2 outputs=3
- RESHAPE inputs=3 outputs=4
+ MUL inputs=0,0 outputs=4
  output tensor=4
)");
}

}  // namespace systolix
