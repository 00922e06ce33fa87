#pragma once

#include "python/binding.h"

namespace systolix::python {

// A session on the accelerator behind `mmio`, through the C driver. `mmio` and the buffers, of
// which allocate(bytes) gives one for each region, behave as PYNQ's do.
Session make_pynq_session(const Program& program, const nb::object& mmio,
                          const nb::callable& allocate);

}  // namespace systolix::python
