// Each step of the scheduler, as text in and text out.
#include "scheduler/lowering/passes.h"

#include "core/ir/graph_text.h"
#include "core/ir/verify.h"
#include "core/isa/target_file.h"
#include "frontend/passes/simplify.h"
#include "scheduler/lowering/lower.h"
#include "scheduler/text/text.h"
#include "scheduler/verifiers/verifiers.h"
#include "tests/support/fixtures.h"
#include "tests/support/ir_text.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

std::string checked_text(const Network& network) {
  verify(network);
  return text_of(to_text(network));
}

std::string lowered(std::string_view text, const std::vector<std::string>& settings = {}) {
  const Graph graph = parse_graph(text);
  verify(graph);
  return checked_text(
      lower(graph, graph.tensors.size(), load_target("default", settings).hardware));
}

void check_pass(std::string_view name, std::string_view diff,
                const std::vector<std::string>& settings = {}) {
  Network network = parse_network(text_before(diff));
  verify(network);
  const auto* pass = std::ranges::find(kNetworkPasses, name, &NetworkPass::name);
  REQUIRE(pass != kNetworkPasses.end());
  pass->run(network, load_target("default", settings).hardware);
  CHECK(checked_text(network) == text_after(diff));
}

std::string plan_of(std::string_view network) {
  return to_text(schedule_of(network, load_target("tiny")));
}

std::string operations_of(std::string_view network) {
  const Target target = load_target("tiny");
  return to_text(Operations{schedule_of(network, target), target});
}

}  // namespace

TEST_CASE("a network's text reads back as a valid network with the same text", "[scheduler]") {
  const Hardware hardware = load_target().hardware;
  for (const Fixture& example : fixtures()) {
    CAPTURE(example.name);
    const Graph graph = example.import();
    const std::string text = checked_text(lower(simplify(graph), graph.tensors.size(), hardware));
    CHECK(checked_text(parse_network(text)) == text);
  }
}

