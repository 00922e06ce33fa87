// jpeglib.h needs FILE, and jerror.h needs jpeglib.h.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <algorithm>
#include <csetjmp>

#include "api/samples/stored_image.h"
#include "core/ir/pixel_range.h"
#include "core/support/error.h"

namespace systolix {
namespace {

// Some cameras leave a few bytes, or any amount of padding, after the pixels. More than that means
// that damage has put the decoder out of step, so that it ended early.
bool skipped_pixels(const jpeg_decompress_struct& jpeg, const uint8_t* file) {
  constexpr int kMostStrayBytes = 8;
  if (jpeg.input_scan_number == 0) return false;
  const uint8_t* end = jpeg.src->next_input_byte;
  const uint8_t* start = end - std::min<ptrdiff_t>(jpeg.err->msg_parm.i[0], end - file);
  const auto is_data = [](uint8_t byte) { return byte != 0 && byte != UINT8_MAX; };
  return std::count_if(start, end, is_data) > kMostStrayBytes;
}

// libjpeg warns, and goes on, both where it makes up lost pixels and in these cases.
bool is_harmless(const jpeg_decompress_struct& jpeg, const uint8_t* file) {
  const int warning = jpeg.err->msg_code;
  if (warning == JWRN_EXTRANEOUS_DATA) return !skipped_pixels(jpeg, file);
  return warning == JWRN_ADOBE_XFORM || warning == JWRN_JFIF_MAJOR ||
         warning == JWRN_NOT_SEQUENTIAL;
}

// As Adobe's programs write them, and so all others, 0 is full ink and 255 is none.
void cmyk_to_rgba(std::vector<uint8_t>& pixels) {
  for (size_t at = 0; at < pixels.size(); at += kMaxImageChannels) {
    uint8_t& black = pixels[at + 3];
    for (size_t c = at; c < at + 3; ++c) pixels[c] = (pixels[c] * black + kWhite / 2) / kWhite;
    black = kWhite;
  }
}

class JpegDecoder {
 public:
  JpegDecoder() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = stop;
    errors_.emit_message = [](j_common_ptr jpeg, int level) {
      const bool is_warning = level < 0;
      const auto& self = *static_cast<JpegDecoder*>(jpeg->client_data);
      if (is_warning && !is_harmless(self.jpeg_, self.file_)) stop(jpeg);
    };
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  StoredImage decode(std::span<const uint8_t> file, int channels) {
    file_ = file.data();
    checked([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_mem_src(&jpeg_, file.data(), file.size());
      jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, UINT16_MAX);
      jpeg_read_header(&jpeg_, TRUE);
    });
    // Such data may end at any byte, so that a loss could not be seen.
    if (jpeg_.arith_code) fail("bad-input", "it is a rare kind of JPEG (arithmetic coding)");

    const bool is_cmyk = jpeg_.out_color_space == JCS_CMYK;
    if (!is_cmyk) {
      jpeg_.out_color_space = channels == 1   ? JCS_GRAYSCALE
                              : channels == 3 ? JCS_RGB
                                              : JCS_EXT_RGBA;
    }
    StoredImage image(jpeg_.image_height, jpeg_.image_width,
                      is_cmyk ? kMaxImageChannels : channels);
    image.orientation = orientation();

    checked([&] { jpeg_start_decompress(&jpeg_); });
    if (lacks_a_scan()) fail("bad-input", "it is cut short");
    checked([&] {
      while (jpeg_.output_scanline < jpeg_.output_height) {
        uint8_t* row = image.row(jpeg_.output_scanline);
        jpeg_read_scanlines(&jpeg_, &row, 1);
      }
      jpeg_finish_decompress(&jpeg_);
    });
    if (is_cmyk) cmyk_to_rgba(image.pixels);
    return image;
  }

 private:
  [[noreturn]] static void stop(j_common_ptr jpeg) {
    std::longjmp(static_cast<JpegDecoder*>(jpeg->client_data)->on_error_, 1);
  }

  // An error jumps out of the calls, so they must own nothing that has a destructor.
  void checked(const auto& calls) {
    if (setjmp(on_error_) == 0) return calls();
    if (errors_.msg_code == JWRN_JPEG_EOF || errors_.msg_code == JWRN_HIT_MARKER) {
      fail("bad-input", "it is cut short");
    }
    char reason[JMSG_LENGTH_MAX];
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), reason);
    fail("bad-input", "it is damaged, or a rare kind of JPEG ({})", reason);
  }

  Orientation orientation() const {
    for (const auto* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      const std::span<const uint8_t> data(marker->data, marker->data_length);
      if (data.size() < kExifMark.size()) continue;
      if (std::ranges::equal(data.first(kExifMark.size()), kExifMark)) {
        return orientation_in(data.subspan(kExifMark.size()));
      }
    }
    return {};
  }

  // A file may have several scans, each with one channel or with more bits of every coefficient.
  // libjpeg has read them all by now, and takes zeros for those that never came.
  bool lacks_a_scan() const {
    const auto lacks_bits = [](int bits) { return bits != 0; };
    for (int c = 0; c < jpeg_.num_components; ++c) {
      if (jpeg_.comp_info[c].quant_table == nullptr) return true;
      if (jpeg_.progressive_mode && std::ranges::any_of(jpeg_.coef_bits[c], lacks_bits))
        return true;
    }
    return false;
  }

  const uint8_t* file_ = nullptr;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf on_error_{};
};

}  // namespace

StoredImage decode_jpeg(std::span<const uint8_t> file, int wanted_channels) {
  return JpegDecoder().decode(file, wanted_channels);
}

}  // namespace systolix
