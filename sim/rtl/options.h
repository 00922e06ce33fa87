// How the RTL is built and simulated. None of it changes a correct design's results.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace systolix {

struct CoreEvents;

struct RtlOptions {
  std::filesystem::path cache;    // if empty, the usual folder
  std::filesystem::path sources;  // a folder of *.sv; if empty, the RTL embedded in Systolix
  std::filesystem::path trace;    // a .vcd or .fst file to write, if not empty
  bool assertions = false;        // also on whenever there is a trace
  int state_seed = 0;             // if not 0, registers and RAMs start with random bits
  int stall_seed = 0;             // if not 0, memory stalls at random, which adds cycles
  // Told of each stage of a slow build. May be empty.
  std::function<void(const std::string& message)> notify;
  // Told of each cycle, and returns whether the next one goes into the trace. May be empty.
  std::function<bool(const CoreEvents& events)> observe;

  // From the variables in docs/simulation.md, with messages going to stderr.
  static RtlOptions from_environment();
};

}  // namespace systolix
