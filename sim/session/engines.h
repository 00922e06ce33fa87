// What a Session does on each engine. Private to this folder.
#pragma once

#include "sim/session/session.h"

namespace systolix {

class Runner {
 public:
  virtual ~Runner() = default;

  // Several threads may call it, though some engines then take turns. The watcher may be null.
  virtual Execution run(std::span<const Value> values, TensorWatcher* watcher,
                        const ShareDone& progress) = 0;
  virtual bool runs_in_parallel() const { return true; }
};

// A program, with what its runs are measured against.
struct TimedProgram {
  Program program;
  Timing timing;
};

// The program must outlive its runner.
std::unique_ptr<Runner> make_reference_runner(Graph graph);
std::unique_ptr<Runner> make_runner(const TimedProgram& timed, Engine engine,
                                    const SessionOptions& options);
std::unique_ptr<Runner> make_runner(const TimedProgram& timed, std::unique_ptr<Device> device,
                                    const Regions& regions);

}  // namespace systolix
