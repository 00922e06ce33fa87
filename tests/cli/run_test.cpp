// The kinds of input that `run` takes.
#include <stb_image_write.h>

#include <nlohmann/json.hpp>

#include "api/samples/image.h"
#include "core/support/file.h"
#include "runtime/npy.h"
#include "tests/cli/shell.h"

namespace systolix::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// The example's input as a grey image, enlarged `zoom` times.
std::vector<uint8_t> example_pixels(const Shell& shell, int zoom) {
  const Bytes stored = read_npy(shell / "x.npy").bytes;
  std::vector<uint8_t> pixels;
  for (int y = 0; y < 32 * zoom; ++y) {
    for (int x = 0; x < 32 * zoom; ++x)
      pixels.push_back(stored.data()[y / zoom * 32 + x / zoom] ^ 0x80);
  }
  return pixels;
}

void add_labels(const Shell& shell) {
  write_file(shell / "labels.txt",
             "\xef\xbb\xbf"
             "disc\r\nring\r\ntriangle\r\nsquare\r\ncross\r\n\r\n");
}

ProgramTensor input_of(DataType type, const Shape& shape, const Quantization& quantization = {}) {
  return {"x", "", 0, type, shape, quantization};
}

}  // namespace

TEST_CASE("an image, raw bytes and an array of the same values give the same output", "[cli]") {
  const Shell shell;
  REQUIRE(stbi_write_png((shell / "x.PNG").c_str(), 32, 32, 1, example_pixels(shell, 1).data(),
                         0) != 0);
  shell.write("x.bin", read_npy(shell / "x.npy").bytes);
  for (const std::string file : {"x.npy", "x.PNG", "x.bin"}) {
    shell.output_of(fmt::format("run model.tflite -i {0} -o out --dump {0}.d", file));
    CHECK(read_file(shell / (file + ".d/tensor_0.npy")) ==
          read_file(shell / "x.npy.d/tensor_0.npy"));
  }
  CHECK_THAT(shell.output_of("run model.tflite -i x.PNG -o out"),
             contains("32x32 grey in NHWC, with pixels from 0 to 1"));

  write_file(shell / "short.bin", "abc");
  write_file(shell / "text.png", "abc");
  CHECK_THAT(shell.refusal_of("run model.tflite -i short.bin -o o"), contains("has 3 bytes"));
  CHECK_THAT(shell.refusal_of("run model.tflite -i text.png -o o"),
             contains("cannot be read as an image"));
  CHECK_THAT(shell.refusal_of("run model.tflite -i x.npy --range 0,1 -o o"),
             contains("no input is one"));
  CHECK_THAT(shell.refusal_of("run model.tflite -i x.PNG --mean 127 -o o"),
             contains("--range 0,255"));
  CHECK_THAT(shell.refusal_of("run model.tflite -i x.PNG --std 1,1,1 -o o"),
             contains("has 3 numbers"));
}

TEST_CASE("a larger JPEG is resized, and --labels names its class", "[cli]") {
  const Shell shell;
  add_labels(shell);
  REQUIRE(stbi_write_jpg((shell / "x.jpg").c_str(), 96, 96, 1, example_pixels(shell, 3).data(),
                         95) != 0);
  const json top = json::parse(shell.output_of(
      "run model.tflite -i x.jpg -o out --labels labels.txt --json"))["samples"][0]["top"];
  CHECK(top.size() == 5);
  CHECK(top[0]["label"] == "triangle");
  CHECK(top[0]["score"] > 0.9);
  CHECK(top[1]["label"] == "disc");

  write_file(shell / "labels.txt", "a\nb\nc\nd");
  CHECK_THAT(shell.refusal_of("run model.tflite -i x.npy -o o --labels labels.txt"),
             contains("has 4 labels"));
}

TEST_CASE("pixels are scaled, quantized and laid out as the input wants", "[cli]") {
  const TemporaryFolder folder;
  const std::string file = folder / "two.png";
  const uint8_t pixels[] = {0, 51, 255, 255, 102, 0};
  REQUIRE(stbi_write_png(file.c_str(), 2, 1, 3, pixels, 0) != 0);
  PixelOptions options;
  CHECK_THAT(error_of([&] {
               ImageReader(options, input_of(DataType::kFloat32, {1, 1, 2, 3}));
             }).what(),
             contains("--range"));
  CHECK_THAT(error_of([&] {
               ImageReader(options, input_of(DataType::kInt8, {1, 5, 5, 5}));
             }).what(),
             contains("not one image"));

  options.range = {-1, 1};
  CHECK(ImageReader(options, input_of(DataType::kInt8, {1, 1, 2, 3}, {{0.01F}, {30}}))
            .read(file)
            .bytes == Bytes(std::vector<int8_t>{-70, -30, 127, 127, 10, -70}));
  options.range = {0, 255};
  options.mean = {0, 1, 5};
  options.deviation = {1, 2, 10};
  CHECK(ImageReader(options, input_of(DataType::kFloat32, {1, 3, 1, 2})).read(file).bytes ==
        Bytes(std::vector<float>{0, 255, 25, 50.5, 25, -0.5}));
}

TEST_CASE("a folder and a stack run sample by sample", "[cli]") {
  const Shell shell;
  add_labels(shell);
  const Bytes triangle = read_npy(shell / "x.npy").bytes;
  std::vector<uint8_t> both(triangle.size(), 0x80);
  shell.write("folder/a.bin", Bytes(both));
  fs::copy_file(shell / "x.npy", shell / "folder/b.npy");
  both.insert(both.end(), triangle.begin(), triangle.end());
  write_npy(shell / "stack.npy", {DataType::kInt8, {2, 32, 32, 1}, Bytes(both)});

  shell.output_of("run model.tflite -i x.npy -o one");
  CHECK_THAT(shell.output_of("run model.tflite -i folder -o f --labels labels.txt"),
             contains("folder/b.npy"));
  shell.output_of("run model.tflite -i stack.npy -o s --engine reference");
  const NpyArray results = read_npy(shell / "f/output_0.npy");
  CHECK(results.shape == Shape{2, 5});
  CHECK(results.bytes.slice(5, 5) == read_npy(shell / "one/output_0.npy").bytes);
  CHECK(results.bytes.slice(0, 5) != results.bytes.slice(5, 5));
  CHECK(read_file(shell / "s/output_0.npy") == read_file(shell / "f/output_0.npy"));

  CHECK_THAT(shell.refusal_of("run model.tflite -i folder -o o --dump d"), contains("one sample"));
  write_file(shell / "folder/c.bin", "short");
  CHECK_THAT(shell.refusal_of("run model.tflite -i folder -o o"), contains("c.bin"));
}

}  // namespace systolix::cli