TEST_CASE("a convolution takes its input's zero point into its biases", "[scheduler]") {
  CHECK(lowered(R"(
tensor id=0 shape=1,4,4,1 scales=0.5 zero_points=3
tensor id=1 shape=2,1,2,1 scales=0.5 zero_points=0 constant values=1..4
tensor id=2 type=int32 shape=2 constant values=100,200
tensor id=3 shape=1,4,3,2 scales=0.5 zero_points=0
input tensor=0
CONV_2D inputs=0,1,2 outputs=3 kernel=1,2 activation=relu
output tensor=3
)") == text_of(R"(
buffer id=0 bytes=16 region=inputs exposed tensors=0
buffer id=1 bytes=24 region=outputs exposed tensors=3
turn id=1 operators=0
report id=0 operators=0
convolution kernel=1,2 zero=3
  read buffer=0 extent=4,4,1
  weights bytes=4 values=1..4
  finish biases=91,179 multipliers=1073741824 shifts=31 min=0
  write buffer=1 extent=4,3,2
  piece tensor=3 extent=4,3,2
)"));
}

TEST_CASE("a host operator splits the layers into two turns", "[scheduler]") {
  CHECK(lowered(R"(
tensor id=0 shape=1,8 scales=0.5 zero_points=0
tensor id=1 shape=1,8 scales=0.5 zero_points=0
tensor id=2 shape=1,8 scales=0.00390625 zero_points=-128
tensor id=3 shape=1,1 scales=0.00390625 zero_points=-128
input tensor=0
MUL inputs=0,0 outputs=1
SOFTMAX inputs=1 outputs=2 beta=1
REDUCE_MAX inputs=2 outputs=3 axes=1
output tensor=3
)",
                {"wide_lanes=false"}) == text_of(R"(
buffer id=0 bytes=8 region=inputs exposed tensors=0
buffer id=1 bytes=1 region=outputs exposed tensors=3
buffer id=2 bytes=8 exposed tensors=1
buffer id=3 bytes=8 exposed tensors=2
turn id=1 operators=0
turn id=2 operators=1
turn id=3 operators=2
report id=0 operators=0
report id=1 operators=2
elementwise
  read buffer=0 extent=1,1,8 stride=0,0,1
  read buffer=0 extent=1,1,8 stride=0,0,1
  term op=add
  term op=multiply operand=1
  finish multipliers=1073741824 shifts=31
  write buffer=2 extent=1,1,8 stride=8,0,1
  piece tensor=1 extent=1,1,8 stride=8,0,1
pool turn=3 report=1 takes=maximum kernel=1,8
  read buffer=3 extent=1,8,1
  write buffer=1 extent=1,1,1
  piece tensor=3 extent=1,1,1
)"));
}

TEST_CASE("fuse_lookups moves a table into the layer before it", "[scheduler]") {
  check_pass("fuse_lookups", R"(
  buffer id=0 bytes=16 region=inputs exposed
  buffer id=1 bytes=16
  buffer id=2 bytes=16 region=outputs exposed
- report id=0 operators=0
+ report id=0 operators=0,1
  report id=1 operators=1
  pool takes=maximum
    read buffer=0 extent=2,2,4
+   table entries=0..127,0*128
    write buffer=1 extent=2,2,4
  elementwise report=1
    read buffer=1 extent=2,2,4
    term op=add
-   table entries=0..127,0*128
    write buffer=2 extent=2,2,4
)");
}

TEST_CASE("elide_copies computes a part of a concatenation in place", "[scheduler]") {
  check_pass("elide_copies", R"(
  buffer id=0 bytes=32 region=inputs exposed
- buffer id=1 bytes=32
  buffer id=2 bytes=64 region=outputs exposed
  pool takes=maximum
    read buffer=0 extent=2,2,8
-   write buffer=1 extent=2,2,8
- elementwise
-   read buffer=1 extent=2,2,8
-   term op=add
    write buffer=2 offset=8 extent=2,2,8 stride=32,16,1
  elementwise
    read buffer=0 extent=2,2,8
    term op=add
    write buffer=2 extent=2,2,8 stride=32,16,1
)");
}

TEST_CASE("elide_copies lets a layer read a slice where it is", "[scheduler]") {
  check_pass("elide_copies", R"(
  buffer id=0 bytes=64 region=inputs exposed
- buffer id=1 bytes=32
  buffer id=2 bytes=32 region=outputs exposed
- elementwise
+ pool takes=maximum
    read buffer=0 offset=8 extent=2,2,8 stride=32,16,1
-   term op=add
-   write buffer=1 extent=2,2,8
- pool takes=maximum
-   read buffer=1 extent=2,2,8
    write buffer=2 extent=2,2,8
)");
}

TEST_CASE("elide_copies joins the halves of a split that meet again", "[scheduler]") {
  check_pass("elide_copies", R"(
  buffer id=0 bytes=64 region=inputs exposed
- buffer id=1 bytes=64
  buffer id=2 bytes=128 region=outputs exposed
  pool takes=maximum
    read buffer=0 extent=2,2,16
-   write buffer=1 extent=2,2,16
- elementwise
-   read buffer=1 extent=2,2,8 stride=32,16,1
-   term op=add
-   write buffer=2 extent=2,2,8 stride=64,32,1
- elementwise
-   read buffer=1 offset=8 extent=2,2,8 stride=32,16,1
-   term op=add
-   write buffer=2 offset=8 extent=2,2,8 stride=64,32,1
+   write buffer=2 extent=2,2,16 stride=64,32,1
  pool takes=minimum
    read buffer=0 extent=2,2,16
    write buffer=2 offset=16 extent=2,2,16 stride=64,32,1
)");
}

TEST_CASE("fuse_sums adds up a layer norm's squares as they are made", "[scheduler]") {
  check_pass("fuse_sums", R"(
  buffer id=0 bytes=96 region=inputs exposed
  buffer id=1 bytes=6 region=inputs exposed
- buffer id=2 bytes=96
  buffer id=3 bytes=6 region=outputs exposed
- report id=0 operators=0
+ report id=0 operators=0,1
  report id=1 operators=1
- elementwise
+ channel_sum
    read buffer=0 extent=2,3,16
    read buffer=1 extent=2,3,1
    term op=add operand=1 scalar=128
    by_pixel multiplier=3 shift=4
    term op=distance
-   finish multipliers=5 shifts=20 zero=-128
-   write buffer=2 extent=2,3,16
- convolution report=1 zero=-128
-   read buffer=2 extent=6,1,16
-   weights bytes=16 values=1*16
+   summand channels=16 multiplier=5 shift=20 zero=-128
    finish biases=2048 multipliers=1 shifts=4
-   write buffer=3 extent=6,1,1
+   write buffer=3 extent=2,3,1
)");
}

TEST_CASE("separate_parts runs one head to its end before the next begins", "[scheduler]") {
  check_pass("separate_parts", R"(
  buffer id=0 bytes=16 region=inputs exposed
- buffer id=1 bytes=16 part_bytes=8
  buffer id=2 bytes=16 region=outputs exposed
+ buffer id=3 bytes=8 part_bytes=8
+ buffer id=4 bytes=8 part_bytes=8
  pool takes=maximum
    read buffer=0 extent=2,1,4
-   write buffer=1 extent=2,1,4
+   write buffer=3 extent=2,1,4
+ pool takes=minimum
+   read buffer=3 extent=2,1,4
+   write buffer=2 extent=2,1,4
  pool takes=maximum
    read buffer=0 offset=8 extent=2,1,4
-   write buffer=1 offset=8 extent=2,1,4
- pool takes=minimum
-   read buffer=1 extent=2,1,4
-   write buffer=2 extent=2,1,4
+   write buffer=4 extent=2,1,4
  pool takes=minimum
-   read buffer=1 offset=8 extent=2,1,4
+   read buffer=4 extent=2,1,4
    write buffer=2 offset=8 extent=2,1,4
)");
}

TEST_CASE("permute_on_array interleaves two planes with a kernel", "[scheduler]") {
  check_pass("permute_on_array", R"(
  buffer id=0 bytes=200 region=inputs exposed
  buffer id=1 bytes=200 region=outputs exposed
- elementwise
-   read buffer=0 extent=1,100,2 stride=0,1,100
-   term op=add
-   write buffer=1 extent=1,100,2
+ convolution kernel=2,1
+   read buffer=0 extent=2,100,1 stride=100,1,0
+   weights bytes=4 values=1,0,0,1
+   write buffer=1 extent=1,100,2 stride=0,2,1
)");
}

TEST_CASE("permute_on_array transposes a matrix in two steps", "[scheduler]") {
  check_pass("permute_on_array", R"(
  buffer id=0 bytes=6400 region=inputs exposed
  buffer id=1 bytes=6400 region=outputs exposed
+ buffer id=2 bytes=6400
+ convolution kernel=4,1 strides=4,1
+   read buffer=0 extent=64,100,1 stride=100,1,0
+   weights bytes=16 values=1,0*4,1,0*4,1,0*4,1
+   write buffer=2 extent=16,100,4
  elementwise
-   read buffer=0 extent=1,100,64 stride=0,1,100
+   read buffer=2 extent=16,100,4
    term op=add
-   write buffer=1 extent=1,100,64
+   write buffer=1 extent=16,100,4 stride=4,64,1
)",
             {"wide_lanes=false"});
}

