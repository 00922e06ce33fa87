#include "frontend/import.h"
#include "frontend/simplify.h"
#include "tests/fuzz/harness.h"

void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  simplify(import_model(Bytes(std::vector(bytes.begin(), bytes.end()))));
}
