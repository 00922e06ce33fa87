// libpng's simplified interface would not serve: it applies gamma, and gives no EXIF data.
#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <string>

#include "api/samples/stored_image.h"
#include "core/ir/pixel_range.h"
#include "core/support/error.h"

namespace systolix {
namespace {

class PngDecoder {
 public:
  explicit PngDecoder(std::span<const uint8_t> file)
      : rest_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, stop, ignore)),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  StoredImage decode() {
    if (info_ == nullptr) throw std::bad_alloc();
    checked([&] {
      png_set_read_fn(png_, this, read);
      png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_QUIET_USE);  // for pixels; for the rest
      png_read_info(png_, info_);
    });
    const bool has_palette = png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE;
    StoredImage image(png_get_image_height(png_, info_), png_get_image_width(png_, info_),
                      has_palette ? 1 : kMaxImageChannels);
    checked([&] {
      if (has_palette) {
        png_set_packing(png_);  // libpng would make an index beyond the palette black
      } else {
        ask_for_rgba();
      }
      for (int passes = png_set_interlace_handling(png_); passes > 0; --passes) {
        for (int y = 0; y < image.size.height; ++y) png_read_row(png_, image.row(y), nullptr);
      }
      png_read_end(png_, info_);
    });
    image.orientation = orientation();
    if (has_palette) return with_palette(image, palette());
    return image;
  }

 private:
  static void ignore(png_structp, const char*) {}

  [[noreturn]] static void stop(png_structp png, const char* reason) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->reason_ = reason;
    png_longjmp(png, 1);
  }

  static void read(png_structp png, uint8_t* to, size_t count) {
    auto& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "cut short");
    std::copy_n(rest.begin(), count, to);
    rest = rest.subspan(count);
  }

  // An error jumps out of the calls, so they must own nothing that has a destructor.
  void checked(const auto& calls) {
    if (setjmp(png_jmpbuf(png_)) == 0) return calls();
    fail("bad-input", "it is damaged ({})", reason_);
  }

  void ask_for_rgba() {
    png_set_expand(png_);
    png_set_strip_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, kWhite, PNG_FILLER_AFTER);
  }

  Orientation orientation() const {
    png_uint_32 size = 0;
    uint8_t* data = nullptr;
    return png_get_eXIf_1(png_, info_, &size, &data) != 0 ? orientation_in({data, size})
                                                          : Orientation{};
  }

  std::vector<Rgba> palette() const {
    png_color* colours = nullptr;
    uint8_t* alphas = nullptr;
    int colour_count = 0;
    int alpha_count = 0;
    png_get_PLTE(png_, info_, &colours, &colour_count);
    png_get_tRNS(png_, info_, &alphas, &alpha_count, nullptr);
    std::vector<Rgba> palette(colour_count);
    for (int i = 0; i < colour_count; ++i) {
      const uint8_t alpha = i < alpha_count ? alphas[i] : kWhite;
      palette[i] = {colours[i].red, colours[i].green, colours[i].blue, alpha};
    }
    return palette;
  }

  std::span<const uint8_t> rest_;
  std::string reason_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

StoredImage decode_png(std::span<const uint8_t> file) { return PngDecoder(file).decode(); }

}  // namespace systolix
