// An RTL engine with a record of what happened inside it. The record serves comparisons and
// reports; no result ever comes from it.
#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "core/program/probes.h"
#include "core/program/program.h"
#include "runtime/device.h"
#include "sim/rtl/options.h"
#include "sim/timing/timing.h"

namespace systolix {

// Cycles count from the start of the first segment, as a run's do.
struct Recording {
  struct SegmentRecord {
    int64_t start = 0;
    std::vector<int64_t> finishes;               // of the compute instructions
    std::array<std::vector<int64_t>, 3> starts;  // of the instructions of each stream
    std::vector<int64_t> fetch_ends, load_ends, store_ends;
  };

  std::vector<SegmentRecord> segments;
};

// Of a run of `program` that ended.
ProgramSpans spans_of(const Recording& recording, const Program& program);

// The part of a run that goes into RtlOptions::trace.
struct WaveWindow {
  int64_t first_cycle = 0;
  int64_t last_cycle = std::numeric_limits<int64_t>::max();
  std::optional<int> layer;  // only while the compute engine has an instruction of this one
};

struct RecordingOptions {
  TensorWatcher* watcher = nullptr;  // sees the piece of every probe
  WaveWindow waves;
};

using RtlDeviceMaker = std::unique_ptr<Device> (*)(const Target&, const RtlOptions&);

// For one run of the program whose estimate is `timing`, which must outlive the device. A segment
// that takes far longer is a hang. The error of a hang also says what each engine waits for.
std::unique_ptr<Device> make_recorded_device(RtlDeviceMaker make, const Target& target,
                                             const Timing& timing, RtlOptions rtl,
                                             const RecordingOptions& options, Recording& recording);

}  // namespace systolix
