// Systolix as a library. docs/cpp.md lists what these headers promise.
#pragma once

#include "api/session.h"       // Session
#include "api/verification.h"  // verify_program
#include "backend/compile.h"   // compile
#include "core/error.h"
#include "core/program_file.h"  // load_program and save_program
#include "core/target_file.h"   // load_target
#include "frontend/import.h"    // import_model
#include "sim/random/graph.h"   // random_inputs
#include "sim/timing.h"         // estimate
