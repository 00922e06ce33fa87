#include "api/samples/image.h"

#include <stb_image_write.h>
#include <zlib.h>

#include <cmath>
#include <cstdio>

// After FILE, which it needs.
#include <jpeglib.h>

#include "api/samples/samples.h"
#include "core/ir/pixel_range.h"
#include "core/support/file.h"
#include "runtime/npy.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using namespace std::string_literals;
using Pixels = std::vector<uint8_t>;

std::string big_endian(uint32_t word) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(word >> shift);
  return bytes;
}

const uint8_t* bytes_of(const std::string& text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

std::string chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body + big_endian(crc32_z(0, bytes_of(body), body.size()));
}

enum class Colours : char { kGrey = 0, kRgb = 2, kPalette = 3, kGreyAlpha = 4, kRgba = 6 };

// One row of two pixels.
std::string png(Colours colours, char bits, const Pixels& row, const std::string& chunks = "") {
  const std::string plain = '\0' + std::string(row.begin(), row.end());
  Pixels packed(compressBound(plain.size()));
  uLongf size = packed.size();
  REQUIRE(compress(packed.data(), &size, bytes_of(plain), plain.size()) == Z_OK);
  const std::string header = big_endian(2) + big_endian(1) + bits + static_cast<char>(colours);
  return "\x89PNG\r\n\x1a\n" + chunk("IHDR", header + "\0\0\0"s) + chunks +
         chunk("IDAT", {packed.begin(), packed.begin() + size}) + chunk("IEND", "");
}

void append(void* file, void* data, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(data), size);
}

std::string bmp(const Pixels& rgb) {
  std::string file;
  stbi_write_bmp_to_func(append, &file, static_cast<int>(rgb.size()) / 3, 1, 3, rgb.data());
  return file;
}

// Two rows of three flat squares, which JPEG keeps exactly. Square n has the grey 40n.
constexpr int kSide = 16;
std::string jpeg_of_squares() {
  Pixels pixels;
  for (int y = 0; y < 2 * kSide; ++y) {
    for (int x = 0; x < 3 * kSide; ++x) pixels.push_back(40 * (y / kSide * 3 + x / kSide + 1));
  }
  std::string file;
  stbi_write_jpg_to_func(append, &file, 3 * kSide, 2 * kSide, 1, pixels.data(), 100);
  return file;
}

