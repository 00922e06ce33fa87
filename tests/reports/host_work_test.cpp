#include "reports/host_work.h"

#include "api/compile.h"
#include "core/ir/graph_text.h"
#include "core/isa/target_file.h"
#include "reports/cycles.h"
#include "reports/lines.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

// On `tiny`, which leaves most to the host.
Program program_of(std::string_view graph) {
  return compile(parse_graph(graph), load_target("tiny"));
}

TEST_CASE("conversions at the ends are listed, and leave the rate", "[reports]") {
  const CycleReport report(program_of(R"(
tensor id=0 type=int32 shape=1,6,4
tensor id=1 type=float32 shape=1,6,4
tensor id=2 shape=1,6,4 scales=0.5 zero_points=0
tensor id=3 shape=1,4 scales=0.5 zero_points=0
tensor id=4 type=float32 shape=1,4
input tensor=0
CAST inputs=0 outputs=1
QUANTIZE inputs=1 outputs=2
MEAN inputs=2 outputs=3 axes=1
DEQUANTIZE inputs=3 outputs=4
output tensor=4
)"),
                           1000);
  CHECK(report.host_work.only_converts_ends());
  CHECK(report.per_second() == 1000 / report.milliseconds());
  CHECK(with_host_lines("Summary\n", report.host_work) ==
        "Summary\n"
        "On the host  at the start: CAST, QUANTIZE (48 elements, 0 MACs)\n"
        "             after segment 1: DEQUANTIZE (4 elements, 0 MACs)\n");
}

TEST_CASE("other work on the host leads the summary, and takes the rate away", "[reports]") {
  const CycleReport report(program_of(R"(
tensor id=0 type=float32 shape=6,4
tensor id=1 shape=6,4 scales=0.5 zero_points=0
tensor id=2 shape=6,1 scales=0.5 zero_points=0
tensor id=3 shape=6,6 scales=0.5 zero_points=0
tensor id=4 type=int32 shape=6
input tensor=0
QUANTIZE inputs=0 outputs=1
MEAN inputs=1 outputs=2 axes=1
BATCH_MATMUL inputs=2,2 outputs=3 transpose_right
ARG_MAX inputs=3 outputs=4 axis=1
output tensor=4
)"),
                           1000);
  CHECK_FALSE(report.per_second());
  CHECK(report.host_work.elements() == 24 + 36 + 36);
  CHECK(report.host_work.macs() == report.host_macs);
  CHECK(with_host_lines("Summary\n", report.host_work) ==
        "Incomplete   no time given includes the host's work on BATCH_MATMUL, ARG_MAX (72 "
        "elements, 36 MACs)\n"
        "On the host  at the start: QUANTIZE (24 elements, 0 MACs)\n"
        "             after segment 1: BATCH_MATMUL, ARG_MAX (72 elements, 36 MACs)\n"
        "Summary\n");
}

TEST_CASE("a conversion between two segments is no end", "[reports]") {
  const Graph cast = parse_graph(R"(
tensor id=0 type=int32 shape=5
tensor id=1 shape=5
input tensor=0
CAST inputs=0 outputs=1
output tensor=1
)");
  Program program;
  program.steps = {Segment(), HostStep{cast, {}, {}}};
  CHECK(host_work_of(program).only_converts_ends());
  program.steps.emplace_back(Segment());
  CHECK_FALSE(host_work_of(program).only_converts_ends());
}

TEST_CASE("a gather weighs what it gathers, and not its table", "[reports]") {
  const HostWork work = host_work_of(program_of(R"(
tensor id=0 shape=1000,8 scales=0.5 zero_points=0 constant
tensor id=1 type=int32 shape=3
tensor id=2 shape=3,8 scales=0.5 zero_points=0
input tensor=1
GATHER inputs=0,1 outputs=2
output tensor=2
)"));
  CHECK(work.elements() == 24);
  CHECK_FALSE(work.only_converts_ends());
}

}  // namespace
}  // namespace systolix
