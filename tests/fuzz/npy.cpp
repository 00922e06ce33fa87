#include "runtime/npy.h"

#include "tests/fuzz/harness.h"

// What is accepted must be a whole tensor, and survive being written out.
void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  const NpyArray array = read_npy(as_file(bytes, "array.npy"));
  if (!array.type) return;
  SYSTOLIX_CHECK(element_count(array.shape) * size_of(*array.type) == std::ssize(array.bytes));
  must_accept([&] {
    write_npy(scratch_path("array.npy"), {*array.type, array.shape, array.bytes});
    const NpyArray again = read_npy(scratch_path("array.npy"));
    SYSTOLIX_CHECK(again.type == array.type && again.shape == array.shape &&
                   again.bytes == array.bytes);
  });
}
