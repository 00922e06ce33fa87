// The accelerator in a SystemC platform. docs/cpp.md lists what these headers promise.
#pragma once

#include "api/systolix.h"
#include "runtime/runner.h"           // run_program
#include "sim/systemc/accelerator.h"  // AcceleratorModule
#include "sim/systemc/host.h"         // HostModule
