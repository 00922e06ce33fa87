#include "api/samples/image_file.h"
#include "tests/fuzz/harness.h"

// What passes the check before a run must also be read during it, for any channels.
void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  const std::string file = as_file(bytes, "image");
  check_image(file);
  for (const int channels : {1, 3, 4}) {
    must_accept([&] {
      SYSTOLIX_CHECK(std::ssize(read_image(file, {3, 2, channels})) == 6 * channels);
    });
  }
}
