#include "sim/rtl/device.h"

#include "sim/rtl/rtl_board.h"
#include "sim/rtl/shared_library.h"

namespace systolix {

std::unique_ptr<Device> make_rtl_device(const Target& target, const RtlOptions& options) {
  return make_board_device(std::make_shared<RtlBoard>(target, options), target);
}

// The engine is a plug-in, so that no other command pays for loading SystemC.
std::unique_ptr<Device> make_systemc_device(const Target& target, const RtlOptions& options) {
  using Factory = Device*(const Target&, const RtlOptions&);
  auto* make = reinterpret_cast<Factory*>(
      load_symbol(SYSTOLIX_SYSTEMC_ENGINE, "systolix_new_systemc_device"));
  return std::unique_ptr<Device>(make(target, options));
}

}  // namespace systolix
