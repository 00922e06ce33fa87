#include "cli/npy.h"

#include "tests/fuzz/harness.h"

void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  cli::read_npy(as_file(bytes, "array.npy"));
}
