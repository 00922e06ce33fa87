#include "core/target_file.h"
#include "tests/fuzz/harness.h"

void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  load_target(as_file(bytes, "target.yaml"));
}
