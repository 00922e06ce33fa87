// Systolix as a library. docs/cpp.md lists what these headers promise.
#pragma once

#include "api/compile.h"
#include "api/compile_to_files.h"
#include "api/explore.h"
#include "api/export.h"
#include "api/inspect.h"
#include "api/load.h"
#include "api/run.h"
#include "api/synthesize.h"
#include "api/verify.h"
#include "core/isa/target_file.h"       // load_target
#include "core/program/assembly.h"      // disassemble
#include "core/program/program_file.h"  // load_program and save_program
#include "core/support/error.h"
#include "reports/estimate/estimate.h"  // EstimateReport
#include "reports/host_work.h"          // host_work_of
#include "verify/random/graph.h"        // random_inputs
