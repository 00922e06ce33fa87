#include "cli/table.h"
#include "core/support/file.h"
#include "frontend/tflite/import.h"
#include "runtime/npy.h"
#include "tests/support/test.h"
#include "verify/compare.h"
#include "verify/random/graph.h"

namespace systolix::cli {
namespace {

NpyArray read_npy_of(const std::string& dictionary, const std::string& data) {
  const TemporaryFolder folder;
  const std::string magic("\x93NUMPY\x01\x00", 8);
  write_file(folder / "a.npy",
             magic + static_cast<char>(dictionary.size() + 1) + '\0' + dictionary + '\n' + data);
  return read_npy(folder / "a.npy");
}

std::string npy_error(const std::string& descr, const std::string& shape, const std::string& data) {
  const std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", descr, shape);
  const Error error = error_of([&] { read_npy_of(dictionary, data); });
  CHECK(error.code() == "bad-npy");
  return error.what();
}

}  // namespace

TEST_CASE("arrays of every type and rank survive a .npy file", "[cli]") {
  const TemporaryFolder folder;
  for (const DataType type :
       {DataType::kUint8, DataType::kInt64, DataType::kFloat32, DataType::kBool}) {
    for (const Shape& shape : {Shape{}, Shape{3}, Shape{2, 1, 2}}) {
      const Bytes bytes(std::vector<uint8_t>(element_count(shape) * size_of(type), 1));
      write_npy(folder / "a.npy", {type, shape, bytes});
      const NpyArray array = read_npy(folder / "a.npy");
      CHECK(array.type == type);
      CHECK(array.shape == shape);
      CHECK(array.bytes == bytes);
    }
  }
}

TEST_CASE("a Fortran-order array is transposed", "[cli]") {
  const NpyArray array =
      read_npy_of("{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3), }", "aAdDbBeEcCfF");
  CHECK(std::string(array.bytes.begin(), array.bytes.end()) == "aAbBcCdDeEfF");
}

TEST_CASE("a .npy header may be longer than 127 bytes", "[cli]") {
  const std::string dictionary = "{'descr': '|i1', 'fortran_order': False, 'shape': (2,), }";
  CHECK(read_npy_of(dictionary + std::string(124, ' '), "ab").shape == Shape{2});
}

TEST_CASE("a .npy header is not trusted", "[cli]") {
  CHECK_THAT(npy_error("|i1", "(4,)", "abc"), contains("truncated"));
  CHECK_THAT(npy_error("|i1", "(1000000000, 1000000000, 0)", ""), contains("impossible"));
  CHECK_THAT(npy_error("|i1", "(x,)", "abc"), contains("impossible"));
  CHECK_THAT(npy_error("|i1", "", "abc"), contains("damaged header"));
  CHECK_THAT(npy_error("|i1", "(-1,)", "abc"), contains("impossible"));
  CHECK_THAT(npy_error(">i2", "(1,)", "ab"), contains("big-endian"));
  CHECK_THAT(npy_error("|O", "(1,)", "ab"), contains("array of numbers"));
}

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
