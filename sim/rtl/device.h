// The engines that run the RTL. Both go through the C driver and give the same cycles. A target is
// Verilated on first use, which needs verilator and g++.
#pragma once

#include <memory>

#include "core/isa/target.h"
#include "runtime/device.h"
#include "sim/rtl/options.h"

namespace systolix {

// In a plain C++ harness.
std::unique_ptr<Device> make_rtl_device(const Target& target,
                                        const RtlOptions& options = RtlOptions::from_environment());

// As a SystemC module on a small TLM-2.0 platform. Each device has a kernel of its own, so a
// process may have several, but only one thread may use them at a time.
std::unique_ptr<Device> make_systemc_device(
    const Target& target, const RtlOptions& options = RtlOptions::from_environment());

}  // namespace systolix
