#include "sim/rtl/recorded_device.h"

#include <algorithm>
#include <map>

#include "core/support/error.h"
#include "sim/rtl/hang.h"
#include "sim/rtl/pins.h"

namespace systolix {
namespace {

// Follows one segment. It keeps a copy of the scratchpad, from the writes to its ports.
class Recorder {
 public:
  Recorder(const Segment& segment, const Hardware& hardware, const RecordingOptions& options,
           int64_t start, Recording& recording)
      : segment_(segment), options_(options), recording_(recording), cycle_(start) {
    recording.segments.emplace_back().start = start;
    if (options.watcher == nullptr) return;
    scratchpad_.resize(hardware.scratchpad_bytes);
    write_cycles_.resize(hardware.scratchpad_bytes);
    for (const Probe& probe : segment.probes) probes_.emplace(probe.instruction, &probe);
  }

  void observe(const CoreEvents& events) {
    if (!events.is_running) return;
    for (const ScratchpadWrite& write : events.writes) apply(write);
    if (events.computed) finish_compute();
    note_times(events);
    for (size_t stream = 0; stream < progress_.issued.size(); ++stream) {
      progress_.issued[stream] += events.released >> stream & 1;
    }
    progress_.loads += events.loaded ? 1 : 0;
    progress_.stores += events.stored ? 1 : 0;
    progress_.lacks_weights = events.lacks_weights;
    ++cycle_;
  }

  bool is_in_wave_window() const {
    const WaveWindow& window = options_.waves;
    if (cycle_ < window.first_cycle || cycle_ > window.last_cycle) return false;
    if (!window.layer) return true;
    const int64_t end = std::min(progress_.issued.back() + 1, std::ssize(segment_.compute_layers));
    for (int64_t index = progress_.computes; index < end; ++index) {
      if (segment_.compute_layers[index] == window.layer) return true;
    }
    return false;
  }

  const EngineProgress& progress() const { return progress_; }

 private:
  // Faulty hardware may write anywhere.
  void apply(const ScratchpadWrite& write) {
    const int first = std::max(write.first_lane, -write.address);
    const int64_t end = std::min<int64_t>(write.end_lane, std::ssize(scratchpad_) - write.address);
    for (int lane = first; lane < end; ++lane) {
      scratchpad_[write.address + lane] = write.data[lane];
      write_cycles_[write.address + lane] = cycle_;
    }
  }

  void note_times(const CoreEvents& events) {
    Recording::SegmentRecord& record = recording_.segments.back();
    for (size_t stream = 0; stream < record.starts.size(); ++stream) {
      if ((events.started >> stream & 1) != 0) record.starts[stream].push_back(cycle_);
    }
    if ((events.released & 1) != 0) record.fetch_ends.push_back(cycle_);
    if (events.loaded) record.load_ends.push_back(cycle_);
    if (events.stored) record.store_ends.push_back(cycle_);
  }

  void finish_compute() {
    recording_.segments.back().finishes.push_back(cycle_);
    const auto [first, end] = probes_.equal_range(progress_.computes++);
    for (auto entry = first; entry != end; ++entry) {
      options_.watcher->see_piece({*entry->second, scratchpad_, write_cycles_});
    }
  }

  const Segment& segment_;
  const RecordingOptions& options_;
  Recording& recording_;
  int64_t cycle_;
  EngineProgress progress_;
  std::multimap<int64_t, const Probe*> probes_;
  std::vector<uint8_t> scratchpad_;
  std::vector<int64_t> write_cycles_;
};

// Faulty hardware may stay busy for ever, which the board does not take for a hang.
void check_not_running_away(int64_t cycles, int64_t estimated) {
  constexpr int kSlowest = 16;  // far beyond what random stalls cost
  if (cycles <= kSlowest * estimated) return;
  throw RunError("hang", fmt::format("the accelerator runs away: it is still working in cycle {} "
                                     "of a segment that should take {}",
                                     cycles, estimated));
}

class RecordedDevice : public Device {
 public:
  RecordedDevice(RtlDeviceMaker make, const Target& target, const Timing& timing, RtlOptions rtl,
                 const RecordingOptions& options, Recording& recording)
      : hardware_(target.hardware), timing_(timing), options_(options), recording_(recording) {
    rtl.observe = [this](const CoreEvents& events) {
      if (!recorder_) return false;
      recorder_->observe(events);
      return recorder_->is_in_wave_window();
    };
    device_ = make(target, rtl);
  }

  Counters run(const Segment& segment, const Regions& regions, const Progress& progress) override {
    const size_t index = recording_.segments.size();
    const Recorder& recorder = recorder_.emplace(segment, hardware_, options_, cycles_, recording_);
    const auto watch = [&](int64_t cycles) {
      check_not_running_away(cycles, timing_.segments.at(index).counters.cycles);
      if (progress) progress(cycles);
    };
    try {
      const Counters counters = device_->run(segment, regions, watch);
      cycles_ += counters.cycles;
      return counters;
    } catch (const RunError& error) {
      if (error.code() != "hang") throw;
      const Streams streams =
          decode_streams(regions[static_cast<size_t>(isa::Region::kConstants)], segment, hardware_);
      throw RunError("hang", fmt::format("{}\nin segment {}:\n{}", error.what(), index,
                                         explain_hang(streams, recorder.progress())));
    }
  }

 private:
  Hardware hardware_;
  const Timing& timing_;
  RecordingOptions options_;
  Recording& recording_;
  int64_t cycles_ = 0;
  std::optional<Recorder> recorder_;
  std::unique_ptr<Device> device_;
};

}  // namespace

ProgramSpans spans_of(const Recording& recording, const Program& program) {
  ProgramSpans all;
  for (const Segment* segment : program.segments()) {
    const Recording::SegmentRecord& record = recording.segments.at(all.size());
    const auto& [fetches, transfers, computes] = record.starts;
    const Streams streams = decode_streams(program, *segment);
    InstructionSpans& spans = all.emplace_back();
    for (size_t i = 0; i < streams.weights.size(); ++i) {
      spans.weights.push_back({fetches.at(i), record.fetch_ends.at(i)});
    }
    for (size_t i = 0, loads = 0, stores = 0; i < streams.transfers.size(); ++i) {
      CycleSpan& span = spans.transfers.emplace_back(CycleSpan{transfers.at(i), transfers.at(i)});
      if (streams.transfers[i].op == isa::TransferOp::kLoad)
        span.end = record.load_ends.at(loads++);
      if (streams.transfers[i].op == isa::TransferOp::kStore)
        span.end = record.store_ends.at(stores++);
    }
    for (size_t i = 0; i < streams.computes.size(); ++i) {
      spans.computes.push_back({computes.at(i), record.finishes.at(i)});
    }
  }
  return all;
}

std::unique_ptr<Device> make_recorded_device(RtlDeviceMaker make, const Target& target,
                                             const Timing& timing, RtlOptions rtl,
                                             const RecordingOptions& options,
                                             Recording& recording) {
  return std::make_unique<RecordedDevice>(make, target, timing, std::move(rtl), options, recording);
}

}  // namespace systolix
