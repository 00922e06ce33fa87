#include "runtime/npy.h"

#include "core/support/file.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

NpyArray read_npy_of(const std::string& dict, const std::string& data, char version = 1) {
  const TemporaryFolder folder;
  std::string file = std::string("\x93NUMPY") + version + '\0';
  for (int byte = 0; byte < (version == 1 ? 2 : 4); ++byte) {
    file += static_cast<char>(dict.size() >> 8 * byte);
  }
  write_file(folder / "a.npy", file + dict + data);
  return read_npy(folder / "a.npy");
}

std::string dict_of(const std::string& descr, const std::string& shape) {
  return fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}\n", descr, shape);
}

std::string npy_error(const std::string& dict, const std::string& data, char version = 1) {
  const Error error = error_of([&] { read_npy_of(dict, data, version); });
  CHECK(error.code() == "bad-npy");
  return error.what();
}

std::string text_of(const NpyArray& array) { return {array.bytes.begin(), array.bytes.end()}; }

}  // namespace

TEST_CASE("arrays of every type and rank survive a .npy file", "[runtime]") {
  const TemporaryFolder folder;
  for (const DataType type :
       {DataType::kUint8, DataType::kInt64, DataType::kFloat32, DataType::kBool}) {
    for (const Shape& shape : {Shape{}, Shape{0}, Shape{3}, Shape{2, 1, 2}}) {
      const Bytes bytes(std::vector<uint8_t>(element_count(shape) * size_of(type), 1));
      write_npy(folder / "a.npy", {type, shape, bytes});
      const NpyArray array = read_npy(folder / "a.npy");
      CHECK(array.type == type);
      CHECK(array.shape == shape);
      CHECK(array.bytes == bytes);
    }
  }
}

TEST_CASE("a .npy file is written as NumPy writes it", "[runtime]") {
  const TemporaryFolder folder;
  const std::string example = SYSTOLIX_SOURCE_DIR "/examples/shapes/triangle.npy";
  const NpyArray array = read_npy(example);
  write_npy(folder / "a.npy", {array.type.value(), array.shape, array.bytes});
  CHECK(read_file(folder / "a.npy") == read_file(example));
}

TEST_CASE("a .npy header may have any quotes, spacing and order of keys", "[runtime]") {
  for (const std::string& dict : std::vector<std::string>{
           R"({"descr": "|i1", "fortran_order": False, "shape": (1, 2)})",
           "{'shape':(1,2,),'fortran_order':False,'descr':'|i1'}\r\n",
           " {\n\t'descr' : '|i1',  # bytes\n\t'fortran_order' : False,\n\t'shape' : ( 1 , 2 )\n}",
           "{'descr': '|i1', 'fortran_order': False, 'shape': (1L, 2L), }\n",
           dict_of("i1", "(1, 2)"), dict_of("=i1", "(1, 2)"), dict_of(">i1", "(1, 2)"),
           dict_of("int8", "(1, 2)"), dict_of("b", "(1, 2)"),
           dict_of("|i1", "(1, 2)") + std::string(9000, ' ')}) {
    for (const char version : {1, 2, 3}) {
      CAPTURE(dict.substr(0, 100), int{version});
      const NpyArray array = read_npy_of(dict, "ab", version);
      CHECK(array.type == DataType::kInt8);
      CHECK(array.shape == Shape{1, 2});
      CHECK(text_of(array) == "ab");
    }
  }
  CHECK(read_npy_of(dict_of("b1", "()"), "a").type == DataType::kBool);
  CHECK(read_npy_of(dict_of("B", "()"), "a").type == DataType::kUint8);
  CHECK(read_npy_of(dict_of("float", "()"), "12345678").type_name == "float64");
}

TEST_CASE("an array becomes row-major, little-endian and aligned", "[runtime]") {
  CHECK(text_of(read_npy_of("{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3), }",
                            "aAdDbBeEcCfF")) == "aAbBcCdDeEfF");
  CHECK(text_of(read_npy_of("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }",
                            "AaCcBbDd")) == "aAbBcCdD");
  for (int spaces = 0; spaces < 4; ++spaces) {
    const NpyArray array = read_npy_of(dict_of(">f4", "(1,)") + std::string(spaces, ' '), "abcd");
    CHECK(text_of(array) == "dcba");
    CHECK(reinterpret_cast<uintptr_t>(array.bytes.data()) % alignof(float) == 0);
  }
}

TEST_CASE("a .npy header is not trusted", "[runtime]") {
  CHECK_THAT(npy_error(dict_of("|i1", "(4,)"), "abc"), contains("truncated"));
  CHECK_THAT(npy_error(dict_of("|i1", "(2,)"), "abc"), contains("several arrays"));
  for (const std::string shape :
       {"(1000000000, 1000000000, 0)", "(x,)", "(1 1)", "(-1,)", "(4294967297,)"}) {
    CHECK_THAT(npy_error(dict_of("|i1", shape), "a"), contains("impossible"));
  }
  for (const std::string& dict : {dict_of("|i1", ""), dict_of("|i1", "((1,),)"),
                                  dict_of("|i1", "(1,)") + "x", std::string("{'descr': '|i1"),
                                  std::string("{'descr': '|i1', 'shape': (1,)}"), std::string()}) {
    CHECK_THAT(npy_error(dict, "a"), contains("damaged header"));
  }
  CHECK_THAT(npy_error(dict_of("|O", "(1,)"), "ab"), contains("of type '|O'"));
  CHECK_THAT(npy_error("{'descr': [('x', '<i2')], 'fortran_order': False, 'shape': (1,)}", "ab"),
             contains("records"));
  CHECK_THAT(npy_error(dict_of("|i1", "(1,)"), "a", 4), contains("version 4"));
}

}  // namespace systolix
