#include "sim/rtl/axi_checker.h"

#include "core/support/error.h"

namespace systolix {

void AxiChecker::violation(std::string_view channel, std::string_view rule) {
  fail_internal("AXI4 violation on {}: {}", channel, rule);
}

void AxiChecker::check_burst(std::string_view name, const AxiAddress& burst) const {
  constexpr uint32_t kPageBytes = 4096;
  const int beats = burst.length + 1;
  const auto require = [&](bool holds, std::string_view problem) {
    if (holds) return;
    violation(name, fmt::format("the {}-beat burst at {:#x} {}", beats, burst.address, problem));
  };
  require(burst.burst == kAxiIncrement, "is not of type INCR");
  require(1 << burst.size == bus_bytes_, "is not as wide as the bus");
  require(burst.address % bus_bytes_ == 0, "is not aligned");
  require(beats <= max_burst_, "is longer than max_burst");
  require(burst.address % kPageBytes + beats * bus_bytes_ <= kPageBytes,
          "crosses a 4 KiB boundary");
}

}  // namespace systolix
