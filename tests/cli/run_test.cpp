// The kinds of input that `run` takes.
#include <stb_image_write.h>

#include <nlohmann/json.hpp>

#include "core/support/file.h"
#include "runtime/npy.h"
#include "tests/cli/shell.h"
#include "tests/support/fixtures.h"

namespace systolix {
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
             contains("pixels from 0 to 255"));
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

TEST_CASE("every command wants names for files that could trade places", "[cli]") {
  const Shell shell;
  const std::vector<Fixture> all = fixtures("SUB");
  const auto sub = std::ranges::find_if(all, [](const Fixture& each) {
    return each.inputs.size() == 2 && each.inputs[0].shape == each.inputs[1].shape;
  });
  REQUIRE(sub != all.end());
  shell.write("sub.tflite", sub->model);
  write_npy(shell / "a.npy", sub->inputs[0]);
  write_npy(shell / "b.npy", sub->inputs[1]);
  for (const std::string command :
       {"run -o out", "verify --engine isa", "export c -o c", "export testbench -o bench"}) {
    CHECK_THAT(shell.refusal_of(command + " sub.tflite -i a.npy -i b.npy"),
               contains("0=FILE and 1=FILE"));
    shell.output_of(command + " sub.tflite -i 1=b.npy -i 0=a.npy");
  }
  CHECK(read_npy(shell / "out/output_0.npy").bytes == sub->outputs[0].bytes);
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

}  // namespace systolix
