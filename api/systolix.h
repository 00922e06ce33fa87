// Systolix as a library. docs/cpp.md lists what these headers promise.
#pragma once

#include "api/compile.h"                // compile
#include "core/isa/target_file.h"       // load_target
#include "core/program/program_file.h"  // load_program and save_program
#include "core/support/error.h"
#include "frontend/tflite/import.h"  // import_model
#include "sim/session/session.h"     // Session
#include "sim/timing/timing.h"       // estimate
#include "verify/random/graph.h"     // random_inputs
#include "verify/verification.h"     // verify_program
