#include "cli/table.h"
#include "frontend/tflite/import.h"
#include "tests/support/test.h"
#include "verify/compare.h"
#include "verify/random/graph.h"

namespace systolix::cli {

TEST_CASE("a table aligns its columns, and its CSV keeps names as text", "[cli]") {
  Table table({{"Name"}, {"N", true}});
  table.add_row({"é\x1b", with_commas(1234567)});
  table.add_row({"=a,\"b\"", "1"});
  CHECK(table.text() == "Name            N\né?      1,234,567\n=a,\"b\"          1\n");
  CHECK(table.csv() == "Name,N\né?,\"1,234,567\"\n\"'=a,\"\"b\"\"\",1\n");
}

TEST_CASE("a comparison names the first wrong operator and element", "[cli]") {
  const Graph graph =
      import_model(std::filesystem::path(SYSTOLIX_SOURCE_DIR) / "examples/shapes/shapes.tflite");
  const Execution reference = Session(graph, {.keeps_tensors = true}).run(random_inputs(graph, 0));
  Execution engine = reference;
  CHECK_FALSE(compare(graph, reference, engine).mismatch);

  const int at = (3 * 16 + 4) * 16 + 5;
  engine.tensors.at(16).bytes[0] ^= 1;
  ProbedTensor& earlier = engine.tensors.at(13);
  earlier.bytes[at] = 127;
  earlier.bytes[0] ^= 1;
  earlier.is_known[0] = 0;
  const Mismatch mismatch = compare(graph, reference, engine).mismatch.value();
  CHECK(mismatch.producer == ModelOperator{1, "DEPTHWISE_CONV_2D"});
  CHECK(mismatch.element == Shape{0, 3, 4, 5});
  CHECK(mismatch.actual == 127);
  CHECK(mismatch.wrong_elements == 1);

  engine.tensors.clear();
  engine.outputs[0].bytes = Bytes(std::vector<int8_t>(5, 99));
  CHECK(compare(graph, reference, engine).mismatch.value().producer->name == "SOFTMAX");
}

}  // namespace systolix::cli
