// One function for each command. It calls the library, and returns what goes to stdout.
#pragma once

#include <exception>
#include <string>

#include "cli/options.h"

namespace systolix::cli {

struct Outcome {
  std::string text;
  int exit_status = 0;
  std::exception_ptr error = nullptr;  // reported after the text
};

Outcome compile_command(const Options& options);
Outcome run_command(const Options& options);
Outcome estimate_command(const Options& options);
Outcome explore_command(const Options& options);
Outcome verify_command(const Options& options);
Outcome inspect_command(const Options& options);
Outcome disasm_command(const Options& options);
Outcome asm_command(const Options& options);
Outcome synth_command(const Options& options);
Outcome export_rtl_command(const Options& options);
Outcome export_c_command(const Options& options);
Outcome export_testbench_command(const Options& options);

}  // namespace systolix::cli
