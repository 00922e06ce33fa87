// The FPGAs that a target's `part` may name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace systolix {

enum class Family { kEcp5, kSeries7, kUltraScalePlus };

// LUTs have four inputs on ECP5 and six elsewhere. Block RAMs have 18 kbit on ECP5; elsewhere they
// have 36 kbit, and a design may use half of one.
struct Resources {
  int64_t luts = 0;
  int64_t flip_flops = 0;
  int64_t dsps = 0;
  double block_rams = 0;

  bool fits_in(const Resources& capacity) const {
    return luts <= capacity.luts && flip_flops <= capacity.flip_flops && dsps <= capacity.dsps &&
           block_rams <= capacity.block_rams;
  }
};

struct Part {
  Family family = Family::kEcp5;
  std::optional<Resources> capacity;  // known for every ECP5, and for common Zynqs
  std::string device;                 // nextpnr's name of an ECP5, such as "um5g-45k"
  int speed_grade = 0;                // of an ECP5
};

// Takes a device or a whole ordering code, in either case: "LFE5U-85F", "LFE5U-45F-6BG381C",
// "xc7z020clg400-1". An ECP5 without a speed grade has the fastest. Code: "unknown-part".
Part find_part(const std::string& name);
std::optional<Part> look_up_part(const std::string& name);  // none where that fails

}  // namespace systolix
