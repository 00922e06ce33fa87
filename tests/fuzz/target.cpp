#include "core/isa/target_file.h"
#include "tests/fuzz/harness.h"

// What is accepted must also pass as a program's target, and survive being written out.
void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  const Target target = load_target(as_file(bytes, "target.yaml"));
  must_accept([&] {
    check_target(target);
    write_file(scratch_path("target.yaml"), to_yaml(target));
    SYSTOLIX_CHECK(load_target(scratch_path("target.yaml")) == target);
  });
}