// A square of one colour. `choose` may change libjpeg's default settings.
std::string flat_jpeg(
    J_COLOR_SPACE space, const Pixels& colour,
    void (*choose)(j_compress_ptr) = [](j_compress_ptr) {}) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  Pixels file(1 << 12);
  uint8_t* start = file.data();
  unsigned long size = file.size();
  jpeg_mem_dest(&jpeg, &start, &size);
  jpeg.image_width = jpeg.image_height = 2 * kSide;
  jpeg.input_components = static_cast<int>(colour.size());
  jpeg.in_color_space = space;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  choose(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  Pixels row;
  for (int x = 0; x < 2 * kSide; ++x) row.insert(row.end(), colour.begin(), colour.end());
  for (uint8_t* each = row.data(); jpeg.next_scanline < jpeg.image_height;) {
    jpeg_write_scanlines(&jpeg, &each, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return {start, start + size};
}

// One row of two pixels, with a palette of two colours, in Windows's or OS/2's layout.
std::string palette_bmp(char first, char second, bool is_os2) {
  const std::string header =
      is_os2 ? "\x0c\0\0\0\2\0\1\0\1\0\x08\0"s + "\3\2\1\6\5\4"
             : "\x28\0\0\0\2\0\0\0\1\0\0\0\1\0\x08"s + std::string(25, 0) + "\3\2\1\0\6\5\4\0"s;
  return "BM" + std::string(8, 0) + static_cast<char>(14 + header.size()) + "\0\0\0"s + header +
         first + second + "\0\0"s;
}

// A TIFF header, and a folder with that one tag.
std::string exif(char orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation + "\0\0\0\0\0\0"s;
}

Pixels pixels_of(const std::string& contents, ImageSize size) {
  const TemporaryFolder folder;
  write_file(folder / "image", contents);
  return read_image(folder / "image", size);
}

std::string image_error(const std::string& contents) {
  return error_of([&] { pixels_of(contents, {1, 2, 3}); }).what();
}

ProgramTensor input_of(DataType type, const Shape& shape, const Quantization& quantization = {}) {
  return {"x", "", 0, type, shape, quantization};
}

ProgramTensor int8_input(float scale, int32_t zero_point) {
  return input_of(DataType::kInt8, {1, 1, 2, 3}, {{scale}, {zero_point}});
}

std::string scale_error(const PixelOptions& options, const ProgramTensor& input) {
  return error_of([&] { ImageReader(options, input); }).what();
}

Bytes read_two_pixels(const PixelOptions& options, const ProgramTensor& input) {
  const TemporaryFolder folder;
  write_file(folder / "two.png", png(Colours::kRgb, 8, {0, 51, 255, 255, 102, 0}));
  return ImageReader(options, input).read(folder / "two.png").bytes;
}

}  // namespace

TEST_CASE("an image is turned as its EXIF orientation says", "[api]") {
  const std::vector<Pixels> upright{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                    {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                    {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (int orientation = 0; orientation <= 9; ++orientation) {
    const std::string block = "Exif\0\0"s + exif(static_cast<char>(orientation));
    const std::string segment = "\xff\xe1" + big_endian(block.size() + 2).substr(2) + block;
    // Before it come a comment, stray bytes and a fill byte.
    const std::string file =
        jpeg_of_squares().insert(2, "\xff\xfe\0\011Comment\0\0\xff"s + segment);
    const int known = orientation >= 1 && orientation <= 8 ? orientation : 1;
    const int columns = known <= 4 ? 3 : 2;
    // At half the size, so that stretching takes part.
    const int side = kSide / 2;
    const Pixels pixels = pixels_of(file, {6 / columns * side, columns * side, 1});
    Pixels squares;
    for (int i = 0; i < 6; ++i) {
      const int y = i / columns * side + side / 2;
      const int x = i % columns * side + side / 2;
      squares.push_back((pixels[y * columns * side + x] + 20) / 40);
    }
    CAPTURE(orientation);
    CHECK(squares == upright[known - 1]);
  }
  CHECK(pixels_of(png(Colours::kGrey, 8, {1, 2}, chunk("eXIf", exif(8))), {2, 1, 1}) ==
        Pixels{2, 1});
}

TEST_CASE("what is transparent shows white, unless the input takes RGBA", "[api]") {
  const Pixels rgba{0, 0, 0, 0, 255, 0, 100, 51};
  CHECK(pixels_of(png(Colours::kRgba, 8, rgba), {1, 2, 3}) == Pixels{255, 255, 255, 255, 204, 224});
  CHECK(pixels_of(png(Colours::kRgba, 8, rgba), {1, 2, 4}) == rgba);
  CHECK(pixels_of(png(Colours::kGreyAlpha, 8, {0, 0, 7, 255}), {1, 2, 1}) == Pixels{255, 7});
  const std::string palette = chunk("PLTE", "\0\0\0\1\2\3"s) + chunk("tRNS", "\0"s);
  CHECK(pixels_of(png(Colours::kPalette, 8, {0, 1}, palette), {1, 2, 3}) ==
        Pixels{255, 255, 255, 1, 2, 3});
  CHECK(pixels_of(png(Colours::kGrey, 8, {9, 8}, chunk("tRNS", "\0\x09"s)), {1, 2, 1}) ==
        Pixels{255, 8});
}

TEST_CASE("every depth of an image gives 8-bit pixels", "[api]") {
  CHECK(pixels_of(png(Colours::kGrey, 16, {10, 10, 255, 255}), {1, 2, 3}) ==
        Pixels{10, 10, 10, 255, 255, 255});
  CHECK(pixels_of(png(Colours::kGrey, 1, {0x40}), {1, 2, 1}) == Pixels{0, 255});
  CHECK(pixels_of(bmp({1, 2, 3, 4, 5, 6}), {1, 2, 4}) == Pixels{1, 2, 3, 255, 4, 5, 6, 255});
}

TEST_CASE("an image that cannot be read is refused with the cause", "[api]") {
  CHECK_THAT(image_error("RIFF1234WEBPVP8 "), contains("in WebP format"));
  CHECK_THAT(image_error("GIF89a"), contains("in GIF format"));
  CHECK_THAT(image_error("II*\0\x08"s), contains("in TIFF format"));
  CHECK_THAT(image_error("\0\0\0\030ftypheic"s), contains("in HEIC format"));
  CHECK_THAT(image_error("\0\0\0\030ftypavif"s), contains("in AVIF format"));
  CHECK_THAT(image_error("BMW is a make of car."), contains("not in PNG, JPEG or BMP format"));
  CHECK_THAT(image_error(""), contains("empty"));

  std::string file = png(Colours::kGrey, 8, {1, 2});
  for (const std::string& whole : {file, jpeg_of_squares(), bmp(Pixels(300, 9))}) {
    CHECK_THAT(image_error(whole.substr(0, whole.size() - 14)), contains("cut short"));
  }
  file[file.find("IEND") - 5] ^= 1;
  CHECK_THAT(image_error(file), contains("IDAT: CRC error"));
}

TEST_CASE("a JPEG file that has lost pixels is refused, though it ends as it should", "[api]") {
  const Pixels grey{90, 90, 90};
  for (const std::string& whole :
       {flat_jpeg(JCS_RGB, grey), flat_jpeg(JCS_RGB, grey, jpeg_simple_progression),
        flat_jpeg(JCS_RGB, grey, [](j_compress_ptr jpeg) { jpeg->restart_in_rows = 1; })}) {
    const std::string end = "\xff\xd9";
    const std::string body = whole.substr(0, whole.size() - end.size());
    const auto ending_in = [&](const std::string& bytes) {
      return fmt::format("{}{}{}", body, bytes, end);
    };
    for (const std::string& file : {whole, whole + "more", ending_in(std::string(20, 0))}) {
      CHECK(pixels_of(file, {1, 1, 3}) == grey);
    }
    // What a decoder that has lost step leaves unread.
    CHECK_THAT(image_error(ending_in(std::string(40, 'x'))), contains("damaged"));
    for (size_t size = body.find("\xff\xda"); size < body.size(); ++size) {
      CAPTURE(size);
      CHECK_THAT(image_error(body.substr(0, size) + end),
                 contains("cut short") || contains("damaged"));
    }
  }
}

TEST_CASE("a JPEG file of any colour space gives the wanted channels", "[api]") {
  const Pixels cmyk{255, 100, 0, 51};
  CHECK(pixels_of(flat_jpeg(JCS_CMYK, cmyk), {1, 1, 3}) == Pixels{51, 20, 0});
  const auto as_ycck = [](j_compress_ptr jpeg) { jpeg_set_colorspace(jpeg, JCS_YCCK); };
  CHECK(pixels_of(flat_jpeg(JCS_CMYK, cmyk, as_ycck), {1, 1, 4}) == Pixels{51, 20, 0, 255});
  CHECK(pixels_of(flat_jpeg(JCS_CMYK, cmyk), {1, 1, 1}) == Pixels{27});
  CHECK(pixels_of(flat_jpeg(JCS_GRAYSCALE, {9}), {1, 1, 4}) == Pixels{9, 9, 9, 255});
}

TEST_CASE("a pixel must have a colour of its palette", "[api]") {
  for (const bool is_os2 : {false, true}) {
    CHECK(pixels_of(palette_bmp(1, 0, is_os2), {1, 2, 3}) == Pixels{4, 5, 6, 1, 2, 3});
    CHECK_THAT(image_error(palette_bmp(1, 2, is_os2)), contains("colour 2 of a palette of 2"));
  }
  CHECK_THAT(image_error(png(Colours::kPalette, 8, {0, 7}, chunk("PLTE", "\1\2\3"))),
             contains("colour 7 of a palette of 1"));
}

TEST_CASE("pixels are scaled, quantized and laid out as the input wants", "[api]") {
  CHECK(read_two_pixels({{-1, 1}, {}, {}}, int8_input(0.01F, 30)) ==
        Bytes(std::vector<int8_t>{-70, -30, 127, 127, 10, -70}));

  ProgramTensor planes = input_of(DataType::kFloat32, {1, 3, 1, 2});
  const Bytes normalized(std::vector<float>{0, 255, 25, 50.5, 25, -0.5});
  CHECK(read_two_pixels({{0, 255}, {0, 1, 5}, {1, 2, 10}}, planes) == normalized);
  planes.normalization = {{0, 1, 5}, {1, 2, 10}};
  CHECK(read_two_pixels({}, planes) == normalized);
  CHECK(read_two_pixels({{0, 5}, {}, {}}, planes) == Bytes(std::vector<float>{0, 5, 1, 2, 5, 0}));

  CHECK_THAT(scale_error({}, input_of(DataType::kInt8, {1, 5, 5, 5})), contains("not one image"));
  CHECK_THAT(scale_error({}, input_of(DataType::kInt32, {5, 5})), contains("cannot give"));
}

TEST_CASE("the scale of pixels is guessed only for a usual range", "[api]") {
  for (const ProgramTensor& input :
       {int8_input(1 / 255.0F, -128), int8_input(1 / 128.0F, 0), int8_input(0.0077F, -1),
        int8_input(1, -128), int8_input(1, 0), input_of(DataType::kInt8, {1, 2, 3})}) {
    CHECK(read_two_pixels({}, input) == Bytes(std::vector<int8_t>{-128, -77, 127, 127, -26, -128}));
  }
  CHECK_THAT(scale_error({}, int8_input(0.02F, -14)),
             contains("from -2.28 to 2.82, which does not tell") && contains("PixelOptions::mean"));
  CHECK_THAT(scale_error({}, input_of(DataType::kFloat32, {1, 2, 3})), contains("does not tell"));

  ProgramTensor damaged = int8_input(1, 0);
  damaged.normalization = damaged_normalization();
  CHECK_THAT(scale_error({}, damaged), contains("is damaged") && contains("PixelOptions::range"));
  CHECK(read_two_pixels({{-128, 127}, {}, {}}, damaged) == read_two_pixels({}, int8_input(1, 0)));
}

TEST_CASE("a scale that does not suit the input is refused, whatever the picture", "[api]") {
  const ProgramTensor unit = int8_input(1 / 255.0F, -128);
  CHECK_THAT(scale_error({{0, 255}, {}, {}}, unit), contains("254 of the 256 levels"));
  CHECK_THAT(scale_error({{-1, 1}, {}, {}}, unit), contains("128 of the 256 levels"));
  CHECK_THAT(scale_error({{}, {0, 0, 0.5}, {1, 1, 0.2}}, unit), contains("clipped"));
  CHECK_THAT(scale_error({{0, 1}, {}, {}}, int8_input(1, -128)), contains("shrink to 2"));
  CHECK_THAT(scale_error({{0, 1}, {}, {}}, input_of(DataType::kUint8, {1, 2, 3})),
             contains("shrink to 2"));
  const ProgramTensor mask = input_of(DataType::kUint8, {1, 2, 1});
  CHECK(read_two_pixels({{0, 1}, {}, {}}, mask) == Bytes(Pixels{0, 1}));
  CHECK_THAT(scale_error({{1, 1}, {}, {}}, unit), contains("two numbers"));
  CHECK_THAT(scale_error({{0, std::nan("")}, {}, {}}, unit), contains("finite"));

  // Black and white, which are most of this picture, lie just outside the input's range.
  CHECK(read_two_pixels({{-1, 1}, {}, {}}, int8_input(0.0075F, 0)) ==
        Bytes(std::vector<int8_t>{-128, -80, 127, 127, -27, -128}));
}

TEST_CASE("a folder's samples are known by their content", "[api]") {
  const TemporaryFolder folder;
  const ProgramTensor input = input_of(DataType::kUint8, {1, 2, 3});
  const Pixels pixels{0xff, 0xd8, 0xff, 4, 5, 6};  // which begin as a JPEG file does
  write_file(folder / "a.bmp", bmp(pixels));
  write_file(folder / "b", png(Colours::kRgb, 8, pixels));
  write_file(folder / "c.npy", png(Colours::kRgb, 8, pixels));
  write_file(folder / "d.bin", png(Colours::kRgb, 8, pixels));
  write_file(folder / "e.bin", pixels);
  write_npy(folder / "f.jpg", {input.type, input.shape, Bytes(pixels)});
  write_file(folder / "notes.txt", "BMW is a make of car.");
  for (const char* copy : {"a.bmp.bak", "a.bmp~", "a.old", "b~"})
    write_file(folder / copy, bmp(pixels));
  write_npy(folder / "f.npy.1", {input.type, input.shape, Bytes(pixels)});

  const Samples samples = find_samples({input}, {folder / ""}, {});
  REQUIRE(samples.feeds.at(0).samples == 6U);
  for (size_t i = 0; i < 6; ++i) CHECK(samples.feeds[0].at(i).bytes == Bytes(pixels));
  REQUIRE(samples.notes.size() == 6);
  CHECK_THAT(samples.notes.back(), contains("notes.txt"));
}

TEST_CASE("a damaged file in a folder is found before any sample runs", "[api]") {
  const std::string jpeg = jpeg_of_squares();
  const std::pair<std::string, std::string> damaged[] = {{"z.jpg", jpeg.substr(0, jpeg.size() - 9)},
                                                         {"z.png", ""},
                                                         {"z.tga", "\0\0\2"s},
                                                         {"z.webp", "RIFF1234WEBPVP8 "},
                                                         {"z.npy", "\x93NUMPY"},
                                                         {"z.bin", "short"}};
  for (const auto& [name, contents] : damaged) {
    const TemporaryFolder folder;
    for (int i = 0; i < 8; ++i) write_file(folder / fmt::format("{}.jpg", i), jpeg);
    write_file(folder / name, contents);
    const auto find = [&] { find_samples({int8_input(1, 0)}, {folder / ""}, {}); };
    CHECK_THAT(error_of(find).what(), contains(name));
  }
}

TEST_CASE("images and raw bytes that could trade places need names too", "[api]") {
  const TemporaryFolder folder;
  const std::string image = folder / "images/a.png";
  const std::string raw = folder / "a.bin";
  write_file(image, png(Colours::kGrey, 8, {1, 2}));
  write_file(raw, "sixsix");
  const std::vector<ProgramTensor> inputs{{"wide", "", 0, DataType::kInt8, {1, 2, 3}, {}},
                                          {"tall", "", 1, DataType::kUint8, {1, 6, 1, 1}, {}}};
  for (const std::vector<std::string>& files :
       {std::vector{raw, raw}, {image, image}, {image, folder / "images"}}) {
    CHECK_THAT(error_of([&] { find_samples(inputs, files, {}); }).what(),
               contains("as in wide=FILE and tall=FILE, or by index, as in 0=FILE and 1=FILE"));
  }
  CHECK(find_samples(inputs, {"1=" + image, raw}, {}).files ==
        std::vector<InputFile>{{0, "wide", raw}, {1, "tall", image}});
}

}  // namespace systolix
