#include "frontend/synthetic/synthetic.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/trust.h"

void systolix::read_untrusted(std::span<const uint8_t> bytes) {
  trust(read_topology(std::string(bytes.begin(), bytes.end()), "topology.csv").graph);
}
