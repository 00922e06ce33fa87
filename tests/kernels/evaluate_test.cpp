#include "kernels/evaluate.h"

#include <limits>

#include "kernels/binary.h"
#include "kernels/elements.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using Rows = std::vector<std::vector<int64_t>>;

Rows results_of(std::string_view name) {
  const Fixture example = unusual_fixture(name);
  Rows rows;
  for (const Value& output : evaluate_graph(example.import(), example.inputs))
    rows.push_back(to_integers(output));
  return rows;
}

}  // namespace

TEST_CASE("where TFLite aborts, the results are those of docs/arithmetic.md", "[kernels]") {
  CHECK(results_of("flat_softmax") == Rows{std::vector<int64_t>(5000, -128)});
  // RSQRT, SQRT, LOG and EXP of -4, 0 and 100, in tenths from a zero point of 5.
  CHECK(results_of("outside_the_domain") ==
        Rows{{127, 127, 6}, {5, 5, 105}, {-128, -128, 51}, {5, 15, 127}});
  // DIV, FLOOR_DIV and FLOOR_MOD of 7 by 0, and of the lowest int32 by -1.
  constexpr int64_t kLowest = std::numeric_limits<int32_t>::min();
  // The last row is that of the model's quantized branch.
  CHECK(results_of("division_by_zero") == Rows{{0, kLowest}, {0, kLowest}, {7, 0}, {0, 1}});
  CHECK_THAT(error_of([] { results_of("index_out_of_range"); }).what(),
             contains("GATHER (operator 0) has index 4 for an axis of extent 4"));
}

TEST_CASE("the table of a binary operator gives TFLite's results", "[kernels]") {
  for (const char* name :
       {"SUB/int8/0", "SUB/uint8/0", "MUL/int8/0", "SQUARED_DIFFERENCE/int8/0"}) {
    const Fixture example = fixture(name);
    const Graph graph = example.import();
    const std::vector<uint8_t> table = binary_table(graph, graph.operators[0]);
    std::vector<uint8_t> results(example.outputs[0].bytes.size());
    for (size_t i = 0; i < results.size(); ++i) {
      results[i] =
          table[256 * example.inputs[0].bytes.data()[i] + example.inputs[1].bytes.data()[i]];
    }
    CHECK(Bytes(results) == example.outputs[0].bytes);
  }
}

}  // namespace systolix
