#include "frontend/tflite/import.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/trust.h"

void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  trust(import_model(Bytes(std::vector(bytes.begin(), bytes.end()))));
}
