#include "api/samples/labels.h"

#include "tests/fuzz/harness.h"

// What is accepted must have a label for every class.
void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  const Value scores{DataType::kInt8, {3}, Bytes(std::vector<int8_t>(3))};
  const Labels labels(as_file(bytes, "labels.txt"), {{"y", "", 0, scores.type, scores.shape, {}}});
  SYSTOLIX_CHECK(labels.top({scores}).size() == 3);
}
