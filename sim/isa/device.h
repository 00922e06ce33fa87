// The `isa` engine: a model of the accelerator that executes whole instructions and keeps no time.
// It shares no behaviour with the RTL, and is stricter: what the instruction set leaves undefined
// is a RunError here, with the code "deadlock", "out-of-range", "undefined-value", "weight-stream"
// or "illegal-instruction". It first applies core/isa/hazards.h.
#pragma once

#include <memory>

#include "core/isa/target.h"
#include "core/program/probes.h"
#include "runtime/device.h"

namespace systolix {

// The watcher, if there is one, sees the piece of every probe. The device's counters stay zero,
// and its progress counts steps of the compute engine.
std::unique_ptr<Device> make_isa_device(const Target& target, TensorWatcher* watcher = nullptr);

}  // namespace systolix