TEST_CASE("keep_outputs_on_chip computes an output that is read again in a buffer of its own",
          "[scheduler]") {
  check_pass("keep_outputs_on_chip", R"(
  buffer id=0 bytes=16 region=inputs exposed
  buffer id=1 bytes=16 region=outputs exposed
  buffer id=2 bytes=16 region=outputs exposed
+ buffer id=3 bytes=16
  pool takes=maximum
    read buffer=0 extent=2,2,4
-   write buffer=1 extent=2,2,4
+   write buffer=3 extent=2,2,4
+ elementwise
+   read buffer=3 extent=1,1,16
+   term op=add
+   write buffer=1 extent=1,1,16
  pool takes=maximum
-   read buffer=1 extent=2,2,4
+   read buffer=3 extent=2,2,4
    write buffer=2 extent=2,2,4
)");
}

TEST_CASE("order_branches finishes one large branch before it starts the other", "[scheduler]") {
  check_pass("order_branches", R"(
  buffer id=0 bytes=160000 region=inputs exposed
  buffer id=1 bytes=160000
  buffer id=2 bytes=160000
  buffer id=3 bytes=16 region=outputs exposed
  buffer id=4 bytes=16 region=outputs exposed
  pool takes=maximum
    read buffer=0 extent=100,100,16
    write buffer=1 extent=100,100,16
+ pool takes=maximum kernel=100,100
+   read buffer=1 extent=100,100,16
+   write buffer=3 extent=1,1,16
  pool takes=maximum
    read buffer=0 extent=100,100,16
    write buffer=2 extent=100,100,16
  pool takes=maximum kernel=100,100
-   read buffer=1 extent=100,100,16
-   write buffer=3 extent=1,1,16
- pool takes=maximum kernel=100,100
    read buffer=2 extent=100,100,16
    write buffer=4 extent=1,1,16
)");
}

