#include "core/program/assembly.h"

#include "core/isa/target_file.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/trust.h"

void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  static const Target kTarget = load_target("tiny");
  trust(assemble(std::string(bytes.begin(), bytes.end()), "program.s", kTarget));
}