TEST_CASE("a small tensor stays on chip between its layers", "[scheduler]") {
  CHECK(plan_of(R"(
buffer id=0 bytes=256 region=inputs exposed
buffer id=1 bytes=256
buffer id=2 bytes=256 region=outputs exposed
convolution kernel=3,3 padding=1,1
  read buffer=0 extent=8,8,4
  weights bytes=144
  write buffer=1 extent=8,8,4
convolution kernel=3,3 padding=1,1
  read buffer=1 extent=8,8,4
  weights bytes=144
  write buffer=2 extent=8,8,4
)") == text_of(R"(
home buffer=0 region=inputs offset=0 bytes=256
home buffer=2 region=outputs offset=0 bytes=256
segment cycles=1422
  resident buffer=1 address=0 bytes=256
  cascade cycles=716
    area loaded address=25392 bytes=208
    layer index=0 y=4,4 x=4,4 c=4
      read buffer=0 staged bytes=104 copies=2
      write buffer=1 resident
  cascade cycles=706
    area stored address=24440 bytes=136
    layer index=1 y=2*4 x=8 c=4
      read buffer=1 resident
      write buffer=2 staged bytes=68 copies=2
)"));
}

TEST_CASE("a tensor too large for the chip rolls through a cascade", "[scheduler]") {
  CHECK(plan_of(R"(
buffer id=0 bytes=32768 region=inputs exposed
buffer id=1 bytes=32768
buffer id=2 bytes=32768 region=outputs exposed
pool takes=maximum
  read buffer=0 extent=32,256,4
  write buffer=1 extent=32,256,4
pool takes=maximum kernel=2,1
  read buffer=1 extent=32,256,4
  write buffer=2 extent=32,256,4
)") == text_of(R"(
home buffer=0 region=inputs offset=0 bytes=32768
home buffer=2 region=outputs offset=0 bytes=32768
segment cycles=30515
  cascade cycles=30515
    area loaded address=17400 bytes=8200
    area stored address=10232 bytes=6152
    area rolling address=0 bytes=4100
    roll buffer=1 rows=4 pitch=1024 first_rows=0,3,6,9,12,15,18,21,24,27,30 moved_rows=0,1*10
    layer index=0 y=4,3*9,1 x=256 c=4
      read buffer=0 staged bytes=4100 copies=2
      write buffer=1 rolling
    layer index=1 y=3*10,2 x=256 c=4
      read buffer=1 rolling
      write buffer=2 staged bytes=3076 copies=2
)"));
}

TEST_CASE("a window too large for the chip has its taps cut", "[scheduler]") {
  CHECK(plan_of(R"(
buffer id=0 bytes=65536 region=inputs exposed
buffer id=1 bytes=4 region=outputs exposed
pool takes=maximum kernel=128,128
  read buffer=0 extent=128,128,4
  write buffer=1 extent=1,1,4
)") == text_of(R"(
home buffer=0 region=inputs offset=0 bytes=65536
home buffer=1 region=outputs offset=0 bytes=4
segment cycles=85688
  cascade cycles=85688
    area loaded address=9208 bytes=16392
    area stored address=8184 bytes=8
    layer index=0 y=1 x=1 c=4 taps_y=16*8
      read buffer=0 staged bytes=8196 copies=2
      write buffer=1 staged bytes=8
)"));
}

TEST_CASE("a chunk is loaded, computed and stored", "[scheduler]") {
  CHECK(operations_of(R"(
buffer id=0 bytes=64 region=inputs exposed
buffer id=1 bytes=16 region=outputs exposed
pool takes=maximum kernel=2,2 strides=2,2
  read buffer=0 extent=4,4,4
  write buffer=1 extent=2,2,4
)") == text_of(R"(
segment
  chunk layer=0 first=0,0,0 extent=2,2,4
    transfer load region=inputs address=25532 length=64
    nest groups=1 y=2 x=2 lanes=4 init=zero
      sweep maximum source=25532 group_stride=4
        y stride=32 taps=2 tap_stride=16
        x stride=8 taps=2 tap_stride=4
      finish destination=24556 y_stride=8 x_stride=4
    transfer store region=outputs address=24556 length=16
)"));
}

}  // namespace systolix
